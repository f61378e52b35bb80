"""The search over a plain list. A version is one file, which holds the numbers of the items."""

from array import array
from collections.abc import Callable, Iterator, Sequence

from paredown.core.version import Patch, Source, Version
from paredown.search.search import Search
from paredown.syntax.blocks import in_blocks
from paredown.syntax.edit import Batch, Edit, Key

_PATH = "items"
_WIDTH = array("I").itemsize
_MANY = 5000
"""Blocks cost a few more verdicts, and save the time to list more edits than this."""


def fewest(count: int, holds: Callable[[list[int]], bool]) -> list[int]:
    """Those of `range(count)` that are needed: without any one of them, it no longer holds."""
    everything = Version({_PATH: Source.original(array("I", range(count)).tobytes())})
    search = Search(everything, _ItemMoves, lambda version: (len(version.sources[_PATH].text),))
    return _numbers(search.settled(lambda version: holds(_numbers(version))))


def _numbers(version: Version) -> list[int]:
    return array("I", version.sources[_PATH].text).tolist()


class _ItemMoves:
    def __init__(self, version: Version) -> None:
        self._version, self._source = version, version.sources[_PATH]

    def batches(self) -> Iterator[Batch]:
        if len(starts := range(0, len(self._source.text), _WIDTH)) > _MANY:
            yield from in_blocks(_PATH, self._source, starts, "item")
        edits = [
            Edit(Key(_PATH, n * _WIDTH, "item"), patches=(Patch(at * _WIDTH, (at + 1) * _WIDTH),))
            for at, n in enumerate(_numbers(self._version))
        ]
        yield Batch("items", edits)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version:
        return Version({_PATH: self._source.patched(edit.patches[0] for edit in edits)})
