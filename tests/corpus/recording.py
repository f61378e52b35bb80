"""The raw output of a job's runs, as compressed JSON. `xz -dc` shows it."""

import hashlib
import lzma
from dataclasses import replace

import msgspec
from msgspec import Struct

from tests.corpus.scrubbing import forbidden_in

LARGEST = 64 * 2**10


class Run(Struct, omit_defaults=True):
    key: str
    status: int | None
    exceeded: str | None
    files: dict[str, str]
    timed_out: bool = False


class Recording(Struct):
    workspace: str
    """Its digest."""
    runs: list[Run]

    @classmethod
    def load(cls, file):
        return msgspec.json.decode(lzma.decompress(file.read_bytes()), type=cls)

    def packed(self):
        text = msgspec.json.format(msgspec.json.encode(self), indent=1)
        return lzma.compress(text, preset=1 | lzma.PRESET_EXTREME)

    def objections(self):
        texts = {(name, text) for run in self.runs for name, text in run.files.items()}
        found = {f"`{name}` holds {what}" for name, text in texts for what in forbidden_in(text)}
        if len(self.packed()) > LARGEST:
            found.add(f"it takes more than {LARGEST // 2**10} KiB")
        return [f"The recording is refused: {what}." for what in sorted(found)]


def key_of(plan):
    """Unlike the plan's own key, it is the same on every machine, and with or without a worker."""
    flags = ("by_name", "plain", "preceded_by", "shuffled", "survey", "trace", "until_failure")
    if plan.survey and plan.by_name:  # only beside a worker is a first run plain, or untraced
        plan = replace(plan, plain=False, trace="tests")
    asked = [(name, True) for name in flags if getattr(plan, name)]
    asked += ["caught"] if plan.caught_errors else []
    asked += [word for word in plan.baseline.name.split()[:1] if word.startswith("blend-")]
    what = (sorted(plan.version.contents.items()), tuple(map(str, plan.tests)), plan.side.value)
    return hashlib.sha256(repr((*what, asked)).encode()).hexdigest()[:16]
