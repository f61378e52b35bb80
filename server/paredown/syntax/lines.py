"""A text by lines. They end only at LF, CRLF and CR, and a BOM is no part of the first."""

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from functools import cached_property

from paredown.core.version import Span

_LINE_END = re.compile(rb"\r\n|\r|\n")
_SPACE = re.compile(rb"\s*")


class LineIndex:
    def __init__(self, text: bytes) -> None:
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        first = len(BOM_UTF8) if self.text.startswith(BOM_UTF8) else 0
        return [first, *(match.end() for match in _LINE_END.finditer(self.text))]

    def line_of(self, offset: int) -> int:
        """From 1."""
        return max(1, bisect_right(self.line_starts, offset))

    def line_span(self, line: int) -> Span:
        """With its line end. Empty past the last line."""
        starts, end = self.line_starts, len(self.text)
        return (
            starts[line - 1] if line <= len(starts) else end,
            starts[line] if line < len(starts) else end,
        )

    def line_start(self, offset: int) -> int:
        return self.line_span(self.line_of(offset))[0]

    def line_end(self, offset: int) -> int:
        """Just past the line end that follows `offset`."""
        return self.line_span(self.line_of(offset))[1]

    def indent(self, offset: int) -> bytes | None:
        """The white space before `offset`, or None if more than that precedes it on its line."""
        start = self.line_start(offset)
        return self.text[start:offset] if _SPACE.fullmatch(self.text, start, offset) else None

    @cached_property
    def newline(self) -> bytes:
        match = _LINE_END.search(self.text)
        return match[0] if match else b"\n"
