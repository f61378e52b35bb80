"""The original with its cuts folded away, so that a diff keeps what is left on one screen."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from operator import sub

from paredown.diff.matching import Matcher
from paredown.languages.registry import language_of
from paredown.lsp.positions import split_lines

_WORD = re.compile(r"\w+")


def excerpt(original: str, cut: list[tuple[int, int]], suffix: str = "") -> str:
    comment = language_of(f"excerpt{suffix}").line_comment
    pieces = []
    for gone, marked in groupby(_marked_lines(original, cut), key=lambda pair: pair[1]):
        lines = [line for line, _ in marked]
        pieces += [_fold(lines, comment)] if gone and len(lines) > 1 else lines
    return "".join(pieces)


def lines_kept(old: str, new: str) -> dict[int, int]:
    """Where each line that is unchanged now stands, counted from 0."""
    before, after = ([line.rstrip("\r\n") for line in split_lines(text)] for text in (old, new))
    blocks = Matcher(before, after).get_matching_blocks()
    return {a + n: b + n for a, b, size in blocks for n in range(size)}


def lines_gone(original: str, reduced: str) -> list[tuple[int, int]]:
    """What was cut, as far as the texts alone tell: the lines that left no trace."""
    # From the end, so that a line which many tests have is found next to the failing one.
    before, after = split_lines(original)[::-1], split_lines(reduced)[::-1]
    ends, gone = [*accumulate(map(len, before), sub, initial=len(original))], []
    matcher = Matcher(*([line.strip() for line in lines] for lines in (before, after)))
    for change, start, end, low, high in matcher.get_opcodes():
        left = [set(_WORD.findall(line)) for line in after[low:high]]
        for number in range(start, end) if change != "equal" else ():
            words = set(_WORD.findall(before[number]))
            if not any(each and each <= words for each in left):
                gone.append((ends[number + 1], ends[number]))
    return gone[::-1]


def _marked_lines(original: str, cut: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it has gone."""
    kept = bytearray(b"\1" * len(original))
    for start, end in cut:
        kept[start:end] = bytes(end - start)
    offset = 0
    for line in split_lines(original):
        # A line of code counts as gone even if its indentation or its end has been left behind.
        code = line.strip() or line
        start = offset + line.index(code)
        yield line, 1 not in kept[start : start + len(code)]
        offset += len(line)


def _fold(lines: list[str], comment: str) -> str:
    first = next((line for line in lines if line.strip()), "")
    indent = first.removesuffix(first.lstrip())
    line_end = lines[-1].removeprefix(lines[-1].rstrip("\r\n"))
    return f"{indent}{comment} ⋯ {len(lines)} lines cut{line_end}"
