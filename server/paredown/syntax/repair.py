"""Turns the removal of nodes into patches that leave commas, lines and blocks in order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from tree_sitter import Node

from paredown.core.version import Patch, Source, Span
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile

_BRACKETS = {"(": ")", "[": "]", "[[": "]]", "{": "}", "<": ">", "|": "|"}
_NOTHING_MORE = re.compile(rb"\s*+[,;]?\s*+")
_SPACES = re.compile(rb"[ \t]*")
_TERMINATOR = re.compile(rb"[ \t]*(?:;(?!;)[ \t]*)?")
_COMMA = re.compile(rb"\s*,")
_Run = tuple[list[Node], Node | None, Node | None]
_IMPORT = re.compile(rb"(?:import|from|use|package) ")


def apply_edits(file: ParsedFile, edits: Iterable[Edit]) -> Source:
    return file.source.patched(patches_for(file, edits))


def patches_for(file: ParsedFile, edits: Iterable[Edit]) -> list[Patch]:
    edits = list(edits)
    nodes = {file.node_at(span, kind) for edit in edits for span, kind in edit.removed}
    patches = [patch for edit in edits for patch in edit.patches]
    return [*patches, *_removing(file, nodes)]


def brackets_of(node: Node) -> tuple[Node, Node] | None:
    if node.child_count < 2:
        return None
    opener, closer = node.child(0), node.child(node.child_count - 1)
    assert opener and closer
    return (opener, closer) if _BRACKETS.get(opener.type) == closer.type else None


def whole_lines(file: ParsedFile, first: Node, last: Node) -> Span | None:
    """The lines of `first` to `last` with their comments, if nothing else stands on them."""
    first = file.language.with_prefixes(first)
    indent = file.indent(first.start_byte)
    if indent is None:
        return None
    comment = file.comments.get(file.line_of(last.end_byte - 1))
    end = file.line_end(last.end_byte - 1)
    trails = comment and last.end_byte <= comment.start_byte and _fills_line(file, comment, end)
    rest = comment.start_byte if comment and trails else end
    if not _NOTHING_MORE.fullmatch(file.text, last.end_byte, rest):
        return None
    start, by_end = file.line_start(first.start_byte), file.fact(_comments_by_last_line)
    while (above := by_end.get(file.line_of(start) - 1)) and _fills_line(file, above, start):
        if file.indent(above.start_byte) != indent:
            break
        start = file.line_start(above.start_byte)
    return start, end


def _fills_line(file: ParsedFile, comment: Node, line_end: int) -> bool:
    return comment.end_byte <= line_end and not file.text[comment.end_byte : line_end].strip()


def _comments_by_last_line(file: ParsedFile) -> dict[int, Node]:
    return {file.line_of(node.end_byte - 1): node for node in file.comments.values()}


def _removing(file: ParsedFile, nodes: set[Node]) -> Iterator[Patch]:
    language = file.language
    lines: list[Span] = []
    for parent, gone in _with_emptied(file, _by_parent(nodes)).items():
        items = file.items(parent)
        is_list = parent.type in language.collections or parent.type in language.lists
        is_block = parent.type in language.blocks
        if not (is_list or is_block or parent.is_error or not language.has_table):
            items = []
        for part in gone.difference(items):
            if not _leader(file, part) and (span := whole_lines(file, part, part)):
                lines.append(span)
            else:
                yield _part(file, part, gone)
        if gone.isdisjoint(items):
            continue
        if is_list:
            yield from _from_list(file, parent, items, gone)
        elif is_block and language.empty_block and parent.parent and gone.issuperset(items):
            yield _filler(file, items)
        else:
            for run, before, after in _runs(items, gone):
                yield from _from_block(file, run, before, after, lines)
    yield from _closing_up(file, lines)


def _with_emptied(file: ParsedFile, families: dict[Node, set[Node]]) -> dict[Node, set[Node]]:
    """What cannot stand empty goes in place of its items."""
    pending = list(families)
    while pending:
        node = pending.pop()
        can_vanish = node.type in file.language.vanish_when_empty and node in families
        if can_vanish and families[node].issuperset(file.items(node)) and (parent := node.parent):
            del families[node]
            families.setdefault(parent, set()).add(node)
            pending.append(parent)
    return families


def _by_parent(nodes: Iterable[Node]) -> dict[Node, set[Node]]:
    groups = defaultdict(set)
    for node in nodes:
        assert node.parent
        groups[node.parent].add(node)
    return groups


def _filler(file: ParsedFile, items: list[Node]) -> Patch:
    filler = file.language.empty_block
    if (lines := whole_lines(file, items[0], items[-1])) is None:
        return Patch(items[0].start_byte, items[-1].end_byte, (filler,))
    indent = (file.line_start(items[0].start_byte), items[0].start_byte)
    end = lines[0] + len(file.text[lines[0] : lines[1]].rstrip(b"\r\n"))
    return Patch(lines[0], end, (indent, filler))


def _leader(file: ParsedFile, node: Node) -> Node | None:
    before = node.prev_sibling
    is_leader = file.text_of(before).lower() in file.language.leaders and not node.is_extra
    return before if is_leader and node.type not in file.language.clauses else None


def _part(file: ParsedFile, node: Node, gone: set[Node]) -> Patch:
    """Remove a part of a line, with the space on one side of it."""
    first = lead = _leader(file, node) or node
    while lead.prev_sibling and lead.prev_sibling in gone:
        lead = lead.prev_sibling
    if first.prev_sibling and lead.prev_sibling and file.indent(lead.start_byte) is None:
        return Patch(first.prev_sibling.end_byte, node.end_byte)
    return Patch(first.start_byte, _past(_SPACES, file, node.end_byte))


def _past(pattern: re.Pattern[bytes], file: ParsedFile, offset: int) -> int:
    match = pattern.match(file.text, offset)
    return match.end() if match else offset


def _runs(items: list[Node], gone: set[Node]) -> Iterator[_Run]:
    """Each run of items that go, with its neighbours."""
    at = 0
    for is_gone, group in groupby(items, key=gone.__contains__):
        run = list(group)
        end = at + len(run)
        if is_gone:
            yield run, items[at - 1] if at else None, items[end] if end < len(items) else None
        at = end


def _from_block(
    file: ParsedFile, run: list[Node], before: Node | None, after: Node | None, lines: list[Span]
) -> Iterator[Patch]:
    """Remove statements, which may share lines as in `a; b`. Whole lines are added to `lines`."""
    own = [whole_lines(file, node, node) for node in run]
    if all(own):
        lines += filter(None, own)
    elif span := whole_lines(file, run[0], run[-1]):
        lines.append(span)
    else:
        start, end = file.language.with_prefixes(run[0]).start_byte, run[-1].end_byte
        follows = before and file.line_of(before.end_byte - 1) == file.line_of(start)
        if after and (not follows or file.line_of(after.start_byte) == file.line_of(end - 1)):
            yield Patch(start, file.language.with_prefixes(after).start_byte)
        elif before:
            yield Patch(before.end_byte, end)
        else:
            yield Patch(start, _past(_TERMINATOR, file, end))


def _from_list(file: ParsedFile, parent: Node, items: list[Node], gone: set[Node]) -> list[Patch]:
    kept = [item for item in items if item not in gone]
    if not kept:
        if brackets := brackets_of(parent):
            return [Patch(brackets[0].end_byte, brackets[1].start_byte)]
        start = items[0].start_byte
        return [Patch(start, _past(_COMMA, file, items[-1].end_byte))]

    patches = []
    needs_comma = len(kept) == 1 and parent.type in file.language.comma_when_single
    for run, before, after in _runs(items, gone):
        first, last = file.language.with_prefixes(run[0]), run[-1]
        lines = whole_lines(file, first, last) if first.start_byte > parent.start_byte else None
        has_comma = file.text_of(last.next_sibling) == b","
        if after:
            end = file.language.with_prefixes(after).start_byte
            patches.append(Patch(*lines or (first.start_byte, end)))
        elif lines and has_comma:
            patches.append(Patch(*lines))
        elif before:
            comma = (b",",) if needs_comma and not has_comma else ()
            patches.append(Patch(before.end_byte, last.end_byte, comma))
    if needs_comma and kept == items[-1:] and file.text_of(kept[0].next_sibling) != b",":
        patches.append(Patch(kept[0].end_byte, kept[0].end_byte, (b",",)))
    return patches


def _closing_up(file: ParsedFile, spans: list[Span]) -> Iterator[Patch]:
    """Remove whole lines, and of the blank ones around them keep only the gap that belongs."""
    text = file.text
    merged: list[Span] = []
    for start, end in sorted(spans):
        follows = merged and not text[merged[-1][1] : start].strip()
        if follows and not (start > merged[-1][1] and _steps_out(file, merged[-1][0], start)):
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
        elif (top, bottom, depth_below) == (start, end, 0) and _parts_kinds(file, start, end):
            yield Patch(start, end, (file.newline,))
        elif depth_below < depth:
            yield Patch(top, end)
        elif depth_above < depth or start - top >= bottom - end:
            yield Patch(start, bottom)
        else:
            yield Patch(top, end)


def _parts_kinds(file: ParsedFile, start: int, end: int) -> bool:
    """Whether these lines hold the only gap between the imports and what follows them."""
    above = file.text[file.line_start(start - 1) : start]
    has_gap = re.search(rb"\n\r?\n", file.text[start:end])
    return bool(has_gap and _IMPORT.match(above) and not _IMPORT.match(file.text, end))


def _steps_out(file: ParsedFile, earlier: int, later: int) -> bool:
    """Whether the later line is less indented, so that the gap before it must stay."""
    return (_depth(file, file.line_of(later)) or 0) < (_depth(file, file.line_of(earlier)) or 0)


def _depth(file: ParsedFile, line: int) -> int | None:
    """How far a line is indented; None if it is blank."""
    text = file.text[slice(*file.line_span(line))]
    return len(text) - len(text.lstrip()) if text.strip() else None
