"""Guesses which versions a search will ask about, for runners that can build several at once."""

import heapq
import itertools
from collections.abc import Callable, Hashable

from paredown.core.version import Version
from paredown.search.search import Search

_LARGEST_BATCH, _LEAST_CHANCE = 16, 0.05
_ACCEPTED, _ACCEPTED_IN_THE_LAST_LAP = 0.5, 0.03


class Forecast:
    def __init__(
        self, family: Callable[[Version], Hashable], holds: Callable[[Version], bool | None]
    ) -> None:
        """Only versions of one `family` can be built together, and none whose family is None.

        `holds` gives the verdicts so far.
        """
        self._family, self._holds = family, holds
        self._batch: dict[bytes, Version] = {}

    @property
    def batch(self) -> tuple[Version, ...]:
        """Empty where a version would be alone in it."""
        return tuple(self._batch.values()) if len(self._batch) > 1 else ()

    def allows(self, version: Version) -> bool:
        """Whether it can be run on a guess: its build would not replace that of a batch."""
        return version.key in self._batch or not self.batch

    def renew(self, version: Version, search: Search) -> bool:
        """Make a new batch for a candidate, unless it is in the last. True if there is one."""
        if version.key in self._batch:
            return False
        family = self._family(version)
        self._batch = {} if family is None else self._likeliest(search, version, family)
        return bool(self.batch)

    def _likeliest(self, search: Search, first: Version, family: Hashable) -> dict[bytes, Version]:
        """Best first, through the tree of verdicts."""
        found, order = {first.key: first}, itertools.count()
        branches = [(-1.0, next(order), search, search.candidates())]
        while branches and len(found) < _LARGEST_BATCH and -branches[0][0] >= _LEAST_CHANCE:
            chance, _, search, candidates = heapq.heappop(branches)
            if (candidate := next(candidates, None)) is None:
                continue
            version, holds = candidate.version, self._holds(candidate.version)
            guess = _ACCEPTED_IN_THE_LAST_LAP if candidate.last_lap else _ACCEPTED
            accepted = guess if holds is None else float(holds)
            rest = chance * (1 - accepted), next(order), search.rejected(candidate), candidates
            heapq.heappush(branches, rest)
            if holds is not False and self._family(version) == family:
                found[version.key], after = version, search.accepted(candidate)
                heapq.heappush(
                    branches, (chance * accepted, next(order), after, after.candidates())
                )
        return found
