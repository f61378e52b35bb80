"""The likely answer, tried first; and the same analysis as the guard when there is no baseline."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject, Trust
from paredown.syntax.parsed import ParsedFile, within
from paredown.syntax.passes import cut
from paredown.syntax.repair import with_prefixes
from paredown.syntax.testcode.cases import Table, is_loop
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.flow import Caution, Flow, flow_of
from paredown.syntax.testcode.layout import Stage, all_but, holds, layout_of
from paredown.syntax.testcode.names import names_of, variable_of
from paredown.syntax.testcode.notes import loose_comments
from paredown.syntax.testcode.protection import is_read_elsewhere, other_rows, tables, target_row
from paredown.syntax.testcode.unused import holders, may_be_used_unnamed


def likely_deletions(subject: Subject) -> Iterator[Batch]:
    """Everything that is probably irrelevant at once; if that fails, less and less of it."""
    file, layout = subject.file, layout_of(subject)
    notes = [file.removal(comment) for comment in loose_comments(file)]
    rows = [row_removal(file, table, row) for table, row in other_rows(subject)]

    def unneeded(flow: Flow) -> list[Edit]:
        return [file.removal(node) for node in _unneeded(subject, flow)]

    if layout.running or not subject.tests:
        if subject.focus.trust in (Trust.BASELINE, Trust.UNVERIFIED):
            bold = unneeded(Flow(subject, Caution.VALUES))
            yield _batch("all that seems unrelated", bold + rows + notes, Odds.GUESS)
        aside = unneeded(flow_of(subject))
        yield _batch("all that is unrelated", aside + rows + notes, Odds.GUESS)
        for spare in (b.binder for b in names_of(file).bindings if b.text == b"."):
            # Nothing here says which names Go's `import .` supplies, and it must go with the last.
            removal = file.removal(file.statement_of(spare))
            edit = removal.joined(*aside, *rows, kind="with the unrelated", nature=Nature.CUT)
            yield Batch("all that is unrelated", [edit], Odds.GUESS)
        unused = unneeded(Flow(subject, Caution.SLICE))
        yield _batch("all that the test does not name", unused + rows, Odds.GUESS)
        yield _batch("other tests", other_tests(subject))
        yield _batch("other cases", rows)
        yield _batch("unused definitions", unused)
        yield _batch("statements off the path", aside)
    yield _batch("comments", notes)


def other_tests(subject: Subject) -> list[Edit]:
    layout = layout_of(subject)
    others = (step.node for step in layout.steps if layout.is_other_test(step.node))
    return [subject.file.removal(node) for node in others]


def unknown_rows(subject: Subject) -> Iterator[Batch]:
    """The rows of a table in which the failing one is still to be found."""
    file = subject.file
    for table in _unsettled(subject):
        edits = [row_removal(file, table, row) for row in table.rows]
        if subject.focus.trust not in (Trust.FLOW, Trust.CRASH) or _are_independent(subject, table):
            # By halves: with no row left, nothing fails.
            yield Batch("rows", edits[len(edits) // 2 :], Odds.LIKELY)
            yield Batch("rows", edits[: len(edits) // 2], Odds.LIKELY)
        elif _ends_the_test(subject, table):
            counts = {-(-len(edits) >> shift) for shift in range(1, len(edits).bit_length() + 1)}
            yield Batch(
                "later rows",
                [_from(edits, -count) for count in sorted(counts, reverse=True)],
                Odds.ALONE,
            )


def flow(subject: Subject) -> list[Span]:
    """All of the file but what is safe to remove."""
    file, layout = subject.file, layout_of(subject)
    free = [comment.byte_range for comment in loose_comments(file)]
    if layout.running or not subject.tests:
        nodes = _unneeded(subject, flow_of(subject))
        free += [(with_prefixes(file, node).start_byte, node.end_byte) for node in nodes]
        free += [row for _, row in other_rows(subject)] + cases(subject)
        free += [s.node.byte_range for s in layout.steps if _acts_only_on_names(file, s.node)]
    return all_but(free, (0, len(file.text)))


def cases(subject: Subject) -> list[Span]:
    """Rows and calls that each make a case. Any may go, but what is left must stay as it is."""
    independent = (table for table in _unsettled(subject) if _are_independent(subject, table))
    rows = [row for table in independent for row in table.rows]
    return rows + [step.node.byte_range for step in flow_of(subject).callers]


def row_removal(file: ParsedFile, table: Table, row: Span) -> Edit:
    if table.items:
        return file.removal(table.items[table.rows.index(row)])
    line = file.line_span(file.line_of(row[0]))
    alone = file.text[slice(*line)].strip() == file.text[slice(*row)]
    return cut(file, line if alone else row, "row")


def _unneeded(subject: Subject, flow: Flow) -> list[Node]:
    """Whole steps, and those names of a kept import or declaration that nothing reads."""
    file, names = subject.file, names_of(subject.file)
    read = {variable for variable, _ in flow.read}
    idle = [
        binding
        for step in layout_of(subject).steps
        if step in flow.kept and step.stage is Stage.LOADING and not step.is_open
        for binding in names.bound_in(step.node.byte_range)
        if not may_be_used_unnamed(file, binding) and variable_of(binding) not in read
        if binding.role is Role.IMPORT or binding.binder.byte_range == binding.node.byte_range
        if not holds(step.node, binding.scope) and binding.role is not Role.PARAMETER
    ]
    return [step.node for step in flow.free()] + holders(file, idle)


def _acts_only_on_names(file: ParsedFile, statement: Node) -> bool:
    """If the file compiles without it, it means the same."""
    dialect = dialect_of(file)
    if dialect.refuses_unused:
        return file.text_of(statement).startswith((b". ", b"import . "))
    if statement.type in dialect.imports:
        return dialect.compiled
    in_module = statement.parent is not None and statement.parent.type != "block"
    inner = statement.named_children[0] if statement.type == "expression_statement" else statement
    return in_module and (inner.type == "macro_invocation" or statement.type == "empty_statement")


def _unsettled(subject: Subject) -> list[Table]:
    unsettled = (table for table in tables(subject) if not target_row(subject, table))
    return [t for t in unsettled if len(t.rows) > 1 and not is_read_elsewhere(subject, t)]


def _are_independent(subject: Subject, table: Table) -> bool:
    """No round changes what another one sees."""
    flow, loop = flow_of(subject), table.generator
    if not is_loop(subject.file, loop):
        return True
    for step in (s for s in flow.kept if within(s.node.byte_range, loop.byte_range)):
        deeds = flow.values.of(step)
        touched = deeds.writes | (deeds.shares if deeds.changes and not step.is_open else set())
        outer = any(
            not variable.scope or not holds(loop, variable.scope) for variable, _ in touched
        )
        if outer:
            return False
    return any(step.is_open and holds(step.node, loop) for step in flow.kept) and not any(
        flow.effects.commands(step) for step in flow.kept if holds(loop, step.node)
    )


def _ends_the_test(subject: Subject, table: Table) -> bool:
    """Then nothing can depend on the rows after the failing one."""
    loop = table.generator
    later = (s for s in flow_of(subject).kept if s.node.start_byte >= loop.end_byte)
    in_a_loop = any(
        other.generator != loop and holds(other.generator, loop) for other in tables(subject)
    )
    return not in_a_loop and not any(step.stage is Stage.TEST for step in later)


def _from(edits: list[Edit], first: int) -> Edit:
    return edits[first].joined(*edits[first:][1:], kind="and the rest", nature=Nature.SAME)


def _batch(label: str, edits: list[Edit], odds: Odds = Odds.LIKELY) -> Batch:
    outermost, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.spans[0][0], -edit.spans[0][1])):
        if edit.spans[0][0] >= done:
            outermost.append(edit)
            done = edit.spans[0][1]
    return Batch(label, outermost, odds)
