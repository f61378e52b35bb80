"""The keep-set: how firmly each byte of a file must stay, followed through its versions."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import chain, compress

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, within

_KEEP = re.compile(rb"paredown:\s*keep(-start|-end)?\b")
_ONLY_A_COMMENT = re.compile(rb"\s*(?:REM\b|[^\w\s]*)\s*")
_NEXT_LINE = re.compile(rb"\s*[^\r\n]*(?:\r\n?|\n)?")
_IS_VISIBLE = bytes(not bytes([byte]).isspace() for byte in range(256))


class Keep(IntEnum):
    DEAD = 0
    """It never ran, and nothing that ran names it."""
    FREE = 1
    SLICE = 2
    """It could bear on the failure, and there is no passing version to ask."""
    PINNED = 3
    """No edit may touch it."""


class KeepSet:
    def __init__(
        self,
        file: ParsedFile,
        layers: Iterable[tuple[Keep, Iterable[Span]]] = (),
        inserted: Keep = Keep.FREE,
    ) -> None:
        """Later layers cover earlier ones, and keep comments cover all. The rest is FREE."""
        spans = [(keep, span) for keep, own in layers for span in own]
        spans += ((Keep.PINNED, span) for span in pinned_spans(file))
        self._inserted, self._marks = inserted, _by_origin(file, spans) if spans else b""
        origins, self._by_lines = file.source.origins, bool(spans) and not _has_statements(file)
        pinned = (span for keep, span in spans if keep is Keep.PINNED)
        self._pinned = [(origins[start], origins[end - 1] + 1) for start, end in pinned]
        self._pinned_text = self._pinned_in(file)

    @property
    def is_empty(self) -> bool:
        return not self._marks

    def firmest(self, file: ParsedFile, spans: Iterable[Span]) -> Keep:
        """The firmest level of any byte in these spans of a later version, layout aside."""
        if self.is_empty:
            return Keep.FREE
        marks, text = file.fact(self._marks_now), file.text
        spans = [_string_around(file, s) if text[slice(*s)].isspace() else s for s in spans]
        visible = (compress(marks[a:b], text[a:b].translate(_IS_VISIBLE)) for a, b in spans)
        return Keep(max(chain.from_iterable(visible), default=Keep.DEAD))

    def is_intact(self, file: ParsedFile) -> bool:
        """Whether a later version has all the pinned text, after the repairs around its edits."""
        return self._pinned_in(file) == self._pinned_text

    def _marks_now(self, file: ParsedFile) -> bytearray:
        marks = bytearray([self._inserted]) * len(file.text)
        for at, (start, end) in file.source.origins.inherited():
            marks[at : at + end - start] = self._marks[start:end]
        return marks

    def _pinned_in(self, file: ParsedFile) -> list[object]:
        """Statements are compared word by word, since hoisting takes some of their indentation."""
        spans = (file.source.now(span) or (0, 0) for span in self._pinned)
        if self._by_lines:
            return [file.text[file.line_start(a) : file.line_end(b - 1)] for a, b in spans]
        return [file.text[start:end].split() for start, end in spans]


def _string_around(file: ParsedFile, space: Span) -> Span:
    """In a string, white space is data."""
    strings = file.nodes(file.language.strings) if file.has_tree else []
    return next((s.byte_range for s in strings if within(space, s.byte_range)), space)


def _by_origin(file: ParsedFile, spans: Iterable[tuple[Keep, Span]]) -> bytes:
    now = bytearray([Keep.FREE]) * len(file.text)
    for keep, (start, end) in spans:
        now[start:end] = bytes([keep]) * (end - start)
    marks = bytearray([Keep.FREE]) * len(file.source.unreduced)
    for at, (start, end) in file.source.origins.inherited():
        marks[start:end] = now[at : at + end - start]
    return bytes(marks)


def pinned_spans(file: ParsedFile) -> list[Span]:
    """What `paredown: keep` comments protect: statements, or lines where the file has none."""
    return file.fact(_pinned) if b"paredown:" in file.text else []


def _has_statements(file: ParsedFile) -> bool:
    return bool(file.language.blocks) and file.parses


def _pinned(file: ParsedFile) -> list[Span]:
    spans, region_start = [], None
    for marker, (start, end) in _markers(file):
        if marker[1] == b"-start":
            region_start = start
        elif marker[1] == b"-end":
            start, region_start = start if region_start is None else region_start, None
        elif _has_statements(file):
            spans += _statement_at_comment(file, (start, end))
        elif _ONLY_A_COMMENT.fullmatch(file.text, start, marker.start()):
            end = following.end() if (following := _NEXT_LINE.match(file.text, end)) else end
        spans.append((start, end))
    return spans if region_start is None else [*spans, (region_start, len(file.text))]


def _markers(file: ParsedFile) -> Iterator[tuple[re.Match[bytes], Span]]:
    """Each with its comment, or with its line."""
    if _has_statements(file):
        for comment in file.queried(file.language.comments):
            if marker := _KEEP.search(file.text, *comment.byte_range):
                yield marker, comment.byte_range
    else:
        for marker in _KEEP.finditer(file.text):
            yield marker, file.line_span(file.line_of(marker.start()))


def _statement_at_comment(file: ParsedFile, comment: Span) -> list[Span]:
    """The one on its line; for a comment that stands alone, the one around or below it."""
    if file.indent(comment[0]) is None:
        return [file.statement_at(file.statement_on_line(file.line_of(comment[0]))).byte_range]
    inside = [s for s in file.statements if within(comment, file.header(s))]
    below = [s for s in file.statements if s.start_byte > comment[0]]
    return [statement.byte_range for statement in (inside or below)[:1]]
