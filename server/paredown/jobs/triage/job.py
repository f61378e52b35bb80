"""Takes a triage from the first run of the suite to a report on its causes."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from msgspec import structs

from paredown.core.errors import Cancelled, ParedownError, bad_input, interrupted, nothing_to_reduce
from paredown.core.outcome import Kind
from paredown.core.overlay import Layer
from paredown.core.phrases import listed
from paredown.core.test_id import TestId
from paredown.jobs.baseline import (
    baseline_candidates,
    baseline_layers,
    check_available,
    other_environment,
)
from paredown.jobs.control import Control
from paredown.jobs.events import CauseFound, Event, Finished, Improved, Progress, Started, Tried
from paredown.jobs.job import Job, open_job
from paredown.jobs.pipeline import budget_of
from paredown.jobs.progress import Emit, ProgressReporter
from paredown.jobs.project import Project
from paredown.jobs.requests import Triage
from paredown.jobs.storing.archive import Archive
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.jobs.triage.finding import is_in, open_suite, scope_of
from paredown.jobs.triage.reducing import place_of, reduce_first_test, result_in
from paredown.jobs.triage.reported import cases_of_junit, failures_among, last_failures
from paredown.jobs.triage.reporting import cause_of, report_of
from paredown.jobs.triage.running import Results, SuiteRunner
from paredown.jobs.triage.sorting import Group, Sorter
from paredown.readers.junit import ReportedCase
from paredown.results.report import Cause, Report

_RUNS_FOR_A_CAUSE, _RUNS_TO_CONFIRM, _FEWEST_CANDIDATES = 30, 4, 2
"""The reductions get what finding the causes has left of the first figure."""
_RUNS_TO_CUT_AT_ALL, _RUNS_AFTER_LONG_SEARCHES = 10, 24
_LONG, _CANDIDATES_IF_LONG = 25, 40
_TRIES_OF_THE_REPORTED, _OTHER_SEEDS, _MOST_NAMED = 6, 100, 3


def triage(
    request: Triage, emit: Emit, control: Control, resumed: ResumeManifest | None = None
) -> Finished:
    if request.junit and request.last_failed:
        raise bad_input(
            "usage",
            remedy="Pass either --junit or --last-failed, not both.",
            in_editor="Name a report or the last run, not both.",
        )
    project = _project_of(request)
    scope = scope_of(request, project)
    cases = cases_of_junit(Path(request.directory, request.junit)) if request.junit else None
    budget = budget_of(project.options, control)
    progress = ProgressReporter(lambda event: None if isinstance(event, Improved) else emit(event))
    with (
        open_suite(project, scope, lambda: budget.is_out_of_time) as session,
        Archive("triage", request, session, resumed) as archive,
    ):
        if resumed:
            resumed.check(session)
        with open_job(session, control, progress, budget, archive) as job, progress.heartbeat():
            emit(Started(str(project.root), "", 0, 0))
            report = _Triage(replace(job, archive=None), archive, request, scope).make(cases)
    return Finished(report, interrupted=control.stop.is_set())


def _project_of(request: Triage) -> Project:
    """Its runs are made here. Its results are no part of the project, wherever they go."""
    project = Project.of(request)
    options = project.options
    out = project.path_of(options.out) if options.out else None
    own = [re.sub(r"[\\*?\[ ]", r"\\\g<0>", f"/{out}/")] if out else []
    options = structs.replace(options, cluster=None, ignore=[*options.ignore, *own])
    return replace(project, options=options)


class _Triage:
    def __init__(self, job: Job, archive: Archive, request: Triage, scope: list[TestId]) -> None:
        self._job, self._archive, self._request, self._scope = job, archive, request, scope
        self._runner = SuiteRunner(job)
        self._sorter: Sorter | None = None
        self._have_passed: set[TestId] = set()
        self._own_counts, job.progress.counts = job.progress.counts, self._counts
        self._reductions: list[tuple[ProgressReporter, int]] = []
        """Each with the runs that it had made in an earlier job."""

    def make(self, cases: list[ReportedCase] | None) -> Report:
        self._archive.begin({}, self._runner.plan, "triage")
        try:
            failures = self._failures(cases)
        except Cancelled:
            if self._job.control.stop.is_set():
                raise interrupted() from None
            raise nothing_to_reduce(
                "out-of-time",
                remedy="The tests did not end within --max-seconds. Raise that, or name fewer.",
            ) from None
        self._runner.learn_the_pace()
        self._sorter = sorter = Sorter(self._runner, failures, self._have_passed, self._announce)
        self._publish()
        with contextlib.suppress(Cancelled):
            sorter.sort(self._baselines(next(iter(failures))), lambda: self._in_order)
            self._reduce(sorted(sorter.groups, key=lambda group: -len(group.tests)))
            return self._publish(is_complete=True)
        return self._publish()

    # The failures

    def _failures(self, cases: list[ReportedCase] | None) -> Results:
        if cases is None and not self._request.last_failed:
            if failures := _failed(self._suite):
                return failures
            raise self._all_pass(
                sum(o.kind is Kind.PASSED for t, o in self._suite.items() if t.name)
            )
        files, scope = (
            self._runner.suite.kinds,
            self._scope or [TestId(self._job.project.directory)],
        )
        job = self._job
        reported = last_failures(job, files) if cases is None else failures_among(job, cases, files)
        if not (reported := [test for test in reported if is_in(test, scope)]):
            raise nothing_to_reduce(
                "passes", "No test is reported as failed, so there is no cause."
            )
        return self._failing_here(reported)

    @cached_property
    def _suite(self) -> Results:
        """A run of all of it, as the user would make it."""
        self._job.progress.doing("running the suite")
        suite, scope = self._runner.suite, self._scope or [TestId(self._job.project.directory)]
        paths = [named for named in scope if not named.name]
        files = [test for test in map(TestId, suite.kinds) if is_in(test, paths)]
        firsts = [suite.member(part[0].file) for part in suite.parts(files)]
        files = [t for t in files if t in paths or suite.member(t.file).is_run_unasked(firsts)]
        named = [test for test in scope if test.name and not is_in(test, paths)]
        found = self._runner.everything(files, as_configured=True)
        return found | self._only(named, self._runner.everything(named))

    @cached_property
    def _in_order(self) -> list[TestId]:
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
        self._have_passed = failures.keys() - steady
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

    def _baselines(self, test: TestId) -> Iterator[Layer]:
        session, plan = self._job.session, self._runner.plan.with_tests([test])
        if (python := session.project.options.baseline_python) is not None:
            yield other_environment(session, plan, python)
            return
        choices = baseline_candidates(session.project, in_git=True)
        if session.project.options.baseline != "auto":
            check_available(session, choices)
        yield from baseline_layers(session, plan, choices)

    # The reductions

    def _reduce(self, groups: list[Group]) -> None:
        job, limit = self._job, self._job.engine.budget
        allowed = self._archive.earlier_runs + _RUNS_FOR_A_CAUSE * len(groups)
        for number, group in enumerate(groups):
            if limit.is_out_of_time:
                raise Cancelled
            folder = self._archive.path / self._place_of(group)
            if (earlier := result_in(folder)) and earlier.status == "minimal":
                continue
            candidates, runs = self._counts()
            left = len(groups) - number
            if (share := (allowed - runs) // left) < _RUNS_TO_CUT_AT_ALL:
                share = _RUNS_AFTER_LONG_SEARCHES
            progress = ProgressReporter(partial(self._relay, group.tests[0]))
            self._reductions.append((progress, earlier.runs if earlier else 0))
            if limit.candidates is None:
                budget = replace(
                    limit,
                    is_spent=partial(
                        _has_had_its_share, progress, share + (earlier.runs if earlier else 0)
                    ),
                )
            else:
                budget = replace(limit, candidates=max(0, limit.candidates - candidates) // left)
            try:
                reduce_first_test(self._runner, self._request, group, folder, progress, budget)
            except ParedownError as error:
                if limit.is_out_of_time:
                    raise Cancelled from None
                job.progress.notice(f"{group.tests[0]} was not reduced. {error.message}")
            self._announce(group)
        if limit.is_out_of_time:
            raise Cancelled

    def _relay(self, test: TestId, event: Event) -> None:
        if isinstance(event, Progress):
            self._job.progress.doing(f"reducing {test}: {event.doing}")
        elif isinstance(event, Tried):
            self._job.progress.emit(event)

    def _counts(self) -> tuple[int, int]:
        candidates, runs = self._own_counts()
        for progress, earlier in self._reductions:
            more = progress.counts()
            candidates, runs = candidates + more[0], runs + max(0, more[1] - earlier)
        return candidates, runs

    # The result

    def _place_of(self, group: Group) -> str:
        return place_of(group, self._job.session.privacy.secrets.conceal)

    def _cause_of(self, group: Group) -> Cause:
        place = self._place_of(group)
        return cause_of(self._job.session, group, place, result_in(self._archive.path / place))

    def _announce(self, group: Group) -> None:
        self._publish()
        self._job.progress.emit(CauseFound(self._cause_of(group), str(self._archive.path)))

    def _publish(self, is_complete: bool = False) -> Report:
        assert self._sorter
        causes = [*map(self._cause_of, self._sorter.groups)]
        return self._archive.publish(report_of(self._job, causes, self._sorter.left, is_complete))


def _has_had_its_share(reduction: ProgressReporter, runs: int) -> bool:
    """A test that is still too long to read at a glance gets more."""
    tried, made = reduction.counts()
    least = _CANDIDATES_IF_LONG if reduction.view.lines > _LONG else _FEWEST_CANDIDATES
    return tried >= least and made + _RUNS_TO_CONFIRM >= runs


def _failed(results: Results) -> Results:
    return {test: outcome for test, outcome in results.items() if outcome.failure}
