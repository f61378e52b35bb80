"""The outcomes of a job's runs: each is run once, written to the journal, and kept."""

import contextlib
import hashlib
import itertools
import threading
from collections import Counter
from concurrent.futures import Future

from paredown import __version__
from paredown.core.errors import Cancelled
from paredown.core.outcome import Execute, Outcome, Side
from paredown.core.plan import Cancel, RunPlan
from paredown.core.version import Version
from paredown.engine.journal import Journal, RunKey
from paredown.execution.executor import Executor


class Outcomes:
    def __init__(
        self, executor: Executor, jobs: int, journal: Journal | None = None, cache: bool = True
    ) -> None:
        self.journal = journal or Journal()
        self._executor, self._cache = executor, cache
        self._known: dict[RunKey, Future[Outcome]] = {}
        self._seconds: dict[RunKey, float] = {}
        self._journaled = {k.version for k in (*self.journal.earlier, *self.journal.lost) if cache}
        self._lock = threading.Lock()
        self._series = itertools.count(-1, -1)
        # With one job, it is for the executor to say which runs may overlap.
        self._turns = threading.Semaphore(jobs) if jobs > 1 else contextlib.nullcontext()

    def of(self, plan: RunPlan, cancel: Cancel) -> Outcome:
        """No plan is run twice, unless the cache is off."""
        key, mine = _key_of(plan), Future[Outcome]()
        if not self._cache:
            return self._run(key, plan, cancel)
        with self._lock:
            known = self._known.setdefault(key, mine)
        if known is mine:
            try:
                mine.set_result(outcome := self._run(key, plan, cancel))
                if _may_change(plan, outcome):
                    del self._known[key]
            except BaseException as error:
                del self._known[key]
                mine.set_exception(error)
        return known.result()

    def cached(self, plan: RunPlan, cancel: Cancel) -> Execute:
        """Runs other versions as `plan` says."""
        return lambda version, side: self.of(plan.of(version, side), cancel)

    def series(self, plan: RunPlan, cancel: Cancel, candidate: int | None = None) -> Execute:
        """As `cached`, but each call is a run that nothing else uses.

        A candidate's runs are known by its number, so that running ahead cannot change them.
        """
        drawn: Counter[RunKey] = Counter()
        series = next(self._series) if candidate is None else candidate

        def draw(version: Version, side: Side) -> Outcome:
            key = _key_of(run := plan.of(version, side))
            with self._lock:
                sample = drawn[key] = drawn[key] + 1
            return self._run(key._replace(sample=sample, series=series), run, cancel)

        return draw

    def seconds_of(self, plan: RunPlan, cancel: Cancel) -> float:
        """What such a run may take. It is made again if it was cut short, or only journaled."""
        known = self._seconds.get(_key_of(plan))
        return self._executor.run(plan, cancel).most_seconds if known is None else known

    def has(self, plan: RunPlan) -> bool:
        return _key_of(plan) in self._known

    def was_journaled(self, plan: RunPlan) -> bool:
        """Whether the job that this one resumes had run it."""
        return bool(self._journaled) and _key_of(plan).version in self._journaled

    def _run(self, key: RunKey, plan: RunPlan, cancel: Cancel) -> Outcome:
        if self._cache and key in self.journal.earlier:
            return self.journal.earlier[key]
        with self._turns:
            if cancel():
                raise Cancelled
            record = self._executor.run(plan, cancel)
        if not _may_change(plan, outcome := record.outcome()):
            self._seconds[key] = record.most_seconds
            self.journal.record(key, outcome)
        return outcome


def _may_change(plan: RunPlan, outcome: Outcome) -> bool:
    """The guard may yet make room for what the original writes once it passes."""
    return outcome.was_refused and plan.side is Side.BASELINE


def _key_of(plan: RunPlan) -> RunKey:
    # Another release may read the same run differently, so its outcomes are not used.
    return RunKey(hashlib.sha256(plan.key + __version__.encode()).hexdigest()[:32], plan.side)
