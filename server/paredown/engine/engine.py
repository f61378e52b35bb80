"""Runs a search's candidates through the gate, ahead of time if there are jobs to spare."""

import itertools
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

from paredown.core.errors import Cancelled
from paredown.core.outcome import Execute, Side
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.engine.forecast import Forecast
from paredown.engine.outcomes import Outcomes
from paredown.engine.trials import Trial, Trials
from paredown.gate.gate import Gate, Verdict
from paredown.gate.scruples import Scruples
from paredown.search.search import Candidate, Search

T = TypeVar("T")
MOST_ROOM = 3
"""With the baseline's, that many runs are within their time limit even if they share one core."""
_POLL_SECONDS = 0.05


@dataclass
class Budget:
    deadline: float | None = None
    """By `time.monotonic`."""
    candidates: int | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    is_spent: Callable[[], bool] | None = None
    """Where runs are counted: whether there have been too many to try another candidate."""

    @property
    def is_out_of_time(self) -> bool:
        late = self.deadline is not None and time.monotonic() > self.deadline
        return late or self.stop.is_set()


Trying = Callable[[Candidate], None]
Judged = Callable[[Candidate, Verdict, bool], None]
"""Also told whether the version had been judged before."""


@dataclass(frozen=True)
class Pace:
    """How a search may get ahead of its verdicts, besides by the engine's jobs."""

    overlap: bool = False
    """Whether the next candidates may start while the baseline is asked."""
    room: Callable[[], int] = lambda: 1
    """How many candidates can run at once. It is asked after each rejection."""
    family: Callable[[Version], Hashable] = lambda _: None
    """Equal for versions that can be built in one batch."""


@dataclass(frozen=True)
class Reduced:
    best: Version
    is_minimal: bool


