"""Runs a search's candidates through the gate, ahead of time if there are jobs to spare."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import TypeVar

from paredown.gate.gate import Gate, Verdict
from paredown.gate.outcome import Execute, Outcome, Side
from paredown.sandbox.processes import Cancelled
from paredown.search.search import Candidate, Search
from paredown.syntax.version import Version

T = TypeVar("T")
_POLL_SECONDS = 0.05


@dataclass
class Budget:
    deadline: float | None = None
    """By `time.monotonic`."""
    candidates: int | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    @property
    def is_out_of_time(self) -> bool:
        late = self.deadline is not None and time.monotonic() > self.deadline
        return late or self.stop.is_set()


Trying = Callable[[Candidate], None]
Judged = Callable[[Candidate, Verdict], None]


@dataclass(frozen=True)
class Reduced:
    best: Version
    is_minimal: bool


class Engine:
    def __init__(
        self, execute: Execute, cancel: threading.Event, jobs: int, budget: Budget
    ) -> None:
        """Setting `cancel` must end every `execute` that is going, with `Cancelled`."""
        self.budget = budget
        self._execute, self._cancel, self._jobs = execute, cancel, jobs
        self._outcomes: dict[tuple[bytes, Side], Future[Outcome]] = {}
        self._used: set[bytes] = set()
        self._lock = threading.Lock()
        # A single job's runs overlap only where the runner makes their tests take turns.
        self._slots = threading.Semaphore(max(jobs, 2))

    @property
    def candidates(self) -> int:
        """The distinct versions whose run a search has used."""
        return len(self._used)

    def outcome(self, version: Version, side: Side) -> Outcome:
        """No version is run twice."""
        key, mine = (version.key, side), Future[Outcome]()
        with self._lock:
            known = self._outcomes.setdefault(key, mine)
        if known is mine:
            try:
                with self._slots:
                    if self._cancel.is_set():
                        raise Cancelled
                    mine.set_result(self._execute(version, side))
            except BaseException as error:
                del self._outcomes[key]
                mine.set_exception(error)
        return known.result()

    def recall(self, version: Version, gate: Gate) -> Verdict | None:
        """The verdict on a version, if the search has had it run."""
        known = (version.key, Side.CURRENT) in self._outcomes and version.key in self._used
        return gate.judge(version, self.outcome) if known else None

    def forget(self) -> None:
        self._outcomes.clear()

    def reduce(
        self,
        search: Search,
        gate: Gate,
        trying: Trying = lambda _: None,
        judged: Judged = lambda *_: None,
        overlap: bool = False,
    ) -> Reduced:
        """Verdicts are taken in the search's order, so what runs ahead only fills the cache.

        `overlap` lets the next candidates start while the baseline is asked.
        """
        runs, verdicts = ThreadPoolExecutor(self._jobs), ThreadPoolExecutor(self._jobs)

        def start(candidate: Candidate, dropped: threading.Event) -> _Trial | None:
            def judge() -> Verdict:
                run.result()
                if dropped.is_set():
                    raise Cancelled
                return gate.judge(candidate.version, self.outcome)

            if not self._can_afford(candidate):
                return None
            run = runs.submit(self.outcome, candidate.version, Side.CURRENT)
            return _Trial(run, verdicts.submit(judge))

        line, baseline_agreed = _Line(search, start, self._jobs), True
        try:
            while next_up := line.take():
                candidate, trial = next_up
                if trial is None or not self._can_afford(candidate):
                    raise _OverBudget
                trying(candidate)
                outcome = self._await(trial.run)
                self._used.add(candidate.version.key)
                if gate.failure.objection(candidate.version, outcome):
                    judged(candidate, self._await(trial.verdict))
                    search = search.rejected(candidate)
                    continue

                following = _Line(search.accepted(candidate), start, self._jobs)
                if overlap and not trial.verdict.done():  # it tends to say what it said last
                    (following if baseline_agreed else line).fill()
                verdict = self._await(trial.verdict)
                judged(candidate, verdict)
                baseline_agreed = verdict.objection is None
                (line if baseline_agreed else following).dropped.set()
                if baseline_agreed:
                    search, line = following.search, following
                else:
                    search = search.rejected(candidate)
            return Reduced(search.best, is_minimal=True)
        except _OverBudget:
            return Reduced(search.best, is_minimal=False)
        finally:
            self._cancel.set()
            runs.shutdown(cancel_futures=True)
            verdicts.shutdown(cancel_futures=True)
            self._cancel.clear()

    def _can_afford(self, candidate: Candidate) -> bool:
        limit, is_new = self.budget.candidates, candidate.version.key not in self._used
        over_count = is_new and limit is not None and self.candidates >= limit
        return not over_count and not self.budget.is_out_of_time

    def _await(self, run: Future[T]) -> T:
        while not wait([run], _POLL_SECONDS).done:
            if self.budget.is_out_of_time:
                raise _OverBudget
        try:
            return run.result()
        except Cancelled:
            raise _OverBudget from None


@dataclass(frozen=True)
class _Trial:
    run: Future[Outcome]
    verdict: Future[Verdict]
    """It comes later, where the baseline has to be asked."""


class _Line:
    """A search's next candidates, the first few of them already started."""

    def __init__(
        self,
        search: Search,
        start: Callable[[Candidate, threading.Event], _Trial | None],
        length: int,
    ) -> None:
        self.search = search
        self.dropped = threading.Event()
        """The search went another way, so none of these needs a baseline run."""
        self._start, self._length, self._upcoming = start, length, search.candidates()
        self._started: deque[tuple[Candidate, _Trial | None]] = deque()

    def fill(self) -> None:
        while len(self._started) < self._length and (candidate := next(self._upcoming, None)):
            self._started.append((candidate, self._start(candidate, self.dropped)))

    def take(self) -> tuple[Candidate, _Trial | None] | None:
        self.fill()
        return self._started.popleft() if self._started else None


class _OverBudget(Exception):
    pass
