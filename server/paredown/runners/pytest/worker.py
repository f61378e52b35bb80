"""Our end of the warm worker, inside/paredown_worker.py."""

import contextlib
import os
import select
from collections.abc import Callable
from pathlib import Path
from subprocess import Popen

from paredown.sandbox import processes
from paredown.sandbox.confinement import Confinement
from paredown.sandbox.processes import POLL_SECONDS, Ending, Limits, Watch


class Worker:
    def __init__(
        self, start: Callable[[tuple[int, int]], "Popen[bytes]"], confinement: Confinement
    ) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self.process = start((their_requests, their_replies))
        os.close(their_requests)
        os.close(their_replies)
        self.pids = [self.process.pid]
        """The fork points, the earliest first, and then the run."""
        self._confinement, self._ours = confinement, dict[bytes, int]()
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
                    ours = self._ours[pid] = self._confinement.pid_of(self.process, int(pid))
                    if ours in self.pids:
                        self.could_not_fork = True
                    else:
                        self.pids.append(ours)
                    watch.follow(ours)
                case [b"stale"] if len(self.pids) == 1:
                    self.retired = True
                case [b"stale"]:
                    self._request()
                case [b"ended", pid, status]:
                    if (ours := self._ours.pop(pid, 0)) in self.pids:
                        del self.pids[self.pids.index(ours) :]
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
