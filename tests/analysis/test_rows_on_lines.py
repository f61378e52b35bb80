"""The row that a line stands in. `$0` marks the line."""

import pytest

from paredown.analysis.rows import rows_on_line
from paredown.core.version import Source
from paredown.languages.registry import parse

GO = (
    "package m\nfunc TestF(t *testing.T) {\nfor _, tt := range []row{\n{1},\n{\n2,$0\n},\n} {\n"
    "%s\n}\n}\n"
)
MARKED = {
    "a_test.go": (GO % "t.Run(tt.name, func(t *testing.T) {})", ["{\n2,\n}"], True),
    "loop_test.go": (GO % "check(tt)", ["{\n2,\n}"], False),
    "a.test.js": ("it.each([\n[1],\n[2], [3],$0\n])('a %i', () => {});", ["[2]", "[3]"], True),
    "b.test.js": (
        "test.each`\na | b\n${1} | ${2}\n${3} | ${4}$0\n`('a', () => {});",
        ["${3} | ${4}"],
        True,
    ),
    "c.test.js": ("describe.each([\n1,\n2,$0\n])('a', () => {\nit('b', f);\n});", ["2"], True),
    "test_a.py": (
        "R = [\n1,\n2,$0\n]\n@mark.parametrize('a', R)\ndef test_a(a): pass\n",
        ["2"],
        True,
    ),
    "test_loop.py": ("def test_a():\n  for a in (\n1,\n2,$0\n):\n    assert a\n", ["2"], False),
    "ATest.java": (
        'class ATest {\n@ParameterizedTest\n@CsvSource({\n"1",\n"2"$0\n})\nvoid a(int n) {}\n}',
        ['"2"'],
        True,
    ),
    "a.rs": ("#[rstest]\n#[case(1)]\n#[case(2)]$0\nfn a(#[case] n: u8) {}\n", ["#[case(2)]"], True),
}
WHOLE_TESTS = {
    "head.test.js": "it.each([[1],$0\n[2],\n])('a', () => {});",
    "name.test.js": "it.each([\n[1],\n[2]])('a', () => {$0\n});",
    "test_all.py": "@mark.parametrize('a', [\n1, 2,$0\n])\ndef test_a(a): pass\n",
}


def rows_at_the_mark(path, marked):
    file = parse(path, Source.original(marked.replace("$0", "").encode()))
    return file, rows_on_line(file, marked[: marked.index("$0")].count("\n") + 1)


@pytest.mark.parametrize("path", MARKED)
def test_a_line_in_a_row_means_that_row(path):
    marked, *expected = MARKED[path]
    file, rows = rows_at_the_mark(path, marked)
    assert [[file.text[slice(*span)].decode() for span in rows.spans], rows.are_cases] == expected


@pytest.mark.parametrize("path", WHOLE_TESTS)
def test_a_line_that_is_also_the_tests_own_means_the_whole_test(path):
    assert rows_at_the_mark(path, WHOLE_TESTS[path])[1] is None
