from itertools import pairwise

from hypothesis import given

from paredown.core.version import INSERTED
from paredown.passes.rules import size
from tests.oracle import PATH, reduce, rules_for
from tests.programs import programs


@given(programs())
def test_every_accepted_version_is_strictly_smaller(program):
    source, fails = program
    for before, after in pairwise(map(size, reduce(rules_for(source), fails).history)):
        assert after[1] <= before[1]
        assert after[2] <= before[2]
        assert after != before


@given(programs())
def test_no_single_edit_of_the_result_holds(program):
    source, fails = program
    reduced = reduce(rules_for(source), fails)
    best = reduced.history[-1]
    moves = reduced.rules(best)
    for edit in (edit for batch in moves.batches() for edit in batch.edits):
        version = moves.after([edit], sweep=False)
        if (
            version
            and all(map(int.__le__, size(version), size(best)))
            and size(version) != size(best)
        ):
            assert not fails(version.sources[PATH].text.decode())


@given(programs())
def test_reducing_a_result_changes_nothing(program):
    source, fails = program
    result = reduce(rules_for(source), fails).source.text
    assert reduce(rules_for(result.replace(b"end()", b"$0end()")), fails).source.text == result


@given(programs())
def test_untouched_bytes_are_untouched(program):
    source, fails = program
    original, result = source.replace(b"$0", b""), reduce(rules_for(source), fails).source
    pairs = list(zip(result.text, result.origins, strict=True))
    assert all(byte == original[origin] for byte, origin in pairs if origin != INSERTED)
    inserted = bytes(byte for byte, origin in pairs if origin == INSERTED)
    assert inserted.replace(b"pass", b"").strip(b", =\r\n") == b""
    assert result.text.count(b"\r") == result.text.count(b"\n") * (b"\r" in original)
