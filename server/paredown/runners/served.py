"""A framework that can be kept running between candidates."""

import contextlib
import os
import re
import select
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from subprocess import Popen
from typing import ClassVar

import psutil

from paredown.gate.outcome import Side
from paredown.runners.framework import Framework
from paredown.runners.runner import Order
from paredown.runners.station import Station
from paredown.sandbox import processes
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import POLL_SECONDS, Cancelled, Ending, Limits, Watch
from paredown.syntax.version import Version

_SPENT = b"spent"


class Server:
    """Makes a run for each line on one pipe, and answers on another with the exit status.

    It adds the word `spent` if it is not fit for another. PAREDOWN_PIPES names the two.
    """

    def __init__(
        self,
        start: Callable[[tuple[int, int]], "Popen[bytes]"],
        loaded: Overlay,
        helpers: re.Pattern[str],
    ) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        try:
            self._process = start((their_requests, their_replies))
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self._loaded, self._helpers, self._is_spent = loaded, helpers, False

    @property
    def pids(self) -> list[int]:
        found = [self._process.pid]
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    found += [child.pid] if self._helpers.search(" ".join(child.cmdline())) else []
        return found

    def serves(self, loaded: Overlay) -> bool:
        return not self._is_spent and self._process.poll() is None and loaded == self._loaded

    def run(self, limits: Limits, output: Path, grace: float) -> Ending:
        """The run's time starts after `grace` seconds."""
        watch = Watch(limits, output, self._process.pid)
        watch.restart(grace)
        with contextlib.suppress(BrokenPipeError):
            os.write(self._requests, b"\n")
        while (status := self._status()) is None:
            if exceeded := watch.exceeded():
                self._end()
                if exceeded == "cancelled":
                    raise Cancelled
                return Ending(None, exceeded)
        return Ending(status)

    def close(self) -> None:
        self._end()
        os.close(self._requests)
        os.close(self._replies)

    def _end(self) -> None:
        if self._process.poll() is None:
            processes.kill_tree(self._process.pid)
        self._process.wait()

    def _status(self) -> int | None:
        if not select.select([self._replies], [], [], POLL_SECONDS)[0]:
            return self._process.poll()
        if not (reply := os.read(self._replies, 64).split()):
            return processes.wait_briefly(self._process)
        self._is_spent = _SPENT in reply
        return int(reply[0])


class Served(Framework):
    helpers: ClassVar[re.Pattern[str]] = re.compile(r"(?!)")
    """Matches the command lines of the server's own children, which outlast a run."""
    keeps_the_project: ClassVar[bool] = True
    """Then a server is replaced when any file changes but the test's."""
    can_be_warm = os.name == "posix"

    _seconds_to_start = 0.0
    """These do not count: the time limit may have been set by a warm run."""

    def is_served(self, order: Order) -> bool:
        return self.warm and not order.plain

    def call(
        self,
        station: Station,
        version: Version,
        order: Order,
        command: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
    ) -> Ending:
        """If the order `is_served`, `command` starts the server, unless the station has one."""
        if not self.is_served(order):
            return station.call(command, cwd, env, grace=self._seconds_to_start)
        overlay = self.overlay(version, station.side or Side.CURRENT)
        others = {path: text for path, text in overlay.items() if path != self.launch.file}
        loaded, server = others if self.keeps_the_project else {}, station.resident
        if isinstance(server, Server) and server.serves(loaded):
            return server.run(self.limits, station.workspace.output, grace=0)

        def start(pipes: tuple[int, int]) -> "Popen[bytes]":
            named = {"PAREDOWN_PIPES": " ".join(map(str, pipes))}
            return station.start(command, cwd, {**env, **named}, pipes)

        station.close()
        station.resident = server = Server(start, loaded, self.helpers)
        started = time.monotonic()
        ending = server.run(self.limits, station.workspace.output, self._seconds_to_start)
        if not self._seconds_to_start and not ending.exceeded:
            self._seconds_to_start = time.monotonic() - started
        return ending
