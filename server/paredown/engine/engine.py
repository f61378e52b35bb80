"""Runs a search's candidates through the gate, ahead of time if there are jobs to spare."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from paredown.gate.gate import Gate, Verdict
from paredown.gate.outcome import Execute, Outcome, Side
from paredown.sandbox.processes import Cancelled
from paredown.search.search import Candidate, Search
from paredown.syntax.version import Version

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
    ) -> Reduced:
        pool = ThreadPoolExecutor(self._jobs)
        try:
            while (
                following := self._next_acceptance(search, gate, trying, judged, pool)
            ) is not None:
                search = following
            return Reduced(search.best, is_minimal=True)
        except _OverBudget:
            return Reduced(search.best, is_minimal=False)
        finally:
            self._cancel.set()
            pool.shutdown(cancel_futures=True)
            self._cancel.clear()

    def _next_acceptance(
        self, search: Search, gate: Gate, trying: Trying, judged: Judged, pool: ThreadPoolExecutor
    ) -> Search | None:
        """Verdicts are taken in the search's order, so what runs ahead only fills the cache."""
        upcoming = search.candidates()
        ahead: deque[tuple[Candidate, Future[Verdict] | None]] = deque()
        while True:
            while len(ahead) < self._jobs and (candidate := next(upcoming, None)):
                affordable = self._can_afford(candidate)
                run = (
                    pool.submit(gate.judge, candidate.version, self.outcome) if affordable else None
                )
                ahead.append((candidate, run))
            if not ahead:
                return None
            candidate, run = ahead.popleft()
            if run is None or not self._can_afford(candidate):
                raise _OverBudget
            trying(candidate)
            verdict = self._await(run)
            self._used.add(candidate.version.key)
            judged(candidate, verdict)
            if verdict.objection is None:
                for _, run in ahead:
                    if run:
                        run.cancel()
                return search.accepted(candidate)
            search = search.rejected(candidate)

    def _can_afford(self, candidate: Candidate) -> bool:
        limit = self.budget.candidates
        within_count = (
            limit is None or self.candidates < limit or candidate.version.key in self._used
        )
        return within_count and not self.budget.is_out_of_time

    def _await(self, run: Future[Verdict]) -> Verdict:
        while not wait([run], _POLL_SECONDS).done:
            if self.budget.is_out_of_time:
                raise _OverBudget
        try:
            return run.result()
        except Cancelled:
            raise _OverBudget from None


class _OverBudget(Exception):
    pass
