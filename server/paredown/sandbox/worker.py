"""Warm workers: test runners that stay alive between runs.

A worker makes a run for each line on one pipe, and answers with lines on another. PAREDOWN_PIPES
names the two. The usual answer is the exit status, and `spent` if it is not fit for another run.
"""

import contextlib
import os
import re
import select
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.sandbox import processes
from paredown.sandbox.processes import POLL_SECONDS, Ending
from paredown.sandbox.slot import RunSlot

NO_HELPERS = re.compile(r"(?!)")
CLOSED = [b"closed"]
_SPENT = b"spent"


class Channel:
    """A worker's process, and the pipes to it."""

    def __init__(
        self, slot: RunSlot, command: Sequence[str], cwd: Path, env: Mapping[str, str]
    ) -> None:
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        pipes = their_requests, their_replies
        try:
            named = {"PAREDOWN_PIPES": " ".join(map(str, pipes))}
            self.process = slot.start(command, cwd, {**env, **named}, pipes)
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self._unread = b""

    def request(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(self._requests, b"\n")

    def reply(self) -> list[bytes]:
        """The words of the next line: none if it has not come yet, and `CLOSED` if none will."""
        if b"\n" not in self._unread and select.select([self._replies], [], [], POLL_SECONDS)[0]:
            self._unread += os.read(self._replies, 4096) or b"closed\n"
        line, _, self._unread = self._unread.partition(b"\n")
        return line.split()

    def status_after(self, reply: list[bytes]) -> int | None:
        """The process's exit status, if it has ended without an answer."""
        return processes.wait_briefly(self.process) if reply == CLOSED else self.process.poll()

    def kill(self) -> None:
        if self.process.poll() is None:
            processes.kill_tree(self.process.pid)
        self.process.wait()

    def close(self) -> None:
        self.kill()
        os.close(self._requests)
        os.close(self._replies)


class Worker:
    def __init__(
        self, channel: Channel, loaded: Overlay, helpers: re.Pattern[str] = NO_HELPERS
    ) -> None:
        """`loaded` are files that it keeps in memory. `helpers` matches the command lines of its
        children that outlast a run."""
        self._channel, self._loaded, self._helpers = channel, loaded, helpers
        self._is_spent = False

    @property
    def pids(self) -> list[int]:
        found = [self._channel.process.pid]
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(found[0]).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if self._helpers.search(" ".join(child.cmdline())):
                        found.append(child.pid)
        return found

    def serves(self, loaded: Overlay) -> bool:
        is_alive = self._channel.process.poll() is None
        return is_alive and not self._is_spent and loaded == self._loaded

    def run(self, slot: RunSlot, grace: float = 0) -> Ending:
        """Make one run. Its time starts after `grace` seconds."""
        watch = slot.watch(self._channel.process.pid, grace)
        self._channel.request()
        while (status := self._status()) is None:
            if ending := watch.exceeded():
                self._channel.kill()
                return ending.unless_cancelled()
        return Ending(status)

    def close(self) -> None:
        self._channel.close()

    def _status(self) -> int | None:
        if (reply := self._channel.reply()) in ([], CLOSED):
            return self._channel.status_after(reply)
        self._is_spent = _SPENT in reply
        return int(reply[0])


class _StartUp:
    seconds = 0.0
    """They count toward no time limit, since a warm run may have set that."""


def call_worker(
    slot: RunSlot,
    plan: RunPlan,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    loaded: Overlay,
    helpers: re.Pattern[str] = NO_HELPERS,
) -> Ending:
    """Run in the slot's worker, which `command` starts. For a cold plan, just run `command`."""
    start_up = slot.shared[_StartUp]
    if not plan.uses_worker:
        return slot.call(command, cwd, env, grace=start_up.seconds)
    if isinstance(slot.server, Worker) and slot.server.serves(loaded):
        return slot.server.run(slot)
    slot.close_server()
    slot.server = worker = Worker(Channel(slot, command, cwd, env), loaded, helpers)
    started = time.monotonic()
    ending = worker.run(slot, start_up.seconds)
    if not start_up.seconds and not ending.exceeded:
        start_up.seconds = time.monotonic() - started
    return ending
