"""What `paredown: keep` comments protect in an input, whatever its language."""

import re
from collections.abc import Iterator, Sequence

from paredown.core.version import Span
from paredown.syntax.edit import Edit
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, overlap

_KEEP = re.compile(rb"paredown:\s*keep(-start|-end)?\b")
_ONLY_A_COMMENT = re.compile(rb"\s*(?:REM\b|[^\w\s]*)\s*")
_NEXT_LINE = re.compile(rb"\s*[^\r\n]*(?:\r\n?|\n)?")


class Kept:
    """The protected text of a file, followed from its original through its versions."""

    def __init__(self, original: ParsedFile, also: Sequence[Span] = ()) -> None:
        self._by_lines = not (original.language.blocks and original.parses)
        spans = [*also, *([] if self._by_lines else _heads(original))]
        if _KEEP.search(original.text):
            spans += _kept_lines(original) if self._by_lines else kept_spans(original)
        origins = original.source.origins
        self._spans = [(origins[start], origins[end - 1] + 1) for start, end in spans]
        self._texts = self._texts_in(original)

    def untouched_by(self, file: ParsedFile, edits: Sequence[Edit]) -> Sequence[Edit]:
        if not self._spans:
            return edits
        kept = list(filter(None, map(file.source.now, self._spans)))

        def touches(span: Span) -> bool:
            return any(overlap(span, k) for k in kept) and bool(file.text[slice(*span)].strip())

        return [edit for edit in edits if not any(map(touches, edit.spans))]

    def is_in(self, file: ParsedFile) -> bool:
        return self._texts_in(file) == self._texts

    def _texts_in(self, file: ParsedFile) -> list[object]:
        """Statements are compared word by word, since hoisting takes some of their indentation."""
        spans = (file.source.now(span) or (0, 0) for span in self._spans)
        if self._by_lines:
            return [file.text[file.line_start(a) : file.line_end(b - 1)] for a, b in spans]
        return [file.text[start:end].split() for start, end in spans]


def _heads(file: ParsedFile) -> list[Span]:
    """What makes a file one of its language: Go's `package`, and `<?php`."""
    return [n.byte_range for n in file.root.named_children if n.type in file.language.heads]


def _kept_lines(file: ParsedFile) -> Iterator[Span]:
    region_start = None
    for marker in _KEEP.finditer(file.text):
        start, end = file.line_span(file.line_of(marker.start()))
        if marker[1] == b"-start":
            region_start = start
        elif marker[1] == b"-end":
            start, region_start = start if region_start is None else region_start, None
        elif _ONLY_A_COMMENT.fullmatch(file.text, start, marker.start()):
            end = following.end() if (following := _NEXT_LINE.match(file.text, end)) else end
        yield start, end
    if region_start is not None:
        yield region_start, len(file.text)
