"""Which tests fail: by a run of the suite, or by a report and a run of those that it names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import Kind
from paredown.core.phrases import listed
from paredown.core.test_id import TestId
from paredown.jobs.triage.finding import is_in
from paredown.jobs.triage.reported import failures_among, last_failures
from paredown.jobs.triage.running import Results, SuiteRunner
from paredown.readers.junit import ReportedCase

_TRIES_OF_THE_REPORTED, _OTHER_SEEDS, _MOST_NAMED = 6, 100, 3


class FailingTests:
    def __init__(self, runner: SuiteRunner, scope: Sequence[TestId]) -> None:
        self._runner, self._job = runner, runner.job
        self._scope = scope or [TestId(runner.job.project.directory)]
        self.have_passed: set[TestId] = set()
        """Those of the failures that passed at first."""

    def find(self, cases: list[ReportedCase] | None, last_failed: bool) -> Results:
        """`cases` are those of --junit. Raises if nothing fails."""
        if cases is None and not last_failed:
            if failures := _failed(self._suite):
                return failures
            raise self._all_pass(
                sum(o.kind is Kind.PASSED for t, o in self._suite.items() if t.name)
            )
        job, files = self._job, self._runner.suite.kinds
        reported = last_failures(job, files) if cases is None else failures_among(job, cases, files)
        if not (reported := [test for test in reported if is_in(test, self._scope)]):
            raise nothing_to_reduce(
                "passes", "No test is reported as failed, so there is no cause."
            )
        return self._failing_here(reported)

    @cached_property
    def _suite(self) -> Results:
        """A run of all of it, as the user would make it."""
        self._job.progress.doing("running the suite")
        suite, scope = self._runner.suite, self._scope
        paths = [named for named in scope if not named.name]
        files = [test for test in map(TestId, suite.kinds) if is_in(test, paths)]
        firsts = [suite.member(part[0].file) for part in suite.parts(files)]
        files = [t for t in files if t in paths or suite.member(t.file).is_run_unasked(firsts)]
        named = [test for test in scope if test.name and not is_in(test, paths)]
        found = self._runner.everything(files, as_configured=True)
        return found | self._only(named, self._runner.everything(named))

    @cached_property
    def in_order(self) -> list[TestId]:
        """All tests, those that pass too. After a report, this takes a run."""
        return [test for test in self._suite if test.name]

    def _failing_here(self, reported: list[TestId]) -> Results:
        """One that passes here may need the rest of the suite, or bad luck."""
        runner = self._runner
        self._job.progress.doing("running the tests that failed")
        failures = _failed(self._only(reported, runner.everything(reported)))

        def passing() -> list[TestId]:
            failed = {name for test in failures for name in self._names_of(test)}
            files = {test.file for test in failures if not test.name}
            return [test for test in reported if test not in failed and test.file not in files]

        steady = set(failures)
        if tests := passing():
            failures |= _failed(self._only(tests, self._suite))
        for seed in range(1, _TRIES_OF_THE_REPORTED + 1):
            failures |= _failed(
                runner.run(passing(), replace(runner.plan, seed=_OTHER_SEEDS + seed))
            )
        if not failures:
            raise nothing_to_reduce(
                "passes",
                "Every test that is reported as failed passes here.",
                "If they fail in another environment, use --python or --env.",
            )
        if names := listed([*map(str, passing())], _MOST_NAMED):
            self._job.progress.notice(f"Reported as failed, but not failing here: {names}.")
        self.have_passed = failures.keys() - steady
        return failures

    def _only(self, named: Sequence[TestId], results: Results) -> Results:
        """A runner may run more than it was asked to. A group yields to the tests in it."""
        wanted, files = set(named), {test.file for test in named}
        own = {
            TestId(test.file) if outcome.kind is Kind.DID_NOT_BUILD else test: outcome
            for test, outcome in results.items()
            if test.file in files
            and (wanted & self._names_of(test) or outcome.kind is Kind.DID_NOT_BUILD)
        }
        groups = {name for test in own for name in self._names_of(test) - {test}}
        return {test: outcome for test, outcome in own.items() if test not in groups}

    def _names_of(self, test: TestId) -> set[TestId]:
        return self._runner.suite.names_of(test)

    def _all_pass(self, number: int) -> ParedownError:
        if not number:
            message = "The runner finds no test to run. Name the folder or the files of the tests."
            return bad_input("no-tests", message)
        all_of_them = "The only test passes" if number == 1 else f"All {number} tests pass"
        return nothing_to_reduce("passes", f"{all_of_them}, so there is no cause to find.")


def _failed(results: Results) -> Results:
    return {test: outcome for test, outcome in results.items() if outcome.failure}
