"""The place in an input at which a message points."""

import re
from dataclasses import dataclass
from typing import Self

from paredown.core.encoding import to_bytes, to_text
from paredown.core.version import INSERTED, Patch, Source

_LINE = re.compile(
    r"(?i)(?:\bline[ :=]{1,2}|\w\.\w+:|\((?=\d+:))(\d+)(?:(?:,? col(?:umn)?[ :=]{1,2}|:)(\d+))?"
)
_OFFSET = re.compile(r"(?i)\b(?:char|position|offset|byte)[ :=]{1,2}(\d+)")
_VISIBLE = re.compile(rb"\S")
_END = -2


@dataclass(frozen=True)
class Pointer:
    line: int | None = None
    column: int | None = None
    offset: int | None = None

    @classmethod
    def of(cls, message: str) -> Self | None:
        if found := _LINE.search(message):
            return cls(int(found[1]), int(found[2]) if found[2] else None)
        return cls(offset=int(found[1])) if (found := _OFFSET.search(message)) else None

    def origins(self, source: Source) -> frozenset[int]:
        """Where what it points at stood in the original. An empty file has no such place."""
        start, end = self._span(source.text)
        if not (visible := _VISIBLE.search(source.text, start)):
            found = [_END] if source.text.strip() else []
        else:
            found = source.origins[visible.start() : max(end, visible.end())]
        if source.text.startswith((b"\r", b"\n"), start) and source.text[start - 1 : start].strip():
            found.append(source.origins[start - 1])  # the end of a line is about that line too
        return frozenset(found) - {INSERTED}

    def pushed(self, source: Source) -> tuple[Source, "Pointer"]:
        """With an empty line before the place; and where a message about this file then points."""
        start = source.text.rfind(b"\n", 0, self._span(source.text)[0]) + 1
        pushed = source.patched([Patch(start, start, (b"\n",))])
        if self.line is None:
            return pushed, Pointer(offset=(self.offset or 0) + 1)
        return pushed, Pointer(self.line + 1, self.column)

    def _span(self, text: bytes) -> tuple[int, int]:
        if self.line is None:
            return (_bytes_in(self.offset or 0, text),) * 2
        lines = text.split(b"\n")
        if not 0 < self.line <= len(lines):
            return len(text), len(text)
        start, line = sum(map(len, lines[: self.line - 1])) + self.line - 1, lines[self.line - 1]
        if self.column is None:
            return start, start + len(line.rstrip())
        return (start + _bytes_in(max(self.column - 1, 0), line),) * 2


def _bytes_in(characters: int, text: bytes) -> int:
    head = to_text(text)[:characters]
    return len(to_bytes(head))
