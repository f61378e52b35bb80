"""A job's end on a cluster's worker: its copy of the project, and a local executor there."""

import contextlib
import io
import os
import tarfile
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

from paredown.adapters.adapter import Adapter
from paredown.adapters.registry import adapter_for
from paredown.core.errors import Cancelled, ParedownError, system_error
from paredown.core.outcome import Kind, Outcome
from paredown.core.overlay import Layer
from paredown.execution.cluster.messages import FirstRun, PackedPlan, Shipment
from paredown.execution.local import LocalExecutor, open_local
from paredown.readers.record import Record
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.snapshot import take_snapshot

Reply = Record | tuple[Literal["no project", "no layer", "cancelled", "unfit"], str]
"""A record; or else why there is none, with the worker's address or words for the user."""

_IDLE_SECONDS = 600
"""After this its job is taken for dead. One that is not sends the project again."""
_TRIES_IF_FLAKY = 50
_jobs: dict[str, "_RemoteJob"] = {}


def receive(job: str, shipment: Shipment) -> None:
    if job not in _jobs:
        _jobs[job] = _RemoteJob(job, shipment)


def expect(job: str, first: FirstRun) -> None:
    if job in _jobs:
        _jobs[job].first = first


def receive_layer(job: str, layer: Layer) -> None:
    if job in _jobs:
        _jobs[job].layers[layer.name] = layer


def run(job: str, packed: PackedPlan | None) -> Reply | None:
    """With no plan, it only gets ready."""
    from distributed import get_worker

    address, remote = get_worker().address, _jobs.get(job)
    if remote is None or (packed and not remote.first):
        return "no project", address
    if packed and any(layer.name not in remote.layers for layer in packed.plan.layers):
        return "no layer", address
    try:
        return remote.run(packed)
    except Cancelled:
        return "cancelled", address
    except (ParedownError, OSError) as error:
        return "unfit", f"The worker {address} cannot run it: {error}"


def leave(job: str) -> None:
    if remote := _jobs.pop(job, None):
        remote.close()


class _RemoteJob:
    def __init__(self, job: str, shipment: Shipment) -> None:
        self.layers = {"": Layer()}
        self.first: FirstRun | None = None
        self._job, self._shipment, self._is_fit = job, shipment, False
        self._executor: LocalExecutor | None = None
        self._resources, self._change = contextlib.ExitStack(), threading.Condition()
        self._running, self._closed = 0, threading.Event()
        self._timer: threading.Timer | None = None
        self._stay()

    def run(self, packed: PackedPlan | None) -> Record | None:
        with self._change:
            if self._closed.is_set():
                raise Cancelled
            executor = self._executor = self._executor or self._set_up()
            if self.first and not self._is_fit:
                self._try(executor, self.first)
                self._is_fit = True
            self._running += 1
        try:
            if packed is None:
                return None
            return executor.run(packed.unpacked(self._own, self.layers), self._closed.is_set)
        finally:
            with self._change:
                self._running -= 1
                self._change.notify_all()
                self._stay()

    def close(self) -> None:
        self._closed.set()
        with self._change:
            self._change.wait_for(lambda: not self._running)
            self._stay()
            self._resources.close()

    def _stay(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self._closed.is_set():
            self._timer = threading.Timer(_IDLE_SECONDS, leave, [self._job])
            self._timer.daemon = True
            self._timer.start()

    def _set_up(self) -> LocalExecutor:
        shipment = self._shipment
        adapter = _unpacked(shipment, self._resources.enter_context(scratch_folder()))
        executor = self._resources.enter_context(open_local(adapter))
        self._own = cache(adapter.original)
        executor.prepare(shipment.plan, self._closed.is_set)
        return executor

    def _try(self, executor: LocalExecutor, first: FirstRun) -> None:
        """It builds what needs building, and shows that the failure is here too."""
        for _ in range(_TRIES_IF_FLAKY):
            record = executor.run(first.plan, self._closed.is_set)
            executor.adapter.check(record, first.plan)
            if _gist(seen := record.outcome()) == _gist(first.outcome):
                return
            if seen.kind not in (Kind.PASSED, Kind.FAILED):
                break
        raise system_error("unfit-worker", f"there, {seen.summary}.")


def _gist(outcome: Outcome) -> tuple[Kind, str | None]:
    return outcome.kind, outcome.failure.type if outcome.failure else None


def _unpacked(shipment: Shipment, home: Path) -> Adapter:
    theirs = shipment.launch
    (root := home / (theirs.root.name or "root")).mkdir()
    with tarfile.open(fileobj=io.BytesIO(shipment.tree)) as archive:
        archive.extraction_filter = lambda entry, path: entry  # its sender runs code here anyway
        archive.extractall(root)

    def moved(word: str) -> str:
        shared = (str(theirs.root / path) in word for path in shipment.shared)
        return word if any(shared) else word.replace(f"{theirs.root}{os.sep}", f"{root}{os.sep}")

    launch = replace(
        theirs,
        root=root,
        users_root=theirs.root,
        jobs=2,
        python=theirs.python if theirs.python and os.path.exists(theirs.python) else None,
        variables={name: moved(value) for name, value in theirs.variables.items()},
        command=list(map(moved, theirs.command)),
        baseline_command=list(map(moved, theirs.baseline_command)),
    )
    kind = adapter_for(launch, b"", shipment.adapter)
    snapshot = take_snapshot(root, build_folders=kind.build_folders(launch))
    for path in shipment.shared:
        if (theirs.root / path).is_dir():
            (root / path).symlink_to(theirs.root / path)
            snapshot.shared.append(path)
    return kind(launch, snapshot, shipment.unsaved)
