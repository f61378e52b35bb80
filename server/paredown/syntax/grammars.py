"""Where bytes meet tree-sitter."""

import re
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor
from tree_sitter_language_pack import get_language

_AS_ASCII = bytes(range(128)) + b"x" * 128


def tree_of(text: bytes, grammar: str) -> Node:
    """The parser gets UTF-8 with LF or CRLF, byte for byte as long, so that offsets still hold."""
    try:
        text.decode()
    except UnicodeDecodeError:
        text = text.translate(_AS_ASCII)
    return Parser(grammar_named(grammar)).parse(re.sub(rb"\r(?!\n)", b"\n", text)).root_node


def nodes_of_types(root: Node, grammar: str, types: frozenset[str]) -> list[Node]:
    query = _query(grammar, types)
    found = QueryCursor(query).captures(root).get("it", []) if query else []
    return sorted(found, key=lambda node: node.start_byte)


@cache
def grammar_named(grammar: str) -> Language:
    return get_language(grammar)  # type: ignore[arg-type]


@cache
def _query(grammar: str, types: frozenset[str]) -> Query | None:
    known = [name for name in sorted(types) if grammar_named(grammar).id_for_node_kind(name, True)]
    return (
        Query(grammar_named(grammar), " ".join(f"({name}) @it" for name in known))
        if known
        else None
    )
