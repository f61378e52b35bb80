"""Which row of which table of cases a line stands in."""

from collections.abc import Iterator
from typing import NamedTuple

from paredown.analysis.cases import row_removal, table_over, tables_around
from paredown.analysis.discovery import declarations
from paredown.analysis.model import CaseTable, Declaration
from paredown.analysis.semantics import semantics_of
from paredown.core.version import Span
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile, descendants, overlap


class Rows(NamedTuple):
    """Those on one line. It is rarely more than one."""

    spans: tuple[Span, ...]
    table: CaseTable
    tests: tuple[Declaration, ...]
    """Those that go through the table."""
    are_cases: bool
    """Whether the runner makes a case of each. If not, a loop in the test goes through them."""

    def without_the_others(self, file: ParsedFile) -> list[Edit]:
        others = (row for row in self.table.rows if row not in self.spans)
        edits = [row_removal(file, self.table, row) for row in others]
        return [*edits, *map(file.removal, self.table.labels)]


def rows_on_line(file: ParsedFile, line: int) -> Rows | None:
    """A line that begins before its row, or that has the test's name, stands for the whole test."""
    start, end = span = file.line_span(line)
    first = end - len(file.text[start:end].lstrip())
    tests = [d for d in declarations(file) if d.is_test]
    if any(start <= test.found.name_start < end for test in tests):
        return None
    for are_cases, tables_of in (True, _making_cases), (False, _looped_over):
        found = [
            (test, table)
            for test in tests
            for table in tables_of(file, test)
            if any(row[0] <= first < row[1] for row in table.rows)
        ]
        for _, table in found[-1:]:
            spans = tuple(row for row in table.rows if overlap(row, span))
            users = tuple(test for test, other in found if other.rows == table.rows)
            return Rows(spans, table, users, are_cases) if spans != table.rows else None
    return None


def _making_cases(file: ParsedFile, test: Declaration) -> list[CaseTable]:
    return tables_around(file, test.node)


def _looped_over(file: ParsedFile, test: Declaration) -> Iterator[CaseTable]:
    semantics = semantics_of(file)
    for node in descendants(test.node):
        yield from (table for table in semantics.case_tables(file, node) if node != test.node)
        if field := semantics.loops.get(node.type):
            yield table_over(file, node, node.child_by_field_name(field), file.language.collections)
