"""Annotations that nothing looks at in a run."""

import re

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile, ancestors

_PLAIN_DECORATOR = re.compile(
    rb"@[\w.]*(?:property|setter|(?:static|class|abstract)method|contextmanager|cache|wraps\(.*)"
)


def is_annotation(node: Node) -> bool:
    if node.type != "type" or not (owner := node.parent):
        return False
    if owner.type == "assignment":
        left = owner.child_by_field_name("left")
        is_unread = left and (left.type == "attribute" or _is_local(owner))
        return bool(is_unread and owner.child_by_field_name("right"))
    if owner.type in ("typed_parameter", "typed_default_parameter") and owner.parent:
        owner = owner.parent.parent
    if not (owner and owner.type == "function_definition" and owner.parent):
        return False
    decorators = (n for n in owner.parent.named_children if n.type == "decorator")
    return all(_PLAIN_DECORATOR.fullmatch(decorator.text or b"") for decorator in decorators)


def _is_local(node: Node) -> bool:
    scopes = (n.type for n in ancestors(node) if n.type.endswith("_definition"))
    return next(scopes, None) == "function_definition"


def is_bare_declaration(statement: Node) -> bool:
    """Whether it only gives the type of a local variable."""
    is_bare = statement.type == "assignment" and not statement.child_by_field_name("right")
    return is_bare and _is_local(statement)


def removal(file: ParsedFile, node: Node) -> Edit:
    """`a: int = 1` becomes `a=1`."""
    owner = node.parent
    if not (owner and owner.type == "typed_default_parameter"):
        return file.removal(node)
    name, value = owner.named_children[0], owner.named_children[-1]
    return file.rewrite(node.type, [Patch(name.end_byte, value.start_byte, (b"=",))])
