"""Turns the removal of nodes into patches that leave commas, lines and blocks in order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from tree_sitter import Node

from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.version import Patch, Source, Span

_OPENERS = ("(", "[", "{")


def apply_edits(file: ParsedFile, edits: Iterable[Edit]) -> Source:
    edits = list(edits)
    nodes = {file.node_at(span, kind) for edit in edits for span, kind in edit.removed}
    patches = [patch for edit in edits for patch in edit.patches]
    return file.source.patched([*patches, *_removing(file, nodes)])


def whole_lines(file: ParsedFile, first: Node, last: Node) -> Span | None:
    """The lines of `first` to `last` with their comments, if nothing else stands on them."""
    first = with_prefixes(file, first)
    indent = file.indent(first.start_byte)
    comment = file.comments.get(file.line_of(last.end_byte - 1))
    end = file.line_end(last.end_byte - 1)
    rest = file.text[last.end_byte : comment.start_byte if comment else end]
    if indent is None or not re.fullmatch(rb"\s*[,;]?\s*", rest):
        return None
    line = file.line_of(first.start_byte)
    while (above := file.comments.get(line - 1)) and file.indent(above.start_byte) == indent:
        line -= 1
    return file.line_span(line)[0], end


def with_prefixes(file: ParsedFile, node: Node) -> Node:
    """The first of the attributes that stand before a node; the node itself, if there are none."""
    language, before = file.language, node
    while language.prefixes and (previous := before.prev_named_sibling):
        before = previous
        if before.type in language.prefixes:
            node = before
        elif before.type not in language.comments:
            break
    return node


def _removing(file: ParsedFile, nodes: set[Node]) -> Iterator[Patch]:
    language = file.language
    for parent, gone in _by_parent(nodes).items():
        if parent.type in language.vanish_when_empty and gone.issuperset(file.items(parent)):
            nodes = nodes - gone | {parent}

    lines = []
    for parent, gone in _by_parent(nodes).items():
        items = file.items(parent)
        listed = parent.type in language.collections or parent.type in language.lists
        emptied = gone.issuperset(items)
        if listed and gone <= set(items):
            yield from _from_list(file, parent, items, gone)
        elif emptied and language.empty_block and parent.type in language.blocks and parent.parent:
            yield _filler(file, items)
            lines += [_lines_of(file, node) for node in gone - set(items)]
        else:
            for node in gone:
                if span := whole_lines(file, node, node):
                    lines.append(span)
                else:
                    yield _from_shared_line(file, node, items, gone)
    yield from _closing_up(file, lines)


def _by_parent(nodes: Iterable[Node]) -> dict[Node, set[Node]]:
    groups = defaultdict(set)
    for node in nodes:
        assert node.parent
        groups[node.parent].add(node)
    return groups


def _lines_of(file: ParsedFile, node: Node) -> Span:
    return whole_lines(file, node, node) or node.byte_range


def _filler(file: ParsedFile, items: list[Node]) -> Patch:
    filler = file.language.empty_block
    if (lines := whole_lines(file, items[0], items[-1])) is None:
        return Patch(items[0].start_byte, items[-1].end_byte, (filler,))
    indent = (file.line_start(items[0].start_byte), items[0].start_byte)
    end = lines[0] + len(file.text[lines[0] : lines[1]].rstrip(b"\r\n"))
    return Patch(lines[0], end, (indent, filler))


def _from_shared_line(file: ParsedFile, node: Node, items: list[Node], gone: set[Node]) -> Patch:
    """Remove one of `a; b; c`."""
    line, start = file.line_of(node.start_byte), with_prefixes(file, node).start_byte
    mates = [item for item in items if file.line_of(item.start_byte) == line] or [node]
    later = [mate for mate in mates if mate.start_byte > node.start_byte]
    earlier = [mate for mate in mates if mate.start_byte < node.start_byte]
    if gone.issuperset(mates) and (lines := whole_lines(file, mates[0], mates[-1])):
        return Patch(*lines)
    if not gone.issuperset(later):
        return Patch(start, with_prefixes(file, later[0]).start_byte)
    return Patch(earlier[-1].end_byte if earlier else start, node.end_byte)


def _from_list(file: ParsedFile, parent: Node, items: list[Node], gone: set[Node]) -> list[Patch]:
    kept = [item for item in items if item not in gone]
    opener, closer = parent.children[0], parent.children[-1]
    if not kept:
        if opener.type in _OPENERS:
            return [Patch(opener.end_byte, closer.start_byte)]
        return [Patch(items[0].start_byte, items[-1].end_byte)]

    patches = []
    for is_gone, numbered in groupby(enumerate(items), key=lambda pair: pair[1] in gone):
        if not is_gone:
            continue
        run = [index for index, _ in numbered]
        first, last = items[run[0]], items[run[-1]]
        lines = whole_lines(file, first, last) if first.start_byte > parent.start_byte else None
        if last != items[-1]:
            patches.append(Patch(*lines or (first.start_byte, items[run[-1] + 1].start_byte)))
        elif lines and last.next_sibling and file.text_of(last.next_sibling) == b",":
            patches.append(Patch(*lines))
        else:
            lone = len(kept) == 1 and parent.type in file.language.comma_when_single
            has_comma = last.next_sibling and file.text_of(last.next_sibling) == b","
            comma = (b",",) if lone and not has_comma else ()
            patches.append(Patch(items[run[0] - 1].end_byte, last.end_byte, comma))
    if kept == items[-1:] and parent.type in file.language.comma_when_single:
        following = kept[0].next_sibling
        if not following or following.type != ",":
            patches.append(Patch(kept[0].end_byte, kept[0].end_byte, (b",",)))
    return patches


def _closing_up(file: ParsedFile, spans: list[Span]) -> Iterator[Patch]:
    """Remove whole lines, and of the blank ones around them keep only the gap that belongs."""
    text = file.text
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not text[merged[-1][1] : start].strip():
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))

    for start, end in merged:
        above, below = file.line_of(start) - 1, file.line_of(end - 1) + 1
        while above >= 1 and _depth(file, above) is None:
            above -= 1
        while below <= len(file.line_starts) and _depth(file, below) is None:
            below += 1
        top = file.line_span(above + 1)[0]
        bottom = file.line_span(below)[0]
        depth = _depth(file, file.line_of(start)) or 0
        depth_above = _depth(file, above) if above else None
        depth_below = _depth(file, below)
        if depth_above is None or depth_below is None:
            yield Patch(top, bottom)
        elif depth_below < depth:
            yield Patch(top, end)
        elif depth_above < depth or start - top >= bottom - end:
            yield Patch(start, bottom)
        else:
            yield Patch(top, end)


def _depth(file: ParsedFile, line: int) -> int | None:
    """How far a line is indented; None if it is blank."""
    text = file.text[slice(*file.line_span(line))]
    return len(text) - len(text.lstrip()) if text.strip() else None
