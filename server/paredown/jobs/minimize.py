"""The job that minimizes a failing test."""

import contextlib
import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from paredown.engine.engine import Budget, Engine
from paredown.errors import interrupted, nothing_to_reduce
from paredown.gate.outcome import Side
from paredown.jobs import reporting
from paredown.jobs.applying import apply_result
from paredown.jobs.baseline import Contender, contenders
from paredown.jobs.confirmation import holds_plainly, last_that_holds
from paredown.jobs.control import Control
from paredown.jobs.deeper import cut_deeper
from paredown.jobs.events import Finished, Started
from paredown.jobs.learning import Lesson, WarmDisagrees, learn, requested_test
from paredown.jobs.narrator import Emit, Narrator, line_count
from paredown.jobs.project import Bench, Project, open_bench
from paredown.jobs.reduction import Accepted, Reduction
from paredown.jobs.requests import Minimize
from paredown.results.folder import ResultFolder, check_unused
from paredown.results.report import Report, Status
from paredown.sandbox.processes import Cancelled
from paredown.syntax.version import Version

_HANG_SECONDS = 10
_GRACE_FOR_THE_FIRST_RUN = 10
"""Without it there is no result at all, so it may outlast --max-seconds by this much."""


def minimize(request: Minimize, emit: Emit, control: Control) -> Finished:
    project = Project.of(request)
    options = project.options
    deadline = time.monotonic() + options.max_seconds if options.max_seconds else None
    if options.out:
        check_unused(Path(options.out))
    original = project.version(requested_test(project, request))
    text = original.sources[project.file].text
    baselines = contenders(project)

    emit(Started(str(project.root), project.file, len(text), line_count(text)))
    narrator = Narrator(emit, project.file, text)
    with narrator.heartbeat(), open_bench(project, narrator.notice) as bench:
        budget = Budget(deadline, options.max_candidates, control.stop)
        report = _Job(bench, narrator, control, budget).run(original, baselines)
        if options.apply and report.status != "unconfirmed" and not control.stop.is_set():
            narrator.doing("applying the result")
            narrator.notice(apply_result(bench, Path(report.path), options.apply))
    return Finished(report, interrupted=control.stop.is_set())


