"""Finds the tests of a file by its path and text, and follows their cases through edits."""

from collections.abc import Sequence
from math import prod

from paredown.analysis.cases import row_titled, tables_around
from paredown.analysis.discovery import declarations
from paredown.analysis.model import CaseTable, FoundTest
from paredown.core.version import Place, Source, Span
from paredown.languages.registry import parse
from paredown.syntax.parsed import ParsedFile, overlap


def find_tests(path: str, text: bytes) -> list[FoundTest]:
    """In source order, and so a test comes before its subtests. Groups are not listed."""
    return [d.found for d in declarations(parse(path, Source.original(text))) if d.is_test]


def found_on_line(path: str, text: bytes, line: int) -> FoundTest | None:
    """The innermost test that has a part on this line, counted from 1."""
    file = parse(path, Source.original(text))
    tests = (d.found for d in reversed(declarations(file)) if d.is_test)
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
    file = parse(path, source)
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
    for table in _tables(parse(path, source), name):
        numbers = [n for n, row in enumerate(table.rows) if any(overlap(row, span) for span in now)]
        if len(numbers) != 1:
            return None
        index = index * len(table.rows) + numbers[0]
    return index


def _tables(file: ParsedFile, name: str) -> list[CaseTable]:
    tests = (d for d in declarations(file) if d.is_test and d.found.name == name)
    return next((tables_around(file, test.node) for test in tests), [])
