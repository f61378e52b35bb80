"""Running a build tool, whose time does not count until the tests begin, and ending its servers."""

import contextlib
import re
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import psutil

from paredown.runners.station import Station
from paredown.sandbox import processes
from paredown.sandbox.processes import MARKER, Ending, Watch

_BEGUN = re.compile(rb"^(?:\[INFO\] )?Running \S", re.MULTILINE)
_LONGEST_BUILD = 3600
_OVERHEAD = 5
"""Seconds that a build tool may add to the tests' own."""


def has_begun(log: bytes) -> bool:
    return bool(_BEGUN.search(log))


def build_and_test(
    station: Station,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    hang_after: float | None = None,
) -> Ending:
    process = station.start(command, cwd, env)
    watch = Watch(station.limits, station.workspace.output, process.pid)
    counts_from, stuck = time.monotonic() + _LONGEST_BUILD, None
    with station.workspace.log.open("rb") as log:
        line = b""

        def ended() -> int | None:
            nonlocal counts_from, stuck, line
            if stuck is None:
                news = line + log.read()
                line = news.rpartition(b"\n")[2][:100]
                if has_begun(news):
                    counts_from = time.monotonic() + _OVERHEAD
                    stuck = stack_taker(station, hang_after)
            else:
                stuck()
            if time.monotonic() < counts_from:
                watch.follow(process.pid)
            return processes.wait_briefly(process)

        return watch.until(ended)


def stack_taker(station: Station, seconds: float | None) -> Callable[[], None]:
    """To be polled. After that time, it leaves the threads of the tests' JVM in `stack`."""
    due = time.monotonic() + seconds if seconds else None

    def poll() -> None:
        nonlocal due
        if due and time.monotonic() > due:
            due = None
            with contextlib.suppress(psutil.Error, OSError, ValueError, subprocess.SubprocessError):
                java = (p for p in _processes_of(station) if Path(p.exe()).stem == "java")
                newest = max(java, key=psutil.Process.create_time)
                command = [str(Path(newest.exe()).with_name("jstack")), str(newest.pid)]
                said = subprocess.check_output(
                    command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=30
                )
                (station.workspace.output / "stack").write_bytes(said)

    return poll


class Servers:
    """The daemons that a station's builds have started. The user's own are never among them."""

    def __init__(self, station: Station, sign: str) -> None:
        """`sign` is a part of their command line."""
        self._station, self._sign = station, sign
        self.pids: list[int] = []

    def find(self) -> None:
        if not any(map(psutil.pid_exists, self.pids)):
            self.pids = []
            for process in _processes_of(self._station):
                with contextlib.suppress(psutil.Error):
                    self.pids += [process.pid] * (self._sign in " ".join(process.cmdline()))

    def close(self) -> None:
        for process in _processes_of(self._station) if self.pids else ():
            if process.pid in self.pids:
                processes.kill_tree(process.pid)
        self.pids = []


def _processes_of(station: Station) -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.environ().get(MARKER) == str(station.workspace.home):
                found.append(process)
    return found
