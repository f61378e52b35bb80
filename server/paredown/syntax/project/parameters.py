"""Parameters that no function of their name and arity uses, with the arguments that fill them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile, ancestors
from paredown.syntax.project.dialects import dialect_of

_CONSTRUCTORS = (b"__init__", b"constructor")
_SPREAD = re.compile("splat|spread|rest_|separator")


class _Function(NamedTuple):
    file: ParsedFile
    parameters: list[Node]
    """Without `self`."""
    body: Node | None


class _Call(NamedTuple):
    file: ParsedFile
    arguments: list[Node]


def unused_parameters(files: Sequence[ParsedFile]) -> Iterator[list[Edit]]:
    """For each, the edits that go together. Overrides and interfaces match by name and arity."""
    functions: dict[tuple[bytes, int], list[_Function]] = defaultdict(list)
    calls: dict[bytes, list[_Call]] = defaultdict(list)
    for file in files:
        for name, function in file.fact(_functions):
            functions[name, len(function.parameters)].append(function)
        for name, call in file.fact(_calls):
            calls[name].append(call)
    for (name, arity), alike in functions.items():
        for at in range(arity):
            if all(_is_unused(function, at) for function in alike):
                found = ((c.file, _argument(c, alike[0], at)) for c in calls[name])
                arguments = [file.removal(argument) for file, argument in found if argument]
                yield [f.file.removal(f.parameters[at]) for f in alike] + arguments


def _functions(file: ParsedFile) -> list[tuple[bytes, _Function]]:
    dialect, found = dialect_of(file), []
    for node in file.nodes(dialect.functions) if dialect and dialect.calls else ():
        named = node if node.child_by_field_name("name") else node.parent
        name = file.text_of(named.child_by_field_name("name")) if named else b""
        if name in _CONSTRUCTORS:
            name = _class_name(file, node, "name")
        if name and (listed := node.child_by_field_name("parameters")):
            own = [p for p in file.items(listed) if file.text_of(p) not in (b"self", b"cls")]
            found.append((name, _Function(file, own, node.child_by_field_name("body"))))
    return found


def _calls(file: ParsedFile) -> list[tuple[bytes, _Call]]:
    dialect, found = dialect_of(file), []
    for node in file.nodes(dialect.calls) if dialect else ():
        fields = map(node.child_by_field_name, ("name", "function", "constructor", "type"))
        callee = re.sub(rb"<.*", b"", file.text_of(next(filter(None, fields), None)))
        if callee in (b"this", b"super", b"super().__init__"):
            callee = _class_name(file, node, "name" if callee == b"this" else "superclass")
        if (listed := node.child_by_field_name("arguments")) and listed.type in file.language.lists:
            found.append((re.split(rb"\W", callee)[-1], _Call(file, file.items(listed))))
    return found


def _class_name(file: ParsedFile, node: Node, field: str) -> bytes:
    """Of the class around it, or of that class's base."""
    for outer in ancestors(node):
        if outer.type in ("class_definition", "class_declaration", "class"):
            part = outer.child_by_field_name(field) or outer.child_by_field_name("superclasses")
            return next(iter(re.findall(rb"(?!extends\b)\b\w+", file.text_of(part))), b"")
    return b""


def _name(function: _Function, at: int) -> bytes:
    parameter = function.parameters[at]
    text = function.file.text_of(parameter.child_by_field_name("name") or parameter)
    return re.split(rb"[\s:=?]", text)[0]


def _is_unused(function: _Function, at: int) -> bool:
    name = _name(function, at)
    if _SPREAD.search(function.parameters[at].type) or not re.fullmatch(rb"\w+", name):
        return False
    return not re.search(
        rb"(?<![\w.])%s\b|\.\.\.%s\b" % (name, name), function.file.text_of(function.body)
    )


def _argument(call: _Call, function: _Function, at: int) -> Node | None:
    if call.file.language.name == "java":
        return call.arguments[at] if len(call.arguments) == len(function.parameters) else None
    for argument in call.arguments:
        keyword = argument.type == "keyword_argument" and argument.child_by_field_name("name")
        if keyword and call.file.text_of(keyword) == _name(function, at):
            return argument
    leading = call.arguments[: at + 1]
    is_plain = not any(a.type == "keyword_argument" or _SPREAD.search(a.type) for a in leading)
    return (
        leading[at] if is_plain and at < len(call.arguments) <= len(function.parameters) else None
    )
