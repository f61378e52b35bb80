"""What `paredown: keep` comments protect in an input, whatever its language."""

import re
from collections.abc import Iterator

from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.version import Span

_KEEP = re.compile(rb"paredown:\s*keep(-start|-end)?\b")
_ONLY_A_COMMENT = re.compile(rb"\s*(?:REM\b|[^\w\s]*)\s*")
_NEXT_LINE = re.compile(rb"\s*[^\r\n]*(?:\r\n?|\n)?")


def protected(file: ParsedFile) -> list[Span]:
    """Also what makes a file one of its language: Go's `package`, and `<?php`."""
    has_statements = file.language.blocks and file.parses
    top = file.root.named_children if has_statements else []
    heads = [node.byte_range for node in top if node.type in file.language.heads]
    if not _KEEP.search(file.text):
        return heads
    return heads + (kept_spans(file) if has_statements else list(_kept_lines(file)))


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
