"""When and how often an expression is evaluated, which decides where it may be moved."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from paredown.analysis.assignments import targets
from paredown.analysis.model import Reference
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.tokens import tokens_of
from paredown.syntax.parsed import ParsedFile, between, holds

_BRANCHING = re.compile("conditional_expression|ternary|boolean_operator|elvis|^while_")
_SHORT_CIRCUITS = ("&&", "||", "??")


def can_be_evaluated_at(
    file: ParsedFile, value: Node, use: Node, scope: Node, following: Node | None = None
) -> bool:
    """Whether a value that is evaluated once for `scope` gives the same if it moves to `use`.

    One that may have effects can move only to the start of `following`, which runs right after it.
    """
    if is_fixed(file, value):
        return True
    if not _is_evaluated_once(file, use, scope):
        return False
    return semantics_of(file).is_literal(value) or (
        following is not None and _is_evaluated_first(file, use, following)
    )


def is_fixed(file: ParsedFile, value: Node) -> bool:
    """Whether it is a literal that nothing can change, and so is the same anywhere."""
    semantics = semantics_of(file)
    return semantics.is_constant(value) and semantics.is_literal(value)


def _is_evaluated_once(file: ParsedFile, use: Node, scope: Node) -> bool:
    """Whether no loop or function stands between the two."""
    return not any(_repeats(file, outer, use) for outer in between(use, scope))


def _is_evaluated_first(file: ParsedFile, use: Node, statement: Node) -> bool:
    """Whether the statement always reaches `use`, and before anything that has an effect."""
    if not holds(statement, use):
        return False
    path = [*between(use, statement), statement] if use != statement else []
    if any(_branches(file, node) or _repeats(file, node, use) for node in path):
        return False
    if any(holds(target, use) for target in targets(file) if holds(statement, target)):
        return False
    tokens, before = tokens_of(file), (statement.start_byte, use.start_byte)
    waits = (token.parent for token in tokens.inside(before) if token.type == "await")
    ends = [*(call.span[1] for call in tokens.calls(before)), *(n.end_byte for n in waits if n)]
    return all(end > use.start_byte for end in ends)


def would_be_captured(file: ParsedFile, uses: Iterable[Reference], function: Node) -> bool:
    """Whether any of these names would mean something else inside the function."""
    local = {
        binding.text
        for binding in names_of(file).bound_in(function.byte_range)
        if not binding.is_member
    }
    return any(use.text in local for use in uses)


def _branches(file: ParsedFile, node: Node) -> bool:
    operator = node.child_by_field_name("operator")
    is_short_circuit = operator is not None and operator.type in _SHORT_CIRCUITS
    return (
        is_short_circuit or node.type in file.language.blocks or bool(_BRANCHING.search(node.type))
    )


def _repeats(file: ParsedFile, outer: Node, use: Node) -> bool:
    semantics = semantics_of(file)
    if semantics.is_loop(file, outer):
        iterable = outer.child_by_field_name(semantics.loops.get(outer.type, ""))
        return not (iterable and holds(iterable, use))
    return outer.type in semantics.functions or outer.type in semantics.comprehensions
