"""The job's own end: it sends each run to a worker, and again if that worker is lost."""

import contextlib
import itertools
import logging
import os
import threading
import uuid
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import dask
import distributed

from paredown.errors import ParedownError, system_error
from paredown.gate.outcome import Outcome, Side
from paredown.jobs.bench import Bench
from paredown.jobs.cluster import outpost
from paredown.jobs.cluster.parcels import Errand, Shipment, own_text, whole
from paredown.sandbox.processes import Cancelled
from paredown.syntax.version import Version

_SECONDS_TO_CONNECT, _SECONDS_WITHOUT_WORKERS = 10, 60
_POLL_SECONDS, _POLLS_PER_HEADCOUNT = 0.25, 20
_MOST_TRIES = 10
_LOST = (distributed.KilledWorker, distributed.client.FutureCancelledError, OSError)


@contextlib.contextmanager
def open_fleet(bench: Bench) -> Iterator["Fleet"]:
    options = bench.project.options
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as resources:
        address: Any = options.cluster
        if address == "local":
            resources.enter_context(dask.config.set(_local_settings(bench.scratch)))
            address = resources.enter_context(_local_cluster(options.jobs))
        try:
            client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            message = (
                f"No scheduler answers at {address}: {error}. Start one, or correct --cluster."
            )
            raise system_error("no-cluster", message) from None
        fleet = Fleet(bench, resources.enter_context(client))
        resources.callback(fleet.leave)
        yield fleet


def _local_settings(scratch: Path) -> dict[str, object]:
    """Dask serves HTTP beside each port, to anyone."""
    routes = (f"distributed.{part}.http.routes" for part in ("scheduler", "worker"))
    return {"temporary-directory": str(scratch)} | {key: [] for key in routes}


def _local_cluster(jobs: int) -> Any:
    """Whoever can talk to it can run code as the user, so it demands a key made for this job."""
    return distributed.LocalCluster(
        n_workers=jobs if jobs > 1 else os.cpu_count(),
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
        silence_logs=logging.CRITICAL,
    )


class Fleet:
    def __init__(self, bench: Bench, client: Any) -> None:
        self._bench, self._client, self._job = bench, client, uuid.uuid4().hex
        self._own = cache(partial(own_text, bench.project))
        self._shipment: Shipment | None = None
        self._warming: list[Any] = []
        self._lock = threading.Lock()
        self._await_workers()
        self.size: int = sum(client.nthreads().values())
        """How many runs it can make at a time."""

    def execute(self, version: Version, side: Side) -> Outcome:
        try:
            return self._outcome_of(Errand.of(self._bench, version, side, self._own))
        except (ParedownError, Cancelled):
            raise
        except Exception:  # a client that has lost its scheduler raises errors of many kinds
            if self._client.status == "running":
                raise
            raise _lost() from None

    def leave(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(*_LOST):
                self._client.run(outpost.leave, self._job, on_error="ignore")

    def _outcome_of(self, errand: Errand) -> Outcome:
        runner = self._bench.runner
        for _ in range(_MOST_TRIES + 2 * self.size):
            with contextlib.suppress(*_LOST):
                self._begin()
                match self._reply_to(errand):
                    case Outcome() as outcome:
                        runner.count_run()
                        return outcome
                    case "no project", worker:
                        self._send(outpost.receive, self._shipment, workers=[worker])
                    case "no baseline", _:
                        self._send(
                            outpost.receive_baseline, errand.baseline, whole(runner.baseline)
                        )
                    case "unfit", words:
                        raise _unfit(words)
        raise _lost()

    def _begin(self) -> None:
        """Once the first run here has shown which case it is."""
        with self._lock:
            if self._shipment is None:
                self._shipment = Shipment.of(self._bench)
                self._warming = [
                    self._submit(None, workers=[worker], allow_other_workers=True)
                    for worker in self._send(outpost.receive, self._shipment)
                ]

    def _send(self, *call: Any, workers: list[str] | None = None) -> list[str]:
        function, *arguments = call
        try:
            return list(self._client.run(function, self._job, *arguments, workers=workers))
        except (ImportError, AttributeError) as error:
            raise _unfit(f"A worker cannot load this release of paredown: {error}.") from None

    def _submit(self, errand: Errand | None, **where: Any) -> Any:
        return self._client.submit(partial(outpost.run, self._job, errand), pure=False, **where)

    def _reply_to(self, errand: Errand) -> outpost.Reply:
        future = self._submit(errand)
        for polls in itertools.count(1):
            with contextlib.suppress(TimeoutError):
                future.exception(_POLL_SECONDS)  # `result` would count the way back too
                break
            if self._bench.runner.limits.cancelled:
                future.cancel()
                raise Cancelled
            if polls % _POLLS_PER_HEADCOUNT == 0:
                self._await_workers()
        reply: outpost.Reply = future.result()
        return reply

    def _await_workers(self) -> None:
        for _ in range(_SECONDS_WITHOUT_WORKERS):
            if self._bench.runner.limits.cancelled:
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
