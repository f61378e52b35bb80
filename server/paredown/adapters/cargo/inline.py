"""Tells tests from the code under test, where a Rust file holds both."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Patch, Source, Span
from paredown.languages.registry import parse

_FOR_TESTS = re.compile(rb"#\[\s*(?:cfg\s*\(\s*(?:all\s*\([^()]*)?\btest\b|(?:\w+::)*\w*test\b)")

Modules = tuple[bytes, ...]


def test_spans(path: str, source: Source) -> list[Span]:
    """The items that only tests see, with their attributes."""
    return [span for _, span, is_test in _items(parse(path, source).root, ()) if is_test]


def with_tests_of(path: str, today: Source, old: bytes) -> Source:
    """The old text, with today's tests in place of its own. Its original is both texts in turn."""
    items = list(_items(parse(path, Source.original(old)).root, ()))
    ends = {(): len(old)} | {modules: span[1] for modules, span, is_test in items if not is_test}
    patches = [Patch(*span) for _, span, is_test in items if is_test]
    for modules, (start, end), is_test in _items(parse(path, today).root, ()):
        if is_test and modules in ends:
            test = len(old) + start, len(old) + end
            patches.append(Patch(ends[modules], ends[modules], (b"\n", test, b"\n")))
    both = old + today.text
    return Source.original(both).patched([*patches, Patch(len(old), len(both))])


def line_of(mixed: Source, today: Source, line: int) -> tuple[int, bool]:
    """For a line of `with_tests_of`: that in the text which it is from, and whether that is old."""
    lines = mixed.text.split(b"\n")[:line]
    end, old = len(b"\n".join(lines)), len(mixed.unreduced) - len(today.text)
    origin = max(mixed.origins[end - len(lines[-1]) : end], default=0)
    return mixed.unreduced.count(b"\n", 0 if origin < old else old, origin) + 1, origin < old


def _items(block: Node, modules: Modules) -> Iterator[tuple[Modules, Span, bool]]:
    """Each test item; and for each other module, the empty span before its closing brace."""
    heads: list[Node] = []
    for node in block.named_children:
        if node.type == "attribute_item" or node.child_by_field_name("outer"):
            heads.append(node)
        elif not node.is_extra:
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if any(_FOR_TESTS.match(head.text or b"") for head in heads):
                yield modules, (heads[0].start_byte, node.end_byte), True
            elif node.type == "mod_item" and name and body:
                inner = (*modules, name.text or b"")
                yield from _items(body, inner)
                yield inner, (body.end_byte - 1,) * 2, False
            heads = []
