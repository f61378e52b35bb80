"""Where the tests of a file are. The parse tree only proposes: the runner decides."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node, Query, QueryCursor
from tree_sitter_language_pack import get_language

from paredown.syntax.parsed import ParsedFile, ancestors
from paredown.syntax.testcode import titles
from paredown.syntax.testcode.queries import QUERIES

_EACH = re.compile(rb"[\w$.\s]*?(?:\(.*\)\s*)?\.(?:each|for)\b", re.DOTALL)
_FIXTURE = re.compile(rb"@[\w.]*fixture\s*(?:\(|#|$)")


@dataclass(frozen=True)
class FoundTest:
    parts: tuple[str, ...]
    """Its name after those around it. A name may itself hold `::`, so never split `name`."""
    patterns: tuple[str, ...]
    """For each part, an unanchored regular expression for the names that it may have in a run."""
    start: int
    """Byte offset, its decorators, attributes or annotations included."""
    end: int
    name_start: int
    name_end: int
    named_as_test: bool = True
    """False for a Python function that pytest collects only if it is configured to."""

    @property
    def name(self) -> str:
        """Without file or case: `TestCart::test_total`, `cart::adds %i`, `TestAdd::${tt.name}`."""
        return "::".join(self.parts)

    def runs_as(self, names: Sequence[str]) -> bool:
        """Whether a run could give it, and the groups around it, these names."""
        return len(names) == len(self.parts) and all(map(re.fullmatch, self.patterns, names))


@dataclass(frozen=True)
class Declaration:
    """A test, or a group of them."""

    node: Node
    name_node: Node
    found: FoundTest
    is_test: bool
    parent: "Declaration | None"


def declarations(file: ParsedFile) -> list[Declaration]:
    """In source order, and so the outer ones first."""
    grammar = file.language.grammar
    return list(_declared(file.root, file.text, grammar)) if grammar in QUERIES else []


def tests_in(root: Node, text: bytes, grammar: str) -> list[FoundTest]:
    """For a caller that keeps its own tree."""
    return [d.found for d in _declared(root, text, grammar) if d.is_test]


def _declared(root: Node, text: bytes, grammar: str) -> Iterator[Declaration]:
    matches = {
        (captures.get("test") or captures["group"])[0]: {k: v[0] for k, v in captures.items()}
        for _, captures in reversed(QueryCursor(_query(grammar)).matches(root))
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
        seen[node] = _declaration(node, matches[node], parent, text, grammar)
        if not _is_hidden(seen[node], grammar):
            yield seen[node]


def _declaring(helpers: list[Node], text: bytes) -> set[bytes]:
    """One that is called once may only set things up, and one of this file shows its own test."""
    names = (name for name, count in Counter(h.text or b"" for h in helpers).items() if count > 1)
    defining = rb"function\s+%b\b|\b%b\s*=(?!\s*require)"
    return {name for name in names if not re.search(defining % ((re.escape(name),) * 2), text)}


def _declaration(
    node: Node, captures: dict[str, Node], parent: Declaration | None, text: bytes, grammar: str
) -> Declaration:
    name = captures.get("name") or captures["title"]
    while name.is_extra and name.next_named_sibling:
        name = name.next_named_sibling
    own = [
        titles.spelled(name, text).strip("`") if "name" in captures else titles.title(name, text)
    ]
    if owner := captures.get("owner"):
        own.insert(0, titles.spelled(_suite_runner(owner) if grammar == "go" else owner, text))
    formatted = "callee" in captures and bool(_EACH.match(captures["callee"].text or b""))
    parts, patterns = (parent.found.parts, parent.found.patterns) if parent else ((), ())
    more = titles.HOLE * ("helper" in captures)
    found = FoundTest(
        (*parts, *own),
        (*patterns, *(more + titles.pattern(part, formatted) + more for part in own)),
        _start(node),
        node.end_byte,
        *name.byte_range,
        named_as_test=grammar != "python" or own[0].startswith("test"),
    )
    return Declaration(node, name, found, "test" in captures, parent)


def _start(node: Node) -> int:
    if node.parent and node.parent.type == "decorated_definition":
        return node.parent.start_byte
    start, before = node.start_byte, node.prev_named_sibling
    while before and (before.is_extra or before.type == "attribute_item"):
        start = start if before.is_extra else before.start_byte
        before = before.prev_named_sibling
    return start


def _is_hidden(declaration: Declaration, grammar: str) -> bool:
    """No runner sees a fixture, or a function that another one defines."""
    if grammar != "python":
        return False
    around = list(ancestors(declaration.node))
    decorators = (child.text or b"" for child in around[0].children if child.type == "decorator")
    return any(map(_FIXTURE.match, decorators)) or any(
        outer.type == "function_definition" for outer in around
    )


def _suite_runner(suite: Node) -> Node:
    """The name of the test that runs a testify suite; the suite's own, if another file has it."""
    made = re.compile(rb"(?:new\(|&)%s\b" % re.escape(suite.text or b""))
    for function in list(ancestors(suite))[-1].named_children:
        name, code = function.child_by_field_name("name"), function.text or b""
        if name and code.startswith(b"func Test") and b"Run(" in code and made.search(code):
            return name
    return suite


@cache
def _query(grammar: str) -> Query:
    return Query(get_language(grammar), QUERIES[grammar])  # type: ignore[arg-type]
