"""Runs pytest: started afresh for each run, or forked from a warm worker."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from subprocess import Popen

from paredown import jsontext
from paredown.errors import ParedownError
from paredown.gate.outcome import Side
from paredown.runners.pytest import refusals
from paredown.runners.pytest.conventions import is_test_file, support_pattern
from paredown.runners.pytest.interpreter import environment, find_interpreter
from paredown.runners.pytest.preload import Preload
from paredown.runners.pytest.probes import state_of_the_code, what_to_watch, with_probes
from paredown.runners.pytest.record import PytestRecord
from paredown.runners.pytest.target import TargetCase
from paredown.runners.pytest.worker import Worker
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order, Runner
from paredown.runners.station import Station
from paredown.sandbox import processes
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Ending, Limits, Watch
from paredown.sandbox.scratch import SHARED
from paredown.sandbox.snapshot import Snapshot
from paredown.syntax.focus import Place
from paredown.syntax.version import Version

CAN_FORK = hasattr(os, "fork")
_KEEP_ORDER = {
    "--randomly-seed": "--randomly-dont-reorganize",
    "--random-order-seed": "--random-order-bucket=none",
}


class Pytest(Runner):
    name = "pytest"
    suffixes = (".py",)
    is_seeded = True

    def __init__(
        self, launch: Launch, snapshot: Snapshot, base: Overlay, limits: Limits, scratch: Path
    ) -> None:
        super().__init__(launch, snapshot, base, limits, scratch)
        self.warm = CAN_FORK and not launch.cold
        self.support = re.compile(support_pattern(snapshot.files, launch.file))
        folder = (launch.root / launch.file).parent
        self._python = Path(launch.python or "python3")
        if not launch.in_image:
            self._python = find_interpreter(launch.python, folder, launch.root)
        self._activated = environment(self._python)
        self._case: TargetCase | None = None
        self._preload = Preload(self.support)
        self._seed_options: list[str] = []
        """Those of the plugins that would draw a seed of their own."""
        self._narrow = True
        """Whether to collect only what the tests' names lead to."""
        self._holds_resources = False
        """Merely starting pytest takes a port, a thread or a process."""

    @property
    def interpreter(self) -> str:
        return str(self._python)

    def command(self, tests: Sequence[str]) -> list[str]:
        parts = (test.partition("::") for test in tests)
        here = self.launch.directory
        names = [os.path.relpath(file, here) + colons + name for file, colons, name in parts]
        seeds = [f"{option}={self.seed}" for option in self._seed_options]
        in_order = [_KEEP_ORDER[option] for option in self._seed_options if len(tests) > 1]
        return [str(self._python), "-m", "pytest", *seeds, *in_order, *names]

    @property
    def pinned(self) -> dict[str, str]:
        return super().pinned | dict.fromkeys(self._seed_options, str(self.seed))

    @property
    def shuffles(self) -> bool:
        return bool(self._seed_options)

    def follow(self, version: Version, record: Record) -> bool:
        assert isinstance(record, PytestRecord)
        cases = record.cases
        self._case = TargetCase.learn(version, self.launch.file, cases) if cases else None
        return self._case is not None

    @property
    def rows(self) -> tuple[Place, ...]:
        return self._case.rows if self._case else ()

    def look_harder(self, record: Record) -> bool:
        """The name may be a mixin's, or a plugin's, or mistyped."""
        missed = record.collected is not None and not record.collected.chosen
        self._narrow &= not missed
        return missed

    def check(self, record: Record) -> None:
        refusals.check_interpreter(self._python, record)

    def refusal(self, record: Record, test: str) -> ParedownError:
        return refusals.refusal(self.name, self._python, record, test)

    @property
    def has_a_suite(self) -> bool:
        return any(is_test_file(path) and path != self.launch.file for path in self.snapshot.files)

    @property
    def starts_harmlessly(self) -> bool:
        """Only a warm worker can tell."""
        return self.warm and not self._holds_resources

    @property
    def caveat(self) -> str | None:
        if self.warm and self._holds_resources:
            return (
                "Starting pytest takes a thread, a port or a process, which a fork cannot share. "
                "So that part of every run is cold."
            )
        forks = CAN_FORK or self.launch.cold
        return None if forks else "This system cannot fork, so every run starts cold."

    def warm_up(self, station: Station, version: Version) -> None:
        station.workspace.reset(self.overlay(version, Side.CURRENT))
        if not self._worker(station).gets_ready(self.limits):
            station.close()

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        workspace = station.workspace
        warm = self.warm and not order.plain and order.company != "suite"
        if not station.runs:
            workspace.inherit_bytecode()
        instructions = self._instructions(version, side, order) | {
            "imports": warm and not self._preload.settled,
            "code": state_of_the_code(self, version, side) if warm else None,
            "preload": self._preload.order(station.root),
        }
        (workspace.home / "order.json").write_bytes(jsontext.encode(instructions))
        ending = self._run_warm(station) if warm else self._run_cold(station, order)
        record = PytestRecord.read(workspace.output, station.root, ending, workspace.log_tail())
        self._seed_options = record.seed_options or self._seed_options
        if side is Side.CURRENT:
            self._preload.learn(version, record, station.root)
        return record

    def _instructions(self, version: Version, side: Side, order: Order) -> dict[str, object]:
        """For inside/paredown_plugin.py."""
        files = (test.partition("::")[0] for test in version.tests)
        # With one job, only the start-up of two runs may overlap.
        take_turns = self.launch.jobs == 1 and CAN_FORK and not self.launch.in_image
        return what_to_watch(self, order) | {
            "tests": version.tests,
            "files": list(dict.fromkeys(files)),
            "case": self._case.selection(version) if self._case and not order.by_name else None,
            "until_failure": order.until_failure,
            "company": order.company,
            "shuffled": order.shuffled,
            "narrow": self._narrow and not order.plain and not order.company,
            "lock": str(self.scratch / SHARED / "turn") if take_turns else None,
            "wait_before_collecting": not order.plain,  # one that fails is tried again, alone
            "generation": self.baseline_name if side is Side.BASELINE else "",
        }

    def _run_cold(self, station: Station, order: Order) -> Ending:
        process = self._start(station, "pytest", whole_suite=order.company == "suite")
        watch = Watch(self.limits, station.workspace.output, process.pid)
        return watch.until(lambda: processes.wait_briefly(process))

    def _run_warm(self, station: Station) -> Ending:
        while True:
            worker = self._worker(station)
            ending = worker.run(self.limits, station.workspace.output)
            self._holds_resources |= worker.could_not_fork
            if not worker.retired:
                return ending
            station.close()

    def _worker(self, station: Station) -> Worker:
        worker = station.resident
        if not isinstance(worker, Worker) or worker.is_spent or worker.process.poll() is not None:
            station.close()
            start = partial(self._start, station, "paredown_worker", False)
            worker = Worker(start, station.confinement)
            station.resident = worker
        return worker

    def _start(
        self, station: Station, module: str, whole_suite: bool = False, pipes: tuple[int, ...] = ()
    ) -> "Popen[bytes]":
        launch, workspace = self.launch, station.workspace
        cwd = station.root / launch.directory
        env = with_probes({**self._activated, **launch.variables}, launch, workspace, station.root)
        options = ["-p", "paredown_plugin", "-o", f"cache_dir={workspace.temp / 'pytest-cache'}"]
        if pipes:
            env["PAREDOWN_PIPES"] = " ".join(map(str, pipes))
            # The baseline has only to pass, so its assertions need not be rewritten to explain.
            options += ["--assert=plain"] if station.side is Side.BASELINE else []
        files = [] if whole_suite else [os.path.relpath(station.root / launch.file, cwd)]
        command = [str(self._python), "-m", module, *options, *files]
        return station.start(command, cwd, env, pipes)
