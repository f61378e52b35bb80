"""The likely answer, tried first: a test has a known root, and names what it depends on."""

from collections.abc import Iterator

from paredown.analysis.cases import other_cases
from paredown.analysis.comments import notes
from paredown.analysis.layout import Phase, layout_of
from paredown.analysis.model import Role
from paredown.analysis.names import left_undefined, names_of
from paredown.analysis.orphans import holders
from paredown.analysis.safeguards import safeguards
from paredown.analysis.semantics import semantics_of
from paredown.analysis.slice import Extent, flow_of, unneeded
from paredown.analysis.subject import Subject
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ancestors, covered_by, holds, overlap, undecorated
from paredown.syntax.rewriting import outermost

_NEVER_TRACED = ("pass_statement", "global_statement", "nonlocal_statement")


def likely_deletions(subject: Subject) -> Iterator[Batch]:
    """Everything that is probably irrelevant at once; if that fails, less and less of it."""
    file = subject.file
    remarks = [file.removal(note) for note in notes(file)]

    def outside(extent: Extent) -> list[Edit]:
        return [file.removal(node) for node in unneeded(subject, extent)]

    if layout_of(subject).is_known:
        rows = other_cases(subject)
        if not subject.strictness.keeps_the_slice:
            yield _batch(
                "all that seems unrelated", outside(Extent.NAMES) + rows + remarks, Odds.GUESS
            )
        aside = outside(Extent.FLOW)
        yield _batch("all that is unrelated", aside + rows + remarks, Odds.GUESS)
        for spare in map(file.removal, semantics_of(file).unnamed_imports(file)):
            edit = spare.joined(*aside, *rows, kind="with the unrelated", nature=Nature.CUT)
            yield Batch("all that is unrelated", [edit], Odds.GUESS)
        unused = outside(Extent.WHOLE_TEST)
        yield _batch("all that the test does not name", unused + rows, Odds.GUESS)
        yield _batch("other tests", other_tests(subject))
        yield _batch("other cases", rows)
        yield _batch("unused definitions", unused)
        yield _batch("statements off the path", aside)
    yield _batch("code that never ran", _never_ran(subject))
    yield _batch("comments", remarks)
    if subject.strictness.keeps_the_slice and layout_of(subject).is_known:
        yield _batch("unused definitions", _left_behind(subject))


def other_tests(subject: Subject) -> list[Edit]:
    layout = layout_of(subject)
    others = (step.node for step in layout.steps if layout.is_other_test(step.node))
    return [subject.file.removal(node) for node in others]


def other_checks(subject: Subject) -> Iterator[Batch]:
    """Also in the helpers that lead to the failure. They are likelier to go than the rest."""
    file, def_use = subject.file, flow_of(subject).def_use
    blocks = {node for failing in subject.failing for node in ancestors(failing)}
    statements = [
        statement
        for statement in file.statements
        if statement.parent in blocks and not any(holds(statement, f) for f in subject.failing)
        if statement.type.startswith(("if_", "for_", "expression_", "call", "assert_"))
        if def_use.checks_in(statement.byte_range)
    ]
    yield Batch("other checks", [file.removal(statement) for statement in statements], Odds.GUESS)


def unused_imports(subject: Subject) -> Iterator[Batch]:
    """The names of an import that nothing mentions, where others of it are in use."""
    file, names = subject.file, names_of(subject.file)
    idle = [b for b in names.bindings if b.role is Role.IMPORT and not names.uses(b)]
    items = (node for b in idle for node in holders(file, [b]) if node != file.statement_of(node))
    yield Batch("imported names", [file.removal(item) for item in items])


def _never_ran(subject: Subject) -> list[Edit]:
    """Removals of the functions, and the statements in functions, that a trace did not see run."""
    file, functions = subject.file, semantics_of(subject.file).marked_functions
    bodies = {f: body for f in file.nodes(functions) if (body := f.child_by_field_name("body"))}
    in_function, found = covered_by(body.byte_range for body in bodies.values()), []
    for statement in file.statements if subject.is_traced else ():
        body = bodies.get(undecorated(statement))
        is_code = body or (
            in_function(statement.start_byte) and statement.type not in _NEVER_TRACED
        )
        if is_code and subject.never_ran(body or statement):
            found.append(statement)
    return [file.removal(node) for node in found if not left_undefined(file, [node.byte_range])]


def _left_behind(subject: Subject) -> list[Edit]:
    """Definitions that the original needed, and whose uses have since been inlined or cut."""
    file, layout = subject.file, layout_of(subject)
    if file.text == file.source.unreduced:
        return []
    outside = {step.node for step in layout.steps if step.phase is Phase.LOADING}
    is_ours, edits = covered_by(layout.territory), []
    for node in unneeded(subject):
        is_needed = any(
            owner != node.byte_range and overlap(span, node.byte_range)
            for span, owner in safeguards(subject)
        )
        if (
            file.statement_of(node) in outside
            and not layout.test_around(node)
            and is_ours(node.start_byte)
            and not is_needed
        ):
            edits.append(file.removal(node, nature=Nature.SAME))
    return edits


def _batch(label: str, edits: list[Edit], odds: Odds = Odds.LIKELY) -> Batch:
    return Batch(label, outermost(edits), odds)
