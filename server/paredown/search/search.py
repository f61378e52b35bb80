"""The search, as a value: `candidates` lists what to try, and `accepted` or `rejected` moves on.

The list assumes that each candidate before it was rejected. So its candidates can run ahead, in
any number, and the result depends only on the verdicts.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Protocol

from paredown.core.version import INSERTED, Version
from paredown.syntax.edit import Batch, Edit, Key, Nature, Odds

_FEW = 4
"""Up to this many edits of unknown odds go one by one: too many are needed for halving to pay."""
_CROWDED, _GROWTH = 4, 3
"""Once this many edits of a list are refused, a set grows only this much on the last that held."""


class Moves(Protocol):
    """What can be done to one version."""

    def batches(self) -> Iterable[Batch]: ...

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        """None if no run is needed to reject it. `sweep` also takes what the edits orphan."""


@dataclass(frozen=True)
class Candidate:
    version: Version
    label: str
    keys: frozenset[Key]
    last_lap: bool
    batch: Key | None = None
    """The first edit of its batch, which is tried last and so names the batch across versions."""
    only_cuts: bool = False
    """Whether it takes something away, and leaves what is expected as it was."""


@dataclass(frozen=True)
class Search:
    best: Version
    moves: Callable[[Version], Moves]
    measure: Callable[[Version], tuple[int, ...]]
    """A candidate must be less in one of these figures, and more in none. So the search ends."""
    refuted: frozenset[frozenset[Key]] = frozenset()
    """Sets of edits that were rejected in this lap. Any set that holds one is passed over."""
    strides: Mapping[Key | None, int] = field(default_factory=dict)
    """For each batch, how many of its edits were last accepted at once."""

    def candidates(self) -> Iterator[Candidate]:
        """The candidates in the order to try. When all are rejected, no single edit holds."""
        moves, size = self.moves(self.best), self.measure(self.best)
        refuted, batches, seen = _Refuted(self.refuted), [], {self.best.key}

        def offer(batch: Batch, edits: Sequence[Edit], last_lap: bool) -> Iterator[Candidate]:
            version = moves.after(edits, sweep=not last_lap)
            if version and version.key not in seen and _is_less(self.measure(version), size):
                seen.add(version.key)
                keys = frozenset(edit.key for edit in edits)
                refuted.add(keys)
                cuts = any(edit.nature is Nature.CUT for edit in edits)
                yield Candidate(version, batch.label, keys, last_lap, batch.edits[0].key, cuts)

        for batch in (batch for batch in moves.batches() if batch.edits):
            batches.append(batch)
            for edits in _groups(batch, refuted, self.strides.get(batch.edits[0].key, 0)):
                yield from offer(batch, edits, last_lap=False)
        for batch in batches:
            for edit in reversed(batch.edits):
                yield from offer(batch, [edit], last_lap=True)

    def rejected(self, candidate: Candidate) -> "Search":
        return replace(self, refuted=self.refuted | {candidate.keys})

    def accepted(self, candidate: Candidate) -> "Search":
        """Moves on to a candidate. Rejected sets are remembered less the edits now made or gone."""
        version = candidate.version
        remaining = (
            frozenset(key for key in keys - candidate.keys if _is_alive(key, version))
            for keys in self.refuted
        )
        refuted = frozenset(filter(None, remaining))
        strides = {**self.strides, candidate.batch: len(candidate.keys)}
        return replace(self, best=version, refuted=refuted, strides=strides)

    def settled(self, holds: Callable[[Version], bool]) -> Version:
        """Runs the search to its end, asking `holds` about no rejected version twice."""
        search, rejected = self, set()
        while True:
            for candidate in search.candidates():
                if candidate.version.key not in rejected and holds(candidate.version):
                    search = search.accepted(candidate)
                    break
                rejected.add(candidate.version.key)
                search = search.rejected(candidate)
            else:
                return search.best


class _Refuted:
    """Sets of edits, each filed under one member, so that a look-up ignores unrelated sets."""

    def __init__(self, sets: Iterable[frozenset[Key]]) -> None:
        self._by_member: dict[Key, set[frozenset[Key]]] = defaultdict(set)
        for keys in sets:
            self.add(keys)

    def add(self, keys: frozenset[Key]) -> None:
        self._by_member[min(keys)].add(keys)

    def has(self, key: Key) -> bool:
        return key in self._by_member and frozenset([key]) in self._by_member[key]

    def has_part_of(self, keys: set[Key]) -> bool:
        members = self._by_member.keys() & keys
        return any(known <= keys for key in members for known in self._by_member[key])


def _groups(batch: Batch, refuted: _Refuted, stride: int) -> Iterator[Sequence[Edit]]:
    """The sets of edits to try, the later ones first, so that uses go before definitions."""
    edits = [edit for edit in batch.edits if not refuted.has(edit.key)]
    refused = len(batch.edits) - len(edits)
    if batch.odds is Odds.ALONE or (batch.odds is Odds.UNKNOWN and len(edits) <= _FEW):
        pending = [[edit] for edit in edits]
    else:
        pending = [edits] if edits else []
    while pending:
        group = pending.pop()
        is_crowded = batch.odds is Odds.UNKNOWN and refused >= _CROWDED
        is_hopeless = is_crowded and len(group) > max(1, _GROWTH * stride)
        if not is_hopeless and not refuted.has_part_of({edit.key for edit in group}):
            yield group
        if len(group) == 1:
            refused += refuted.has(group[0].key)
        elif batch.odds is not Odds.GUESS:
            pending += _halves(group)


def _halves(edits: list[Edit]) -> tuple[list[Edit], list[Edit]]:
    """Split at half the weight."""
    totals = list(accumulate(edit.weight for edit in edits))
    past = min(bisect_left(totals, totals[-1] / 2) + 1, len(edits) - 1)
    middle = min(max(past - 1, 1), past, key=lambda at: abs(2 * totals[at - 1] - totals[-1]))
    return edits[:middle], edits[middle:]


def _is_less(size: tuple[int, ...], than: tuple[int, ...]) -> bool:
    return size != than and all(a <= b for a, b in zip(size, than, strict=True))


def _is_alive(key: Key, version: Version) -> bool:
    source = version.sources.get(key.path)
    return source is None or key.origin == INSERTED or key.origin in source.surviving