class Engine:
    def __init__(self, outcomes: Outcomes, jobs: int, budget: Budget) -> None:
        self.outcomes, self.jobs, self.budget = outcomes, jobs, budget
        self._verdicts: dict[bytes, Verdict] = {}
        """Of the versions whose run a search has used."""
        self._paid_for = 0
        self._sampled = 1
        """The versions that have been judged by repeated runs. The original is the first."""

    @property
    def candidates(self) -> int:
        return len(self._verdicts)

    def judge_as_the_next(self, version: Version, gate: Gate, execute: Execute) -> Verdict | None:
        """Judge a version that may become the result. If sampled, it spends its share of the risk.

        None if no risk is left to spend.
        """
        if not self.can_judge(gate):
            return None
        self._sampled += gate.sampling is not None
        return gate.ask_baseline(
            version, execute, gate.ask_project(version, execute, self._sampled)
        )

    def can_judge(self, gate: Gate) -> bool:
        """False once so much risk has been spent that no candidate could be accepted."""
        return gate.sampling is None or gate.sampling.rule(self._sampled + 1) is not None

    def recall(self, version: Version) -> Verdict | None:
        """The last verdict on a version, if a search has had it run."""
        return self._verdicts.get(version.key)

    def reduce(
        self,
        search: Search,
        gate: Gate,
        plan: RunPlan,
        trying: Trying = lambda _: None,
        judged: Judged = lambda *_: None,
        pace: Pace | None = None,
    ) -> Reduced:
        """Verdicts are taken in the search's order, so what runs ahead only fills the cache.

        What comes next is guessed from the last verdict.
        """
        pace = pace or Pace()
        trials = Trials(self.outcomes, gate, self.jobs if self.jobs > 1 else MOST_ROOM)
        forecast = Forecast(pace.family, self._holds)
        builds_both_sides = pace.overlap and gate.has_baseline and not gate.sampling

        def cost(candidate: Candidate) -> int:
            """What an earlier job has run is free: a resumed one starts its budget afresh."""
            version = candidate.version
            is_new = version.key not in self._verdicts
            return is_new and not self.outcomes.was_journaled(plan.of(version))

        def note(candidate: Candidate, verdict: Verdict) -> None:
            self._paid_for += cost(candidate)
            was_known = candidate.version.key in self._verdicts
            self._verdicts[candidate.version.key] = verdict
            judged(candidate, verdict, was_known)

        def start(
            scruples: Scruples, line: _Line, candidate: Candidate, number: int
        ) -> Trial | None:
            version, is_due = candidate.version, cost(candidate)
            if not self._can_afford(is_due) or (gate.sampling and not gate.sampling.rule(number)):
                return None
            is_due = is_due and not self.outcomes.has(plan.of(version))
            if is_due and forecast.renew(version, line.upcoming.search) and builds_both_sides:
                trials.run_ahead(replace(plan, batch=forecast.batch).of(version, Side.BASELINE))
            own = replace(plan, batch=forecast.batch)
            return trials.start(own, candidate, number, scruples, line.dropped.is_set)

        def line_of(upcoming: _Upcoming, scruples: Scruples) -> _Line:
            # Some wait behind those that run, or one slow run would leave the other jobs idle.
            length = 2 * self.jobs - 1
            return _Line(upcoming, partial(start, scruples), length, self._sampled + 1)

        line = line_of(_Upcoming(lambda: search), gate.scruples)
        baseline_agreed = was_accepted = True
        try:
            while next_up := line.take():
                candidate, trial = next_up
                if trial is None or not self._can_afford(cost(candidate)):
                    raise _OverBudget
                trying(candidate)
                self._sampled += gate.sampling is not None
                upcoming = _Upcoming(partial(search.accepted, candidate))
                if pace.overlap and not trial.run.done():
                    (upcoming if was_accepted else line.upcoming).peek()
                was_accepted = False
                if (verdict := self._await(trial.run)).objection:
                    note(candidate, verdict)
                    search = search.rejected(candidate)
                    line.length = max(line.length, min(pace.room(), line.length + 1))
                    continue

                scruples = gate.scruples.after(verdict.outcome)
                following = line_of(upcoming, scruples)
                has_time = pace.overlap and not trial.verdict.done()
                if has_time and self._can_afford(cost(candidate) + 1):
                    (following if baseline_agreed else line).fill(forecast.allows)  # as last time
                verdict = self._await(trial.verdict)
                note(candidate, verdict)
                baseline_agreed = was_accepted = verdict.objection is None
                (line if baseline_agreed else following).dropped.set()
                if baseline_agreed:
                    search, line = upcoming.search, following
                else:
                    search = search.rejected(candidate)
            return Reduced(search.best, is_minimal=True)
        except _OverBudget:
            return Reduced(search.best, is_minimal=False)
        finally:
            trials.close()

    def _holds(self, version: Version) -> bool | None:
        return None if (verdict := self.recall(version)) is None else verdict.objection is None

    def _can_afford(self, cost: int) -> bool:
        limit = self.budget.candidates
        is_within = limit is None or self._paid_for + cost <= limit
        is_spent = cost and self.budget.is_spent and self.budget.is_spent()
        return is_within and not (self.budget.is_out_of_time or is_spent)

    def _await(self, run: Future[T]) -> T:
        while not wait([run], _POLL_SECONDS).done:
            if self.budget.is_out_of_time:
                raise _OverBudget
        try:
            return run.result()
        except Cancelled:
            raise _OverBudget from None


class _Upcoming:
    """A search's candidates. Working one out takes time, so that is best done during a run."""

    def __init__(self, make: Callable[[], Search]) -> None:
        self._make = make
        self._next: Candidate | None = None

    @cached_property
    def search(self) -> Search:
        return self._make()

    @cached_property
    def _candidates(self) -> Iterator[Candidate]:
        return self.search.candidates()

    def peek(self) -> Candidate | None:
        self._next = self._next or next(self._candidates, None)
        return self._next

    def pop(self) -> Candidate | None:
        candidate, self._next = self.peek(), None
        return candidate


class _Line:
    """A search's next candidates, the first few of them already started."""

    def __init__(
        self,
        upcoming: _Upcoming,
        start: Callable[["_Line", Candidate, int], Trial | None],
        length: int,
        first_number: int,
    ) -> None:
        self.upcoming = upcoming
        self.dropped = threading.Event()
        """The search went another way, so none of these needs another run."""
        self._start, self.length = start, length
        self._numbers = itertools.count(first_number)
        self._started: deque[tuple[Candidate, Trial | None]] = deque()

    def fill(self, allows: Callable[[Version], bool] = lambda _: True) -> None:
        while len(self._started) < self.length and (candidate := self.upcoming.peek()):
            if not allows(candidate.version):
                break
            self.upcoming.pop()
            trial = self._start(self, candidate, next(self._numbers))
            self._started.append((candidate, trial))

    def take(self) -> tuple[Candidate, Trial | None] | None:
        """What comes after a candidate that is about to be accepted would only be in the way."""
        if not any(trial and trial.is_promising for _, trial in self._started):
            self.fill()
        return self._started.popleft() if self._started else None


class _OverBudget(Exception):
    pass
