"""Tests in every language: finding them, following their cases, slicing and guarding them."""

from collections.abc import Sequence
from math import prod

from paredown.core.version import Place, Source, Span
from paredown.syntax.parsed import ParsedFile, overlap
from paredown.syntax.testcode.cases import Table, row_titled, tables_of
from paredown.syntax.testcode.finding import FoundTest, declarations

__all__ = ["FoundTest", "case_index", "case_rows", "find_tests", "found_on_line"]


def find_tests(path: str, text: bytes) -> list[FoundTest]:
    """In source order, and so a test comes before its subtests. Groups are not listed."""
    return [d.found for d in _parsed(path, Source.original(text)).fact(declarations) if d.is_test]


def found_on_line(path: str, text: bytes, line: int) -> FoundTest | None:
    """The innermost test that has a part on this line, counted from 1."""
    file = _parsed(path, Source.original(text))
    tests = (d.found for d in reversed(file.fact(declarations)) if d.is_test)
    return next((t for t in tests if overlap((t.start, t.end), file.line_span(line))), None)


def case_rows(
    path: str,
    source: Source,
    name: str,
    *,
    position: tuple[int, int] | None = None,
    title: str = "",
) -> tuple[Place, ...]:
    """The rows, one for each table around the test `name`, that make one of its cases.

    `position` is the case's index from 0 in the order of declaration, and the number of cases that
    the run had. Failing that, `title` is its name in the run. Empty if the source does not tell.
    """
    file = _parsed(path, source)
    tables = _tables(file, name)
    rows: list[Span] = []
    if position and position[1] == prod(len(table.rows) for table in tables):
        index = position[0]
        for table in reversed(tables):
            index, number = divmod(index, len(table.rows))
            rows.insert(0, table.rows[number])
    else:
        rows = [row for table in tables if (row := row_titled(file, table, title))]
    origins = source.origins
    return tuple(Place(path, (origins[start], origins[end - 1] + 1)) for start, end in rows)


def case_index(path: str, source: Source, name: str, rows: Sequence[Place]) -> int | None:
    """The index in this version of the case that `case_rows` gave. None if it cannot be told."""
    now = [span for row in rows if (span := source.now(row.span))]
    index = 0
    for table in _tables(_parsed(path, source), name):
        numbers = [n for n, row in enumerate(table.rows) if any(overlap(row, span) for span in now)]
        if len(numbers) != 1:
            return None
        index = index * len(table.rows) + numbers[0]
    return index


def _tables(file: ParsedFile, name: str) -> list[Table]:
    tests = (d for d in file.fact(declarations) if d.is_test and d.found.name == name)
    return next((tables_of(file, test) for test in tests), [])


def _parsed(path: str, source: Source) -> ParsedFile:
    from paredown.syntax.languages import parse  # its tables import this package

    return parse(path, source)
