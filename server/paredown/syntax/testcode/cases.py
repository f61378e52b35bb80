"""The tables whose rows make the cases of a test: `each`, loops around it, and annotations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, ancestors, descendants
from paredown.syntax.testcode import titles
from paredown.syntax.testcode.finding import Declaration

_LOOPS = {
    "for_in_statement": "right",
    "enhanced_for_statement": "value",
    "for_expression": "value",
    "for_range_loop": "right",
    "for_statement": "sequence",
}
_OTHER_LOOPS = kinds(
    "while_statement do_statement repeat_statement while_expression loop_expression"
)
_LITERALS = frozenset(
    {"array", "object", "literal_value", "array_expression", "initializer_list"}
    | {"array_initializer", "element_value_array_initializer", "collection_literal"}
)
_CALLS = frozenset({"call_expression", "method_invocation", "call"})
_LISTING = re.compile(
    rb"(?:(?:Stream|IntStream|List|Set)\.(?:<.*>)?of|(?:Arrays\.)?(?:<.*>)?(?:asList|stream)"
    rb"|Object\.(?:entries|values|keys|freeze)|c|list|(?:::)?(?:testing::)?Values)\s*$"
)
_ITERATING = re.compile(rb"\.(?:iter|into_iter|entries|enumerate|stream)\s*$")
_TRANSPARENT = frozenset(
    {"as_expression", "satisfies_expression", "parenthesized_expression", "reference_expression"}
    | {"expression_list", "return_statement", "argument"}
)
_DEFINITIONS = {
    "variable_declarator": ("name", "value"),
    "short_var_declaration": ("left", "right"),
    "var_spec": ("name", "value"),
    "let_declaration": ("pattern", "value"),
    "const_item": ("name", "value"),
    "static_item": ("name", "value"),
    "binary_operator": ("lhs", "rhs"),
}
_EACH = re.compile(rb".*\.(?:each|for)\s*$", re.DOTALL)
_FOR_EACH = re.compile(rb".*\.(?:forEach|map)\s*$", re.DOTALL)
_CASE_ATTRIBUTE = re.compile(rb"#\[\s*(?:\w+::)?(?:case|test_case)\b")


@dataclass(frozen=True)
class Table:
    generator: Node
    """The loop, call or method that has a case for each row."""
    rows: tuple[Span, ...]
    """Empty if they are computed."""
    items: tuple[Node, ...] = ()
    """The rows as nodes, unless they are lines of a string."""
    heading: tuple[Span, ...] = ()
    """The line that names the columns."""


def tables_of(file: ParsedFile, test: Declaration) -> list[Table]:
    """The outermost first: its row changes most slowly."""
    return tables_around(file, test.node)


def tables_around(file: ParsedFile, inner: Node) -> list[Table]:
    path = [inner, *ancestors(inner)]
    return [table for node in reversed(path) for table in _tables(file, node)]


def is_loop(file: ParsedFile, node: Node) -> bool:
    callee = node.child_by_field_name("function") or node.child_by_field_name("name")
    iterates = node.type in _CALLS and _FOR_EACH.match(b"." + file.text_of(callee))
    return node.type in _LOOPS or node.type in _OTHER_LOOPS or bool(iterates)


def _tables(file: ParsedFile, node: Node) -> Iterator[Table]:
    if node.type in (*_LOOPS, *_OTHER_LOOPS):
        clause = next((c for c in node.named_children if c.type == "range_clause"), None)
        field = "right" if clause else _LOOPS.get(node.type, "")
        yield _table(file, node, (clause or node).child_by_field_name(field))
    elif node.type == "call_expression" and (callee := node.child_by_field_name("function")):
        if _EACH.match(file.text_of(callee.child_by_field_name("function"))):
            given = callee.child_by_field_name("arguments")
            if given and given.type == "template_string":
                lines = _lines(file, (given.start_byte + 1, given.end_byte - 1))
                yield Table(node, lines[1:], heading=lines[:1])
            else:
                yield _table(file, node, _only(_named(given)))
        elif _FOR_EACH.match(file.text_of(callee)):
            yield _table(file, node, callee.child_by_field_name("object"))
    elif node.type == "function_item":
        if rows := [a for a in _attributes(node) if _CASE_ATTRIBUTE.match(file.text_of(a))]:
            yield _of_items(node, rows)
    elif node.type == "method_declaration":
        sources = [a for a in _annotations(node) if _annotation_name(file, a).endswith(b"Source")]
        if sources:
            yield _from_source(file, node, sources[0]) if len(sources) == 1 else Table(node, ())
    elif node.type == "class_declaration":
        for member in _named(node.child_by_field_name("body")):
            if any(_annotation_name(file, a) == b"Parameters" for a in _annotations(member)):
                yield _table(file, node, _returned(member))


def _from_source(file: ParsedFile, method: Node, source: Node) -> Table:
    """JUnit 5's `@ValueSource`, `@CsvSource` and `@MethodSource`."""
    kind = _annotation_name(file, source)
    given = {
        file.text_of(item.child_by_field_name("key")) or b"value": item.child_by_field_name("value")
        or item
        for item in _named(source.child_by_field_name("arguments"))
    }
    if kind == b"MethodSource":
        name = file.text_of(given.get(b"value") or method.child_by_field_name("name")).strip(b'"')
        factories = [
            factory
            for factory in file.nodes(["method_declaration"])
            if factory != method and file.text_of(factory.child_by_field_name("name")) == name
        ]
        return _table(file, method, _returned(_only(factories)))
    if block := given.get(b"textBlock"):
        rows = _lines(file, (block.start_byte + 3, block.end_byte - 3))
        rows = tuple(row for row in rows if not file.text.startswith(b"#", row[0]))
    elif kind in (b"ValueSource", b"CsvSource"):
        values = given.get(b"value") or next(iter(given.values()), None)
        if values and values.type not in _LITERALS:
            return _of_items(method, [values])
        table = _table(file, method, values)
        if b"useHeadersInDisplayName" not in given:
            return table
        rows = table.rows
    else:
        return Table(method, ())
    headings = int(b"useHeadersInDisplayName" in given)
    return Table(method, rows[headings:], heading=rows[:headings])


