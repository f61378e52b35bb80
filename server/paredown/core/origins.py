"""Where each byte of a text came from, kept as runs, so that the cost follows the edits."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, repeat
from typing import overload

Span = tuple[int, int]
INSERTED = -1
Run = tuple[int, int]
"""The origin of a first byte, and the number of bytes that follow on from it."""


class Origins(Sequence[int]):
    """For each byte, its offset in the original file, or INSERTED."""

    def __init__(self, runs: Iterable[Run]) -> None:
        firsts: list[int] = []
        starts, following = [0], None
        for first, length in runs:
            if not length:
                continue
            if first == following:
                starts[-1] += length
            else:
                firsts.append(first)
                starts.append(starts[-1] + length)
            following = INSERTED if first == INSERTED else first + length
        self._firsts, self._starts = firsts, starts

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, at: int) -> int: ...
    @overload
    def __getitem__(self, at: slice) -> list[int]: ...
    def __getitem__(self, at: int | slice) -> int | list[int]:
        if isinstance(at, slice):
            start, end, step = at.indices(len(self))
            return list(_spelled_out(self.runs((start, end))))[::step]
        if at < 0:
            at = range(len(self))[at]
        run = bisect_right(self._starts, at) - 1
        first = self._firsts[run]
        return first if first == INSERTED else first + at - self._starts[run]

    def __iter__(self) -> Iterator[int]:
        return _spelled_out(self.runs((0, len(self))))

    def runs(self, span: Span) -> Iterator[Run]:
        """Those of a span of the text."""
        at, end = span[0], min(span[1], len(self))
        run = bisect_right(self._starts, at) - 1
        while at < end:
            first, stop = self._firsts[run], min(end, self._starts[run + 1])
            yield first if first == INSERTED else first + at - self._starts[run], stop - at
            at, run = stop, run + 1

    def inherited(self) -> Iterator[tuple[int, Span]]:
        """Each span of the original that is here, after the offset at which it now stands."""
        for first, start, end in zip(self._firsts, self._starts, self._starts[1:], strict=False):
            if first != INSERTED:
                yield start, (first, first + end - start)


class Offsets(Set[int]):
    """The offsets that lie in some spans."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.edges: list[int] = []
        """Ascending: a start, an end, a start."""
        for start, end in sorted(spans):
            if self.edges and start <= self.edges[-1]:
                self.edges[-1] = max(self.edges[-1], end)
            else:
                self.edges += start, end

    def __contains__(self, offset: object) -> bool:
        return isinstance(offset, int) and bisect_right(self.edges, offset) % 2 == 1

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(range, self.edges[::2], self.edges[1::2]))

    def __len__(self) -> int:
        return sum(self.edges[1::2]) - sum(self.edges[::2])

    @classmethod
    def _from_iterable(cls, offsets: Iterable[int]) -> frozenset[int]:  # type: ignore[override]
        return frozenset(offsets)


def _spelled_out(runs: Iterable[Run]) -> Iterator[int]:
    return chain.from_iterable(
        repeat(INSERTED, length) if first == INSERTED else range(first, first + length)
        for first, length in runs
    )
