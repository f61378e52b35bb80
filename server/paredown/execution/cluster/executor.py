"""The job's own end: it sends each run to a worker, and again if that worker is lost."""

import contextlib
import itertools
import logging
import os
import threading
import uuid
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import dask
import distributed

from paredown.adapters.adapter import Adapter
from paredown.core.errors import Cancelled, ParedownError, system_error
from paredown.core.outcome import Outcome
from paredown.core.plan import Cancel, RunPlan
from paredown.execution.cluster import worker
from paredown.execution.cluster.messages import FirstRun, PackedPlan, Shipment, whole_layer
from paredown.execution.local import LocalExecutor
from paredown.readers.record import Record

_SECONDS_TO_CONNECT, _SECONDS_WITHOUT_WORKERS = 10, 60
_POLL_SECONDS, _POLLS_PER_HEADCOUNT = 0.25, 20
_MOST_TRIES = 10
_LOST = (distributed.KilledWorker, distributed.client.FutureCancelledError, OSError)


@contextlib.contextmanager
def open_cluster(name: str, local: LocalExecutor, cancel: Cancel) -> Iterator["ClusterExecutor"]:
    """`name` is a scheduler's address, or `local`."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as resources:
        address: Any = name
        if address == "local":
            resources.enter_context(dask.config.set(_local_settings(local.scratch)))
            address = resources.enter_context(_local_cluster(local.adapter.launch.jobs))
        try:
            client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise system_error(
                "no-cluster",
                f"No scheduler answers at {address}: {error}.",
                "Start one, or correct --cluster.",
            ) from None
        executor = ClusterExecutor(local.adapter, resources.enter_context(client), cancel)
        resources.callback(executor.leave)
        yield executor


def _local_settings(scratch: Path) -> dict[str, object]:
    """Dask serves HTTP beside each port, to anyone."""
    routes = (f"distributed.{part}.http.routes" for part in ("scheduler", "worker"))
    return {"temporary-directory": str(scratch)} | {key: [] for key in routes}


def _local_cluster(jobs: int | None) -> Any:
    """Whoever can talk to it can run code as the user, so it demands a key made for this job."""
    return distributed.LocalCluster(
        n_workers=jobs or os.cpu_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


class ClusterExecutor:
    def __init__(self, adapter: Adapter, client: Any, cancel: Cancel) -> None:
        self.runs = 0
        self._adapter, self._client, self._job = adapter, client, uuid.uuid4().hex
        self._own = cache(adapter.original)
        self._plan: RunPlan | None = None
        self._first: FirstRun | None = None
        self._has_begun = False
        self._shipment: Shipment | None = None
        self._warming: list[Any] = []
        self._lock = threading.Lock()
        self._await_workers(cancel)
        self.size: int = sum(client.nthreads().values())
        """How many runs it can make at a time."""

    def prepare(self, plan: RunPlan) -> None:
        """Send the project in the background, so that the workers get ready for such runs."""

        def ship() -> None:
            with self._lock, contextlib.suppress(Exception):  # the first run will meet it again
                self._ship()

        self._plan = plan
        threading.Thread(target=ship, daemon=True).start()

    def expect(self, first: RunPlan, outcome: Outcome) -> None:
        """Each worker begins with this plan, and is refused unless it has a like outcome."""
        self._first = FirstRun(replace(first, broken=whole_layer(first.broken)), outcome)

    def run(self, plan: RunPlan, cancel: Cancel) -> Record:
        try:
            return self._record_of(plan, cancel)
        except (ParedownError, Cancelled):
            raise
        except Exception:  # a client that has lost its scheduler raises errors of many kinds
            if self._client.status == "running":
                raise
            raise _lost() from None

    def leave(self) -> None:
        if self._client.status == "running":
            with self._lock, contextlib.suppress(*_LOST):
                self._client.run(worker.leave, self._job, on_error="ignore")

    def _record_of(self, plan: RunPlan, cancel: Cancel) -> Record:
        packed = PackedPlan.of(plan, self._own)
        for _ in range(_MOST_TRIES + 2 * self.size):
            with contextlib.suppress(*_LOST):
                self._begin()
                match self._reply_to(packed, cancel):
                    case Record() as record:
                        with self._lock:
                            self.runs += 1
                        return record
                    case "no project", address:
                        self._send(worker.receive, self._shipment, workers=[address])
                        self._send(worker.expect, self._first, workers=[address])
                    case "no layer", _:
                        for layer in plan.layers:
                            self._send(worker.receive_layer, whole_layer(layer))
                    case "unfit", words:
                        raise _unfit(words)
        raise _lost()

    def _begin(self) -> None:
        with self._lock:
            if not self._has_begun:
                self._ship()
                self._warm(self._send(worker.expect, self._first))
                self._has_begun = True

    def _ship(self) -> None:
        if self._shipment is None:
            assert self._plan
            self._shipment = Shipment.of(self._adapter, self._plan)
            self._warm(self._send(worker.receive, self._shipment))

    def _warm(self, addresses: list[str]) -> None:
        self._warming += [
            self._submit(None, workers=[a], allow_other_workers=True) for a in addresses
        ]

    def _send(self, *call: Any, workers: list[str] | None = None) -> list[str]:
        function, *arguments = call
        try:
            return list(self._client.run(function, self._job, *arguments, workers=workers))
        except (ImportError, AttributeError) as error:
            raise _unfit(f"A worker cannot load this release of paredown: {error}.") from None

    def _submit(self, packed: PackedPlan | None, **where: Any) -> Any:
        return self._client.submit(partial(worker.run, self._job, packed), pure=False, **where)

    def _reply_to(self, packed: PackedPlan, cancel: Cancel) -> worker.Reply:
        future = self._submit(packed)
        for polls in itertools.count(1):
            with contextlib.suppress(TimeoutError):
                future.exception(_POLL_SECONDS)  # `result` would count the way back too
                break
            if cancel():
                future.cancel()
                raise Cancelled
            if polls % _POLLS_PER_HEADCOUNT == 0:
                self._await_workers(cancel)
        reply: worker.Reply = future.result()
        return reply

    def _await_workers(self, cancel: Cancel) -> None:
        for _ in range(_SECONDS_WITHOUT_WORKERS):
            if cancel():
                raise Cancelled
            with contextlib.suppress(TimeoutError):
                self._client.wait_for_workers(1, timeout=1)
                return
        raise system_error("no-workers", "The cluster has no workers. Start some, and try again.")


def _lost() -> ParedownError:
    message = "The cluster has lost its scheduler, or keeps losing a run. See to it, and resume."
    return system_error("cluster-lost", message)


def _unfit(words: str) -> ParedownError:
    remedy = "Give every worker this paredown and the project's environment."
    return system_error("unfit-worker", f"{words} {remedy}")
