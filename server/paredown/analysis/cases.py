"""The tables whose rows make the cases of a test, and which row is the target's."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from paredown.analysis import titles
from paredown.analysis.assignments import targets
from paredown.analysis.layout import layout_of
from paredown.analysis.model import CaseTable
from paredown.analysis.names import names_of
from paredown.analysis.scopes import scopes_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.syntax.edit import Edit
from paredown.syntax.language import kinds
from paredown.syntax.parsed import (
    ParsedFile,
    ancestors,
    descendants,
    holds,
    named_children,
    overlap,
)
from paredown.syntax.rewriting import cut

_LITERALS = kinds(
    "array object literal_value array_expression initializer_list array_initializer"
    " element_value_array_initializer collection_literal"
)
_CALLS = kinds("call_expression method_invocation call")
_ITERATING = re.compile(rb"\.(?:iter|into_iter|entries|enumerate|stream)\s*$")
_TRANSPARENT = kinds(
    "as_expression satisfies_expression parenthesized_expression reference_expression"
    " expression_list return_statement argument"
)
_INDEX = re.compile(rb"\w\[\[?(\w+)\]")


def tables_around(file: ParsedFile, inner: Node) -> list[CaseTable]:
    """The tables around a node, the outermost first: its row changes most slowly."""
    semantics, tables = semantics_of(file), list[CaseTable]()
    for node in reversed([inner, *ancestors(inner)]):
        own = list(semantics.case_tables(file, node))
        if not own and node.type in semantics.loops:
            own = [table_over(file, node, node.child_by_field_name(semantics.loops[node.type]))]
        tables += own
    return tables


def table_over(
    file: ParsedFile, generator: Node, value: Node | None, literals: frozenset[str] = frozenset()
) -> CaseTable:
    """The table whose rows are the elements of `value`. `literals` are further kinds of those."""
    parts = [
        _elements(file, only(named_children(item))) if item.type == "spread_element" else [item]
        for item in _elements(file, value, literals)
    ]
    rows = [row for part in parts for row in part]
    is_known = all(parts) and not any(row.type == "spread_element" for row in rows)
    return CaseTable.of(generator, rows if is_known else [])


def _elements(
    file: ParsedFile, value: Node | None, literals: frozenset[str] = frozenset()
) -> list[Node]:
    """Those of the literal that an expression comes down to."""
    followed = set()
    while value and value not in followed:
        followed.add(value)
        if value.type in _LITERALS | literals:
            return named_children(value)
        if value.type in _CALLS:
            arguments = value.child_by_field_name("arguments")
            callee = file.text[value.start_byte : (arguments or value).start_byte]
            given = [item for item in named_children(arguments) if item.type != "comma"]
            if _ITERATING.search(callee) and not given:
                value = (value.child_by_field_name("function") or value).named_children[0]
            elif not semantics_of(file).listing.fullmatch(callee.rstrip()):
                return []
            else:
                return (value.type != "call" and _elements(file, only(given))) or given
        elif value.type in _TRANSPARENT:
            value = value.child_by_field_name("value") or next(iter(named_children(value)), None)
        elif value.type in ("composite_literal", "array_creation_expression"):
            value = value.named_children[-1]
        else:
            value = _definition(file, value) if value.type == "identifier" else None
    return []


def _definition(file: ParsedFile, name: Node) -> Node | None:
    """The value in the nearest declaration of a name."""
    bindings = scopes_of(file).resolve(name, file.text_of(name)).bindings
    earlier = [binding for binding in bindings if binding.start < name.start_byte] or bindings
    is_whole = earlier and earlier[-1].node.parent in (
        earlier[-1].binder,
        *earlier[-1].binder.children,
    )
    if not is_whole or "pattern" in (earlier[-1].node.parent or name).type:
        return None
    return semantics_of(file).value_of(earlier[-1])


def lines_in(file: ParsedFile, inside: Span) -> tuple[Span, ...]:
    """The rows of a table that is written as a string."""
    lines = re.compile(rb"\S(?:[^\r\n]*\S)?").finditer(file.text, *inside)
    return tuple(line.span() for line in lines)


def only(nodes: Sequence[Node]) -> Node | None:
    return nodes[0] if len(nodes) == 1 else None


def entries(file: ParsedFile, row: Node) -> list[tuple[bytes, Node]]:
    """The cells of a row, each with its key if it has one."""
    cell: Node | None = row
    while cell and cell.type not in file.language.collections | {"argument_list"}:
        cell = cell.named_children[-1] if cell.named_children else None
    items = file.items(cell) if cell else []
    return [(file.text_of(item.child_by_field_name("key")), item) for item in items]


def row_titled(file: ParsedFile, table: CaseTable, name: str) -> Span | None:
    """The one row that holds a case's name as a string, or else the longest part of that name."""

    def fit(row: Node) -> tuple[bool, int]:
        values = [titles.string_value(node, file.text) for node in descendants(row)]
        words = [_plain(value) for value in values if value]
        return words[:1] == [wanted], sum(len(word) for word in set(words) if word in wanted)

    wanted = _plain(name)
    fits = [fit(item) for item in table.items]
    best = max(fits, default=(False, 0))
    return table.rows[fits.index(best)] if best[1] and fits.count(best) == 1 else None


