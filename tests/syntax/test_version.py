"""Origins are kept as runs. A plain list with one entry for each byte is the reference."""

from hypothesis import given
from hypothesis import strategies as st

from paredown.core.test_id import TestId
from paredown.core.version import INSERTED, Patch, Source, Version

offsets = st.integers(0, 30)
spans = st.tuples(offsets, offsets).map(sorted).map(tuple)
pieces = st.lists(st.sampled_from([b"", b"new", b" "]) | spans, max_size=3)


@given(st.lists(st.tuples(spans, pieces), max_size=4), spans)
def test_origins_follow_every_patch(steps, asked):
    source = Source.original(b"one two\n  three  four\nfive six")
    expected = list(range(len(source.text)))
    for (start, end), new in steps:
        source = source.patched([Patch(start, end, tuple(new))])
        parts = ([INSERTED] * len(p) if isinstance(p, bytes) else expected[slice(*p)] for p in new)
        expected = [*expected[:start], *(o for part in parts for o in part), *expected[end:]]

    assert (
        list(source.origins) == [source.origins[at] for at in range(len(source.text))] == expected
    )
    assert source.origins[slice(*asked)] == expected[slice(*asked)]
    assert {at for at in range(-1, 31) if at in source.surviving} == set(expected) - {INSERTED}
    assert {at for span in source.cut() for at in range(*span)} == set(range(30)) - set(expected)
    visible = [
        at
        for at, origin in enumerate(expected)
        if origin in range(*asked) and source.text[at : at + 1].strip()
    ]
    assert source.now(asked) == ((visible[0], visible[-1] + 1) if visible else None)


def test_only_versions_that_run_alike_share_a_key():
    a, empty = Source.original(b"a"), Source.original(b"")
    different = [{}, {"x": None}, {"x": empty}, {"x": a}, {"y": a}, {"x": a, "y": empty}]
    assert len({Version(files).key for files in different}) == len(different)
    cut = Source.original(b"ab").patched([Patch(1, 2)])
    assert Version({"x": a, "y": None}).key == Version({"y": None, "x": cut}).key
    assert Version({"x": a}, (TestId("t"),)).key != Version({"x": a}).key
