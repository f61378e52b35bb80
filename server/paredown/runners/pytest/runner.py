"""Runs versions of a pytest test, on either side, in as many private copies as are in use."""

import contextlib
import itertools
import os
import re
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from paredown.gate.outcome import Outcome, Side
from paredown.runners.pytest.conventions import support_pattern
from paredown.runners.pytest.preload import Preload
from paredown.runners.pytest.record import Record
from paredown.runners.pytest.station import Launch, Station
from paredown.runners.pytest.target import TargetCase
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Limits
from paredown.sandbox.snapshot import Snapshot
from paredown.sandbox.workspace import Workspace
from paredown.syntax.version import Version

CAN_FORK = hasattr(os, "fork")


class PytestRunner:
    def __init__(
        self, snapshot: Snapshot, base: Overlay, launch: Launch, limits: Limits, scratch: Path
    ) -> None:
        """`base` is laid over the snapshot in every run."""
        self.launch, self.limits = launch, limits
        self.warm = CAN_FORK
        self.take_turns = CAN_FORK
        """Whether tests wait for each other, so that only their start-up overlaps."""
        self.narrow = True
        """Whether to collect only what the tests' names lead to."""
        self.case: TargetCase | None = None
        self.hang_after: float | None = None
        self.trace_project = False
        self.runs = 0
        self.support = re.compile(support_pattern(snapshot.files, launch.file))
        self._snapshot, self._base, self._scratch = snapshot, base, scratch
        self._baseline: Overlay = {}
        self._generation = 0
        self._preload = Preload(self.support)
        self._lock = threading.Lock()
        self._numbers = itertools.count()
        self._background = ThreadPoolExecutor(2)
        self._stations: list[Station] = []
        self._idle: dict[Side | None, list[Future[Station]]] = {s: [] for s in (*Side, None)}

    def prepare(self, side: Side | None, version: Version) -> None:
        """Make a copy in the background; with no side, the fresh one for a plain run."""

        def prepared() -> Station:
            station = self._new_station(side)
            if side and self.warm:
                station.warm_up({**self._base, **version.contents})
            return station

        self._idle[side].append(self._background.submit(prepared))

    @property
    def starts_harmlessly(self) -> bool:
        """Whether two runs can start up side by side. Only a warm worker can tell."""
        return self.warm and not any(station.holds_resources for station in self._stations)

    def use_baseline(self, overlay: Overlay) -> None:
        self._baseline = overlay
        self._generation += 1

    def execute(self, version: Version, side: Side) -> Outcome:
        return self.run(version, side).outcome()

    def execute_plainly(self, version: Version, side: Side) -> Outcome:
        """In a new process; and the failing side, in a copy that has never been used."""
        return self.run(version, side, plain=True).outcome()

    def run(
        self,
        version: Version,
        side: Side = Side.CURRENT,
        *,
        by_name: bool = False,
        survey: bool = False,
        trace: bool = False,
        until_failure: bool = False,
        company: Literal["file", "suite"] | None = None,
        plain: bool = False,
    ) -> Record:
        """`by_name` runs all that the version's tests name, in place of the one learnt case.

        `company` also runs what precedes them in their file, or in the suite.
        """
        on_baseline = side is Side.BASELINE
        warm = self.warm and not plain and company != "suite"
        files = (test.partition("::")[0] for test in version.tests)
        traced = f"^(?!.*?(?:{self.support.pattern}))" if self.trace_project else None
        order: dict[str, object] = {
            "tests": version.tests,
            "files": list(dict.fromkeys(files)),
            "case": self.case.selection(version) if self.case and not by_name else None,
            "until_failure": until_failure,
            "company": company,
            "narrow": self.narrow and not plain and not company,
            "survey": survey,
            "trace": traced or (self.support.pattern if trace else None),
            "dump_after": self.hang_after,
            "lock": str(self._scratch / "turn") if self.take_turns else None,
            "wait_before_collecting": not plain,  # a plain run that fails is tried again, alone
            "generation": self._generation if on_baseline else 0,
            "imports": warm and not self._preload.settled,
        }
        overlay = {**self._base, **(self._baseline if on_baseline else {}), **version.contents}
        with self._station(None if plain and not on_baseline else side) as station:
            root = station.workspace.root
            order["preload"] = self._preload.order(root)
            with self._lock:
                self.runs += 1
            record = station.run(overlay, order, warm)
        if not on_baseline:
            self._preload.learn(version, record, root)
        return record

    def close(self) -> None:
        self.limits.cancel.set()
        self._background.shutdown(cancel_futures=True)
        for station in self._stations:
            station.close()

    @contextlib.contextmanager
    def _station(self, side: Side | None) -> Iterator[Station]:
        with self._lock:
            waiting = self._idle[side].pop() if self._idle[side] else None
        if waiting is None:
            waiting = Future()
            waiting.set_result(self._new_station(side))
        try:
            yield waiting.result()
        finally:
            if side:
                self._idle[side].append(waiting)

    def _new_station(self, side: Side | None) -> Station:
        elder = self._stations[0].workspace if self._stations else None
        workspace = Workspace(self._snapshot, self._scratch / str(next(self._numbers)), elder)
        # The baseline has only to pass, so its assertions need not be rewritten to explain.
        shortcuts = ["--assert=plain"] if side is Side.BASELINE else []
        station = Station(workspace, self.launch, self.limits, shortcuts)
        self._stations.append(station)
        return station
