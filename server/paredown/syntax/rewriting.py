"""Builds the edits and patches that many passes share."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from paredown.core.version import Patch, Span
from paredown.syntax.edit import Edit, Nature
from paredown.syntax.parsed import ParsedFile, covered_by, within
from paredown.syntax.repair import whole_lines

_WIDEST = 100
_TRIPLE_QUOTES = (b'"' * 3, b"'" * 3)


def cut(file: ParsedFile, span: Span, kind: str, nature: Nature = Nature.CUT) -> Edit:
    return file.rewrite(kind, [Patch(*span)], nature=nature)


def leaving(node: Node, part: Span) -> list[Patch]:
    """Patches that leave only `part` of a node."""
    return [Patch(node.start_byte, part[0]), Patch(part[1], node.end_byte)]


def copy_of(span: Span, patches: Iterable[Patch]) -> tuple[bytes | Span, ...]:
    """The text of `span`, with the patches in it applied."""
    pieces: list[bytes | Span] = []
    done = span[0]
    for patch in sorted(patches, key=lambda patch: patch.start):
        if within((patch.start, patch.end), span):
            pieces += [(done, patch.start), *patch.pieces]
            done = patch.end
    return (*pieces, (done, span[1]))


def hoisted(file: ParsedFile, wrapper: Node, block: Node) -> list[Patch]:
    """Patches that leave only `block`, at the depth of `wrapper`."""
    items = file.items(block) if block.type in file.language.blocks else [block]
    lines = whole_lines(file, items[0], items[-1])
    outer, inner = file.indent(wrapper.start_byte), file.indent(items[0].start_byte)
    if lines is None or outer is None or inner is None or not whole_lines(file, wrapper, wrapper):
        return leaving(wrapper, (items[0].start_byte, items[-1].end_byte))
    start, end = lines
    return [
        Patch(wrapper.start_byte, start + len(inner)),
        *reindented(file, lines, inner, outer),
        Patch(end, max(end, file.line_end(wrapper.end_byte - 1))),
    ]


def unrolled(
    file: ParsedFile, loop: Node, body: Node, declarations: Iterable[Sequence[bytes | Span]]
) -> list[Patch]:
    """Patches that leave the body of a loop, after a line for each of these declarations."""
    margin = file.indent(loop.start_byte) or b""

    def moved(piece: bytes | Span) -> tuple[bytes | Span, ...]:
        if isinstance(piece, bytes) or (old := file.indent(piece[0])) is None:
            return (piece,)
        return copy_of(piece, reindented(file, piece, old, margin))

    parts = (part for line in declarations for part in (*line, file.newline + margin))
    pieces = tuple(piece for part in parts for piece in moved(part))
    head, *rest = hoisted(file, loop, body)
    return [head._replace(pieces=pieces), *rest]


def reindented(file: ParsedFile, span: Span, old: bytes, new: bytes) -> list[Patch]:
    """Patches that change the margin `old` to `new` on each line of `span` after its first."""
    kept = len(new) if old.startswith(new) else 0
    added = (new[kept:],) if new[kept:] else ()
    return [
        Patch(line + kept, line + len(old), added)
        for line in _code_lines(file, (span[0] + 1, span[1]))
        if file.text.startswith(old, line)
    ]


def _code_lines(file: ParsedFile, span: Span) -> list[int]:
    """The starts of the lines that begin in `span`, but not inside a string."""
    strings = file.nodes(file.language.strings)
    in_string = covered_by((node.start_byte + 1, node.end_byte) for node in strings)
    starts = file.line_starts
    inside = starts[bisect_left(starts, span[0]) : bisect_left(starts, span[1])]
    return [at for at in inside if not in_string(at)]


def heaviest_first(nodes: Iterable[Node]) -> list[Node]:
    """The largest first, so that nothing is polished and then deleted."""
    return sorted(nodes, key=lambda node: -node.descendant_count)


def outermost(edits: Iterable[Edit]) -> list[Edit]:
    """In source order, without those that start inside another."""
    found, done = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.spans[0][0], -edit.spans[0][1])):
        if edit.spans[0][0] >= done:
            found.append(edit)
            done = edit.spans[0][1]
    return found


def stays_readable(file: ParsedFile, patches: Sequence[Patch]) -> bool:
    """Whether no line grows too wide, and only a string brings more lines with it."""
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
        file.line_of(start) == file.line_of(end - 1) or file.text[end - 3 : end] in _TRIPLE_QUOTES
        for start, end in spans
        if end > start
    )
