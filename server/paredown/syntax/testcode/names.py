"""Which declaration each name in a file refers to."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, ancestors, covered_by
from paredown.syntax.repair import with_prefixes
from paredown.syntax.testcode.bindings import MEMBER_SCOPES, Binding, bindings, scopes_around
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.tokens import is_name, tokens_of

SELVES = (b"this", b"self", b"super", b"Self")
_LABELS = ("property_identifier", "field_identifier", "statement_identifier")


class Variable(NamedTuple):
    scope: Node | None
    """None if the file does not declare it. The text of a member of `this` starts with a dot."""
    text: bytes


@dataclass(frozen=True, eq=False)
class Use:
    node: Node
    variable: Variable
    bindings: tuple[Binding, ...]

    @property
    def start(self) -> int:
        return self.node.start_byte

    @property
    def role(self) -> Role | None:
        return self.bindings[-1].role if self.bindings else None


class Names:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._dialect, self._tokens = file, dialect_of(file), tokens_of(file)
        self.bindings = sorted(bindings(file), key=lambda binding: binding.node.start_byte)
        self._declared: dict[Variable, list[Binding]] = defaultdict(list)
        for binding in self.bindings:
            self._declared[variable_of(binding)].append(binding)
        self._declared_texts = {binding.text for binding in self.bindings}
        self.all = list(self._find_uses())
        self.at = {use.start: use for use in self.all}
        self.uses: dict[Binding, list[Use]] = defaultdict(list)
        for use in self.all:
            for binding in use.bindings:
                self.uses[binding].append(use)

    def used_in(self, span: Span) -> list[Use]:
        first, last = (bisect_left(self.all, at, key=lambda use: use.start) for at in span)
        return self.all[first:last]

    def bound_in(self, span: Span) -> list[Binding]:
        first, last = (bisect_left(self.bindings, at, key=_start) for at in span)
        return self.bindings[first:last]

    def _find_uses(self) -> Iterator[Use]:
        file, tokens = self._file, self._tokens
        bound = {binding.node for binding in self.bindings}
        heads = file.nodes(self._dialect.imports | {"package_clause", "package_declaration"})
        in_import = covered_by(node.byte_range for node in heads)
        for at, token in enumerate(tokens.all):
            if token.type in file.language.strings:
                yield from (use for use in self._in_string(token) if use.bindings)
            elif not is_name(token):
                continue
            elif in_import(token.start_byte):
                yield from self._in_import(at)
            elif token in bound:
                yield from self._implied_by(token)
            elif tokens.is_member(at):
                yield from self._member(at)
            elif not self._is_label(at):
                yield self._resolve(token, tokens.text(at), tokens.text(at + 1) == b"(")

    def _resolve(
        self, node: Node, text: bytes, called: bool | None = None, start: Node | None = None
    ) -> Use:
        for scope in (
            scopes_around(self._file, start or node) if text in self._declared_texts else ()
        ):
            visible = tuple(
                binding
                for binding in self._declared.get(Variable(scope, text), ())
                if binding.visible_from <= node.start_byte and self._fits(binding, node, called)
            )
            if visible:
                return Use(node, Variable(scope, text), visible)
        return Use(node, Variable(None, text), ())

    def _fits(self, binding: Binding, node: Node, called: bool | None) -> bool:
        if not self._dialect.methods_apart or called is None or binding.role is Role.IMPORT:
            return True
        is_method = binding.binder.type == "method_declaration"
        return is_method == (called and node.type != "type_identifier")

    def _member(self, at: int) -> Iterator[Use]:
        """Of `this`, of a module of this file, or of a suite. Other members are not followed."""
        tokens = self._tokens
        token, text, owner = tokens.all[at], tokens.text(at), tokens.all[at - 2]
        if not is_name(owner) or tokens.text(at - 3) in (b".", b"?."):
            return
        found = self._resolve(owner, tokens.text(at - 2)).bindings
        if tokens.text(at - 2) in SELVES or any(map(self.is_self, found)):
            members = [node for node in ancestors(token) if node.type in MEMBER_SCOPES]
            start = members[0] if members else self._file.root
            use = self._resolve(token, text, start=self._outside(start, tokens.text(at - 2)))
            is_declared = use.bindings and not self._dialect.hoists and not found
            is_declared = is_declared or self._dialect.methods_apart
            yield use if is_declared else Use(token, Variable(None, b"." + text), ())
        elif found and (body := found[-1].binder.child_by_field_name("body")):
            use = self._resolve(token, text, start=body)
            yield from [use] if use.variable.scope == body else []

    def _outside(self, scope: Node, owner: bytes) -> Node:
        return scope.parent or scope if owner == b"super" else scope

    def _in_import(self, at: int) -> Iterator[Use]:
        """Rust's `use helpers::x` and `use super::x` may name what this file declares."""
        token, before = self._tokens.all[at], self._tokens.text(at - 1)
        statement = self._file.statement_of(token)
        from_above = self._file.text_of(statement).startswith(b"use super::")
        if before == b"use" or from_above:
            start = self._outside(statement.parent or statement, b"super" * from_above)
            use = self._resolve(token, self._tokens.text(at), start=start)
            yield from [use] if all(b.binder != statement for b in use.bindings) else []

    def _in_string(self, string: Node) -> Iterator[Use]:
        text = self._file.text_of(string)
        names = self._dialect.in_strings.findall(text)
        if self._dialect.methods_apart and any("annotation" in n.type for n in ancestors(string)):
            names = [text.strip(b'"').rpartition(b"#")[2].partition(b"(")[0]]  # `@MethodSource`
        return (self._resolve(string, name) for name in names)

    def _implied_by(self, name: Node) -> Iterator[Use]:
        """`@MethodSource` without a name means the test's namesake."""
        head = self._file.text[(name.parent or name).start_byte : name.start_byte]
        if b"@MethodSource" in head and b"@MethodSource(" not in head:
            use = self._resolve(name, self._file.text_of(name))
            yield Use(name, use.variable, tuple(b for b in use.bindings if b.node != name))

    def _is_label(self, at: int) -> bool:
        """A key, a field, or the name of an argument."""
        token, after = self._tokens.all[at], self._tokens.text(at + 1)
        if token.type in _LABELS:
            return True
        parent = token.parent if after in (b":", b"=") else None
        if parent and parent.type == "literal_element":
            kind = literal_type(parent)  # `{a: 1}` uses `a` only in a map
            return kind is None or kind.type != "map_type"
        return bool(parent) and token in (
            parent and parent.type == "argument" and parent.child_by_field_name("name"),
            parent and parent.type == "element_value_pair" and parent.child_by_field_name("key"),
        )

    def is_self(self, binding: Binding) -> bool:
        """The receiver of a Go method."""
        receiver = binding.scope.child_by_field_name("receiver")
        return receiver is not None and binding.binder.parent == receiver