def _plain(name: str) -> str:
    """Some runners write `_` for white space."""
    return re.sub(r"\s", "_", name)


def tables_of(subject: Subject) -> list[CaseTable]:
    """Those that make the cases of the tests that run, and the loops around the failure."""
    return subject.fact(_tables)


def _tables(subject: Subject) -> list[CaseTable]:
    running = [test.node for test in layout_of(subject).running]
    inside = [node for node in subject.failing if any(holds(test, node) for test in running)]
    found = (table for node in (*running, *inside) for table in tables_around(subject.file, node))
    return [table for table in dict.fromkeys(found) if table.rows]


def target_row(subject: Subject, table: CaseTable) -> Span | None:
    return next((row for row in table.rows if any(overlap(row, c) for c in subject.case)), None)


def settled_tables(subject: Subject) -> list[CaseTable]:
    """Those of which only the target's row is needed."""
    if len(subject.tests) > 1:  # an earlier test may read the same table
        return []
    known = (table for table in tables_of(subject) if target_row(subject, table))
    return [table for table in known if not _is_read_elsewhere(subject, table)]


def unsettled_tables(subject: Subject) -> list[CaseTable]:
    """Those in which the failing row is still to be found."""
    unknown = (t for t in tables_of(subject) if t.runs_every_row and not target_row(subject, t))
    return [t for t in unknown if len(t.rows) > 1 and not _is_read_elsewhere(subject, t)]


def other_cases(subject: Subject) -> list[Edit]:
    """Removals of the rows of the cases that do not run."""
    file, edits = subject.file, list[Edit]()
    for table in (table for table in settled_tables(subject) if len(table.rows) > 1):
        target = target_row(subject, table)
        edits += (row_removal(file, table, row) for row in table.rows if row != target)
        edits += map(file.removal, table.labels)
    return edits


def row_removal(file: ParsedFile, table: CaseTable, row: Span) -> Edit:
    if table.items:
        return file.removal(table.items[table.rows.index(row)])
    line = file.line_span(file.line_of(row[0]))
    alone = file.text[slice(*line)].strip() == file.text[slice(*row)]
    return cut(file, line if alone else row, "row")


def _is_read_elsewhere(subject: Subject, table: CaseTable) -> bool:
    """Whether the test uses the table itself, as in `len(cases)`, or a row's position."""
    file, names, layout = subject.file, names_of(subject.file), layout_of(subject)
    statement = file.statement_of(table.items[0]) if table.items else None
    owners = [
        binding
        for binding in (names.bound_in(statement.byte_range) if statement else ())
        if (value := semantics_of(file).value_of(binding)) and holds(value, table.items[0])
    ]
    tests = [test.node for test in layout.path if test.is_test]
    uses = [u for b in owners for u in names.uses(b) if any(holds(t, u.node) for t in tests)]
    if len(uses) > 1 or any(not holds(table.generator, use.node) for use in uses):
        return True
    return semantics_of(file).is_loop(file, table.generator) and _indexes(file, table.generator)


def _indexes(file: ParsedFile, loop: Node) -> bool:
    """Whether it looks something up by a counter: one that it assigns, or gets beside its row."""
    names = names_of(file)
    first_block = next((n for n in descendants(loop) if n.type in file.language.blocks), loop)
    own = [b.text for b in names.bound_in((loop.start_byte, first_block.start_byte))]
    own = [text for text in own if text != b"_"]
    counters = {file.text_of(target) for target in targets(file) if holds(loop, target)}
    counters.update(own if len(own) > 1 else ())
    return not counters.isdisjoint(_INDEX.findall(file.text_of(loop)))
