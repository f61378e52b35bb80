"""Where the tests of a file are. The parse tree only proposes: the runner decides."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from paredown.analysis import titles
from paredown.analysis.model import Declaration, FoundTest
from paredown.analysis.semantics import semantics_for, semantics_of
from paredown.syntax.grammars import grammar_named
from paredown.syntax.language import Language
from paredown.syntax.parsed import ParsedFile, ancestors


def declarations(file: ParsedFile) -> list[Declaration]:
    """The tests and groups in source order, and so the outer ones first."""
    return file.fact(_all_declared)


def _all_declared(file: ParsedFile) -> list[Declaration]:
    has_tests = semantics_of(file).test_query
    return list(_declared(file.root, file.text, file.language)) if has_tests else []


def tests_in(root: Node, text: bytes, language: Language) -> list[FoundTest]:
    """The tests in a tree that the caller keeps itself."""
    return [d.found for d in _declared(root, text, language) if d.is_test]


def _declared(root: Node, text: bytes, language: Language) -> Iterator[Declaration]:
    matches = {
        (captures.get("test") or captures["group"])[0]: {k: v[0] for k, v in captures.items()}
        for _, captures in reversed(QueryCursor(_query(language)).matches(root))
    }
    seen: dict[Node, Declaration] = {}
    declaring = _declaring(
        [found["helper"] for found in matches.values() if "helper" in found], text
    )
    for node in sorted(matches, key=lambda node: (node.start_byte, -node.end_byte)):
        parent = next((seen[outer] for outer in ancestors(node) if outer in seen), None)
        helper = matches[node].get("helper")
        if helper and (helper.text not in declaring or (parent and parent.is_test)):
            continue
        seen[node] = _declaration(node, matches[node], parent, text, language)
        if semantics_for(language).is_visible_to_runner(node):
            yield seen[node]


def _declaring(helpers: list[Node], text: bytes) -> set[bytes]:
    """The helpers that count as declaring a test at each call.

    One that is called once may only set things up, and one of this file shows its own test.
    """
    names = (name for name, count in Counter(h.text or b"" for h in helpers).items() if count > 1)
    defining = rb"function\s+%b\b|\b%b\s*=(?!\s*require)"
    return {name for name in names if not re.search(defining % ((re.escape(name),) * 2), text)}


def _declaration(
    node: Node,
    captures: dict[str, Node],
    parent: Declaration | None,
    text: bytes,
    language: Language,
) -> Declaration:
    semantics = semantics_for(language)
    name = captures.get("name") or captures["title"]
    while name.is_extra and name.next_named_sibling:
        name = name.next_named_sibling
    own = [
        titles.spelled(name, text).strip("`") if "name" in captures else titles.title(name, text)
    ]
    if owner := captures.get("owner"):
        own.insert(0, titles.spelled(semantics.owner_name(owner), text))
    formatted = "callee" in captures and bool(
        semantics.formats_titles.match(captures["callee"].text or b"")
    )
    parts, patterns = (parent.found.parts, parent.found.patterns) if parent else ((), ())
    more = titles.HOLE if "helper" in captures else ""
    found = FoundTest(
        (*parts, *own),
        (*patterns, *(more + titles.pattern(part, formatted) + more for part in own)),
        _start(node, language),
        node.end_byte,
        *name.byte_range,
        named_as_test=semantics.is_named_as_test(own[0]),
    )
    return Declaration(node, name, found, "test" in captures, parent)


def _start(node: Node, language: Language) -> int:
    """Where a declaration starts, with its decorators or attributes."""
    if node.parent and node.parent.child_by_field_name("definition") == node:
        return node.parent.start_byte
    return language.with_prefixes(node).start_byte


@cache
def _query(language: Language) -> Query:
    return Query(grammar_named(language.name), semantics_for(language).test_query)
