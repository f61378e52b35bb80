"""The parameters of functions, the arguments of calls, and which argument fills which."""

import re
from typing import NamedTuple

from tree_sitter import Node

from paredown.analysis.semantics import semantics_of
from paredown.analysis.spelling import is_identifier
from paredown.syntax.parsed import ParsedFile, descendants, enclosing

_SPREAD = re.compile("splat|spread|rest_|separator|variadic")
_RECEIVER = re.compile(rb"(?:&(?:mut )?)?self|cls")
_NAME_BEFORE = re.compile(rb"(\w+)(?:<.*>)?\s*(?:=|<-|:)?\s*(?:async\s*)?(?:function\s*)?$")
_WORD = re.compile(rb"\$?[\w\x80-\xff]+")
_NAME_FIELDS = ("name", "pattern", "declarator", "left")
_CLASSES = ("class_definition", "class_declaration", "class")
_LONGEST_HEAD = 100


class Bracket(NamedTuple):
    """The parameters of a function, or the arguments of a call."""

    file: ParsedFile
    listed: Node
    items: list[Node]
    """Without `self`."""


ByName = dict[bytes, list[Bracket]]


def signatures(file: ParsedFile) -> tuple[ByName, ByName]:
    """The functions of a file, and its calls."""
    defined: ByName = {}
    called: ByName = {}
    for listed in file.nodes(file.language.lists):
        if not (owner := listed.parent):
            continue
        if listed == owner.child_by_field_name("parameters"):
            if name := _function_name(file, owner, listed):
                defined.setdefault(name, []).append(
                    Bracket(file, listed, parameters_of(file, owner))
                )
        elif listed == owner.child_by_field_name("arguments"):
            name = _callee(file, owner, listed)
            called.setdefault(name, []).append(Bracket(file, listed, file.items(listed)))
    return defined, called


def parameters_of(file: ParsedFile, function: Node) -> list[Node]:
    """Without `self`."""
    listed = function.child_by_field_name("parameters")
    found = file.items(listed) if listed else []
    return found[1:] if found and _RECEIVER.fullmatch(file.text_of(found[0])) else found


def _function_name(file: ParsedFile, function: Node, listed: Node) -> bytes:
    """Its own, that of the variable that holds it, or for an initializer that of its class."""
    name = function.child_by_field_name("name")
    text = file.text_of(name) if name and name.is_named else _name_before(file, listed)
    is_initializer = text in semantics_of(file).initializers
    return _class_name(file, function, "name") if is_initializer else text


def _callee(file: ParsedFile, call: Node, listed: Node) -> bytes:
    callee = file.text[call.start_byte : listed.start_byte].strip()
    if callee == b"this":
        return _class_name(file, call, "name")
    if callee == b"super" or callee.removeprefix(b"super().") in semantics_of(file).initializers:
        return _class_name(file, call, "superclass")
    return _name_before(file, listed)


def _name_before(file: ParsedFile, listed: Node) -> bytes:
    start = max(file.line_start(listed.start_byte), listed.start_byte - _LONGEST_HEAD)
    found = _NAME_BEFORE.search(file.text[start : listed.start_byte])
    return found[1] if found and found[1] not in (b"function", b"async", b"func") else b""


def _class_name(file: ParsedFile, node: Node, field: str) -> bytes:
    """That of the class around a node, or of that class's base."""
    cls = enclosing(node, *_CLASSES)
    part = cls and (cls.child_by_field_name(field) or cls.child_by_field_name("superclasses"))
    return next(iter(re.findall(rb"(?!extends\b)\b\w+", file.text_of(part))), b"")


def parameter_name(parameter: Node) -> Node:
    """The first name that it declares."""
    declarator = _declarator(parameter)
    return next(filter(is_identifier, descendants(declarator)), declarator)


def takes_one_value(file: ParsedFile, parameter: Node) -> bool:
    """Whether it names one argument: it is no pattern, and does not take any number of them."""
    if _SPREAD.search(parameter.type):
        return False
    name = parameter_name(parameter)
    is_bare = name.start_byte == _declarator(parameter).start_byte
    return is_bare and bool(_WORD.fullmatch(file.text_of(name)))


def _declarator(parameter: Node) -> Node:
    """A parameter without its type and default, as far as the grammar sets those apart."""
    node = parameter
    while inner := next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None):
        node = inner
    return node


def argument_for(call: Bracket, function: Bracket, at: int) -> Node | None:
    """The one that fills a parameter, if the call has it and there is no doubt which."""
    file, semantics, given = call.file, semantics_of(call.file), call.items
    parameter = function.items[at]
    if _SPREAD.search(parameter.type):
        return None
    if semantics.overloads:
        return given[at] if len(given) == len(function.items) else None
    labels = [a.child_by_field_name(semantics.labels.get(a.type, "")) for a in given]
    if takes_one_value(function.file, parameter):
        name = function.file.text_of(parameter_name(parameter))
        for argument, label in zip(given, labels, strict=True):
            if label and file.text_of(label) == name:
                return argument
    is_plain = not any(labels[: at + 1]) and not any(
        _SPREAD.search(a.type) for a in given[: at + 1]
    )
    return given[at] if is_plain and at < len(given) <= len(function.items) else None


def value_for(call: Bracket, function: Bracket, at: int) -> Node | None:
    """The argument that fills a parameter, without its label."""
    argument = argument_for(call, function, at)
    if argument and argument.type in semantics_of(call.file).labels:
        return argument.child_by_field_name("value") or argument
    return argument
