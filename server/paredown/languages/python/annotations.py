"""Which annotations can go, which of them nothing looks at in a run, and how one is cut."""

import re

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile, enclosing

_TYPED_PARAMETERS = ("typed_parameter", "typed_default_parameter")
_PLAIN_DECORATOR = re.compile(
    rb"@[\w.]*(?:property|setter|(?:static|class|abstract)method|contextmanager|cache|wraps\(.*)"
)


def is_optional(node: Node) -> bool:
    """Whether it is an annotation that can go. That of a field or a bare declaration cannot."""
    if node.type != "type" or not (owner := node.parent):
        return False
    if owner.type == "assignment":
        return bool(owner.child_by_field_name("right")) and _scope(owner) != CLASS
    return owner.type in (FUNCTION, *_TYPED_PARAMETERS)


def is_annotation(node: Node) -> bool:
    """Whether it is an annotation that can go, and that nothing looks at in a run."""
    if not is_optional(node) or not (owner := node.parent):
        return False
    if owner.type == "assignment":
        return field(owner, "left").type == "attribute" or _scope(owner) == FUNCTION
    if owner.type in _TYPED_PARAMETERS and owner.parent:
        owner = owner.parent.parent
    if not (owner and owner.type == FUNCTION and owner.parent):
        return False
    decorators = (n for n in owner.parent.named_children if n.type == "decorator")
    return all(_PLAIN_DECORATOR.fullmatch(decorator.text or b"") for decorator in decorators)


def _scope(node: Node) -> str | None:
    """The type of the function or class around it."""
    around = enclosing(node, FUNCTION, CLASS)
    return around.type if around else None


def is_bare_declaration(statement: Node) -> bool:
    """Whether it only gives the type of a local variable."""
    is_bare = statement.type == "assignment" and not statement.child_by_field_name("right")
    return is_bare and _scope(statement) == FUNCTION


def removal(file: ParsedFile, node: Node) -> Edit:
    """`a: int = 1` becomes `a=1`."""
    owner = node.parent
    if not (owner and owner.type == "typed_default_parameter"):
        return file.removal(node)
    name, value = owner.named_children[0], owner.named_children[-1]
    sign = next(child for child in owner.children if child.type == "=")
    return file.rewrite(
        node.type, [Patch(name.end_byte, sign.start_byte), Patch(sign.end_byte, value.start_byte)]
    )
