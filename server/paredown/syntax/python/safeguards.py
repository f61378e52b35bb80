"""Statements that keep a test away from real files and services. A copy is not a sandbox."""

import re

from tree_sitter import Node

from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.python import shapes
from paredown.syntax.testcode.protection import REAL_THINGS
from paredown.syntax.version import Span

_PATCHING = re.compile(rb"(?:.*\.)?(?:patch(?:\.\w+)?|setattr|setenv|delenv|setitem|putenv)")
_MOVING = re.compile(rb"(?:.*\.)?(?:chdir|isolated_filesystem|as_cwd)")


def safeguards(subject: Subject) -> list[tuple[Span, Span]]:
    """Each safeguard, and the definition with which it may go."""
    file, found = subject.file, []
    for node in file.nodes(["call", "assignment"]):
        if _is_safeguard(file, node) and not subject.never_ran(_owner(file, node)):
            statement = file.statement_of(node)
            if not shapes.enclosing(node, "decorator") and _is_past(subject, statement):
                continue
            found.append((node.byte_range, _owner(file, node).byte_range))
    return found


def _is_safeguard(file: ParsedFile, node: Node) -> bool:
    if node.type == "assignment":
        target = file.text_of(shapes.field(node, "left"))
        return target.startswith(b"os.environ") and bool(REAL_THINGS.search(target))
    name = shapes.callee(file, node)
    if _PATCHING.fullmatch(name):
        targets = shapes.arguments_of(file, node)[: 1 if name.endswith((b"env", b"patch")) else 2]
        return any(REAL_THINGS.search(file.text_of(target)) for target in targets)
    return bool(_MOVING.fullmatch(name))


def _owner(file: ParsedFile, node: Node) -> Node:
    function = shapes.enclosing(node, shapes.FUNCTION, "decorated_definition")
    return shapes.decorated(function) if function else file.root


def _is_past(subject: Subject, statement: Node) -> bool:
    """After the failure, where everything goes together."""
    function = shapes.enclosing(statement, shapes.FUNCTION)
    return any(
        failing.end_byte <= statement.start_byte
        and shapes.enclosing(failing, shapes.FUNCTION) == function
        for failing in subject.failing
    )
