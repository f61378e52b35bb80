"""Exact binomial arithmetic. `risk` is one minus the confidence."""

import math
from bisect import bisect_left


def upper_tail(failures: int, runs: int, rate: float) -> float:
    """The chance of at least that many failures."""
    if failures <= 0 or rate >= 1:
        return 1.0
    if rate <= 0:
        return 0.0
    ways, hit, miss = math.lgamma(runs + 1), math.log(rate), math.log1p(-rate)
    return math.fsum(
        math.exp(
            ways - math.lgamma(k + 1) - math.lgamma(runs - k + 1) + k * hit + (runs - k) * miss
        )
        for k in range(failures, runs + 1)
    )


def lower_bound(failures: int, runs: int, risk: float) -> float:
    """Clopper and Pearson's one-sided bound on the rate of failure."""
    low, high = 0.0, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if upper_tail(failures, runs, middle) <= risk else (low, middle)
    return low


def failures_needed(runs: int, rate: float, risk: float) -> int | None:
    """The fewest that put the lower bound at `rate`; None if not even all the runs would."""
    need = bisect_left(range(runs + 1), True, key=lambda k: upper_tail(k, runs, rate) <= risk)
    return need if need <= runs else None


def runs_until_unlikely(chance: float, risk: float) -> int:
    """After how many runs it is that unlikely for each to have gone a way that has this chance."""
    return max(1, math.ceil(math.log(risk) / math.log(chance))) if chance > 0 else 1


def passes_to_tell_apart(failures: int, runs: int, risk: float, most: int) -> int:
    """By Fisher's exact test: so many passes in a row that they are not of the same kind of run."""
    passes, chance = 0, 1.0
    while chance > risk and passes < most:
        passes += 1
        chance *= (runs + passes - failures) / (runs + passes)
    return passes
