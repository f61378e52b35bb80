"""Converts offsets in a text to the editor's positions. No other module counts columns."""

import re
from bisect import bisect_right
from difflib import SequenceMatcher
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import PositionCodec

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also break at a form feed or U+2028."""
    return _LINE.findall(text)


class Positions:
    """Offsets count code points; columns count the units that the editor asked for."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._codec = codec
        self._lines = split_lines(text)
        if not text or text.endswith(("\r", "\n")):
            self._lines.append("")
        self._starts = [0, *accumulate(map(len, self._lines[:-1]))]

    def at(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._lines[line][: offset - self._starts[line]].rstrip("\r\n")
        return types.Position(line, self._codec.client_num_units(before))

    def between(self, start: int, end: int) -> types.Range:
        return types.Range(self.at(start), self.at(end))

    def of_line(self, line: int) -> types.Range:
        """The code on a line, without its indentation."""
        line = max(0, min(line, len(self._lines) - 1))
        start, text = self._starts[line], self._lines[line].rstrip()
        return self.between(start + len(text) - len(text.lstrip()), start + len(text))


def edits_between(old: str, new: str, codec: PositionCodec) -> list[types.TextEdit]:
    """Edits of the changed lines only, so that cursors and marks elsewhere stay put."""
    old_lines, new_lines = split_lines(old), split_lines(new)
    starts = [0, *accumulate(map(len, old_lines))]
    positions = Positions(old, codec)
    return [
        types.TextEdit(positions.between(starts[start], starts[end]), "".join(new_lines[low:high]))
        for change, start, end, low, high in SequenceMatcher(a=old_lines, b=new_lines).get_opcodes()
        if change != "equal"
    ]


def start_of(line: int) -> types.Range:
    return types.Range(types.Position(line, 0), types.Position(line, 0))
