"""The original with its cuts folded away, so that a diff keeps what is left on one screen."""

from collections.abc import Iterator
from itertools import groupby

from paredown.languages.registry import language_of
from paredown.lsp.positions import split_lines


def excerpt(original: str, cut: list[tuple[int, int]], suffix: str = "") -> str:
    comment = language_of(f"excerpt{suffix}").line_comment
    pieces = []
    for gone, marked in groupby(_marked_lines(original, cut), key=lambda pair: pair[1]):
        lines = [line for line, _ in marked]
        pieces += [_fold(lines, comment)] if gone and len(lines) > 1 else lines
    return "".join(pieces)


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
