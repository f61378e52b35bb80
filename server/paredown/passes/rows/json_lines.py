"""JSON Lines. A column is a key, in all records at once; what is nested follows, level by level."""

import json
import re
from collections.abc import Iterator

from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.passes.rows.cuts import Sheet
from paredown.syntax.edit import Batch

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder(strict=False, parse_int=str)
_Path = tuple[str | int, ...]


def batches(subject: Subject) -> Iterator[Batch]:
    """Cuts of lines, and then of keys. A line that is not JSON stays whole, or goes."""
    sheet = Sheet(subject)
    lines = [match.span() for match in _LINE.finditer(sheet.text, sheet.start)]
    yield from sheet.records(lines)

    text = sheet.text.decode("latin-1")  # one character for each byte
    values: list[tuple[_Path, int]] = [
        ((), _skip(text, start)) for start, end in lines if _is_json(text[start:end])
    ]
    while values:
        records = [list(_members(text, path, start)) for path, start in values]
        yield from sheet.columns([(path, span) for path, span, _ in record] for record in records)
        values = [(path, start) for record in records for path, _, start in record]


def _members(text: str, path: _Path, start: int) -> Iterator[tuple[_Path, Span, int]]:
    """For each member of the value at `start`: its path, its span, and where its value starts."""
    at, index = _skip(text, start + 1), 0
    while text[start] in "[{" and text[at] not in "]}":
        name, value = index, at
        if text[start] == "{":
            name, end = _DECODER.raw_decode(text, at)
            value = _skip(text, end)
        _, end = _DECODER.raw_decode(text, value)
        yield (*path, name), (at, end), value
        at, index = _skip(text, end), index + 1


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at


def _is_json(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except (ValueError, RecursionError):
        return False
    return True
