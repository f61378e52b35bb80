"""How often to run a candidate whose failure comes and goes, and how many failures are enough."""

import math
from dataclasses import dataclass
from typing import Protocol

from msgspec import Struct

from paredown.gate.statistics import failures_needed, lower_bound, runs_until_unlikely

_LEAST_SHARE = 0.5
"""Of the original's rate of failure, which a candidate is to keep."""
_ODDS_TO_ACCEPT, _ODDS_TO_REJECT = 20, 10
_MOST_RUNS = 400


class Tally(Struct, frozen=True):
    """The evidence on one version. Runs that were planned but not needed count as passes."""

    candidate: int
    """Its number in the job. The original is the first."""
    failures: int
    runs: int
    planned: int | None = None
    need: int | None = None
    confidence: float | None = None
    lower_bound: float | None = None

    def recomputed_bound(self) -> float | None:
        if self.planned is None or self.confidence is None:
            return None
        return lower_bound(self.failures, self.planned, 1 - self.confidence)


class Rule(Protocol):
    def decision(self, failures: int, runs: int) -> bool | None:
        """None calls for another run."""

    def tally(self, candidate: int, failures: int, runs: int) -> Tally: ...


class Sampling(Protocol):
    @property
    def least_rate(self) -> float:
        """That at which an accepted version may be expected to fail."""

    def rule(self, candidate: int) -> Rule | None:
        """None if no outcome could be enough."""


def patience(rate: float, risk: float = 0.001) -> int:
    """In this many runs, what fails at that rate is all but sure to."""
    return min(_MOST_RUNS, runs_until_unlikely(1 - rate, risk))


@dataclass(frozen=True)
class Quota:
    """It stops only once the runs that are left could not change the decision."""

    runs: int
    need: int
    confidence: float | None = None

    @property
    def least_rate(self) -> float:
        return self.need / (self.runs + 1)

    def rule(self, candidate: int) -> "Quota":
        return self

    def decision(self, failures: int, runs: int) -> bool | None:
        if failures >= self.need:
            return True
        return False if runs - failures > self.runs - self.need else None

    def tally(self, candidate: int, failures: int, runs: int) -> Tally:
        counts = candidate, failures, runs, self.runs, self.need, self.confidence
        return Tally(*counts, Tally(*counts).recomputed_bound())


class EveryTime(Quota):
    """For a gate that looks for passes: so many that they are not luck."""

    @classmethod
    def unlike(cls, flaky: Sampling) -> "EveryTime":
        return cls(runs := patience(flaky.least_rate, 0.01), runs)


@dataclass(frozen=True)
class MinimumRate:
    least_rate: float
    confidence: float
    runs: int
    need: int = 1
    whole_job: bool = False
    """The risk is shared out, so that the bounds of all the candidates hold together."""

    def rule(self, candidate: int) -> Quota | None:
        risk = (1 - self.confidence) / (candidate * (candidate + 1) if self.whole_job else 1)
        need = failures_needed(self.runs, self.least_rate, risk)
        return None if need is None else Quota(self.runs, max(need, self.need), 1 - risk)


@dataclass(frozen=True)
class LikeTheOriginal:
    """Wald's sequential test: does it fail about as often as the original, or half as often?

    It soon rejects the many candidates that never fail. It gives no bound.
    """

    rate: float

    @property
    def least_rate(self) -> float:
        return self.rate * _LEAST_SHARE

    def rule(self, candidate: int) -> "LikeTheOriginal":
        return self

    def decision(self, failures: int, runs: int) -> bool | None:
        good, bad = self.rate * 0.9, self.least_rate  # the rate is only an estimate
        odds = failures * math.log(good / bad) + (runs - failures) * math.log(
            (1 - good) / (1 - bad)
        )
        undecided = -math.log(_ODDS_TO_REJECT) < odds < math.log(_ODDS_TO_ACCEPT)
        return None if undecided and runs < _MOST_RUNS else odds > 0

    def tally(self, candidate: int, failures: int, runs: int) -> Tally:
        return Tally(candidate, failures, runs)
