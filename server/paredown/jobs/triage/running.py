"""Runs any number of tests to their ends, in as few runs as runners and crashes allow."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from paredown.adapters.suite import EXIT, UNREACHED, Suite, is_fatal
from paredown.core.errors import ParedownError
from paredown.core.outcome import Failure, Kind, Outcome
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.jobs.job import Job
from paredown.jobs.stages.reproducing import SUITE_SECONDS
from paredown.jobs.stages.surveying import limit_after

Results = dict[TestId, Outcome]

_SHORTEST_SILENCE = 10


class SuiteRunner:
    def __init__(self, job: Job) -> None:
        assert isinstance(job.session.adapter, Suite)
        self.job, self.suite = job, job.session.adapter
        self.plan = RunPlan(
            Version(), by_name=True, timeout=job.options.timeout or SUITE_SECONDS, is_original=True
        )
        """For today's code."""
        self.network = True
        """Whether other code may reach it."""
        self.fatal: set[TestId] = set()
        """The tests that have ended a run, and so would cost one each."""
        self._slowest = 0.0

    @property
    def edited(self) -> RunPlan:
        return replace(self.plan, is_original=False, network=self.network)

    def run(self, tests: Iterable[TestId], plan: RunPlan | None = None) -> Results:
        """Just the named tests have an outcome, and all of them do."""
        tests, found = list(tests), Results()
        for part in self.suite.parts(tests):
            found |= self._to_the_end(part, plan or self.plan)
        return {test: found.get(test, Outcome(Kind.DID_NOT_RUN)) for test in tests}

    def everything(self, tests: Sequence[TestId], as_configured: bool = False) -> Results:
        """All that the tests and files name. A runner that cannot be started is passed over."""
        found, errors, parts = Results(), list[ParedownError](), self.suite.parts(tests)
        for part in parts:
            is_own = as_configured and self.suite.member(part[0].file).finds_its_own_tests
            try:
                found |= self._to_the_end(part, self.plan, "suite" if is_own else None)
            except ParedownError as error:
                if error.code not in ("no-toolchain", "no-pytest", "no-runner", "too-old"):
                    raise
                errors.append(error)
        if errors and not found:
            raise errors[0]
        for message in (error.message for error in errors):
            self.job.progress.notice(f"Some tests were not run. {message}")
        return found

    def learn_the_pace(self) -> None:
        """From now on a test is stuck if it takes much longer than all of them did."""
        if self._slowest and not self.job.options.timeout:
            limit = max(_SHORTEST_SILENCE, limit_after(self.job, self._slowest))
            self.plan = replace(self.plan, timeout=min(limit, SUITE_SECONDS))

    def _to_the_end(
        self, tests: list[TestId], plan: RunPlan, preceded_by: Literal["suite"] | None = None
    ) -> Results:
        found, pending = Results(), [(tests, preceded_by)]
        while pending:
            tests, preceded_by = pending.pop()
            each = self._once(replace(plan.with_tests(tests), preceded_by=preceded_by))
            left = [test for test, outcome in each.items() if outcome.detail == UNREACHED]
            ended = {test: outcome for test, outcome in each.items() if outcome.detail != UNREACHED}
            left, is_news = [t for t in left if t not in found], ended.keys() - found.keys()
            found = {**found, **{test: ended[test] for test in ended if test in is_news}}
            if left and is_news:
                pending.append((left, None))
            elif left and not ended:  # nothing says which of them ended the run
                left = self.suite.finer(left)
                halves = (left[len(left) // 2 :], left[: len(left) // 2])
                pending += [(half, None) for half in halves if half]
        if plan.shows_what_is_needed:
            self.fatal.update(test for test in found if is_fatal(found[test]))
        return found

    def _once(self, plan: RunPlan) -> Results:
        began, runs = time.monotonic(), self.job.session.local.runs
        outcome = self.job.engine.outcomes.of(plan, self.job.session.cancelled)
        if outcome.was_refused:
            return self._refused(plan.tests, outcome)
        if self.job.session.local.runs > runs:
            is_stuck = any(each.kind is Kind.KILLED for each in outcome.each)
            took = time.monotonic() - began - (plan.timeout or 0) * is_stuck
            self._slowest = max(self._slowest, took)
        return {TestId.parse(each.test): each for each in outcome.each}

    def _refused(self, tests: Sequence[TestId], outcome: Outcome) -> Results:
        """The write guard has ended a run of edited code, and nothing of it was read."""
        if len(tests) > 1:
            return {test: Outcome(Kind.DID_NOT_RUN, detail=UNREACHED) for test in tests}
        return {tests[0]: Outcome(Kind.KILLED, Failure("call", EXIT, outcome.detail))}
