import pytest

from paredown.adapters.cases import index_of, learn
from paredown.core.test_id import TestId
from paredown.core.version import Patch, Source

FILE = "a.test.js"


def without(source, text):
    start = source.text.index(text)
    return source.patched([Patch(start, start + len(text))])


def learnt(text, function, titles, index):
    source = Source.original(text)
    names = [TestId(FILE, title) for title in titles]
    return source, names, learn(source, TestId(FILE, function), names, index, ordered=True)


@pytest.mark.parametrize(
    ("title", "titles"), [("row %#", ["row 0", "row 1", "row 2"]), ("same", ["same"] * 3)]
)
def test_a_case_whose_name_moves_is_followed_by_its_row(title, titles):
    text = f"test.each([['a'], ['b'], ['c']])('{title}', (x) => {{ f(x); }});".encode()
    source, names, case = learnt(text, title, titles, 1)
    assert [text[slice(*row.span)] for row in case.rows] == [b"['b']"]
    assert index_of(case, source, names) == 1
    assert index_of(case, without(source, b"['a'], "), names[:2]) == 0
    assert index_of(case, without(source, b"['b'], "), names[:2]) is None


def test_a_case_with_a_name_of_its_own_can_run_alone():
    text = b"test.each([['a'], ['b']])('is %s', (x) => { f(x); });"
    source, names, case = learnt(text, "is %s", ["is a", "is b"], 1)
    assert not case.moves
    assert index_of(case, source, names[1:]) == 0
    assert index_of(case, source, names[:1]) is None


def test_numbered_cases_of_a_computed_table_must_all_stay():
    text = b"test.each(rows())('row %#', (x) => { f(x); });"
    source, names, case = learnt(text, "row %#", ["row 0", "row 1", "row 2"], 1)
    assert index_of(case, source, names) == 1
    assert index_of(case, source, names[:2]) is None


def test_tests_of_one_name_are_told_apart():
    first, second = b"test('x', () => { a(); });\n", b"test('x', () => { b(); });\n"
    source, names, case = learnt(first + second, "x", ["x", "x"], 1)
    assert index_of(case, without(source, first), names[:1]) == 0
    assert index_of(case, without(source, second), names[:1]) is None
