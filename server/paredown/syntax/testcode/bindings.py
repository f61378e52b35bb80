"""Where a file declares names, and for which scope."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, ancestors
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.finding import declarations
from paredown.syntax.testcode.tokens import is_name, tokens_of

MEMBER_SCOPES = kinds("class_body interface_body enum_body declaration_list field_declaration_list")
_NOT_BOUND = ("type", "key", "right", "value", "parameters", "size", "condition", "path")
_AFTER_IMPORTED = (b",", b"}", b";", b"from", b"=")
_REQUIRED = re.compile(rb"(?:require|await import)\s*\([^()]*\)(?:\.\w+)*$")


@dataclass(frozen=True)
class Binding:
    text: bytes
    node: Node
    """The name; for a Go import without one, its path."""
    binder: Node
    role: Role
    scope: Node
    visible_from: int


def bindings(file: ParsedFile) -> Iterator[Binding]:
    dialect = dialect_of(file)
    for binder in file.nodes(dialect.binders):
        for part, role in dialect.binders[binder.type]:
            for holder in _parts(binder, part) if _declares(binder) else ():
                for name in _in_pattern(file, holder):
                    yield _binding(file, name, binder, role)
    for binder in file.nodes(dialect.assignments if dialect.assigning_declares else ()):
        left, operator = binder.child_by_field_name("lhs"), binder.child_by_field_name("operator")
        if left and is_name(left) and file.text_of(operator) in (b"<-", b"="):
            yield _binding(file, left, binder, Role.VALUE)
    for statement in file.nodes(dialect.imports):
        for text, name in _imported(file, statement):
            yield Binding(text, name, statement, Role.IMPORT, _scope(file, statement), 0)


def _declares(binder: Node) -> bool:
    """`for (x of y)` and `for x = range y` only assign, and Go's `x := x` is the same `x`."""
    if binder.type == "short_var_declaration":
        return binder.children[0].text != binder.children[-1].text
    if binder.type == "for_in_statement":
        return binder.child_by_field_name("kind") is not None
    return binder.type not in ("range_clause", "receive_statement") or any(
        child.type == ":=" for child in binder.children
    )


def _parts(binder: Node, part: str) -> list[Node]:
    by_type = (child for child in binder.named_children if part in ("", child.type))
    return [*(binder.children_by_field_name(part) if part else ()), *by_type]


def _in_pattern(file: ParsedFile, pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if is_name(node) and not node.child_count:
            is_variant = node != pattern and file.language.name == "rust"
            if not (is_variant and file.text_of(node)[:1].isupper()):
                yield node
        elif "scoped" not in node.type and node.type != "decorator":
            aside = _NOT_BOUND if node.type != "pair_pattern" else ("key",)
            others = {node.child_by_field_name(field) for field in aside}
            pending += [child for child in node.named_children if child not in others]


def _binding(file: ParsedFile, name: Node, binder: Node, role: Role) -> Binding:
    dialect = dialect_of(file)
    scope = _scope(file, binder.parent or binder if role is Role.DEFINITION else binder)
    if binder.parent and binder.parent.type == "variable_declaration":  # JavaScript's `var`
        functions = (node for node in ancestors(binder) if node.type in dialect.functions)
        scope = next(functions, file.root)
    value = binder.child_by_field_name("value") or binder.child_by_field_name("rhs")
    if value and _REQUIRED.match(file.text_of(value)):
        role = Role.IMPORT
    anywhere = role is not Role.VALUE or scope == file.root or scope.type in MEMBER_SCOPES
    if anywhere or dialect.hoists or (value and value.type == "function_definition"):
        start = 0
    elif binder == scope or binder.type == "for_statement":
        body = binder.child_by_field_name("body")
        start = body.start_byte if body else name.end_byte
    else:
        start = binder.end_byte
    return Binding(file.text_of(name), name, binder, role, scope, start)


def scopes_around(file: ParsedFile, node: Node) -> Iterator[Node]:
    """The innermost first. In R, only functions and tests have variables of their own."""
    scopes = file.fact(_scopes)
    return (outer for outer in (node, *ancestors(node)) if outer in scopes)


def _scopes(file: ParsedFile) -> set[Node]:
    dialect = dialect_of(file)
    tests = file.fact(declarations) if dialect.assigning_declares else []
    return {file.root, *file.nodes(dialect.scopes), *(test.node for test in tests)}


def _scope(file: ParsedFile, node: Node) -> Node:
    return next(scopes_around(file, node))


def _imported(file: ParsedFile, statement: Node) -> Iterator[tuple[bytes, Node]]:
    """A wildcard binds `*`, which nothing uses."""
    tokens = tokens_of(file)
    if path := statement.child_by_field_name("path"):
        name = statement.child_by_field_name("name")
        yield file.text_of(name) or _package_name(file, path), name or path
        return
    first, last = map(tokens.index, statement.byte_range)
    for at in range(first, last):
        token, text = tokens.all[at], tokens.text(at)
        ends_a_name = at == last - 1 or tokens.text(at + 1) in _AFTER_IMPORTED
        if ends_a_name and (is_name(token) or text == b"*"):
            yield tokens.text(at - 3) if text == b"self" else text, token


def _package_name(file: ParsedFile, path: Node) -> bytes:
    """A Go package need not be named like its folder: `gopkg.in/yaml.v3`, `go-cmp/v2`."""
    folder = re.sub(rb"[./]v\d+$", b"", file.text_of(path)[1:-1]).rpartition(b"/")[2]
    versioned = file.text_of(path)[1:-1].rpartition(b"/")[2]
    words = re.split(rb"[-.]", folder)
    guesses = [folder, versioned, b"".join(words), b"".join(words[1:]), *reversed(words)]
    original = file.source.unreduced
    used = (g for g in guesses if re.search(rb"(?<![\w./-])%b\.[A-Z]" % re.escape(g), original))
    return next(filter(None, used), folder)
