"""Parametrized tests: the tables of cases, the target's row, and that row written into the test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from paredown.analysis.evaluation import can_be_evaluated_at, would_be_captured
from paredown.analysis.model import CaseTable
from paredown.analysis.names import names_of
from paredown.analysis.signatures import parameter_name, parameters_of
from paredown.analysis.subject import Subject
from paredown.core.encoding import for_display
from paredown.core.version import Patch
from paredown.languages.python import shapes
from paredown.languages.python.collection import running_tests
from paredown.languages.python.names import bindings_of, uses_of
from paredown.languages.python.shapes import field
from paredown.languages.python.substitution import can_stand_for
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile, between, overlap
from paredown.syntax.rewriting import stays_readable


@dataclass(frozen=True)
class Parametrization:
    """A `parametrize` mark whose rows are written out in the file."""

    decorator: Node
    columns: tuple[bytes, ...]
    rows: list[Node]
    options: dict[bytes, Node]

    @property
    def name(self) -> str:
        return for_display(b",".join(self.columns))


def parametrizations(subject: Subject) -> list[Parametrization]:
    """Those of the target, and of the classes around it."""
    file, found = subject.file, []
    for test in running_tests(subject)[-1:]:
        owners = [test, *(n for n in between(test, file.root) if n.type == shapes.CLASS)]
        marks = (mark for owner in owners for mark in shapes.decorators(owner))
        found += [table for mark in marks if (table := _parametrization(file, mark))]
    return found


def case_tables(file: ParsedFile, definition: Node) -> Iterator[CaseTable]:
    for mark in shapes.decorators(definition):
        if found := _parametrization(file, mark):
            ids = found.options.get(b"ids")
            table = CaseTable.of(shapes.decorated(definition), found.rows)
            labels = (ids.parent,) if ids and ids.parent else ()
            yield replace(table, labels=labels, runs_every_row=False)


def target_rows(subject: Subject) -> dict[str, tuple[Parametrization, int]]:
    """Where the target's row now stands in each table."""
    return {
        table.name: (table, number)
        for table in parametrizations(subject)
        for number, row in enumerate(table.rows)
        if any(overlap(row.byte_range, span) for span in subject.case)
    }


def inlined_case(subject: Subject) -> Iterator[Batch]:
    """The one case that is left takes the place of its parameters; or else loses its idle ones."""
    file = subject.file
    for table, _ in target_rows(subject).values():
        test = running_tests(subject)[-1]
        direct = b"indirect" not in table.options and subject.wanted.isdisjoint(table.columns)
        cells = _cells(file, table, table.rows[0]) if direct and len(table.rows) == 1 else None
        parameters = {file.text_of(parameter_name(p)): p for p in parameters_of(file, test)}
        if cells and all(column in parameters for column in table.columns):
            bound = [parameters[column] for column in table.columns]
            edits = [
                *_without_idle_columns(file, table, bound, cells),
                *_as_assignments(file, table, test, bound, cells),
            ]
            yield Batch("the last parameter case", edits, Odds.ALONE)


def _parametrization(file: ParsedFile, decorator: Node) -> Parametrization | None:
    call = decorator.named_children[0]
    if call.type != "call" or shapes.last_name(file, call) != b"parametrize":
        return None
    given = shapes.arguments_of(file, call)
    positional = [argument for argument in given if argument.type != "keyword_argument"]
    options = dict(zip((b"argnames", b"argvalues", b"indirect", b"ids"), positional, strict=False))
    options |= {
        file.text_of(field(a, "name")): field(a, "value") for a in given if a not in positional
    }
    columns, listing = options.get(b"argnames"), options.get(b"argvalues")
    if listing and listing.type == "identifier":
        listing = names_of(file).only_value(names_of(file).at[listing.start_byte])
    if not (
        columns and shapes.is_literal(columns) and listing and listing.type in ("list", "tuple")
    ):
        return None
    rows = file.items(listing)
    if any(row.type == "list_splat" for row in rows):
        return None
    if (ids := options.get(b"ids")) and ids in positional:
        del options[b"ids"]
    return Parametrization(
        decorator, tuple(re.findall(rb"[\w\x80-\xff]+", file.text_of(columns))), rows, options
    )


def _cells(file: ParsedFile, table: Parametrization, row: Node) -> list[Node] | None:
    cells = [row]
    if row.type == "call" and shapes.last_name(file, row) == b"param":
        cells = [a for a in shapes.arguments_of(file, row) if a.type != "keyword_argument"]
        if re.search(rb"\bmarks\s*=", file.text_of(row)):
            return None
    elif len(table.columns) > 1 or table.options[b"argnames"].type != "string":
        cells = file.items(row) if row.type in ("tuple", "list") else []
    return cells if len(cells) == len(table.columns) else None


def _without_idle_columns(
    file: ParsedFile, table: Parametrization, parameters: list[Node], cells: list[Node]
) -> Iterator[Edit]:
    """For a case too long to be written into the test."""
    header = table.options[b"argnames"]
    for number, parameter in enumerate(parameters if len(parameters) > 2 else ()):
        if not uses_of(file, parameter_name(parameter)):
            column = re.escape(table.columns[number])
            pattern = (
                rb"""["']?\b%s\b["']?\s*,\s*""" if header.type != "string" else rb"\b%s\s*,\s*"
            )
            match = re.compile(pattern % column).search(file.text, *header.byte_range)
            match = match or re.compile(rb""",\s*["']%s["']|,\s*%s\b""" % (column, column)).search(
                file.text, *header.byte_range
            )
            if match:
                patch = Patch(*match.span())
                yield file.rewrite("column", [patch], [parameter, cells[number]], Nature.SAME)


def _as_assignments(
    file: ParsedFile, table: Parametrization, test: Node, parameters: list[Node], cells: list[Node]
) -> Iterator[Edit]:
    """Each value goes where it is used or, failing that, into an assignment at the top."""
    first = file.items(field(test, "body"))[0]
    indent = file.indent(first.start_byte)
    if indent is None:
        return
    if any(would_be_captured(file, names_of(file).used_in(c.byte_range), test) for c in cells):
        return
    patches: list[Patch] = []
    for parameter, cell in zip(parameters, cells, strict=True):
        name = parameter_name(parameter)
        uses, rebound = uses_of(file, name), len(bindings_of(file, name)) > 1
        direct = [Patch(*use.byte_range, (cell.byte_range,)) for use in uses]
        once = len(uses) == 1 and can_stand_for(cell, uses[0])
        once = once and can_be_evaluated_at(file, cell, uses[0], test)
        if not uses or (once and not rebound and stays_readable(file, patches + direct)):
            patches += direct
        else:
            pieces = (name.byte_range, b" = ", cell.byte_range, file.newline + indent)
            patches.append(Patch(first.start_byte, first.start_byte, pieces))
    yield file.rewrite("inline case", patches, [table.decorator, *parameters], Nature.SAME)
