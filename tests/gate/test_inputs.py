import json

import pytest

from paredown.core.outcome import HANG, Failure, Frame, Kind, Outcome
from paredown.core.version import Patch, Source, Version
from paredown.gate.inputs import InputSignature
from paredown.gate.pointer import Pointer
from paredown.gate.signature import Signature

BEFORE = b'id,price\n7,12x\nname = a b c\n{"k": [1, 2, null]}'
NOW = b'price\nx\nname = c\n{"k": [2]}'
IN_APP = (Frame("app.py", 7, "load"),)


def failed(message, **fields):
    return Outcome(Kind.FAILED, Failure("call", "E", message, IN_APP, **fields), exit_status=1)


def holds(wanted, seen, **fields):
    source = Source.original(BEFORE)
    signature = InputSignature.learn(Version({"in": source}), failed(wanted, **fields))
    cut = Version({"in": source.patched([Patch(0, len(BEFORE), (NOW,))])})
    return signature.objection(cut, failed(seen, **fields)) is None


@pytest.mark.parametrize(
    ("wanted", "seen"),
    [
        ("bad: line 12 column 3 (char 512)", "bad: line 1 column 9 (char 8)"),
        ("in.csv:12:3: stray quote", "in.csv:1:1: stray quote"),
        ("invalid literal for int(): '12x'", "invalid literal for int(): 'x'"),
        ("cannot parse name = a b c", "cannot parse name = c"),
        ("no rule for {'k': [1, 2, None]}", "no rule for {'k': [2]}"),
        ("Expected 3 fields in line 5, saw 4", "Expected 1 fields in line 2, saw 2"),
        ("index out of range [5] with length 3", "index out of range [1] with length 1"),
        ("out of bounds (299..298)", "out of bounds (8..7)"),
        ("no node in `120..=135`", "no node in `0..=4`"),
        ("bad tag near 0x01f4, the 21st", "bad tag near 0x000a, the 2nd"),
        ("L12C3 is past 512usize", "L4C1 is past 9usize"),
        ("token 'x', ...\"7,12x\"... is not valid JSON", "token 'x', \"ex\" is not valid JSON"),
        ("bad indent (3:1)\n    name = a\n    ^", "bad indent (1:1)\n    price\n    ^"),
    ],
)
def test_a_message_may_change_with_the_input(wanted, seen):
    assert holds(wanted, seen)


@pytest.mark.parametrize(
    ("wanted", "seen"),
    [
        ("'price'", "'id'"),
        ("out of bounds (299..298)", "out of bounds (7..8)"),
        ("failed with code 0x1f", "failed with code 0x2a"),
        ("invalid literal for int(): '12x'", "invalid literal for int(): ''"),
        ("Expecting ',' delimiter: line 2", "Expecting value: line 2"),
        ("expected 3 fields, got 4", "expected 3 fields, got 2"),
        ("price is not allowed", "price is allowed"),
        ("error 42", "error 17"),
        ("'int' object is not iterable", "'NoneType' object is not iterable"),
    ],
)
def test_but_not_into_another(wanted, seen):
    assert not holds(wanted, seen)


@pytest.mark.parametrize(
    "form",
    [
        "assert {} == {}",
        "{} != {}",
        "assertion `left == right` failed\n  left: {}\n right: {}",
        "expected: <{}> but was: <{}>",
        "Total() = {}, want {}",
        "Expected: {}\nReceived: {}",
        "not equal:\n+ actual - expected\n\n+ {}\n- {}",
    ],
)
def test_both_sides_of_an_assertion_change_or_neither(form):
    assert holds(form.format(99, 100), form.format(1, 2), is_assertion=True)
    assert not holds(form.format(99, 100), form.format(9, 100), is_assertion=True)


def load(version, side=None):
    try:
        json.loads(version.sources["in"].text)
    except ValueError as error:
        return failed(str(error))
    return Outcome(Kind.PASSED, exit_status=0)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_position_must_point_at_the_same_byte(newline):
    text = '[\n"é", 1,\n"è", oops]'.replace("\n", newline).encode()
    original = Version({"in": Source.original(text)})
    signature = InputSignature.learn(original, load(original)).anchored(original, ["in"], load)

    def holds_without(start, end):
        version = Version({"in": original.sources["in"].patched([Patch(start, end)])})
        assert load(version).failure.message.startswith("Expecting value")
        return signature.objection(version, load(version)) is None

    at = text.index(b"oops")
    assert holds_without(1, at)
    assert not holds_without(at, len(text))
    assert not holds_without(0, len(text))


def test_a_hang_of_a_command_is_known_by_the_stuck_function():
    def stuck(*functions):
        frames = tuple(Frame("app.py", 1, name) for name in ("<module>", "main", *functions))
        return Outcome(Kind.KILLED, Failure("call", HANG, "", frames))

    signature = Signature.learn(Version(), stuck("scan", "peek"))
    signature = signature.allowing_for(stuck("scan", "skip").failure)
    assert signature.objection(Version(), stuck("scan", "take")) is None
    assert signature.objection(Version(), stuck("render"))


def test_a_position_at_the_end_of_a_line_does_not_hold_the_next_line():
    source = Source.original(b"a=1\na=2\n[next]\n")
    pointer, cut = Pointer(2, 4), source.patched([Patch(8, 15)])
    assert pointer.origins(source) & pointer.origins(cut)
