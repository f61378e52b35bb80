"""The nearest version that passes: what separates it from the failing one often names the cause."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic

from paredown.analysis.observations import Observations
from paredown.core.errors import Cancelled, bad_input
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.version import Source, Version
from paredown.diff.files import rewritten
from paredown.diff.hunks import CHARACTERS, LINES, TOKENS
from paredown.diff.partial import apart_by, distance, step_sizes, toward
from paredown.gate.gate import Gate, Verdict
from paredown.gate.sampling import EveryTime
from paredown.gate.signature import failing_statements
from paredown.jobs.job import Job
from paredown.jobs.stages.confirmation import holds_plainly
from paredown.jobs.stages.publishing import publish
from paredown.jobs.stages.searching import explore
from paredown.jobs.state import Accepted, R, State
from paredown.passes.inputs import input_size
from paredown.passes.neighbours import FailingCheck, Neighbours, input_neighbours
from paredown.sandbox.snapshot import matcher
from paredown.search.search import Search

_STAGE = "nearest passing"
_TOO_EARLY = "The search ended before a passing version was found."
_LONG_TOKEN = 16
_Found = tuple[Version, Verdict]


@dataclass(frozen=True)
class _Passing:
    """In the place of a failure, this makes a gate that lets only passing versions through."""

    why_not: Callable[[Version, Outcome], str | None]

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        return self.why_not(version, outcome)


def check_passing(job: Job, state: State[R]) -> State[R]:
    """Refuse at once a file of --passing that does not pass."""
    if job.options.passing:
        _Nearest(job, state).check_the_given_file()
    return state


def find_nearest_passing(job: Job, state: State[R]) -> State[R]:
    """The best version may grow on the way."""
    if not (job.options.nearest_passing or job.options.passing) or state.status == "unconfirmed":
        return state
    with contextlib.suppress(Cancelled):
        if not state.is_stopped:
            return publish(job, _Nearest(job, state).find() or state)
    job.progress.notice(_TOO_EARLY)
    return publish(job, state)


class _Nearest(Generic[R]):
    def __init__(self, job: Job, state: State[R]) -> None:
        self._job, self._state, self._plan = job, state, state.plan
        self._reproducer, self._is_input = state.reproducer, bool(job.project.inputs)
        self._main = next(iter(state.reproducer.originals))
        self._given: Source | None = None
        self._is_complete = True
        if name := job.options.passing:
            original = Source.original(state.reproducer.original(self._main))
            self._given = rewritten(original, Path(name).read_bytes())

    def check_the_given_file(self) -> None:
        best = self._state.best
        verdict = self._job.judge(self._plan, self._given_version(best.version), self._gate(best))
        if verdict.objection:
            raise bad_input(
                "does-not-pass",
                f"{self._job.options.passing} does not pass in the place of {self._main}: "
                f"{verdict.objection}.",
                "Give --passing a file that does, or use --nearest-passing alone.",
                in_editor="Correct `passing` in the configuration, or take it out.",
            )

    def find(self) -> State[R] | None:
        job, state, minimal = self._job, self._state, self._state.best
        gate = self._gate(minimal)
        job.progress.doing("looking for the nearest version that passes")
        start = (
            self._given_version(minimal.version) if self._given else self._neighbour(minimal, gate)
        )
        if start is None:
            job.progress.notice(self._why_there_is_none())
            return None
        failing, passing = self._closing_in(minimal, start, gate)
        job.progress.doing("confirming both versions with plain runs")
        holds = partial(holds_plainly, job, self._plan)
        if not holds(replace(failing, version=passing, gate=gate)) or not (
            failing is minimal or holds(failing)
        ):
            job.progress.notice("No passing version is given: plain runs did not confirm it.")
            return None
        if not self._is_complete:
            job.progress.notice("The search ended early, so a closer pair may exist.")
        return replace(state if failing is minimal else state.accepting(failing), passing=passing)

    def _neighbour(self, minimal: Accepted, gate: Gate) -> Version | None:
        version, paths, check = minimal.version, self._paths(minimal.version), self._check(minimal)
        if self._is_input:
            near = list(input_neighbours(version, paths))
        else:
            near = list(check.neighbours(paths)) if check else []
        found = self._best(Search(version, Neighbours(version, near), input_size), gate)
        return found[0] if found else None

    def _closing_in(
        self, failing: Accepted, passing: Version, gate: Gate
    ) -> tuple[Accepted, Version]:
        """A minimal failure grows only toward a given file. A test's own cut stays as it is."""
        if not self._is_input and not self._given:
            return failing, passing
        apart, whole = apart_by(failing.version, passing), self._unreduced(failing.version)
        if self._given and apart_by(whole, passing) < apart:  # much of the growing is done at once
            runs = self._job.sampler if failing.gate.sampling else self._job.cached
            verdict = self._job.engine.judge_as_the_next(whole, failing.gate, runs(self._plan))
            if verdict and verdict.objection is None:
                failing = Accepted(whole, verdict.outcome, failing.gate, _STAGE, verdict.tally)
        apart = apart_by(failing.version, passing)
        while self._is_complete:
            if self._given and (found := self._approach(failing.version, passing, failing.gate)):
                failing = Accepted(found[0], found[1].outcome, failing.gate, _STAGE, found[1].tally)
            if found := self._approach(passing, failing.version, gate):
                passing = found[0]
            before, apart = apart, apart_by(failing.version, passing)
            if apart >= before:
                break
        return failing, passing

    def _approach(self, start: Version, goal: Version, gate: Gate) -> _Found | None:
        """Whole words read better, so only an input is cut finer; a given one, if they are long."""
        found = None
        for unit in LINES, TOKENS, CHARACTERS:
            if unit == CHARACTERS:
                longest = max(step_sizes(toward(start, goal, TOKENS)), default=0)
                if not self._is_input or (self._given and longest <= _LONG_TOKEN):
                    break
            rules = toward(start, goal, unit)
            if found_now := self._best(Search(rules.here, rules, distance), gate):
                found, start = found_now, found_now[0]
        return found

    def _best(self, search: Search, gate: Gate) -> _Found | None:
        found: list[_Found] = []
        ended = explore(
            self._job, self._plan, _STAGE, search, gate, lambda *held: found.append(held)
        )
        self._is_complete &= ended
        return found[-1] if found else None

    def _given_version(self, failing: Version) -> Version:
        """The given file stands among the others as they were."""
        return self._unreduced(failing).with_files({self._main: self._given})

    def _unreduced(self, version: Version) -> Version:
        originals = self._reproducer.originals
        paths = (path for path in version.files if path in originals)
        return version.with_files({path: Source.original(originals[path]) for path in paths})

    def _paths(self, version: Version) -> list[str]:
        is_kept = matcher(self._job.options.keep)
        return [path for path in self._reproducer.files(version) if not is_kept(path)]

    def _check(self, failing: Accepted) -> FailingCheck | None:
        path, failure = self._job.project.file, failing.outcome.failure
        if not path:
            return None
        statements = failing_statements(failing.version, failure) if failure else ()
        return FailingCheck(
            failing.version, path, Observations(failing=statements, case=self._plan.rows)
        )

    def _gate(self, failing: Accepted) -> Gate:
        check, options = self._check(failing), self._job.options
        # A script in C-Reduce's style succeeds on a failure, and has only one other answer.
        wanted = Kind.FAILED if options.exit_code == 0 and options.match is None else Kind.PASSED

        def why_not(version: Version, outcome: Outcome) -> str | None:
            if outcome.kind is not wanted or outcome.other_errors:
                return next(iter(outcome.other_errors), outcome.summary)
            if failing.gate.failure.objection(version, outcome) is None:
                return "it shows the failure"
            if check and not check.is_intact(version):
                return "the failing statement, or what it expects, is not the same"
            tripped = check and check.tripped(version)
            if (
                tripped
                and self._job.cached(self._plan)(tripped, Side.CURRENT).kind is not Kind.FAILED
            ):
                return "the failing statement does not run"
            return None

        # A test that passes only on the broken code would blame the wrong thing.
        asks_baseline = failing.gate.has_baseline and check is not None and not self._given
        flaky = failing.gate.sampling
        return Gate(_Passing(why_not), asks_baseline, EveryTime.unlike(flaky) if flaky else None)

    def _why_there_is_none(self) -> str:
        if not self._is_complete:
            return _TOO_EARLY
        reason = "No passing version was found near the result: no single cut makes it pass"
        if self._job.project.file:
            reason += " with its assertion intact"
        return f"{reason}. If you have a version that passes, give it with --passing."
