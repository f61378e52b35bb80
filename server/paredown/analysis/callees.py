"""What a call may write, read off the project's definitions of its name.

Types are not known, so a name stands for all of the functions that have it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from paredown.analysis.assignments import targets
from paredown.analysis.model import Call, Reach, Reference, Role
from paredown.analysis.names import names_of
from paredown.analysis.observations import Effect, FilesWith
from paredown.analysis.semantics import semantics_of
from paredown.analysis.tokens import is_name, tokens_of
from paredown.syntax.parsed import ParsedFile, ancestors, holds

_STATIC = re.compile(rb"[^=({]*\bstatic\b")
_NAMING = ("name", "key", "left", "lhs", "declarator")


class Callees:
    """Of a function, what is OWN is its arguments, and what is GIVEN is its receiver."""

    def __init__(self, files_with: FilesWith) -> None:
        self._files_with = files_with
        self._definitions: dict[bytes, list[tuple[ParsedFile, Node, bool]]] = {}
        self._effects: dict[bytes, frozenset[Effect]] = {}
        self._callers: dict[bytes, set[bytes]] = defaultdict(set)
        self._pending: dict[bytes, None] = {}

    def of_name(self, name: bytes) -> frozenset[Effect] | None:
        """None if the project does not define it."""
        self._so_far(name, b"")
        while self._pending:
            next_name, _ = self._pending.popitem()
            found = {Effect.RUNS_CODE, *self._effects[next_name]}
            for file, function, is_of_the_tests in self._definitions[next_name]:
                effects = set(self._of_function(file, function, next_name))
                found |= effects if is_of_the_tests else effects - {Effect.CHECKS}
            if found != self._effects[next_name]:
                self._effects[next_name] = frozenset(found)
                self._pending |= dict.fromkeys(sorted(self._callers[next_name] - {b""}))
        return self._effects.get(name)

    def of_call(self, file: ParsedFile, call: Call) -> frozenset[Effect]:
        """For a call in a test, all of whose variables are its own."""
        return frozenset(_lifted(file, call, self.of_name(call.name), None))

    def _so_far(self, name: bytes, caller: bytes) -> frozenset[Effect] | None:
        if name not in self._definitions:
            self._definitions[name] = [
                (file, function, is_of_the_tests)
                for file, is_of_the_tests in (self._files_with(name) if name else ())
                for function in file.fact(_functions).get(name, ())
            ]
            if self._definitions[name]:
                self._effects[name], self._pending[name] = frozenset(), None
        self._callers[name].add(caller)
        return self._effects.get(name)

    def _of_function(self, file: ParsedFile, function: Node, name: bytes) -> Iterator[Effect]:
        tokens, names, span = tokens_of(file), names_of(file), function.byte_range
        for target in (target for target in targets(file) if holds(function, target)):
            for use in names.used_in(target.byte_range)[:1]:
                is_local = _is_local(use, function) and use.node == target
                yield from () if is_local else _written(file, use, function)
        for token in tokens.inside(span):
            if token.type == "assert":
                yield Effect.CHECKS
            elif token.type in ("delete", "<-") and semantics_of(file).changes_operand(file, token):
                for use in names.used_in((token.end_byte, span[1]))[:1]:
                    yield from _written(file, use, function)
        for call in tokens.calls(span):
            yield from _lifted(file, call, self._so_far(call.name, name), function)
            if call.name == name and len(call.names) > 1:  # `pop() { items.pop() }`
                yield from _lifted(file, call, None, function)
            handed = (u for u in names.used_in(call.span) if u.role is Role.DEFINITION)
            for use in (use for use in handed if use.node not in call.names):
                yield from self._so_far(use.text, name) or ()


callees_in = lru_cache(maxsize=1)(Callees)
"""The versions of a test share them."""


def _lifted(
    file: ParsedFile, call: Call, callee: frozenset[Effect] | None, function: Node | None
) -> Iterator[Effect]:
    """What a callee's effects are to its caller."""
    semantics, names = semantics_of(file), names_of(file)
    if semantics.reach(file, call) is Reach.NOTHING:
        yield from [Effect.CHECKS] if semantics.checks.fullmatch(call.path) else []
        return
    root = names.at.get(call.names[0].start_byte) if call.names else None
    effects = _of_a_library(file, call, root, function) if callee is None else callee
    yield from effects - {Effect.WRITES_OWN, Effect.WRITES_GIVEN}
    is_unsure = Effect.UNKNOWN in effects and root and root.role in (Role.VALUE, Role.PARAMETER)
    if (Effect.WRITES_GIVEN in effects or is_unsure) and not _constructs(file, call):
        if root and len(call.names) > 1:
            yield from _written(file, root, function)
        elif call.names:
            yield Effect.WRITES_GIVEN
    for use in names.used_in(call.arguments.byte_range) if Effect.WRITES_OWN in effects else ():
        if use.role in (Role.VALUE, Role.PARAMETER) or semantics.is_self(use):
            value = names.only_value(use)
            yield from (
                () if value and semantics.is_constant(value) else _written(file, use, function)
            )


