"""Takes a triage from the first run of the suite to a report on its causes."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from paredown.core.errors import Cancelled, ParedownError, bad_input, interrupted, nothing_to_reduce
from paredown.core.overlay import Layer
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
from paredown.jobs.triage.failures import FailingTests
from paredown.jobs.triage.finding import open_suite, scope_of
from paredown.jobs.triage.reducing import place_of, reduce_first_test, result_in, sharing
from paredown.jobs.triage.reported import cases_of_junit
from paredown.jobs.triage.reporting import cause_of, report_of
from paredown.jobs.triage.running import SuiteRunner
from paredown.jobs.triage.sorting import Group, Sorter
from paredown.readers.junit import ReportedCase
from paredown.results.report import Cause, Report

_RUNS_FOR_A_CAUSE = 30
"""The reductions get what finding the causes has left of this."""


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
        self._job, self._archive, self._request = job, archive, request
        self._runner = SuiteRunner(job)
        self._sorter: Sorter | None = None
        self._failing = FailingTests(self._runner, scope)
        self._own_counts, job.progress.counts = job.progress.counts, self._counts
        self._reductions: list[tuple[ProgressReporter, int]] = []
        """Each with the runs that it had made in an earlier job."""

    def make(self, cases: list[ReportedCase] | None) -> Report:
        self._archive.begin({}, self._runner.plan, "triage")
        try:
            failures = self._failing.find(cases, self._request.last_failed)
        except Cancelled:
            if self._job.control.stop.is_set():
                raise interrupted() from None
            raise nothing_to_reduce(
                "out-of-time",
                remedy="The tests did not end within --max-seconds. Raise that, or name fewer.",
            ) from None
        self._runner.learn_the_pace()
        self._sorter = sorter = Sorter(
            self._runner, failures, self._failing.have_passed, self._announce
        )
        self._publish()
        with contextlib.suppress(Cancelled):
            sorter.sort(self._baselines(next(iter(failures))), lambda: self._failing.in_order)
            self._reduce(sorted(sorter.groups, key=lambda group: -len(group.tests)))
            return self._publish(is_complete=True)
        return self._publish()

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
            left, made = len(groups) - number, earlier.runs if earlier else 0
            progress = ProgressReporter(partial(self._relay, group.tests[0]))
            self._reductions.append((progress, made))
            if limit.candidates is None:
                budget = sharing(limit, progress, (allowed - runs) // left, made)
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
