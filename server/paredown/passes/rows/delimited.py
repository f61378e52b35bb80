"""CSV and its kin. The `csv` module gives values but no offsets, so the cells are found here."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from paredown.analysis.subject import Subject
from paredown.core.encoding import narrow
from paredown.core.version import Span
from paredown.passes.rows.cuts import Sheet
from paredown.syntax.edit import Batch

_SEPARATORS = (b"\t", b";", b"|", b",")
"""The comma is last, and so loses a tie: it also stands in numbers and in prose."""
_SAMPLE = 200
_NUMBER = re.compile(rb"[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?")
_Row = list[bytes]


def batches(subject: Subject, usual: bytes) -> Iterator[Batch]:
    """Cuts of rows, and then of columns. The header stays, and so does all above it."""
    dialect, header, body = _layout(subject.file.source.unreduced, usual)
    sheet = Sheet(subject)
    records = list(dialect.records(sheet.text, sheet.start))
    yield from sheet.records(records[body:])
    rows = (dialect.cells(sheet.text, record) for record in records[header:])
    yield from sheet.columns(list(enumerate(cells)) for cells in rows if len(cells) > 1)


class _Dialect:
    """A quote that is not closed at the end of a cell is plain text: it may be the bug."""

    def __init__(self, separator: bytes) -> None:
        mark = re.escape(separator)
        quoted = rb' *(?:"[^"]*(?:""[^"]*)*"|"[^"\\]*(?:\\.[^"\\]*)*") *(?![^%b\r\n])' % mark
        cell = rb"(?>%b|[^%b\r\n]*)" % (quoted, mark)
        self._cell = re.compile(cell, re.DOTALL)
        self._record = re.compile(rb"(?!\Z)%b(?:%b%b)*(?:\r\n?|\n|\Z)" % (cell, mark, cell), re.S)

    def records(self, text: bytes, start: int) -> Iterator[Span]:
        return (match.span() for match in self._record.finditer(text, start))

    def cells(self, text: bytes, record: Span) -> list[Span]:
        spans, at = [], record[0]
        while cell := self._cell.match(text, at, record[1]):
            spans.append(cell.span())
            at = cell.end() + 1
            if text[cell.end() : at] in b"\r\n":
                break
        return spans

    def sample(self, text: bytes, start: int) -> list[_Row]:
        records = islice(self.records(text, start), _SAMPLE)
        return [[text[a:b].strip(b' "') for a, b in self.cells(text, r)] for r in records]


@lru_cache(maxsize=16)
def _layout(original: bytes, usual: bytes) -> tuple[_Dialect, int, int]:
    """The dialect, the number of the table's first record, and that of its first row of data."""
    text, start, _ = narrow(original)
    samples = {mark: _Dialect(mark).sample(text, start) for mark in _SEPARATORS}
    separator = max(_SEPARATORS, key=lambda mark: _commonest_width(samples[mark])[1])
    width, count = _commonest_width(samples[separator])
    if count < 2:
        return _Dialect(usual), 0, 1
    rows = samples[separator]
    header = _header(rows, width)
    is_data = all(_NUMBER.fullmatch(cell) for cell in rows[header])
    return _Dialect(separator), header, header if is_data else header + 1


def _commonest_width(rows: list[_Row]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))


def _header(rows: list[_Row], width: int) -> int:
    """The first row that is as wide and as full as a usual one. A title is neither."""
    from statistics import median_low  # start-up time counts

    fullness = {at: sum(map(bool, row[1:])) for at, row in enumerate(rows) if len(row) == width}
    usual = median_low([count for count in fullness.values() if count] or [0])
    first = next(at for at, count in fullness.items() if count >= usual)
    above = rows[first - 1] if first else []
    # A header may leave a column unnamed: that of the rows' names.
    is_named_above = sum(map(bool, above)) >= max(2, usual) and not _has_number(above)
    return first - 1 if is_named_above and _has_number(rows[first]) else first


def _has_number(row: _Row) -> bool:
    return any(map(_NUMBER.fullmatch, row))
