"""Puts a reduced test into the file that it came from, beside the original."""

import itertools
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.names import names_of
from paredown.analysis.subject import Subject
from paredown.core.encoding import for_display
from paredown.core.version import Patch, Span
from paredown.languages.python import shapes
from paredown.languages.python.collection import running_tests
from paredown.languages.python.names import mentions_in
from paredown.syntax.parsed import ParsedFile


def ways_to_add(file: ParsedFile, reduced: ParsedFile, test: str) -> Iterator[tuple[str, bytes]]:
    """The new test's name and the new text of `file`; the simplest way first."""
    test = test.partition("[")[0]
    original = running_tests(Subject(file, tests=(test,)))
    smaller = running_tests(Subject(reduced, tests=(test,)))
    *classes, _ = test.split("::")
    if original and smaller:
        new_name = _unused_name(file, reduced.text_of(shapes.field(smaller[0], "name")))
        rename = Patch(*shapes.field(smaller[0], "name").byte_range, (new_name,))
        text = _lines(reduced, shapes.decorated(smaller[0]), [rename])
        end = file.line_end(original[0].end_byte - 1)
        added = _inserted(file, end, [text], blank_lines=1 if classes else 2)
        yield "::".join([*classes, for_display(new_name, reduced.text)]), added

    # Its helpers were reduced too, so they come along under new names.
    present = {file.text_of(statement) for statement in file.items(file.root)}
    changed = [
        statement
        for statement in reduced.items(reduced.root)
        if statement.type not in shapes.IMPORTS
        and (reduced.text_of(statement) not in present or shapes.is_test(reduced, statement))
    ]
    names = names_of(reduced)
    bound = (name for s in changed for name in names.bound_in(s.byte_range))
    renamed = {n.text: _unused_name(file, n.text) for n in bound if n.scope == reduced.root}
    renames = {
        name.start: Patch(*name.node.byte_range, (renamed[name.text],))
        for name in mentions_in(reduced, reduced.root)
        if name.text in renamed and not name.variable.is_member and name.node.type != "type"
    }
    first, *rest = test.split("::")
    spelled = {for_display(old, reduced.text): new for old, new in renamed.items()}
    if first in spelled:
        texts = [_lines(reduced, statement, list(renames.values())) for statement in changed]
        new_test = "::".join([for_display(spelled[first], reduced.text), *rest])
        yield new_test, _inserted(file, len(file.text), texts, blank_lines=2)


def _unused_name(file: ParsedFile, name: bytes) -> bytes:
    suffix = b"_MINIMAL" if name.isupper() else b"Minimal" if name[:1].isupper() else b"_minimal"
    names = (name + suffix + (b"%d" % n if n > 1 else b"") for n in itertools.count(1))
    return next(new for new in names if new not in file.text)


def _lines(file: ParsedFile, node: Node, patches: list[Patch]) -> bytes:
    span: Span = file.line_start(node.start_byte), file.line_end(node.end_byte - 1)
    outside = [Patch(0, span[0]), Patch(span[1], len(file.text))]
    lines = file.source.patched([*outside, *patches]).text.splitlines()
    return b"\n".join(lines)


def _inserted(file: ParsedFile, at: int, texts: list[bytes], blank_lines: int) -> bytes:
    before = file.text[:at]
    ending = b"" if before.endswith((b"\n", b"\r")) else b"\n"
    added = ending + b"".join(b"\n" * blank_lines + text + b"\n" for text in texts)
    return before + added.replace(b"\n", file.newline) + file.text[at:]