def names_of(file: ParsedFile) -> Names:
    return file.fact(Names)


def variable_of(binding: Binding) -> Variable:
    return Variable(binding.scope, binding.text)


def literal_type(inside: Node) -> Node | None:
    """Of the Go literal that is, or holds, a node. An inner one may leave it to the outer one."""
    depth = 0
    for outer in (inside, *ancestors(inside)):
        if outer.type == "composite_literal":
            kind = outer.named_children[0]
            for _ in range(depth - 1):
                kind = kind.named_children[-1] if kind.named_children else kind
            return kind
        depth += outer.type == "literal_value"
    return None


def strands(file: ParsedFile, gone: Sequence[Span]) -> str | None:
    """A name that would still be used, but no longer declared, once these spans are gone."""
    names, is_gone = names_of(file), covered_by(with_attributes(file, gone))
    for binding in (binding for span in gone for binding in names.bound_in(span)):
        for use in names.uses.get(binding, ()):
            if not is_gone(use.start) and all(is_gone(_start(b)) for b in use.bindings):
                return binding.text.decode(errors="replace")
    return None


def with_attributes(file: ParsedFile, gone: Sequence[Span]) -> list[Span]:
    """The attributes before an item leave with it."""
    starts = file.fact(_attribute_starts)
    return [(starts.get((start, end), start), end) for start, end in gone]


def _attribute_starts(file: ParsedFile) -> dict[Span, int]:
    items = file.statements if file.language.prefixes else []
    return {item.byte_range: with_prefixes(file, item).start_byte for item in items}


def _start(binding: Binding) -> int:
    return binding.node.start_byte
