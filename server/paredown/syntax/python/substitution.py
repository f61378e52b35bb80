"""When one expression can be written in place of another, and mean and read the same."""

from collections.abc import Sequence

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.syntax.parsed import ParsedFile, descendants, within
from paredown.syntax.python import shapes
from paredown.syntax.python.names import Name, names_of

_WIDEST = 100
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
_DEFERRED = shapes.LOOPS | shapes.COMPREHENSIONS | {shapes.FUNCTION, "lambda"}
_CONDITIONAL = frozenset({"boolean_operator", "conditional_expression", "while_statement", "block"})


def can_stand_for(value: Node, use: Node) -> bool:
    """Without parentheses, and without becoming the target of a statement."""
    parent = use.parent
    if parent is None or shapes.enclosing(use, "string", "delete_statement", "global_statement"):
        return False
    if parent.type in ("augmented_assignment", "nonlocal_statement") and parent.children[0] == use:
        return False
    if value.type in ("assignment", "expression_list", "yield", "named_expression"):
        return False
    tighter = value.type in ("binary_operator", "unary_operator", "await")
    compared = tighter and parent.type == "comparison_operator"
    return value.type in _ATOMS or parent.type in _ROOMY or compared


def is_evaluated_once(use: Node, scope: Node) -> bool:
    return not any(_repeats(outer, use) for outer in shapes.between(use, scope))


def is_evaluated_first(use: Node, statement: Node) -> bool:
    """Whether the statement always reaches `use`, and before anything that has an effect."""
    if not within(use.byte_range, statement.byte_range):
        return False
    path = [*shapes.between(use, statement), statement] if use != statement else []
    if any(node.type in _CONDITIONAL or _repeats(node, use) for node in path):
        return False
    if statement.type == "assignment" and use.start_byte < statement.children[-1].start_byte:
        return False
    return not any(
        node.type in ("call", "await") and node.end_byte <= use.start_byte
        for node in descendants(statement)
    )


def would_be_captured(file: ParsedFile, mentioned: list[Name], function: Node) -> bool:
    """Whether any of these names would mean something else inside the function."""
    local = {name.text for name in names_of(file).inside(function.byte_range) if name.binds}
    return any(name.text in local and not name.is_member for name in mentioned)


def stays_readable(file: ParsedFile, patches: Sequence[Patch]) -> bool:
    """No line grows too wide, and only a string brings more lines with it."""
    for line in {file.line_of(patch.start) for patch in patches}:
        start, end = file.line_span(line)
        here = [patch for patch in patches if start <= patch.start < end]
        source = file.source.patched(
            [Patch(0, start), *here, Patch(file.line_end(here[-1].end - 1), len(file.text))]
        )
        if any(len(row.rstrip()) > _WIDEST for row in source.text.splitlines()):
            return False
    spans = [piece for patch in patches for piece in patch.pieces if isinstance(piece, tuple)]
    return all(
        file.line_of(start) == file.line_of(end - 1) or file.text[end - 3 : end] in (b'"""', b"'''")
        for start, end in spans
        if end > start
    )


def _repeats(outer: Node, use: Node) -> bool:
    if outer.type == "for_statement":
        return use.start_byte >= shapes.field(outer, "right").end_byte
    return outer.type in _DEFERRED