class _Job:
    def __init__(self, bench: Bench, narrator: Narrator, control: Control, budget: Budget) -> None:
        runner, self._options = bench.runner, bench.project.options
        self._bench, self._narrator, self._control = bench, narrator, control
        self._limits = runner.limits
        self._engine = Engine(runner.execute, runner.limits.cancel, self._options.jobs, budget)
        self._folder: ResultFolder | None = None
        narrator.counts = lambda: (self._engine.candidates, runner.runs)

    def run(self, original: Version, baselines: list[Contender]) -> Report:
        runner = self._bench.runner
        runner.prepare(Side.CURRENT, original)
        if baselines and not self._bench.snapshot.is_large:  # else only once it is needed
            runner.prepare(Side.BASELINE, original)
        if not runner.warm and not self._options.cold:
            self._narrator.notice("This system cannot fork, so every run starts cold.")
        try:
            return self._attempt(original, baselines)
        except WarmDisagrees:
            self._narrator.notice(
                "The warm worker disagrees with a plain run. Starting again, with every run cold."
            )
            runner.warm, runner.case = False, None
            self._engine.forget()
            self._narrator.start_again()
            return self._attempt(original, baselines)

    def _attempt(self, original: Version, baselines: list[Contender]) -> Report:
        narrator, budget = self._narrator, self._engine.budget
        reduction = Reduction(self._bench, self._engine, narrator, self._learn(original))

        def improved() -> None:
            self._save(reduction, reduction.best, "unconfirmed")
            narrator.improved(reduction.best.version)

        reduction.on_improvement = improved
        self._limits.give_up = lambda: budget.is_out_of_time
        reduction.run(baselines)
        self._limits.give_up = self._control.abort.is_set
        result, status = self._confirm(reduction)
        narrator.settle(result.version)
        report = self._save(reduction, result, status)
        if self._options.deeper and status == "minimal" and report.evidence == "failure":
            with contextlib.suppress(Cancelled):
                report = self._add_deeper_cut(reduction, report)
        return report

    def _learn(self, original: Version) -> Lesson:
        deadline, stop = self._engine.budget.deadline, self._control.stop
        self._limits.timeout = self._options.timeout
        if self._options.hang:
            self._limits.timeout = self._options.timeout or _HANG_SECONDS
            self._bench.runner.hang_after = self._limits.timeout / 2
        limit = deadline + _GRACE_FOR_THE_FIRST_RUN if deadline else float("inf")
        self._limits.give_up = lambda: stop.is_set() or time.monotonic() > limit
        try:
            return learn(self._bench, original, self._narrator)
        except Cancelled:
            if stop.is_set():
                raise interrupted() from None
            message = "The test did not fail within --max-seconds. Raise that, or see --hang."
            raise nothing_to_reduce("out-of-time", message) from None

    def _confirm(self, reduction: Reduction) -> tuple[Accepted, Status]:
        self._narrator.doing("confirming with a plain run")
        with contextlib.suppress(Cancelled):
            if holds_plainly(self._bench, reduction.best):
                finished = reduction.is_minimal and not self._control.stop.is_set()
                return reduction.best, "minimal" if finished else "stopped"
            if self._bench.runner.warm and not self._engine.budget.is_out_of_time:
                raise WarmDisagrees
            if earlier := last_that_holds(self._bench, reduction.history[:-1]):
                self._narrator.notice(
                    "A plain run did not confirm the smallest version, so this is an earlier one."
                )
                return earlier, "stopped"
            self._narrator.notice("No plain run showed the failure again. Is the test flaky?")
        return reduction.best, "unconfirmed"

    def _add_deeper_cut(self, reduction: Reduction, report: Report) -> Report:
        assert self._folder
        narrator = self._narrator
        deeper = cut_deeper(self._bench, self._engine, narrator, reduction.stages[0])
        if deeper is None:
            return report
        files = narrator.changed(deeper)
        self._folder.write_files("unverified", files)
        narrator.notice(
            f"A deeper cut is in {self._folder.path / 'unverified'}. It is unverified: "
            "it fails the same way, but may fail on correct code too."
        )
        unverified = reporting.reduced_files(files, narrator.originals)
        report = replace(report, unverified=unverified, **self._counts())
        self._folder.write_report(report, self._folder.read()[1])
        return report

    def _save(self, reduction: Reduction, result: Accepted, status: Status) -> Report:
        out, originals = self._options.out, self._narrator.originals
        test = reduction.first.outcome.test or reduction.first.version.tests[-1]
        self._folder = self._folder or ResultFolder.create(Path(out) if out else None, test)
        files = self._narrator.changed(result.version)
        is_final = status != "unconfirmed" and result is reduction.best
        report = Report(
            status=status,
            evidence=result.gate.evidence,
            failure=reporting.reported_failure(result.version, result.outcome),
            files=reporting.reduced_files(files, originals),
            path=str(self._folder.path),
            test=test,
            reduced_test=result.outcome.test or result.version.tests[-1],
            after=list(result.version.tests[:-1]),
            directory=self._bench.project.directory,
            command=reporting.command(self._bench, result.version, result.outcome),
            baseline=reduction.baseline.identity if reduction.baseline else None,
            explanation=reporting.explanation(reduction, self._options.baseline),
            warm=self._bench.runner.warm,
            versions=reporting.versions(reduction.first.record.session),
            needed=reporting.needed(self._engine, reduction, files) if is_final else [],
            **self._counts(),
        )
        self._folder.write_files("original", {path: originals[path] for path in files})
        self._folder.write_files("files", files)
        self._folder.write_report(report, files)
        return report

    def _counts(self) -> dict[str, Any]:
        return {
            "candidates": self._engine.candidates,
            "runs": self._bench.runner.runs,
            "seconds": self._narrator.seconds,
            "notes": list(self._narrator.notes),
        }
