"""Takes a reduction of any kind from its first run to a confirmed result."""

import contextlib
import time
from functools import partial
from pathlib import Path
from typing import Any

from paredown.engine.engine import Budget, Engine
from paredown.errors import interrupted, nothing_to_reduce
from paredown.gate.outcome import Side
from paredown.gate.sampling import Quota
from paredown.jobs.archive import Archive
from paredown.jobs.bench import Bench, open_bench
from paredown.jobs.confirmation import holds_plainly, last_that_holds
from paredown.jobs.control import Control
from paredown.jobs.engines import open_engine
from paredown.jobs.events import Finished, Started
from paredown.jobs.holdout import hold_out
from paredown.jobs.learning import WarmDisagrees
from paredown.jobs.ledger import Accepted, Ledger
from paredown.jobs.narrator import Emit, Narrator
from paredown.jobs.nearest import NearestPassing
from paredown.jobs.plans import check_plans, holdout_of
from paredown.jobs.premises import Premises
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import Reducing
from paredown.jobs.steadiness import ComesAndGoes
from paredown.results.report import Report, Status
from paredown.sandbox.processes import Cancelled

_GRACE_FOR_THE_FIRST_RUN = 10
"""Without it there is no result at all, so it may outlast --max-seconds by this much."""
_LARGE_PROJECT = 2**30


def drive(
    kind: type[Reduction[Any]],
    request: Reducing,
    emit: Emit,
    control: Control,
    resumed: Premises | None = None,
) -> Finished:
    narrator, project = Narrator(emit), kind.project_of(request)
    options = project.options
    check_plans(options)
    deadline = time.monotonic() + options.max_seconds if options.max_seconds else None
    with open_bench(project) as bench, Archive(request, bench, resumed) as archive:
        if resumed:
            resumed.check(bench)
            bench.runner.pin(resumed.seed)
        budget = Budget(deadline, options.max_candidates, control.stop)
        bench.runner.limits.give_up = control.stop.is_set
        with open_engine(bench, budget, archive.journal) as engine:
            report = _Driver(kind, request, bench, engine, narrator, archive, control).run()
    return Finished(report, interrupted=control.stop.is_set())


class _Driver:
    def __init__(
        self,
        kind: type[Reduction[Any]],
        request: Reducing,
        bench: Bench,
        engine: Engine,
        narrator: Narrator,
        archive: Archive,
        control: Control,
    ) -> None:
        project, runner = bench.project, bench.runner
        self._bench, self._narrator, self._archive = bench, narrator, archive
        self._control, self._budget, self._limits = control, engine.budget, runner.limits
        self._in_doubt = False
        self._new_reduction = partial(kind, request, bench, engine, narrator, Ledger())
        self.reduction = self._new_reduction()
        narrator.counts = lambda: (engine.candidates, archive.earlier_runs + runner.runs)
        narrator.view = view = self.reduction.view(self.reduction.start)
        main = next(iter(view.sources), project.file)
        narrator.emit(Started(str(project.root), main, view.bytes, view.lines))

    def run(self) -> Report:
        with self._narrator.heartbeat():
            report = self._reduce()
            is_wanted = self._bench.project.options.apply and not self._control.stop.is_set()
            if is_wanted and report.status != "unconfirmed":
                self._narrator.doing("applying the result")
                self._narrator.notice(self.reduction.apply(Path(report.path)))
        return report

    def _reduce(self) -> Report:
        runner, snapshot, start = self._bench.runner, self._bench.snapshot, self.reduction.start
        if (size := snapshot.size) > _LARGE_PROJECT:
            self._narrator.notice(
                f"Copying {size / 2**30:.1f} GiB. Leave out what is not needed with --ignore."
            )
        runner.prepare(Side.CURRENT, start)
        if self.reduction.contenders and not snapshot.is_large:  # else only once it is needed
            runner.prepare(Side.BASELINE, start)
        while True:
            try:
                return self._attempt(self.reduction)
            except ComesAndGoes:
                self._narrator.notice("The failure did not repeat after all. Starting again.")
                self._in_doubt = True
            except WarmDisagrees:
                self._narrator.notice(
                    "The warm worker disagrees with a plain run. Starting again, with every run "
                    "cold."
                )
                runner.warm = False
            self.reduction = self._new_reduction()
            self._narrator.view = self.reduction.view(start)

    def _attempt(self, reduction: Reduction[Any]) -> Report:
        narrator, archive = self._narrator, self._archive

        def improved() -> None:
            archive.save_progress(reduction)
            narrator.show(reduction.view(reduction.best.version))

        nearest = self._learn(reduction)
        archive.open(reduction)
        reduction.on_improvement = improved
        self._limits.give_up = lambda: self._budget.is_out_of_time
        reduction.run()
        self._limits.give_up = self._control.abort.is_set
        result, status = self._confirm(reduction)
        narrator.show(reduction.view(result.version))
        report = archive.save(reduction, result, status)
        if status == "minimal":
            with contextlib.suppress(Cancelled):
                if later := reduction.afterwards(result):
                    report = archive.save(reduction, later, status)
        if nearest and status != "unconfirmed":
            result = nearest.find(result)
            narrator.show(reduction.view(result.version))
            report = archive.save(reduction, result, status)
        if (plan := holdout_of(reduction.options)) and status != "unconfirmed":
            report = self._certify(reduction, result, report, plan)
        return report

    def _certify(
        self, reduction: Reduction[Any], result: Accepted, report: Report, plan: Quota
    ) -> Report:
        self._limits.give_up = self._control.stop.is_set
        with contextlib.suppress(Cancelled):
            if not self._control.stop.is_set():
                journal = self._archive.journal
                reduction.certificate = hold_out(self._bench, self._narrator, journal, result, plan)
                status = report.status if reduction.certificate.certified else "unconfirmed"
                return self._archive.save(reduction, result, status)
        return report

    def _learn(self, reduction: Reduction[Any]) -> NearestPassing | None:
        deadline, stop = self._budget.deadline, self._control.stop
        limit = deadline + _GRACE_FOR_THE_FIRST_RUN if deadline else float("inf")
        self._limits.give_up = lambda: stop.is_set() or time.monotonic() > limit
        try:
            reduction.learn(self._in_doubt)
            return NearestPassing.if_asked(reduction)
        except Cancelled:
            if stop.is_set():
                raise interrupted() from None
            message = "It did not fail within --max-seconds. Raise that, or see --hang."
            raise nothing_to_reduce("out-of-time", message) from None

    def _confirm(self, reduction: Reduction[Any]) -> tuple[Accepted, Status]:
        self._narrator.doing("confirming with a plain run")
        with contextlib.suppress(Cancelled):
            if holds_plainly(self._bench, reduction.best):
                finished = reduction.is_minimal and not self._control.stop.is_set()
                return reduction.best, "minimal" if finished else "stopped"
            if not self._budget.is_out_of_time:
                reduction.reconsider()
            if earlier := last_that_holds(self._bench, reduction.history[:-1]):
                self._narrator.notice(
                    "A plain run did not confirm the smallest version, so this is an earlier one."
                )
                return earlier, "stopped"
            self._narrator.notice("No plain run showed the failure again. Is it flaky?")
        return reduction.best, "unconfirmed"
