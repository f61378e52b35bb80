"""The search, as a value: `candidates` lists what to try, and `accepted` or `rejected` moves on.

The list assumes that each candidate before it was rejected. So its candidates can run ahead, in
any number, and the result depends only on the verdicts.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Protocol

from paredown.syntax.edit import Batch, Edit, Key, Odds
from paredown.syntax.version import INSERTED, Version

_FEW = 4
"""Up to this many edits of unknown odds go one by one: too many are needed for halving to pay."""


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


@dataclass(frozen=True)
class Search:
    best: Version
    moves: Callable[[Version], Moves]
    measure: Callable[[Version], tuple[int, ...]]
    """A candidate must be less in one of these figures, and more in none. So the search ends."""
    refuted: frozenset[frozenset[Key]] = frozenset()
    """Sets of edits that were rejected in this lap. Any set that holds one is passed over."""

    def candidates(self) -> Iterator[Candidate]:
        """When all of these are rejected, no single edit holds."""
        moves, size = self.moves(self.best), self.measure(self.best)
        refuted, batches, seen = set(self.refuted), [], {self.best.key}

        def offer(label: str, edits: Sequence[Edit], last_lap: bool) -> Iterator[Candidate]:
            version = moves.after(edits, sweep=not last_lap)
            if version and version.key not in seen and _is_less(self.measure(version), size):
                seen.add(version.key)
                keys = frozenset(edit.key for edit in edits)
                refuted.add(keys)
                yield Candidate(version, label, keys, last_lap)

        for batch in moves.batches():
            batches.append(batch)
            for edits in _groups(batch, refuted):
                yield from offer(batch.label, edits, last_lap=False)
        for batch in batches:
            for edit in reversed(batch.edits):
                yield from offer(batch.label, [edit], last_lap=True)

    def rejected(self, candidate: Candidate) -> "Search":
        return replace(self, refuted=self.refuted | {candidate.keys})

    def accepted(self, candidate: Candidate) -> "Search":
        """What was rejected along with edits that have now been made is down to the rest."""
        version = candidate.version
        remaining = (
            frozenset(key for key in keys - candidate.keys if _is_alive(key, version))
            for keys in self.refuted
        )
        return replace(self, best=version, refuted=frozenset(filter(None, remaining)))


def _groups(batch: Batch, refuted: set[frozenset[Key]]) -> Iterator[Sequence[Edit]]:
    """The sets of edits to try, the later ones first, so that uses go before definitions."""
    edits = [edit for edit in batch.edits if frozenset([edit.key]) not in refuted]
    if batch.odds is Odds.ALONE or (batch.odds is Odds.UNKNOWN and len(edits) <= _FEW):
        pending = [[edit] for edit in edits]
    else:
        pending = [edits] if edits else []
    while pending:
        group = pending.pop()
        keys = {edit.key for edit in group}
        if not any(known <= keys for known in refuted):
            yield group
        if len(group) > 1 and batch.odds is not Odds.GUESS:
            pending += _halves(group)


def _halves(edits: list[Edit]) -> tuple[list[Edit], list[Edit]]:
    """Split at half the weight."""
    totals = list(accumulate(edit.weight for edit in edits))
    middle = min(range(1, len(edits)), key=lambda at: abs(2 * totals[at - 1] - totals[-1]))
    return edits[:middle], edits[middle:]


def _is_less(size: tuple[int, ...], than: tuple[int, ...]) -> bool:
    return size != than and all(a <= b for a, b in zip(size, than, strict=True))


def _is_alive(key: Key, version: Version) -> bool:
    source = version.sources.get(key.path)
    return source is None or key.origin == INSERTED or key.origin in source.surviving
