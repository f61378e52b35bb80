"""Turns a reduction into a row. The verdict is always from fresh runs of both releases."""

from pathlib import Path

from tests.benchmarks.build import BuiltCase
from tests.benchmarks.reduction import Reduction
from tests.benchmarks.referee import Referee
from tests.benchmarks.rows import Row
from tests.benchmarks.size import tokens, visible_bytes


class Judge(Referee):
    def __init__(self, built: BuiltCase, results: Path) -> None:
        super().__init__(built)
        self.built = built
        self._results = results / built.case.id

    def row(self, reducer: str, reduction: Reduction, *, baseline: bool = True) -> Row:
        """Also keeps the reduced file, for people to read."""
        self._results.mkdir(parents=True, exist_ok=True)
        name = reducer.lower().replace(" ", "-") + ("" if baseline else "-no-baseline")
        (self._results / f"{name}.txt").write_bytes(reduction.result)
        tenth = visible_bytes(self.built.original) / 10
        small = (step.candidates for step in reduction.steps if step.visible_bytes <= tenth)
        return Row(
            case=self.built.case.id,
            reducer=reducer,
            baseline=baseline,
            finished=reduction.finished,
            shows_bug=self.shows_bug(reduction.result),
            candidates=reduction.candidates,
            candidates_to_90=next(small, None),
            tokens=tokens(reduction.result),
            visible_bytes=visible_bytes(reduction.result),
        )
