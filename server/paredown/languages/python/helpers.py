"""Writes a helper that is called once out in place."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.evaluation import can_be_evaluated_at, is_fixed, would_be_captured
from paredown.analysis.names import names_of
from paredown.analysis.signatures import (
    Bracket,
    parameter_name,
    parameters_of,
    takes_one_value,
    value_for,
)
from paredown.analysis.subject import Subject
from paredown.core.version import Patch
from paredown.languages.python import shapes
from paredown.languages.python.names import bindings_of, mentions_in, uses_of
from paredown.languages.python.shapes import FUNCTION, field
from paredown.languages.python.substitution import can_stand_for
from paredown.syntax.edit import Batch, Nature, Odds
from paredown.syntax.parsed import ParsedFile, descendants, enclosing, holds
from paredown.syntax.rewriting import copy_of, reindented, stays_readable

_UNMOVABLE = ("return_statement", "yield", "global_statement", "nonlocal_statement", FUNCTION)


def called_once(subject: Subject) -> Iterator[Batch]:
    file = subject.file
    for helper in file.nodes([FUNCTION]):
        uses = uses_of(file, field(helper, "name"))
        if len(uses) != 1 or len(bindings_of(file, field(helper, "name"))) != 1:
            continue
        call = uses[0].parent
        plain = not shapes.decorators(helper) and helper.children[0].type != "async"
        if plain and call and call.type == "call" and (patch := _in_place(file, helper, call)):
            edit = file.rewrite("inline", [patch], [helper], Nature.SAME)
            yield Batch("a helper called once", [edit], Odds.ALONE)


def _in_place(file: ParsedFile, helper: Node, call: Node) -> Patch | None:
    body = field(helper, "body")
    steps = [step for step in file.items(body) if step.type != "string"]
    returns = bool(steps) and steps[-1].type == "return_statement" and steps[-1].named_child_count
    if not steps or sum(node.type in _UNMOVABLE for node in descendants(body)) > bool(returns):
        return None
    substitutions = _substitutions(file, helper, call, steps[0])
    if substitutions is None or _names_clash(file, helper, call, substitutions):
        return None

    result = steps[-1].named_children[0] if returns else None
    if result and len(steps) == 1:
        patch = Patch(*call.byte_range, copy_of(result.byte_range, substitutions))
        return patch if can_stand_for(result, call) and stays_readable(file, [patch]) else None

    statement = file.statement_of(call)
    indent, inner = file.indent(statement.start_byte), file.indent(steps[0].start_byte)
    assigned = result and statement.type == "assignment" and statement.children[-1] == call
    if indent is None or inner is None or not (statement == call or assigned):
        return None
    span = (steps[0].start_byte, steps[-1].end_byte)
    substitutions = [*reindented(file, span, inner, indent), *substitutions]
    if result:  # `return` gives way to the caller's `x =`
        prefix = (statement.start_byte, call.start_byte)
        substitutions.append(Patch(steps[-1].start_byte, result.start_byte, (prefix,)))
    return Patch(*statement.byte_range, copy_of(span, substitutions))


def _names_clash(file: ParsedFile, helper: Node, call: Node, substitutions: list[Patch]) -> bool:
    caller, body = enclosing(call, FUNCTION), field(helper, "body")
    if caller is None or holds(helper, call):
        return True
    replaced = {patch.start for patch in substitutions}
    rest = [name for name in mentions_in(file, body) if name.start not in replaced]
    theirs = {name.text for name in mentions_in(file, caller)} - {b"self", b"cls"}
    if any(name.text in theirs for name in rest if name.variable.scope == helper):
        return True
    uses = names_of(file).used_in(body.byte_range)
    free = [use for use in uses if use.variable.scope not in (helper, caller)]
    return would_be_captured(file, free, caller)


def _substitutions(file: ParsedFile, helper: Node, call: Node, first: Node) -> list[Patch] | None:
    """Patches that put each argument where its parameter is used."""
    function = Bracket(file, field(helper, "parameters"), parameters_of(file, helper))
    given = Bracket(file, field(call, "arguments"), shapes.arguments_of(file, call))
    values = [value_for(given, function, at) for at in range(len(function.items))]
    if sum(value is not None for value in values) != len(given.items):
        return None
    patches, effects = [], 0
    for parameter, argument in zip(function.items, values, strict=True):
        name = parameter_name(parameter)
        uses, value = uses_of(file, name), argument or parameter.child_by_field_name("value")
        if not (value and takes_one_value(file, parameter)) or len(bindings_of(file, name)) > 1:
            return None
        if value.type != "identifier" and (uses or not is_fixed(file, value)):
            effects += not shapes.is_literal(value)
            is_only = len(uses) == 1 and effects <= 1
            if not (is_only and can_be_evaluated_at(file, value, uses[0], helper, first)):
                return None
        if not all(can_stand_for(value, use) for use in uses):
            return None
        patches += [Patch(*use.byte_range, (value.byte_range,)) for use in uses]
    return patches
