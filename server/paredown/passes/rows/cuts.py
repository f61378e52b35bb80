"""The edits that every format of records shares."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from paredown.analysis.observations import Strictness
from paredown.analysis.subject import Subject
from paredown.core.encoding import narrow
from paredown.core.version import INSERTED, Patch, Span
from paredown.syntax.edit import Batch, Edit, Key, Nature, Odds, by_halves

Cells = Sequence[tuple[Hashable, Span]]
"""The cells of one record, each under the name of its column."""
_BLOCKS, _LEAST_BLOCK = 256, 16_384


class Sheet:
    """A file as `narrow` shows it. All spans are spans of that text."""

    def __init__(self, subject: Subject) -> None:
        self._file, self._strictness = subject.file, subject.strictness
        self.text, self.start, self._width = narrow(subject.file.text)

    def records(self, spans: Sequence[Span]) -> Iterator[Batch]:
        """Cuts of records. A big file goes by blocks first, so that few of them become edits."""
        path, source = self._file.path, self._file.source
        size = max(len(source.unreduced) // _BLOCKS, _LEAST_BLOCK)
        if len(source.text) > size:
            blocks = groupby(spans, lambda span: source.origins[span[0] * self._width] // size)
            runs = ((number, list(block)) for number, block in blocks)
            yield from self._rows(
                ((run[0][0], run[-1][1]), Key(path, INSERTED, f"block {number}"))
                for number, run in runs
            )
        yield from self._rows((span, self._key(span, "row")) for span in spans)

    def columns(self, records: Iterable[Cells]) -> Iterator[Batch]:
        """Cuts of columns. A cell leaves with the separator before it.

        A first cell takes the one after it, and so cannot leave together with others.
        """
        cuts: dict[Hashable, list[Span]] = defaultdict(list)
        leading = set()
        for cells in filter(None, records):
            name, (start, end) = cells[0]
            leading.add(name)
            cuts[name].append((start, cells[1][1][0] if len(cells) > 1 else end))
            for (_, before), (name, span) in pairwise(cells):
                cuts[name].append((before[1], span[1]))
        for is_leading, odds in (False, Odds.UNKNOWN), (True, Odds.ALONE):
            kind = "first column" if is_leading else "column"
            chosen = (spans for name, spans in cuts.items() if (name in leading) == is_leading)
            yield Batch("columns", [self._cut(s, self._key(s[0], kind)) for s in chosen], odds)

    def _rows(self, rows: Iterable[tuple[Span, Key]]) -> Iterator[Batch]:
        edits = [self._cut([span], key, Nature.DATA) for span, key in rows]
        if self._strictness is not Strictness.CRASH:
            yield Batch("rows", edits)
        elif len(edits) > 1:  # never emptied: correct code may refuse an empty input
            yield from by_halves("rows", edits)

    def _key(self, span: Span, kind: str) -> Key:
        return Key(self._file.path, self._file.source.origins[span[0] * self._width], kind)

    def _cut(self, spans: list[Span], key: Key, nature: Nature = Nature.CUT) -> Edit:
        patches = tuple(Patch(start * self._width, end * self._width) for start, end in spans)
        return Edit(key, patches=patches, nature=nature)