def _of_a_library(
    file: ParsedFile, call: Call, root: Reference | None, function: Node | None
) -> frozenset[Effect]:
    semantics = semantics_of(file)
    is_variable = root is not None and (
        root.role in (Role.VALUE, Role.PARAMETER) or semantics.is_self(root)
    )
    if not is_variable and semantics.outside.match(call.path):
        return frozenset([Effect.RUNS_CODE, Effect.WRITES_HIDDEN])
    looks_up = function is not None and semantics.look_ups.fullmatch(call.name)
    is_method = len(call.names) > 1 or call.on_result
    if (is_method and semantics.queries.search(call.path)) or looks_up or _constructs(file, call):
        return frozenset()
    if semantics.reach(file, call) is Reach.OPERANDS:
        return frozenset([Effect.WRITES_OWN])
    if is_method and (is_variable or call.on_result):
        return frozenset([Effect.RUNS_CODE, Effect.WRITES_GIVEN])
    return frozenset([Effect.RUNS_CODE, Effect.WRITES_OWN, Effect.UNKNOWN])


def _constructs(file: ParsedFile, call: Call) -> bool:
    root = names_of(file).at.get(call.names[0].start_byte) if len(call.names) > 1 else None
    is_method = call.on_result or (root and root.role in (Role.VALUE, Role.PARAMETER))
    return not is_method and bool(semantics_of(file).constructors.fullmatch(call.path))


def _written(file: ParsedFile, use: Reference, function: Node | None) -> Iterator[Effect]:
    """What it is to write into the object that a name stands for."""
    semantics, last = semantics_of(file), use.bindings[-1] if use.bindings else None
    is_field = last is not None and last.scope.type in semantics.member_scopes
    if semantics.is_self(use) or use.variable.is_member or is_field:
        is_static = last and _STATIC.match(file.text_of(file.statement_of(last.binder)))
        yield Effect.WRITES_HIDDEN if is_static else Effect.WRITES_GIVEN
    elif function is None:
        if use.role in (Role.VALUE, Role.PARAMETER):
            yield Effect.WRITES_OWN
        elif tokens_of(file).text(tokens_of(file).index(use.start) + 1) != b"(":
            yield Effect.WRITES_HIDDEN
    elif not _is_local(use, function):
        is_called = tokens_of(file).text(tokens_of(file).index(use.start) + 1) == b"("
        yield from (Effect.WRITES_OWN, Effect.WRITES_GIVEN) if is_called else [Effect.WRITES_HIDDEN]
    elif use.role is Role.PARAMETER and last and last.scope == function:
        yield Effect.WRITES_OWN
    elif not (value := names_of(file).only_value(use)) or not _is_fresh(file, value):
        yield from (Effect.WRITES_OWN, Effect.WRITES_GIVEN)  # it may have come from either


def _is_local(use: Reference, function: Node) -> bool:
    return bool(use.bindings) and holds(function, use.bindings[-1].scope)


def _is_fresh(file: ParsedFile, value: Node) -> bool:
    """Whether an expression makes a new object."""
    semantics, calls = semantics_of(file), tokens_of(file).calls(value.byte_range)
    if calls and calls[0].arguments.end_byte == value.end_byte:
        return _constructs(file, calls[0]) or semantics.reach(file, calls[0]) is Reach.NOTHING
    is_composite = value.type in file.language.collections or file.text_of(value).endswith(b"}")
    return is_composite or semantics.is_literal(value)


def _functions(file: ParsedFile) -> dict[bytes, list[Node]]:
    """By name. A constructor also goes by that of its class."""
    semantics, found = semantics_of(file), defaultdict(list)
    for function in file.nodes(semantics.functions):
        name = _name_of(file, function) or _name_of(file, function.parent or function)
        if name in semantics.initializers:
            name = next(filter(None, (_name_of(file, node) for node in ancestors(function))), name)
        found[name].append(function)
    return found


def _name_of(file: ParsedFile, node: Node) -> bytes:
    """The last word of what names it: `f` for `a.prototype.f = …`."""
    fields = map(node.child_by_field_name, _NAMING)
    named = next((field for field in fields if field and field.is_named), None)
    if named is None and node.type == "function_declaration":  # its grammar has no fields
        named = next(filter(is_name, node.named_children), None)
    words = re.findall(rb"[\w$]+", file.text_of(named).partition(b"(")[0])
    return words[-1] if words else b""
