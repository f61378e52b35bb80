"""Every name in a Python file, and the variable that it stands for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, covered_by
from paredown.syntax.python import shapes
from paredown.syntax.python.shapes import CLASS, FUNCTION, field

_BINDING_FIELD = {
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "as_pattern": "alias",
    "type_alias_statement": "left",
}


class Variable(NamedTuple):
    scope: Node | None
    """The module, function or class that binds it. None if nothing in the file does."""
    text: bytes


@dataclass(eq=False)
class Name:
    node: Node
    text: bytes
    scope: Node
    binds: bool
    is_member: bool = False
    """`self.x`, or a name that a class body binds."""
    imported: bytes = b""
    """The dotted path that an import binds it to."""

    def __post_init__(self) -> None:
        self.start = self.node.start_byte
        self.variable = Variable(None, self.text)

    @property
    def expression(self) -> Node:
        """`self.x` for a member; else the name."""
        parent = self.node.parent
        return parent if self.is_member and parent and parent.type == "attribute" else self.node


class Names:
    def __init__(self, file: ParsedFile) -> None:
        self._file = file
        self._outer: dict[Node, Node] = {}
        self._declared: set[Variable] = set()
        self.all = list(self._walk())
        self._bound = {
            Variable(self._home(n), n.text) for n in self.all if n.binds
        } - self._declared
        self._classes = {shapes.name_of(file, node): node for node in reversed(file.nodes([CLASS]))}
        for name in self.all:
            name.variable = self._resolve(name)
        self.all += self._requests_for_fixtures()
        self.all.sort(key=lambda name: name.start)
        self.at = {name.start: name for name in reversed(self.all)}
        self.bindings: dict[Variable, list[Name]] = defaultdict(list)
        self.uses: dict[Variable, list[Name]] = defaultdict(list)
        for name in self.all:
            (self.bindings if name.binds else self.uses)[name.variable].append(name)
        self._starts = [name.start for name in self.all]

    def inside(self, span: Span) -> list[Name]:
        return self.all[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]

    def uses_of(self, identifier: Node) -> list[Node]:
        """The expressions that read the variable for which it stands."""
        name = self.at.get(identifier.start_byte)
        return [use.expression for use in self.uses.get(name.variable, ())] if name else []

    def bindings_of(self, identifier: Node) -> list[Name]:
        name = self.at.get(identifier.start_byte)
        return self.bindings.get(name.variable, []) if name else []

    def family(self, cls: Node) -> list[Node]:
        """A class, and those of its ancestors that are in this file."""
        found = [cls]
        for member in found:
            bases = member.child_by_field_name("superclasses")
            for base in bases.named_children if bases else ():
                parent = self._classes.get(self._file.text_of(base))
                if parent and parent not in found:
                    found.append(parent)
        return found

    def value_of(self, name: Name) -> Node | None:
        """The right side, if the variable is bound once, by a plain assignment."""
        bindings = self.bindings.get(name.variable, [])
        statement = self._file.statement_of(bindings[0].node) if len(bindings) == 1 else None
        if statement is None or statement.type != "assignment":
            return None
        if field(statement, "left").end_byte != bindings[0].node.end_byte:
            return None
        plain = field(statement, "left").type in ("identifier", "attribute")
        return statement.child_by_field_name("right") if plain else None

    def _walk(self) -> Iterator[Name]:
        text_of = self._file.text_of
        pending = [(self._file.root, self._file.root, False)]
        while pending:
            node, scope, binds = pending.pop()
            kind = node.type
            if kind == "identifier":
                yield Name(node, text_of(node), scope, binds, binds and scope.type == CLASS)
            elif kind == "attribute":
                owner, member = field(node, "object"), field(node, "attribute")
                if text_of(owner) in (b"self", b"cls") and self._class_around(scope):
                    method = self._function_that_takes(text_of(owner), scope)
                    yield Name(member, text_of(member), method, binds, is_member=True)
                else:
                    pending.append((owner, scope, False))
            elif kind in shapes.IMPORTS:
                yield from self._imports(node, scope)
            elif kind in (FUNCTION, CLASS, "lambda"):
                self._outer[node] = scope
                pending += self._parts_of_definition(node, scope)
            elif kind in _BINDING_FIELD:
                target = node.child_by_field_name(_BINDING_FIELD[kind])
                pending += ((child, scope, child == target) for child in node.named_children)
            else:
                children = node.named_children
                if kind in shapes.COMPREHENSIONS:
                    self._outer[node], scope = scope, node
                elif kind in ("global_statement", "nonlocal_statement"):
                    self._declared |= {Variable(scope, text_of(child)) for child in children}
                elif kind in ("keyword_argument", "dotted_name"):
                    children = children[1:] if kind == "keyword_argument" else children[:1]
                pending += ((child, scope, binds and kind != "subscript") for child in children)

    def _parts_of_definition(self, node: Node, scope: Node) -> Iterator[tuple[Node, Node, bool]]:
        for child in node.named_children:
            if child.type in ("parameters", "lambda_parameters"):
                for parameter in self._file.items(child):
                    if parts := parameter.named_children:
                        yield parts[0], node, True
                        yield from ((part, scope, False) for part in parts[1:])
                    else:
                        yield parameter, node, True
            elif child == node.child_by_field_name("body"):
                yield child, node, False
            else:
                yield child, scope, child == node.child_by_field_name("name")

    def _imports(self, statement: Node, scope: Node) -> Iterator[Name]:
        text_of = self._file.text_of
        module = text_of(statement.child_by_field_name("module_name"))
        for item in statement.children_by_field_name("name"):
            node = item.child_by_field_name("alias") or item.named_children[0]
            path = text_of(item.child_by_field_name("name") or item)
            yield Name(
                node, text_of(node), scope, True, imported=module + b"." * bool(module) + path
            )

    def _function_that_takes(self, receiver: bytes, scope: Node) -> Node:
        """A method of a nested class may still mean the outer method's `self`."""
        outer: Node | None = scope
        while outer:
            parameters = outer.child_by_field_name("parameters")
            first = parameters.named_children[:1] if parameters else []
            if first and self._file.text_of(first[0]) == receiver:
                return outer
            outer = self._outer.get(outer)
        return scope

    def _class_around(self, scope: Node) -> Node | None:
        while scope.type != CLASS and scope in self._outer:
            scope = self._outer[scope]
        return scope if scope.type == CLASS else None

    def _home(self, name: Name) -> Node | None:
        return self._class_around(name.scope) if name.is_member else name.scope

    def _resolve(self, name: Name) -> Variable:
        scopes = []
        if name.is_member and (cls := self._class_around(name.scope)):
            scopes = self.family(cls)[::-1]
        else:
            scope: Node | None = name.scope
            while scope:
                if scope.type != CLASS or scope == name.scope:
                    scopes.append(scope)
                scope = self._outer.get(scope)
        for scope in scopes:
            if (variable := Variable(scope, name.text)) in self._bound:
                name.is_member = scope.type == CLASS
                return variable
        return Variable(None, name.text)

    def _requests_for_fixtures(self) -> list[Name]:
        """A test names a fixture by a parameter, or by a string."""
        file, fixtures = self._file, defaultdict(list)
        bindings = {name.start: name for name in self.all if name.binds}
        functions = file.nodes([FUNCTION])
        for function in functions:
            if shapes.is_fixture(file, function):
                marks = b"".join(map(file.text_of, shapes.decorators(function)))
                alias = re.search(rb"""\bname\s*=\s*["'](\w+)""", marks)
                binding = bindings[field(function, "name").start_byte]
                fixtures[alias[1] if alias else binding.text].append(binding)
        if not fixtures:
            return []

        mentions = [
            (string, shapes.string_value(file, string))
            for string in file.nodes(["string"])
            if shapes.string_value(file, string) in fixtures
            and (call := shapes.enclosing(string, "call"))
            and re.search(rb"fixture|parametrize|\blf$", shapes.callee(file, call))
        ]
        for function in functions:
            if shapes.is_test(file, function) or shapes.is_fixture(file, function):
                nodes = map(shapes.parameter_name, shapes.parameters_of(file, function))
                mentions += [(node, file.text_of(node)) for node in nodes]
        requests = []
        for node, text in mentions:
            cls = shapes.enclosing(node, CLASS)
            visible = [file.root, *(self.family(cls) if cls else ())]
            for binding in fixtures.get(text, ()):
                if binding.scope in visible:
                    requests.append(Name(node, binding.text, file.root, False, binding.is_member))
                    requests[-1].variable = binding.variable
        return requests


