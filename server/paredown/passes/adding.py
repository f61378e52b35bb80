"""Puts a reduced test into the file that it came from, beside the original."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from paredown.analysis.discovery import declarations
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Binding, Declaration, FoundTest, Reference
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.core.encoding import for_display
from paredown.core.version import Patch, Source, Span
from paredown.syntax.parsed import ParsedFile, ancestors


def ways_to_add(file: ParsedFile, reduced: ParsedFile, test: str) -> Iterator[tuple[str, bytes]]:
    """The new test's name and the new text of `file`.

    First the test alone. Then with its reduced hooks and helpers: inside each group around it, or
    beside it under new names.
    """
    semantics, names = semantics_of(file), test.partition("[")[0].split("::")
    target = smaller = _named(reduced, test)
    original = _named(file, target.found.name) if target else None
    while original and smaller and target:
        rename = _renaming(file, reduced, smaller)
        if rename and semantics.can_be_added_alone(smaller):
            new, text = _added(file, _statement(file, original), reduced, smaller, rename, target)
            # An inherited test runs under the name of its subclass.
            parts = (*names[:-1], new.parts[-1]) if semantics.has_exact_names else new.parts
            yield "::".join(parts), text
        original, smaller = original.parent, smaller.parent
    yield from _with_renamed_helpers(file, reduced, names)


def _named(file: ParsedFile, name: str) -> Declaration | None:
    """By its name in the source, or that of one of its cases in a run."""
    if semantics_of(file).has_exact_names:
        return next(iter(layout_of(Subject(file, tests=(name.partition("[")[0],))).running), None)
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
        at = reduced.language.string_parts(node)[0][1]
    elif name.startswith(b"`"):
        at = node.end_byte - 1
    elif declared.found.parts[-1].startswith("${"):
        return None
    else:
        return Patch(*node.byte_range, (_new_identifier(file, name),))
    stem = reduced.text[node.start_byte : at]
    return Patch(node.start_byte, at, (_unused(file, stem, b" (minimal)", b" (minimal %d)"),))


def _new_identifier(file: ParsedFile, name: bytes) -> bytes:
    suffix = semantics_of(file).added_suffix(name)
    return _unused(file, name, suffix, suffix + b"%d")


def _unused(file: ParsedFile, stem: bytes, suffix: bytes, numbered: bytes) -> bytes:
    """The stem with its suffix, or with the first numbered one that the file does not have."""
    suffixes = itertools.chain([suffix], (numbered % n for n in itertools.count(2)))
    return next(stem + ending for ending in suffixes if stem + ending not in file.text)


def _added(
    file: ParsedFile,
    beside: Node,
    reduced: ParsedFile,
    copied: Declaration,
    rename: Patch,
    target: Declaration,
) -> tuple[FoundTest, bytes]:
    """The copy of the target, and the text of `file` with `copied` after `beside`."""
    statement = _statement(reduced, copied)
    line = file.line_of(beside.end_byte - 1)
    start, end = file.line_span(line)
    end = start + len(file.text[start:end].rstrip(b"\r\n"))
    ends_the_line = line in file.comments or not file.text[beside.end_byte : end].strip()
    at = end if ends_the_line else beside.end_byte
    text = file.text[:at] + _copy(file, reduced, statement, [rename]) + file.text[at:]

    def declared_from(parsed: ParsedFile, offset: int) -> list[Declaration]:
        return [d for d in declarations(parsed) if d.found.start >= offset]

    number = declared_from(reduced, reduced.language.with_prefixes(statement).start_byte).index(
        target
    )
    new = ParsedFile(file.path, Source.original(text), file.language)
    return declared_from(new, at)[number].found, text


def _with_renamed_helpers(
    file: ParsedFile, reduced: ParsedFile, names: Sequence[str]
) -> Iterator[tuple[str, bytes]]:
    """Copies the test and its helpers to the end of the file, each under a new name."""
    statements = semantics_of(file).copied_with_test(file, reduced)
    if not statements:
        return
    index = names_of(reduced)
    bound = (b for s in statements for b in index.bound_in(s.byte_range) if b.scope == reduced.root)
    renamed = {binding.text: _new_identifier(file, binding.text) for binding in bound}
    mentions: list[Binding | Reference] = [*index.bindings, *index.references]
    renames = {
        name.start: Patch(*_inside(reduced, name.node), (renamed[name.text],))
        for name in mentions
        if name.text in renamed and not name.variable.is_member
    }
    spelled = {for_display(old, reduced.text): new for old, new in renamed.items()}
    if names[0] in spelled:
        copies = b"".join(_copy(file, reduced, s, renames.values()) for s in statements)
        at = len(file.text.rstrip(b"\r\n"))
        new_name = "::".join([for_display(spelled[names[0]], reduced.text), *names[1:]])
        yield new_name, file.text[:at] + copies + file.text[at:]


def _inside(file: ParsedFile, name: Node) -> Span:
    """A name without its quotes, if it has any."""
    language = file.language
    return language.string_parts(name)[0] if name.type in language.strings else name.byte_range


def _copy(
    file: ParsedFile, reduced: ParsedFile, statement: Node, renames: Iterable[Patch]
) -> bytes:
    """A statement of `reduced`, after blank lines and with the line ends of `file`."""
    start = reduced.language.with_prefixes(statement).start_byte
    outside = [Patch(0, start), Patch(statement.end_byte, len(reduced.text))]
    lines = reduced.source.patched([*outside, *renames]).text.splitlines()
    blank_lines = semantics_of(file).blank_lines_at_top if statement.parent == reduced.root else 1
    margin = file.newline * (blank_lines + 1) + (reduced.indent(start) or b"")
    return margin + file.newline.join(lines)
