"""Cuts that need no grammar: indented blocks, lines, brackets, words, characters and bytes."""

import re
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from paredown.core.version import Patch, Span
from paredown.syntax.blocks import in_blocks
from paredown.syntax.edit import Batch, Odds
from paredown.syntax.language import OPENER_OF
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import cut

_FEW_TOKENS, _WIDEST_WINDOW = 200, 4
_WIDE = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
CHARACTER = re.compile(rb"(?s)\r\n|%b|." % _WIDE)
TOKEN = re.compile(rb"(?s)\r\n|[\w\x80-\xff]+|[ \t]+|.")
WORD_BYTE = re.compile(rb"[\w\x80-\xff]")
_CLOSES = re.compile(rb"[)\]}{]|</|(?:end|fi|done|esac|else)\b")
_BRACKET = re.compile(rb"[()\[\]{}]")


def pieces(file: ParsedFile, edges: Sequence[int], kind: str) -> Iterator[Batch]:
    """Cuts between each edge and the next."""
    yield from in_blocks(file.path, file.source, edges, kind)
    yield Batch(f"{kind}s", [cut(file, span, kind) for span in pairwise(edges)])


def edges_of(unit: re.Pattern[bytes], file: ParsedFile, span: Span) -> list[int]:
    return [span[0], *(match.end() for match in unit.finditer(file.text, *span))]


def whole(file: ParsedFile) -> Span:
    """All but a byte order mark."""
    return file.line_starts[0], len(file.text)


def indented_blocks(file: ParsedFile) -> Iterator[Batch]:
    """A line with the deeper ones below it, and the line that closes them; then those inside."""
    starts = line_edges(file)
    lines = [file.text[start:end] for start, end in pairwise(starts)]
    depths = [len(line) - len(line.lstrip()) if line.strip() else None for line in lines]
    pending = [(0, 0, len(lines))]
    while pending:
        _, first, last = heappop(pending)
        heads: list[int] = []
        depth = 0
        for at in range(first, last):
            here = depths[at]
            closes = here == depth and _CLOSES.match(lines[at], depth)
            if not heads or (here is not None and here <= depth and not closes):
                heads.append(at)
                depth = len(lines[at]) if here is None else here
        if len(heads) > 1:
            yield from pieces(file, [starts[at] for at in (*heads, last)], "line")
        for head, end in pairwise([*heads, last]):
            while end > head + 1 and (depths[end - 1] or 0) <= (depths[head] or 0):
                end -= 1
            if end > head + 1:
                heappush(pending, (starts[head] - starts[end], head + 1, end))


def line_edges(file: ParsedFile) -> list[int]:
    starts = file.line_starts
    return starts if starts[-1] == len(file.text) else [*starts, len(file.text)]


def brackets(file: ParsedFile, span: Span) -> Iterator[Batch]:
    """What stands between a pair, the outermost ones first; then the pairs themselves."""
    pairs: list[Span] = []
    opened: list[re.Match[bytes]] = []
    for bracket in _BRACKET.finditer(file.text, *span):
        if bracket[0] not in OPENER_OF:
            opened.append(bracket)
        elif opened and opened[-1][0] == OPENER_OF[bracket[0]]:
            pairs.append((opened.pop().start(), bracket.start()))
    pairs.sort()
    unwrapped = [[apart(file, (a, a + 1)), apart(file, (b, b + 1))] for a, b in pairs]
    yield Batch("brackets", [file.rewrite("brackets", patches) for patches in unwrapped])
    insides = [cut(file, (a + 1, b), "inside") for a, b in pairs if b > a + 1]
    yield Batch("brackets", insides[:_FEW_TOKENS][::-1], Odds.ALONE)


def characters(file: ParsedFile, words: Sequence[int], longer_than: int = 1) -> Iterator[Batch]:
    """Those inside the words between these edges. A word of one was tried as a word."""
    spans = [
        span
        for word in pairwise(words)
        if len(file.source.as_it_was(word)) > longer_than
        if len(edges := edges_of(CHARACTER, file, word)) > 2
        for span in pairwise(edges)
    ]
    yield from in_blocks(file.path, file.source, [start for start, _ in spans], "character")
    yield Batch("characters", [cut(file, span, "character") for span in spans])


def windows(file: ParsedFile, edges: Sequence[int]) -> Iterator[Batch]:
    """Neighbours that can only go together, such as `key=value;`, once little is left."""
    for width in range(2, _WIDEST_WINDOW + 1) if len(edges) <= _FEW_TOKENS else ():
        spans = zip(edges, edges[width:], strict=False)
        yield Batch(
            "neighbours", [cut(file, span, f"{width} pieces") for span in spans], Odds.ALONE
        )


def apart(file: ParsedFile, span: Span) -> Patch:
    """A cut that does not join two words into a new one."""
    return Patch(*span, (b" ",) if would_join(file, *span) else ())


def would_join(file: ParsedFile, end: int, start: int) -> bool:
    """Whether a word ends at the one offset, and another starts at the other."""
    before = end > whole(file)[0] and WORD_BYTE.match(file.text, end - 1)
    return bool(before and WORD_BYTE.match(file.text, start))
