"""Small questions about the shape of Python code and of its tests."""

import re

from tree_sitter import Node

from paredown.syntax.parsed import ParsedFile, descendants, undecorated

FUNCTION, CLASS = "function_definition", "class_definition"
LOOPS = frozenset({"for_statement", "while_statement"})
COMPREHENSIONS = frozenset(
    {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
)
IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
SCALARS = frozenset({"integer", "float", "true", "false", "none", "ellipsis", "string"})
SET_UP = frozenset({b"setUp", b"asyncSetUp", b"setup_method", b"setup_function", b"setup"})
_CONSTANT_PARTS = SCALARS | {
    *("string_start", "string_content", "string_end", "escape_sequence", "escape_interpolation"),
    *(
        "concatenated_string",
        "unary_operator",
        "binary_operator",
        "tuple",
        "parenthesized_expression",
        "comment",
    ),
}
_LITERAL_PARTS = _CONSTANT_PARTS | {"list", "set", "dictionary", "pair", "expression_list"}
CHECK = re.compile(rb"_?assert\w*|eq_|ne_|ok_|is_|fail(?:If|Unless)\w*")
_EXPECTING = re.compile(rb"raises|warns|deprecated_call|RaisesGroup|(?:assert|expect)\w*")


def field(node: Node, name: str) -> Node:
    """A child that the grammar always supplies; the node itself in broken code."""
    return node.child_by_field_name(name) or node


def decorated(node: Node) -> Node:
    """The function or class, with its decorators."""
    return node.parent if node.parent and node.parent.type == "decorated_definition" else node


def decorators(node: Node) -> list[Node]:
    return [child for child in decorated(node).named_children if child.type == "decorator"]


def name_of(file: ParsedFile, statement: Node) -> bytes:
    node = undecorated(statement)
    return file.text_of(field(node, "name")) if node.type in (FUNCTION, CLASS) else b""


def callee(file: ParsedFile, node: Node) -> bytes:
    """`a.b` for the call `a.b(c)`, and for the decorators `@a.b` and `@a.b(c)`."""
    if node.type == "decorator":
        node = node.named_children[0]
    return file.text_of(field(node, "function") if node.type == "call" else node)


def last_name(file: ParsedFile, node: Node) -> bytes:
    return callee(file, node).rpartition(b".")[2]


def root_of(node: Node) -> Node:
    """`a` in `a.b(c)[d].e`. A member of the test, `self.b`, counts as one name."""
    while True:
        if node.type == "attribute" and field(node, "object").text in (b"self", b"cls"):
            return field(node, "attribute")
        if node.type not in ("attribute", "call", "subscript", "await", "parenthesized_expression"):
            return node
        node = node.named_children[0]


def bare_call(statement: Node) -> Node | None:
    """The call, if that is all there is to the statement."""
    node = statement.named_children[0] if statement.type == "await" else statement
    return node if node.type == "call" else None


def is_bare(file: ParsedFile, call: Node) -> bool:
    return bare_call(file.statement_of(call)) == call


def arguments_of(file: ParsedFile, call: Node) -> list[Node]:
    listed = field(call, "arguments")
    return file.items(listed) if listed.type == "argument_list" else [listed]


def contexts(file: ParsedFile, statement: Node) -> list[Node]:
    """The managers of a `with` statement."""
    if statement.type != "with_statement":
        return []
    values = (field(item, "value") for item in file.items(statement.named_children[0]))
    return [value.named_children[0] if value.type == "as_pattern" else value for value in values]


def calls_in(node: Node) -> list[Node]:
    return [inner for inner in descendants(node) if inner.type == "call"]


def is_constant(node: Node) -> bool:
    return all(part.type in _CONSTANT_PARTS for part in descendants(node))


def is_literal(node: Node) -> bool:
    return all(part.type in _LITERAL_PARTS for part in descendants(node))


def is_fixture(file: ParsedFile, statement: Node) -> bool:
    return any(last_name(file, mark).endswith(b"fixture") for mark in decorators(statement))


def is_test(file: ParsedFile, statement: Node) -> bool:
    """A test function, a class of them, or an `if` with nothing else in it."""
    if statement.type == "if_statement":
        inner = (item for block in file.blocks_of(statement) for item in file.items(block))
        return all(is_test(file, item) for item in inner)
    node, name = undecorated(statement), name_of(file, statement)
    if node.type == CLASS:
        members = file.items(field(node, "body"))
        return name.startswith(b"Test") or any(is_test(file, member) for member in members)
    return name.startswith(b"test") and not is_fixture(file, statement)


def is_check_call(file: ParsedFile, node: Node | None) -> bool:
    return node is not None and bool(CHECK.fullmatch(last_name(file, node)))


def expects_error(file: ParsedFile, statement: Node) -> bool:
    """`with pytest.raises(...)` and its relatives."""
    return any(_EXPECTING.fullmatch(last_name(file, c)) for c in contexts(file, statement))


def string_value(file: ParsedFile, node: Node) -> bytes:
    """The inside of a string, as written. Empty for anything else."""
    if node.type != "string":
        return b""
    return file.text[node.children[0].end_byte : node.children[-1].start_byte]


def is_docstring(statement: Node) -> bool:
    return statement.type == "string" and all(
        part.type != "interpolation" for part in statement.named_children
    )


def bases_of(file: ParsedFile, cls: Node) -> list[bytes]:
    bases = cls.child_by_field_name("superclasses")
    return [file.text_of(base) for base in file.items(bases)] if bases else []
