"""Starts the runs by which a search's candidates are judged, each candidate in the background."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from paredown.core.errors import Cancelled
from paredown.core.outcome import Outcome, Side
from paredown.core.plan import Cancel, RunPlan
from paredown.core.version import Version
from paredown.engine.outcomes import Outcomes
from paredown.gate.gate import Gate, Verdict
from paredown.gate.scruples import Scruples
from paredown.search.search import Candidate


@dataclass(frozen=True)
class Trial:
    run: Future[Verdict]
    verdict: Future[Verdict]
    """It comes later, where the baseline has to be asked."""

    @property
    def is_promising(self) -> bool:
        """Whether it has shown the failure, and nothing has been said against it yet."""
        known = self.verdict if self.verdict.done() else self.run
        return known.done() and not known.exception() and not known.result().objection


class Trials:
    def __init__(self, outcomes: Outcomes, gate: Gate, at_once: int) -> None:
        self._outcomes, self._gate, self._ended = outcomes, gate, threading.Event()
        self._runs, self._verdicts = ThreadPoolExecutor(at_once), ThreadPoolExecutor(at_once)

    def start(
        self, plan: RunPlan, candidate: Candidate, number: int, scruples: Scruples, dropped: Cancel
    ) -> Trial:
        """Once it is `dropped` it starts no more runs. `number` is its place among the sampled."""
        gate, version, ended = self._gate, candidate.version, self._ended.is_set
        cached = self._outcomes.cached(plan, ended)
        source = self._outcomes.series(plan, ended, number) if gate.sampling else cached

        def unless_dropped(run: Callable[[], Outcome]) -> Outcome:
            if dropped():
                raise Cancelled
            return run()

        def execute(version: Version, side: Side) -> Outcome:
            return unless_dropped(partial(source, version, side))

        def execute_further(further: RunPlan) -> Outcome:
            return unless_dropped(partial(self._outcomes.of, further, ended))

        def ask_project() -> Verdict:
            verdict = gate.ask_project(version, execute, number)
            scruple = partial(scruples.about_run, verdict.outcome, candidate.only_cuts)
            return replace(verdict, objection=verdict.objection or scruple())

        def judge() -> Verdict:
            verdict = gate.ask_baseline(version, execute, run.result())
            scruple = partial(scruples.about_version, version, execute_further)
            return replace(verdict, objection=verdict.objection or scruple())

        run = self._runs.submit(ask_project)
        return Trial(run, self._verdicts.submit(judge))

    def run_ahead(self, plan: RunPlan) -> None:
        """It only fills the cache."""
        self._verdicts.submit(self._outcomes.of, plan, self._ended.is_set)

    def close(self) -> None:
        self._ended.set()
        self._runs.shutdown(cancel_futures=True)
        self._verdicts.shutdown(cancel_futures=True)
