"""Where a file that does not parse goes wrong."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from paredown.syntax.parsed import ParsedFile

_CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}"}


class Fault(NamedTuple):
    line: int
    what: str


def unclosed_bracket(file: ParsedFile) -> Fault | None:
    """Compilers name the line where they give up, which may be the file's last.

    A bracket that takes another's closer shows by that closer's kind, or else by its indentation.
    """
    if not file.has_tree or file.parses:
        return None
    waiting, outdented = list[Node](), list[Node]()
    brackets = list(_brackets(file.root))
    if sum(1 if bracket.type in _CLOSERS else -1 for bracket in brackets) <= 0:
        return None
    for bracket in brackets:
        if bracket.type in _CLOSERS:
            waiting.append(bracket)
        elif waiting and _CLOSERS[waiting[-1].type] != bracket.type:
            break
        elif waiting:
            opener, own = waiting.pop(), file.indent(bracket.start_byte)
            if own is not None and len(own) < _depth(file, opener):
                outdented.append(opener)
    suspects = [o for o in outdented if o.start_byte > waiting[-1].start_byte] or waiting[-1:]
    return Fault(file.line_of(suspects[0].start_byte), f"`{suspects[0].type}` is never closed")


def first_fault(file: ParsedFile) -> Fault | None:
    if not file.has_tree or file.parses:
        return None
    node = file.root
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return unclosed_bracket(file) or Fault(file.line_of(node.start_byte), "a syntax error")


def _brackets(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if not node.is_missing and (node.type in _CLOSERS or node.type in _CLOSERS.values()):
            yield node


def _depth(file: ParsedFile, node: Node) -> int:
    line = file.text[slice(*file.line_span(file.line_of(node.start_byte)))]
    return len(line) - len(line.lstrip())