def _table(file: ParsedFile, generator: Node, value: Node | None) -> Table:
    parts = [
        _items(file, _only(_named(item))) if item.type == "spread_element" else [item]
        for item in _items(file, value)
    ]
    rows = [row for part in parts for row in part]
    is_known = all(parts) and not any(row.type == "spread_element" for row in rows)
    return _of_items(generator, rows if is_known else [])


def _of_items(generator: Node, items: list[Node]) -> Table:
    return Table(generator, tuple(item.byte_range for item in items), tuple(items))


def _items(file: ParsedFile, value: Node | None) -> list[Node]:
    """The elements of the literal that an expression comes down to."""
    followed = set()
    while value and value not in followed:
        followed.add(value)
        if value.type in _LITERALS:
            return _named(value)
        if value.type in _CALLS:
            arguments = value.child_by_field_name("arguments")
            callee = file.text[value.start_byte : (arguments or value).start_byte]
            given = [item for item in _named(arguments) if item.type != "comma"]
            if _ITERATING.search(callee) and not given:
                value = (value.child_by_field_name("function") or value).named_children[0]
            elif not _LISTING.match(callee):
                return []
            else:
                return (value.type != "call" and _items(file, _only(given))) or given
        elif value.type in _TRANSPARENT:
            value = value.child_by_field_name("value") or next(iter(_named(value)), None)
        elif value.type in ("composite_literal", "array_creation_expression"):
            value = value.named_children[-1]
        else:
            value = _definition(file, value) if value.type == "identifier" else None
    return []


def _definition(file: ParsedFile, name: Node) -> Node | None:
    """The value in the nearest declaration of a name."""
    values = {
        file.statement_of(node).parent: node.child_by_field_name(_DEFINITIONS[node.type][1])
        for node in file.nodes(_DEFINITIONS)
        if file.text_of(node.child_by_field_name(_DEFINITIONS[node.type][0])) == file.text_of(name)
        and (node.start_byte < name.start_byte or file.statement_of(node).parent == file.root)
    }
    return next((values[scope] for scope in ancestors(name) if scope in values), None)


def _lines(file: ParsedFile, inside: Span) -> tuple[Span, ...]:
    lines = re.compile(rb"\S(?:[^\r\n]*\S)?").finditer(file.text, *inside)
    return tuple(line.span() for line in lines)


def _named(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def _only(nodes: list[Node]) -> Node | None:
    return nodes[0] if len(nodes) == 1 else None


def _returned(method: Node | None) -> Node | None:
    inside = descendants(method) if method else ()
    return next((node for node in inside if node.type == "return_statement"), None)


def _attributes(item: Node) -> list[Node]:
    found, before = [], item.prev_named_sibling
    while before and (before.is_extra or before.type == "attribute_item"):
        found.append(before)
        before = before.prev_named_sibling
    return found[::-1]


def _annotations(member: Node) -> list[Node]:
    return [a for child in _named(member) if child.type == "modifiers" for a in _named(child)]


def _annotation_name(file: ParsedFile, annotation: Node) -> bytes:
    return file.text_of(annotation.child_by_field_name("name")).rpartition(b".")[2]


def row_titled(file: ParsedFile, table: Table, name: str) -> Span | None:
    """The one row that holds a case's name as a string, or else the longest part of that name."""

    def fit(row: Node) -> tuple[bool, int]:
        values = [titles.string_value(node, file.text) for node in descendants(row)]
        words = [_plain(value) for value in values if value]
        return words[:1] == [wanted], sum(len(word) for word in set(words) if word in wanted)

    wanted = _plain(name)
    fits = [fit(item) for item in table.items]
    best = max(fits, default=(False, 0))
    return table.rows[fits.index(best)] if best[1] and fits.count(best) == 1 else None


def _plain(name: str) -> str:
    """Go writes `_` for white space."""
    return re.sub(r"\s", "_", name)
