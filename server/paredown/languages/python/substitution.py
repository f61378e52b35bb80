"""When one expression can be written in place of another without parentheses."""

from tree_sitter import Node

from paredown.languages.python import shapes
from paredown.syntax.parsed import enclosing

_ATOMS = (
    shapes.SCALARS
    | shapes.COMPREHENSIONS
    | {
        *("identifier", "attribute", "call", "subscript", "parenthesized_expression"),
        *("list", "tuple", "set", "dictionary"),
    }
)
_ROOMY = frozenset(
    {
        *("argument_list", "keyword_argument", "assignment", "return_statement", "block", "pair"),
        *("list", "tuple", "set", "parenthesized_expression", "assert_statement"),
    }
)


def can_stand_for(value: Node, use: Node) -> bool:
    """Whether it binds tightly enough there, and does not become the target of a statement."""
    parent = use.parent
    if parent is None or enclosing(use, "string", "delete_statement", "global_statement"):
        return False
    if parent.type in ("augmented_assignment", "nonlocal_statement") and parent.children[0] == use:
        return False
    if value.type in ("assignment", "expression_list", "yield", "named_expression"):
        return False
    tighter = value.type in ("binary_operator", "unary_operator", "await")
    compared = tighter and parent.type == "comparison_operator"
    return value.type in _ATOMS or parent.type in _ROOMY or compared
