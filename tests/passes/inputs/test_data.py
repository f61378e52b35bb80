"""Inputs that are data, text or bytes."""

import json
import random

import pytest

from tests.passes.inputs.reducing import check, has, reduce

EXAMPLE = b"# Example configuration\nregion=west\nretries=1\nbanner=welcome\nretries=3\n"


def only_the_last_assignment_gives_three(content):
    pairs = [line.split(b"=", 1) for line in content.splitlines() if not line.startswith(b"#")]
    values = [pair[-1] for pair in pairs if pair[0] == b"retries"]
    return all(len(p) == 2 for p in pairs) and values[-1:] == [b"3"] and values[0] != b"3"


@pytest.mark.parametrize("name", ["input.txt", "input.ini", "input.properties", "input.toml"])
def test_text_goes_down_to_characters(name):
    check(name, EXAMPLE, only_the_last_assignment_gives_three, b"retries=\nretries=3", 60)


def test_a_value_takes_the_place_of_those_around_it_at_their_depth():
    before = json.dumps({"a": {"b": [0, {"low": 1, "c": 2, "high": 3}]}, "d": 4}, indent=2)
    check("a.json", before, has("low", "high"), '{\n  "low": 1,\n  "high": 3\n}', max_calls=25)


def test_a_yaml_entry_moves_out_with_all_its_lines():
    before = "jobs:\n  - name: a\n  - low: 1\n    name: b\n    high:\n      - 3\n"
    check("a.yaml", before, has("low: 1", "high", "- 3"), "low: 1\nhigh:\n  - 3\n", max_calls=30)


def test_no_half_of_an_escape_or_an_entity_is_left():
    before = json.dumps(["a long run of faces 😀😀😀 and more"])
    for candidate in reduce("a.json", before, has(r"\ud83d")).texts[:-1]:
        json.loads(candidate) if candidate.strip() else None
        assert candidate.count(b"ud83d") == candidate.count(b"ude00")
    check("a.xml", "<a b='x &amp; y'/>", has("amp"), "<a b='&amp;'/>", max_calls=15)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_keeps_its_encoding_and_whole_characters(encoding):
    before = "première ligne\r\ndéjà€vu\r\nfin\r\n" + ("" if encoding == "cp1252" else "x😀😀y")
    wanted = "à€" if encoding == "cp1252" else "😀"
    reduced = reduce("a.txt", before.encode(encoding), lambda c: wanted in c.decode(encoding))
    assert reduced.text == wanted.encode(encoding)
    for candidate in reduced.texts:
        assert candidate.decode(encoding).count("\r") == candidate.decode(encoding).count("\n")


def test_latin_1_source_is_cut_along_its_tree():
    before = 'int a;\nchar *b = "é";\nint c;\n'.encode("latin-1")
    check("a.c", before, lambda content: b"\xe9" in content, b'"\xe9";\n', max_calls=15)


def test_a_binary_file_goes_down_to_bytes():
    noise = random.Random(0).randbytes(200_000)
    before = noise[:70_001] + b"\xc3\xa9\0\r\n" + noise[70_001:]
    check("a.bin", before, lambda content: b"\xa9\0\r" in content, b"\xa9\0\r", max_calls=55)


def test_neighbours_that_only_go_together_do():
    def fails(content):
        fields = content.split(b";")
        return b"b=2" in fields and all(len(f) == 3 and f[1:2] == b"=" for f in fields)

    check("a.txt", "a=1;b=2;c=3", fails, "b=2", max_calls=60)


def test_a_block_of_an_unknown_language_leaves_with_its_closing_line():
    def fails(content):
        return b"spy" in content and content.count(b"{") == content.count(b"}")

    before = "".join(f"rule {n} {{\n  set {'spy' if n == 11 else n}\n}}\n" for n in range(32))
    reduced = check("a.rules", before, fails, "spy", max_calls=35)
    assert reduced.texts.index(b"rule 11 {\n  set spy\n}\n") < 12


def test_a_keep_comment_protects_its_line_in_any_text():
    before = "a=1\n# paredown: keep\nb=2\nc=3 ; paredown: keep\nd=4\nspy\n"
    after = "# paredown: keep\nb=2\nc=3 ; paredown: keep\nspy"
    check("a.conf", before, has("spy"), after, max_calls=20)


def test_a_large_file_takes_few_more_runs_than_a_small_one():
    rows = [{"id": n, "tags": ["a", "spy" if n == 9000 else "b"]} for n in range(15_000)]
    check("a.json", json.dumps(rows), has("spy"), '"spy"', max_calls=35)


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("a.yaml", "".join(f"{' ' * n}a:\n" for n in range(600)) + " " * 600 + "spy\n"),
        ("a.yaml", "- " * 600 + "spy\n"),
        ("a.py", "".join(f"{' ' * n}if a:\n" for n in range(600)) + " " * 600 + "spy\n"),
        ("a.md", "> " * 600 + "spy\n"),
        ("a.html", "<b>" * 300 + "spy" + "</b>" * 300),
    ],
    ids=["mappings", "sequences", "blocks", "quotes", "elements"],
)
def test_deep_nesting_neither_crashes_the_parser_nor_goes_level_by_level(name, before):
    reduced = reduce(name, before.encode(), has("spy"))
    assert reduced.text.strip() == (b"<b>spy</b>" if name == "a.html" else b"spy")
    assert len(reduced.asked) < 50


def test_siblings_are_not_cut_at_every_level_of_a_deep_nest():
    check("a.json", b"[1, " * 200 + b'"spy"' + b"]" * 200, has("spy"), b'"spy"', max_calls=30)


def test_the_depth_at_which_a_parser_gives_up_is_found():
    def too_deep(content):
        return content.count(b"[") == content.count(b"]") >= 990

    check("a.json", b"[" * 5000 + b"]" * 5000, too_deep, b"[" * 990 + b"]" * 990, max_calls=300)


def test_brackets_in_strings_are_no_nesting():
    before = json.dumps([{"mood": ":("}] * 300 + [{"mood": "spy"}]).encode()
    reduced = reduce("a.json", before, has("spy"))
    assert reduced.text == b'"spy"'
