"""Statements that keep a test away from real files and services when the user runs it."""

import re

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.python import shapes
from paredown.syntax.python.names import names_of
from paredown.syntax.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.python.slicing import runs_unasked
from paredown.syntax.testcode.protection import REAL_THINGS

_PATCHING = re.compile(rb"(?:.*\.)?(?:patch(?:\.\w+)?|setattr|setenv|delenv|setitem|putenv)")
_MOVING = re.compile(rb"(?:.*\.)?(?:chdir|isolated_filesystem|as_cwd)")
_SETTING = re.compile(
    rb"DATABASE|DSN\b|(?:BROKER|REDIS|MONGO|SEARCH)\w*_UR[IL]|[A-Z]_(?:DIR|ROOT|FOLDER)\b"
    rb"|MAIL_(?:BACKEND|SUPPRESS)"
)


def safeguards(subject: Subject) -> list[tuple[Span, Span]]:
    """Each safeguard and each mention of what holds one, with the text with which it may go."""
    file, found = subject.file, dict[Node, Node]()
    pending = [*file.fact(_safeguards_in), *subject.settings]
    while pending:
        node = pending.pop()
        owner = _owner(file, node)
        is_idle = shapes.definition(owner).type == FUNCTION and subject.never_ran(owner)
        if node not in found and not is_idle and not _is_past(subject, node):
            unasked = runs_unasked(file, owner)
            found[node] = (shapes.enclosing(owner, CLASS) or file.root) if unasked else owner
            pending += shapes.decorators(owner) if unasked else _mentions(file, owner)
    return [(node.byte_range, owner.byte_range) for node, owner in found.items()]


def _safeguards_in(file: ParsedFile) -> list[Node]:
    nodes = file.nodes(["call", "assignment", "pair", "keyword_argument"])
    return [node for node in nodes if _is_safeguard(file, node)]


def _is_safeguard(file: ParsedFile, node: Node) -> bool:
    if node.type == "call":
        name = shapes.callee(file, node)
        if not _PATCHING.fullmatch(name):
            return bool(_MOVING.fullmatch(name))
        targets = shapes.arguments_of(file, node)[: 1 if name.endswith((b"env", b"patch")) else 2]
        return any(REAL_THINGS.search(file.text_of(target)) for target in targets)
    target = node.named_children[0]
    if (text := file.text_of(target)).startswith(b"os.environ"):
        return bool(REAL_THINGS.search(text))
    if not _SETTING.search(text):
        return False
    bound = [name for name in names_of(file).inside(target.byte_range) if name.binds]
    return all(name.is_member and not names_of(file).uses.get(name.variable) for name in bound)


def _owner(file: ParsedFile, node: Node) -> Node:
    """The definition or constant that it is a part of."""
    if definition := shapes.enclosing(node, FUNCTION, CLASS, "decorated_definition"):
        return shapes.decorated(definition)
    statement = file.statement_of(node)
    is_constant = field(statement, "left").type == "identifier" and node.type != "call"
    return statement if is_constant else file.root


def _mentions(file: ParsedFile, owner: Node) -> list[Node]:
    named = shapes.definition(owner)
    name = named.child_by_field_name("name") or named.child_by_field_name("left")
    return names_of(file).uses_of(name) if name else []


def _is_past(subject: Subject, node: Node) -> bool:
    """After the failure, where everything goes together."""
    function = shapes.enclosing(node, FUNCTION)
    return not shapes.enclosing(node, "decorator") and any(
        failing.end_byte <= node.start_byte and shapes.enclosing(failing, FUNCTION) == function
        for failing in subject.failing
    )
