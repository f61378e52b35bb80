"""Where a file declares names, and which declarations a name can mean at a place."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from paredown.analysis.model import Binding, Reference, Role, Variable
from paredown.analysis.semantics import semantics_of
from paredown.analysis.tokens import is_name, tokens_in
from paredown.syntax.parsed import ParsedFile, outermost_first

_NOT_BOUND = ("type", "key", "right", "value", "parameters", "size", "condition", "path")
_AFTER_IMPORTED = (b",", b"}", b";", b"from", b"=")


class Scopes:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._semantics = file, semantics_of(file)
        self._scopes = sorted(set(self._semantics.scope_nodes(file)), key=outermost_first)
        self._starts = [scope.start_byte for scope in self._scopes]
        self._outer = _nesting(self._scopes)
        found = (self._semantics.adjusted(file, binding) for binding in self._bindings())
        self.bindings = sorted(filter(None, found), key=lambda binding: binding.start)
        self._by_text: dict[bytes, dict[Node, list[Binding]]] = defaultdict(dict)
        for binding in self.bindings:
            self._by_text[binding.text].setdefault(binding.scope, []).append(binding)

    def around(self, node: Node) -> Iterator[Node]:
        """The scopes that are or hold a node, the innermost first."""
        at = bisect_right(self._starts, node.start_byte) - 1
        while at >= 0:
            scope = self._scopes[at]
            if node.end_byte <= scope.end_byte and node.descendant_count <= scope.descendant_count:
                yield scope
            at = self._outer[at]
        yield self._file.root

    def innermost(self, node: Node) -> Node:
        return next(self.around(node))

    def declared_in(self, scope: Node, text: bytes) -> list[Binding]:
        return self._by_text.get(text, {}).get(scope, [])

    def resolve(self, node: Node, text: bytes, start: Node | None = None) -> Reference:
        """The use of a name at `node`. It is looked up from `start`, if that is given."""
        if by_scope := self._by_text.get(text):
            around = self.around(start or node)
            for scope in around if start else self._semantics.scopes_seen_from(node, around):
                visible = tuple(
                    b for b in by_scope.get(scope, ()) if b.visible_from <= node.start_byte
                )
                if visible and (visible := self._semantics.narrowed(self._file, node, visible)):
                    return Reference(node, visible[0].variable, visible)
        return Reference(node, Variable(None, text))

    def _bindings(self) -> Iterator[Binding]:
        file, semantics = self._file, self._semantics
        for binder in file.nodes(semantics.binders):
            for part, role in semantics.binders[binder.type]:
                for name in (name for holder in _parts(binder, part) for name in _names_in(holder)):
                    yield self._binding(name, binder, role)
        for statement in file.nodes(semantics.imports):
            for text, name in imported_names(file, statement):
                yield Binding(text, name, statement, Role.IMPORT, self.innermost(statement))

    def _binding(self, name: Node, binder: Node, role: Role) -> Binding:
        file, semantics = self._file, self._semantics
        scope = self.innermost(binder.parent or binder if role is Role.DEFINITION else binder)
        is_local = role is Role.VALUE and scope != file.root
        if not is_local or scope.type in semantics.member_scopes or semantics.hoists:
            start = 0
        elif binder == scope or binder.type == "for_statement":
            body = binder.child_by_field_name("body")
            start = body.start_byte if body else name.end_byte
        else:
            start = binder.end_byte
        return Binding(file.text_of(name), name, binder, role, scope, start)


def scopes_of(file: ParsedFile) -> Scopes:
    return file.fact(Scopes)


def _nesting(scopes: list[Node]) -> list[int]:
    """For each scope, the index of the one around it, or -1."""
    outer, open_ones = [], [-1]
    for at, scope in enumerate(scopes):
        while open_ones[-1] >= 0 and scopes[open_ones[-1]].end_byte < scope.end_byte:
            open_ones.pop()
        outer.append(open_ones[-1])
        open_ones.append(at)
    return outer


def _parts(binder: Node, part: str) -> list[Node]:
    by_type = (child for child in binder.named_children if part in ("", child.type))
    return [*(binder.children_by_field_name(part) if part else ()), *by_type]


def _names_in(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if is_name(node) and not node.child_count:
            yield node
        elif "scoped" not in node.type and node.type != "decorator":
            aside = _NOT_BOUND if node.type != "pair_pattern" else ("key",)
            others = {node.child_by_field_name(field) for field in aside}
            pending += [child for child in node.named_children if child not in others]


def imported_names(file: ParsedFile, statement: Node) -> Iterable[tuple[bytes, Node]]:
    """The names that an import binds, each with its node."""
    names = semantics_of(file).imported(file, statement)
    return _last_words(file, statement) if names is None else names


def _last_words(file: ParsedFile, statement: Node) -> Iterator[tuple[bytes, Node]]:
    """Of each item of an import. A wildcard binds `*`, which nothing uses."""
    tokens = list(tokens_in(statement, file.language))
    texts = list(map(file.text_of, tokens))
    for at, (token, text) in enumerate(zip(tokens, texts, strict=True)):
        ends_a_name = at == len(tokens) - 1 or texts[at + 1] in _AFTER_IMPORTED
        if ends_a_name and (is_name(token) or token.type == "name" or text == b"*"):
            yield texts[at - 3] if text == b"self" else text, token
