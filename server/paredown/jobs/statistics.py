"""What each stage of a job has tried, and what came of it."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from paredown.results.report import StageFigures


class Statistics:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._seconds: dict[str, float] = defaultdict(float)
        self._since = time.monotonic()

    def open(self, stage: str) -> None:
        self._counts[stage].update()
        self._since = time.monotonic()

    def enter(self, stage: str, accepted: bool, cached: bool) -> None:
        self._counts[stage].update(accepted=accepted, rejected=not accepted, cached=cached)
        self._seconds[stage] -= self._since - (now := time.monotonic())
        self._since = now

    def figures(self, savings: Iterable[tuple[str, int]]) -> list[StageFigures]:
        """`savings` are the bytes that each accepted version took away, with its stage."""
        saved: Counter[str] = Counter()
        for stage, size in savings:
            saved[stage] += size
        # An early cut comes before its stage has counted anything.
        unopened = {stage: Counter[str]() for stage in +saved if stage not in self._counts}
        return [
            StageFigures(
                name=stage,
                tried=counts["accepted"] + counts["rejected"],
                accepted=int(counts["accepted"]),
                rejected=int(counts["rejected"]),
                cached=int(counts["cached"]),
                bytes=saved[stage],
                seconds=int(self._seconds[stage] * 100) / 100,
            )
            for stage, counts in (self._counts | unopened).items()
        ]
