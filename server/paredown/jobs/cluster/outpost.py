"""A job's end on a worker: its copy of the project, and a runner that stays warm there."""

import contextlib
import io
import os
import tarfile
import threading
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

import msgspec

from paredown.errors import ParedownError, system_error
from paredown.gate.outcome import Kind, Outcome, Side
from paredown.jobs.bench import Bench, Briefing, bench_on, launch_of
from paredown.jobs.cluster.parcels import Errand, Shipment, own_text
from paredown.jobs.learning import set_first_limits, survey
from paredown.jobs.project import Project
from paredown.runners.registry import runner_for
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Cancelled
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.snapshot import take_snapshot

Reply = Outcome | tuple[Literal["no project", "no baseline", "cancelled", "unfit"], str]
"""An outcome; or else why there is none, with the worker's address or words for the user."""
_IDLE_SECONDS = 600
"""After this its job is taken for dead. One that is not sends the project again."""
_TRIES_IF_FLAKY = 50
_outposts: dict[str, "_Outpost"] = {}


def receive(job: str, shipment: Shipment) -> None:
    if job not in _outposts:
        _outposts[job] = _Outpost(job, shipment)


def receive_baseline(job: str, name: str, overlay: Overlay) -> None:
    if job in _outposts:
        _outposts[job].baselines[name] = overlay


def run(job: str, errand: Errand | None) -> Reply | None:
    """With no errand, it only gets ready."""
    from distributed import get_worker

    address, outpost = get_worker().address, _outposts.get(job)
    if outpost is None:
        return "no project", address
    if errand and errand.side is Side.BASELINE and errand.baseline not in outpost.baselines:
        return "no baseline", address
    try:
        return outpost.run(errand)
    except Cancelled:
        return "cancelled", address
    except (ParedownError, OSError) as error:
        return "unfit", f"The worker {address} cannot run it: {error}"


def leave(job: str) -> None:
    if outpost := _outposts.pop(job, None):
        outpost.close()


class _Outpost:
    def __init__(self, job: str, shipment: Shipment) -> None:
        self.baselines: dict[str, Overlay] = {}
        self._job, self._shipment = job, shipment
        self._bench: Bench | None = None
        self._resources, self._change = contextlib.ExitStack(), threading.Condition()
        self._running, self._is_closed = 0, False
        self._timer: threading.Timer | None = None
        self._stay()

    def run(self, errand: Errand | None) -> Outcome | None:
        with self._change:
            if self._is_closed:
                raise Cancelled
            bench = self._bench or self._set_up()
            self._running += 1
        try:
            return self._execute(bench, errand) if errand else None
        finally:
            with self._change:
                self._running -= 1
                self._change.notify_all()
                self._stay()

    def close(self) -> None:
        self._is_closed = True
        with self._change:
            self._change.wait_for(lambda: not self._running)
            self._stay()
            self._resources.close()

    def _stay(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._is_closed:
            self._timer = threading.Timer(_IDLE_SECONDS, leave, [self._job])
            self._timer.daemon = True
            self._timer.start()

    def _execute(self, bench: Bench, errand: Errand) -> Outcome:
        runner = bench.runner
        runner.limits.timeout, runner.warm = errand.timeout, errand.warm
        runner.trace_project = errand.trace_project
        if errand.side is Side.BASELINE:
            runner.use_baseline(errand.baseline, self.baselines[errand.baseline])
        return runner.execute(errand.version(self._own), errand.side)

    def _set_up(self) -> Bench:
        shipment, home = self._shipment, self._resources.enter_context(scratch_folder())
        project = _unpacked(shipment, home / (shipment.project.root.name or "root"))
        launch = replace(launch_of(project), users_root=shipment.project.root, jobs=2)
        kind = runner_for(launch, b"", shipment.runner)
        snapshot = take_snapshot(project.root, build_folders=kind.build_folders(launch))
        for path in shipment.shared:
            if (shipment.project.root / path).is_dir():
                (project.root / path).symlink_to(shipment.project.root / path)
                snapshot.shared.append(path)
        self._own = cache(partial(own_text, project))
        bench = bench_on(project, kind, launch, snapshot, shipment.base)
        ready = self._resources.enter_context(bench)
        ready.runner.limits.give_up = lambda: self._is_closed
        ready.runner.pin(shipment.seed)
        _brief(ready, shipment.briefing)
        if policy := ready.runner.confinement.policy:
            policy.is_learning = False
            if not shipment.is_online:
                policy.go_offline(
                    anew=bool(policy.reached) or not ready.runner.confinement.is_monitored
                )
        self._bench = ready
        return ready


def _brief(bench: Bench, briefing: Briefing) -> None:
    """A first run builds what needs building, and shows that the failure is here too."""
    runner = bench.runner
    set_first_limits(bench)
    if briefing.missed:
        runner.look_harder(briefing.missed)
    if briefing.followed:
        runner.follow(*briefing.followed)
    assert briefing.failing
    version, wanted = briefing.failing
    for _ in range(_TRIES_IF_FLAKY):
        seen = survey(bench, version, trace=False).outcome
        if _gist(seen) == _gist(wanted):
            return
        if seen.kind not in (Kind.PASSED, Kind.FAILED):
            break
    raise system_error("unfit-worker", f"there, {seen.summary}.")


def _gist(outcome: Outcome) -> tuple[Kind, str | None]:
    return outcome.kind, outcome.failure.type if outcome.failure else None


def _unpacked(shipment: Shipment, root: Path) -> Project:
    root.mkdir()
    with tarfile.open(fileobj=io.BytesIO(shipment.tree)) as archive:
        archive.extraction_filter = lambda entry, path: entry  # its sender runs code here anyway
        archive.extractall(root)
    project, options = shipment.project, shipment.project.options

    def moved(word: str) -> str:
        shared = (str(project.root / path) in word for path in shipment.shared)
        return word if any(shared) else word.replace(f"{project.root}{os.sep}", f"{root}{os.sep}")

    python = shipment.python
    options = msgspec.structs.replace(
        options,
        python=python if python and os.path.exists(python) else None,
        default_python=None,
        env=list(map(moved, options.env)),
        baseline_command=options.baseline_command and moved(options.baseline_command),
    )
    return replace(project, root=root, options=options, command=list(map(moved, project.command)))
