"""Puts a reduced test into the file that it came from, beside the original."""

import itertools
import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.discovery import declarations
from paredown.analysis.model import Declaration
from paredown.analysis.semantics import semantics_of
from paredown.core.version import Patch, Source
from paredown.syntax.parsed import ParsedFile, ancestors
from paredown.syntax.repair import with_prefixes


def ways_to_add(file: ParsedFile, reduced: ParsedFile, test: str) -> Iterator[tuple[str, bytes]]:
    """The new test's name and the new text of `file`.

    First the test alone. Then each group around it, which brings its reduced hooks and helpers.
    """
    semantics = semantics_of(file)
    if (own := semantics.ways_to_add(file, reduced, test)) is not None:
        yield from own
        return
    target = smaller = _named(reduced, test)
    original = _named(file, target.found.name) if target else None
    while original and smaller and target:
        rename = _renaming(file, reduced, smaller)
        if rename and semantics.can_be_added_alone(smaller):
            yield _added(file, _statement(file, original), reduced, smaller, rename, target)
        original, smaller = original.parent, smaller.parent


def _named(file: ParsedFile, name: str) -> Declaration | None:
    """By its name in the source, or that of one of its cases in a run."""
    tests = [d for d in declarations(file) if d.is_test]
    spelled = (d for d in tests if d.found.name == name)
    running = (
        d
        for d in sorted(tests, key=lambda d: -len(d.found.parts))
        if re.fullmatch(rf"(?:\w+::)*?{'::'.join(d.found.patterns)}(?:(?:::|[(\[]).*)?", name)
    )
    return next(itertools.chain(spelled, running), None)


def _statement(file: ParsedFile, declared: Declaration) -> Node:
    """With the loops that generate it."""
    outer = declared.parent.node if declared.parent else None
    around = itertools.takewhile(lambda node: node != outer, ancestors(declared.node))
    loops = [node for node in around if semantics_of(file).is_loop(file, node)]
    return file.statement_of([declared.node, *loops][-1])


def _renaming(file: ParsedFile, reduced: ParsedFile, declared: Declaration) -> Patch | None:
    """None if the name is computed."""
    node = declared.name_node
    name = reduced.text_of(node)
    if node.type in reduced.language.strings:
        at, marks = reduced.language.string_parts(node)[0][1], (b" (minimal%b)", b" %d")
    elif name.startswith(b"`"):
        at, marks = node.end_byte - 1, (b" (minimal%b)", b" %d")
    elif declared.found.parts[-1].startswith("${"):
        return None
    else:
        at, marks = node.end_byte, (semantics_of(file).added_suffix + b"%b", b"%d")
    suffixes = (marks[0] % (marks[1] % n if n > 1 else b"") for n in itertools.count(1))
    stem = reduced.text[node.start_byte : at]
    return Patch(at, at, (next(suffix for suffix in suffixes if stem + suffix not in file.text),))


def _added(
    file: ParsedFile,
    beside: Node,
    reduced: ParsedFile,
    copied: Declaration,
    rename: Patch,
    target: Declaration,
) -> tuple[str, bytes]:
    statement = _statement(reduced, copied)
    start = with_prefixes(reduced, statement).start_byte
    outside = [Patch(0, start), Patch(statement.end_byte, len(reduced.text))]
    lines = Source.original(reduced.text).patched([*outside, rename]).text.splitlines()
    end = file.line_end(beside.end_byte - 1)
    rest_of_line = file.text[beside.end_byte : end].rstrip(b"\r\n")
    is_comment = file.line_of(beside.end_byte - 1) in file.comments
    at = beside.end_byte + (len(rest_of_line) if is_comment or not rest_of_line.strip() else 0)
    head = file.text[:at] + file.newline * 2 + (file.indent(beside.start_byte) or b"")
    text = head + file.newline.join(lines) + file.text[at:]

    def in_copy(parsed: ParsedFile, offset: int) -> list[Declaration]:
        return [d for d in declarations(parsed) if d.found.start >= offset]

    number = in_copy(reduced, start).index(target)
    new = ParsedFile(file.path, Source.original(text), file.language)
    return in_copy(new, len(head))[number].found.name, text
