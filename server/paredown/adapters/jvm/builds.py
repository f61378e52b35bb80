"""Running a build tool, whose time does not count until the tests begin, and ending its servers."""

import contextlib
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import psutil

from paredown.sandbox import processes
from paredown.sandbox.building import call_building
from paredown.sandbox.processes import Ending, was_started_in
from paredown.sandbox.slot import RunSlot

_BEGUN = re.compile(rb"^(?:\[INFO\] )?Running \w", re.MULTILINE)
_OVERHEAD = 5
"""Seconds that a build tool may add to the tests' own."""


def has_begun(log: bytes) -> bool:
    return bool(_BEGUN.search(log))


def build_and_test(
    slot: RunSlot,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    hang_after: float | None = None,
) -> Ending:
    with contextlib.ExitStack() as timers:

        def tests_begin() -> None:
            timers.enter_context(taking_the_stack(slot, hang_after))

        return call_building(slot, command, cwd, env, _BEGUN, tests_begin, _OVERHEAD)


@contextlib.contextmanager
def taking_the_stack(slot: RunSlot, seconds: float | None) -> Iterator[None]:
    """If it lasts that long, the threads of the tests' JVM are left in `stack`."""

    def take() -> None:
        with contextlib.suppress(psutil.Error, OSError, ValueError, subprocess.SubprocessError):
            java = (p for p in _processes_of(slot) if Path(p.exe()).stem == "java")
            newest = max(java, key=psutil.Process.create_time)
            command = [str(Path(newest.exe()).with_name("jstack")), str(newest.pid)]
            nothing = subprocess.DEVNULL
            said = subprocess.check_output(command, stdin=nothing, stderr=nothing, timeout=30)
            (slot.workspace.output / "stack").write_bytes(said)

    if not seconds:
        yield
        return
    timer = threading.Timer(seconds, take)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


class Servers:
    """The daemons that a slot's builds have started. The user's own are never among them."""

    def __init__(self, slot: RunSlot, sign: re.Pattern[str]) -> None:
        """`sign` is in their command lines."""
        self._slot, self._sign = slot, sign
        self.pids: list[int] = []

    def find(self) -> None:
        self.pids = []
        for process in _processes_of(self._slot):
            with contextlib.suppress(psutil.Error):
                if self._sign.search(" ".join(process.cmdline())):
                    self.pids.append(process.pid)

    def close(self) -> None:
        if self.pids:
            self.find()  # by now an id may be another's
        while self.pids:
            processes.kill_tree(pid := self.pids.pop())
            with contextlib.suppress(psutil.Error):
                psutil.Process(pid).wait(5)


def _processes_of(slot: RunSlot) -> list[psutil.Process]:
    return [p for p in psutil.process_iter() if was_started_in(slot.workspace.home, p.pid)]
