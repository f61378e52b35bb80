"""Writes the value of a variable, a member or a fixture where it is used."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from paredown.core.version import Patch, Span
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, overlap, within
from paredown.syntax.python import shapes
from paredown.syntax.python.names import Name, names_of
from paredown.syntax.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.python.slicing import has_foreign_base, running_classes, running_tests
from paredown.syntax.python.substitution import (
    can_stand_for,
    is_evaluated_first,
    is_evaluated_once,
    stays_readable,
    would_be_captured,
)


@dataclass(frozen=True)
class _Definition:
    value: Node
    uses: list[Node]
    removed: list[Node]
    """Its statement, and then whatever else goes with that."""
    nature: Nature = Nature.SAME


def used_once(subject: Subject) -> Iterator[Batch]:
    """A mere second name for something goes however often it is used."""
    file, edits = subject.file, list[Edit]()
    for first, *others in names_of(file).bindings.values():
        found = None if others or first.text in subject.wanted else _definition(subject, first)
        if found and (len(found.uses) == 1 or found.value.type == "identifier"):
            patches = [Patch(*use.byte_range, (found.value.byte_range,)) for use in found.uses]
            movable = all(_can_move(subject, found, use) for use in found.uses)
            if patches and movable and stays_readable(file, patches):
                edits.append(file.rewrite("inline", patches, found.removed, found.nature))
    apart: list[Edit] = []
    for edit in edits:
        if not any(_share_a_line(file, edit, other) for other in apart):
            apart.append(edit)
    yield Batch("variables used once", apart, Odds.LIKELY)
    yield Batch("variables used once", edits, Odds.ALONE)


def _definition(subject: Subject, binding: Name) -> _Definition | None:
    file, names = subject.file, names_of(subject.file)
    statement, uses = file.statement_of(binding.node), names.uses.get(binding.variable, [])
    if shapes.is_fixture(file, statement) and binding.node.parent == shapes.definition(statement):
        return _fixture(file, statement, uses[0]) if len(uses) == 1 else None
    value = names.value_of(binding)
    if value is None or statement.parent is None:
        return None
    cls = shapes.enclosing(statement, CLASS) if binding.is_member else None
    if cls and cls not in running_classes(subject):
        return None
    unconditional = statement.parent == field(binding.scope, "body")
    if not unconditional and not all(
        within(u.node.byte_range, statement.parent.byte_range) for u in uses
    ):
        return None
    whole_set_up = shapes.name_of(file, binding.scope) in shapes.SET_UP and (
        file.items(field(binding.scope, "body")) == [statement]
    )
    removed = binding.scope if whole_set_up else statement
    nature = Nature.CUT if cls and has_foreign_base(file, cls) else Nature.SAME
    return _Definition(value, [use.expression for use in uses], [removed], nature)


def _fixture(file: ParsedFile, statement: Node, request: Name) -> _Definition | None:
    """One that takes nothing, has no options, and only returns a value."""
    names, function = names_of(file), shapes.definition(statement)
    steps, parameter = file.items(field(function, "body")), names.at[request.start]
    plain = not shapes.parameters_of(file, function) and not shapes.calls_in(statement.children[0])
    returns = (
        len(steps) == 1
        and steps[0].type in ("return_statement", "yield")
        and steps[0].named_children
    )
    listed = request.node.parent is not None and request.node.parent.type == "parameters"
    if not (plain and returns and listed and len(names.bindings[parameter.variable]) == 1):
        return None
    uses = [use.node for use in names.uses.get(parameter.variable, ())]
    return _Definition(steps[0].named_children[0], uses, [statement, request.node])


def _can_move(subject: Subject, definition: _Definition, use: Node) -> bool:
    """Whether the value gives the same at `use` as it did where it stood."""
    file, names, value = subject.file, names_of(subject.file), definition.value
    if not can_stand_for(value, use):
        return False
    if shapes.is_constant(value):
        return True
    function, mentioned = shapes.enclosing(use, FUNCTION), names.inside(value.byte_range)
    travels = function != shapes.enclosing(value, FUNCTION)
    if travels and (not function or would_be_captured(file, mentioned, function)):
        return False
    if value.type == "identifier":
        return all(len(names.bindings.get(name.variable, ())) <= 1 for name in mentioned)
    if not is_evaluated_once(use, function or file.root):
        return False
    if travels and function not in running_tests(subject):
        return False
    statement = file.statement_of(use)
    return shapes.is_literal(value) or (
        _runs_just_before(file, definition.removed[0], statement)
        and is_evaluated_first(use, statement)
    )


def _runs_just_before(file: ParsedFile, source: Node, statement: Node) -> bool:
    assert source.parent and statement.parent
    later = [other for other in file.items(source.parent) if other.start_byte > source.start_byte]
    if source.parent == statement.parent:
        return later[:1] == [statement]
    # From the set-up, or from the end of the module, to the top of the test.
    owner = statement.parent.parent
    opens_test = file.items(statement.parent)[0] == statement and owner and owner.type == FUNCTION
    only_definitions_follow = all(shapes.name_of(file, other) for other in later)
    return bool(opens_test and (shapes.name_of(file, source) or only_definitions_follow))


def _share_a_line(file: ParsedFile, one: Edit, other: Edit) -> bool:
    def lines(edit: Edit) -> list[Span]:
        return [(file.line_start(start), file.line_end(end - 1)) for start, end in edit.spans]

    return any(overlap(a, b) for a in lines(one) for b in lines(other))
