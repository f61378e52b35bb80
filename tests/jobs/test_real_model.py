"""A real llama.cpp server on loopback, with a model so small that little can be asked of it."""

import json
import socket
import subprocess
import urllib.request

import pytest

from tests.jobs.test_model import TEST
from tests.projects import REPOSITORY, eventually
from tests.toolchains import need

pytestmark = pytest.mark.heavy
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def model_file():
    if not (file := REPOSITORY / ".tools/smollm2.gguf").exists():
        convert(file.with_suffix(".partial")).rename(file)
    return file


def convert(file):
    """Its makers publish it as safetensors, and llama.cpp reads GGUF."""
    import gguf
    import numpy
    from huggingface_hub import hf_hub_download
    from safetensors import deserialize

    def read(name):
        with open(hf_hub_download(MODEL, name), "rb") as reader:
            return reader.read()

    config, tokenizer = json.loads(read("config.json")), json.loads(read("tokenizer.json"))
    layers, heads = config["num_hidden_layers"], config["num_attention_heads"]
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    words, special = tokenizer["model"]["vocab"], {t["id"] for t in tokenizer["added_tokens"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(words, key=words.get))
    writer.add_token_types([kinds[number in special] for number in range(len(words))])
    writer.add_token_merges(
        [m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(json.loads(read("tokenizer_config.json"))["chat_template"])

    names, size = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers),
        config["hidden_size"] // heads,
    )
    for name, tensor in deserialize(read("model.safetensors")):
        shape, bfloats = tensor["shape"], numpy.frombuffer(tensor["data"], numpy.uint16)
        values = (bfloats.astype(numpy.uint32) << 16).view(numpy.float32).reshape(shape)
        if "q_proj" in name or "k_proj" in name:  # the two halves of each head, interleaved
            values = values.reshape(-1, 2, size // 2, shape[1]).swapaxes(1, 2).reshape(shape)
        values = values.astype(numpy.float16) if len(shape) > 1 else values
        writer.add_tensor(names.get_name(name, [".weight"]), values)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return file


def is_up(url):
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).status == 200
    except OSError:
        return False


def test_its_replies_are_read_and_the_result_keeps_the_bug(project):
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [need("llama-server"), "--model", model_file(), "--host", "127.0.0.1"]
    command += ["--port", str(port), "--api-key", "s3cret", "--predict", "96", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: is_up(f"http://127.0.0.1:{port}/health"), 180)
            project.regress({"test_calc.py": TEST}).env["PAREDOWN_MODEL_TOKEN"] = "s3cret"
            options = ("--model-url", f"http://127.0.0.1:{port}/v1", "--model", "smol")
            report = project.minimize("test_calc.py", *options, "--model-timeout", "200").report
        finally:
            server.kill()
    assert (report["status"], report["evidence"]) == ("minimal", "baseline")
    assert report["model"]["errors"] == 0
    assert report["model"]["proposals"] >= report["model"]["calls"] >= 3
