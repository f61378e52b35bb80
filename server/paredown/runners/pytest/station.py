"""A workspace with pytest in it: started afresh for each run, or forked from a warm worker."""

import contextlib
import os
import select
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

import msgspec

from paredown.runners.pytest.record import Record
from paredown.sandbox import processes
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import POLL_SECONDS, Ending, Limits, Watch
from paredown.sandbox.workspace import Workspace

_INSIDE = Path(__file__).parent / "inside"


@dataclass(frozen=True)
class Launch:
    """How the user would start pytest."""

    python: Path
    root: Path
    directory: str
    """From the root."""
    file: str
    env: Mapping[str, str]


class Station:
    def __init__(
        self, workspace: Workspace, launch: Launch, limits: Limits, shortcuts: list[str]
    ) -> None:
        """`shortcuts` are options for the warm worker alone."""
        self.workspace = workspace
        self.runs = 0
        self.holds_resources = False
        """Merely starting pytest takes a port, a thread or a process."""
        self._launch, self._limits, self._shortcuts = launch, limits, shortcuts
        self._worker: _Worker | None = None

    def warm_up(self, overlay: Overlay) -> None:
        """Let the worker import pytest while something else is going on."""
        self.workspace.reset(overlay)
        self._worker = _Worker(self)
        if not self._worker.gets_ready(self._limits):
            self.close()

    def run(self, overlay: Overlay, order: Mapping[str, object], warm: bool) -> Record:
        workspace = self.workspace
        if not warm:
            self.close()
        workspace.reset(overlay)
        if not self.runs:
            workspace.inherit_bytecode()
        self.runs += 1
        (workspace.home / "order.json").write_bytes(msgspec.json.encode(order))
        try:
            ending = self._run_warm() if warm else self._run_cold(order["company"] == "suite")
        finally:
            workspace.kill_strays(spared=self._worker.pids if self._worker else ())
        return Record.read(workspace.output, workspace.root, ending, workspace.log_tail())

    def close(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def start(
        self, module: str, whole_suite: bool = False, pipes: tuple[int, ...] = ()
    ) -> "Popen[bytes]":
        launch, workspace = self._launch, self.workspace
        cwd = workspace.root / launch.directory
        env = workspace.environment(launch.env) | {
            "PAREDOWN_ORIGINAL": str(launch.root),
            "PAREDOWN_COPY": str(workspace.root),
            "PAREDOWN_OUTPUT": str(workspace.output),
            "PYTHONPATH": os.pathsep.join(
                filter(None, (str(_INSIDE), launch.env.get("PYTHONPATH")))
            ),
            "PWD": str(cwd),
        }
        options = ["-p", "paredown_plugin", "-o", f"cache_dir={workspace.temp / 'pytest-cache'}"]
        if pipes:
            env["PAREDOWN_PIPES"] = " ".join(map(str, pipes))
            options += self._shortcuts
        files = [] if whole_suite else [os.path.relpath(workspace.root / launch.file, cwd)]
        command = [str(launch.python), "-m", module, *options, *files]
        return processes.start(command, cwd, env, workspace.log, pipes)

    def _run_cold(self, whole_suite: bool) -> Ending:
        process = self.start("pytest", whole_suite)
        watch = Watch(self._limits, self.workspace.output, process.pid)
        return watch.until(lambda: processes.wait_briefly(process))

    def _run_warm(self) -> Ending:
        while True:
            if self._worker and (self._worker.is_spent or self._worker.process.poll() is not None):
                self.close()
            self._worker = self._worker or _Worker(self)
            ending = self._worker.run(self._limits, self.workspace.output)
            self.holds_resources |= self._worker.could_not_fork
            if not self._worker.retired:
                return ending
            self.close()


class _Worker:
    """Our end of inside/paredown_worker.py."""

    def __init__(self, station: Station) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self.process = station.start("paredown_worker", pipes=(their_requests, their_replies))
        os.close(their_requests)
        os.close(their_replies)
        self.pids = [self.process.pid]
        """The fork points, the earliest first, and then the run."""
        self.could_not_fork = self.is_spent = False
        self.retired = False
        """Even its first point had read a file that has changed."""
        self._unread, self._closed = b"", False

    def gets_ready(self, limits: Limits) -> bool:
        """Until then no file may change: the worker has yet to note which ones it has read."""
        while (reply := self._reply()) == [] and not limits.cancelled:
            pass
        return reply == [b"ready"]

    def run(self, limits: Limits, output: Path) -> Ending:
        watch = Watch(limits, output, self.pids[-1])
        started = False
        self._request()

        def ended() -> int | None:
            nonlocal started
            match self._reply():
                case [b"running", pid]:
                    started = True
                    if int(pid) in self.pids:
                        self.could_not_fork = True
                    else:
                        self.pids.append(int(pid))
                    watch.follow(int(pid))
                case [b"stale"] if len(self.pids) == 1:
                    self.retired = True
                case [b"stale"]:
                    self._request()
                case [b"ended", pid, status]:
                    if int(pid) in self.pids:
                        del self.pids[self.pids.index(int(pid)) :]
                    if started:
                        return int(status)
                    watch.follow(self.pids[-1])
                case [b"closed"] | []:
                    return self._status()
            return None

        try:
            return watch.until(ended)
        finally:
            self.is_spent |= not started  # a request may still be in the pipe

    def close(self) -> None:
        for pid in reversed(self.pids[self.process.poll() is not None :]):
            processes.kill_tree(pid)
        self.process.wait()
        os.close(self._requests)
        os.close(self._replies)

    def _request(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(self._requests, b"\n")

    def _reply(self) -> list[bytes]:
        if b"\n" not in self._unread and select.select([self._replies], [], [], POLL_SECONDS)[0]:
            self._unread += os.read(self._replies, 4096) or b"closed\n"
        line, _, self._unread = self._unread.partition(b"\n")
        self._closed = line == b"closed"
        return line.split()

    def _status(self) -> int | None:
        return processes.wait_briefly(self.process) if self._closed else self.process.poll()