def names_of(file: ParsedFile) -> Names:
    return file.fact(Names)


def names_import(file: ParsedFile, node: Node) -> bool:
    """Whether this is `module.name`, as against a method of some value."""
    while node.type == "attribute":
        node = field(node, "object")
    return node.type == "identifier" and any(b.imported for b in names_of(file).bindings_of(node))


def strands(file: ParsedFile, gone: Sequence[Span]) -> str | None:
    """A name that would still be used, but no longer be defined, once these spans are gone."""
    names, is_gone = names_of(file), covered_by(gone)
    lost = [name for span in gone for name in names.inside(span) if name.binds]
    for binding in lost:
        others = [name for name in names.bindings[binding.variable] if not is_gone(name.start)]
        for use in names.uses.get(binding.variable, ()):
            too_late = use.scope == binding.scope and not use.is_member
            if not is_gone(use.start) and (
                not others or (too_late and binding.start < use.start < others[0].start)
            ):
                return use.text.decode(errors="replace")
        if b"." in binding.imported and _submodule_is_used(file, binding.imported, gone):
            return binding.imported.decode(errors="replace")
    return None


def _submodule_is_used(file: ParsedFile, path: bytes, gone: Sequence[Span]) -> bool:
    """`a.b.c()` needs `import a.b`, even where `import a` binds the name."""
    names, is_gone = names_of(file), covered_by(gone)
    variable = Variable(file.root, path.partition(b".")[0])
    if any(
        not is_gone(name.start) and (name.imported + b".").startswith(path + b".")
        for name in names.bindings.get(variable, ())
    ):
        return False
    uses = names.uses.get(variable, ())
    return any(not is_gone(u.start) and file.text.startswith(path + b".", u.start) for u in uses)
