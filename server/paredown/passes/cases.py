"""Passes over tables of cases, and the loops that go through them."""

import re
from collections.abc import Iterator

from paredown.analysis.cases import entries, row_removal, tables_of, unsettled_tables
from paredown.analysis.layout import Phase
from paredown.analysis.model import CaseTable
from paredown.analysis.names import names_of
from paredown.analysis.rounds import body_to_unroll, rounds_are_independent
from paredown.analysis.semantics import semantics_of
from paredown.analysis.slice import flow_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.syntax.edit import Batch, Edit, Nature, Odds, by_halves
from paredown.syntax.parsed import ParsedFile, holds
from paredown.syntax.rewriting import unrolled


def unknown_rows(subject: Subject) -> Iterator[Batch]:
    """The rows of a table in which the failing one is still to be found."""
    for table in unsettled_tables(subject):
        edits = [row_removal(subject.file, table, row) for row in table.rows]
        if not subject.strictness.keeps_the_slice or rounds_are_independent(
            subject, table.generator
        ):
            # By halves: with no row left, nothing fails.
            yield from by_halves("rows", edits)
        elif _ends_the_test(subject, table):
            counts = {-(-len(edits) >> shift) for shift in range(1, len(edits).bit_length() + 1)}
            tails = [_joined(edits[-count:]) for count in sorted(counts, reverse=True)]
            yield Batch("later rows", tails, Odds.ALONE)


def _ends_the_test(subject: Subject, table: CaseTable) -> bool:
    """Whether nothing can depend on the rows after the failing one."""
    loop = table.generator
    later = (s for s in flow_of(subject).kept if s.node.start_byte >= loop.end_byte)
    in_a_loop = any(t.generator != loop and holds(t.generator, loop) for t in tables_of(subject))
    return not in_a_loop and not any(step.phase is Phase.TEST for step in later)


def _joined(edits: list[Edit]) -> Edit:
    return edits[0].joined(*edits[1:], kind="and the rest", nature=Nature.SAME)


def unread_cells(subject: Subject) -> Iterator[Batch]:
    """The entries of the last row whose keys nothing else mentions."""
    file = subject.file
    use = rb"\.%b\b" if semantics_of(file).compiled else rb"\b%b\b"
    for row in (table.items[0] for table in tables_of(subject) if len(table.items) == 1):
        rest = file.text[: row.start_byte] + file.text[row.end_byte :]
        named = ((key, cell) for key, cell in entries(file, row) if re.fullmatch(rb"\w+", key))
        cells = [cell for key, cell in named if not re.search(use % key, rest)]
        yield Batch("elements", [file.removal(cell) for cell in cells], Odds.LIKELY)


def only_round(subject: Subject) -> Iterator[Batch]:
    """A loop over one row becomes a declaration and its body."""
    for table in tables_of(subject):
        if len(table.items) == 1 and (edit := _without_loop(subject.file, table)):
            yield Batch("loops", [edit], Odds.ALONE)


def _without_loop(file: ParsedFile, table: CaseTable) -> Edit | None:
    loop, row, semantics = table.generator, table.items[0], semantics_of(file)
    opener = loop.children[1] if loop.children[1].type == "(" else loop.children[0]
    if not semantics.declaration or opener.type not in ("for", "("):
        return None
    header = semantics.over_values.match(file.text, opener.end_byte)
    if not (header and (body := body_to_unroll(file, loop))):
        return None
    source = file.text[header.end() : body.start_byte]
    is_plain = re.fullmatch(rb"[\w$]+\s*\)?\s*", source) or (source and holds(loop, row))
    keys_or_pairs = re.search(rb"Object\.|\.(?:entries|enumerate|iter)\(", source)
    if not is_plain or keys_or_pairs:
        return None
    before, middle, after = semantics.declaration.split(b"%b")
    declaration = (before, header.span("variable"), middle, row.byte_range, after)
    patches = unrolled(file, loop, body, [declaration])
    if holds(loop, row):
        return file.rewrite("only round", patches, nature=Nature.SAME)
    home, names = file.statement_of(row), names_of(file)
    is_only_for_the_loop = [len(names.uses(b)) for b in names.bound_in(home.byte_range)] == [1]
    is_written_out = not (tokens_of(file).calls(row.byte_range) or names.used_in(row.byte_range))
    if is_only_for_the_loop and is_written_out:
        return file.rewrite("only round", patches, [home], Nature.SAME)
    return None
