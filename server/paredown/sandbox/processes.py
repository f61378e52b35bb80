"""Supervised processes: limits on time, memory and output, and nothing left running."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from paredown.core.errors import Cancelled
from paredown.core.plan import Cancel
from paredown.sandbox import windows

OUTPUT_LIMIT = 64 * 2**20
MARKER = "PAREDOWN_WORKSPACE"
"""Set for every run and inherited, so that a process is found even after it has detached."""
POLL_SECONDS = 0.02
_POLLS_PER_WEIGHING, _POLLS_PER_MEASURING = 10, 100
_HEAVY_RUNS = 4
_LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")


@dataclass(frozen=True)
class Ending:
    status: int | None
    """Negative for a signal. None if we ended it, and then `exceeded` says why."""
    exceeded: str | None = None
    timed_out: bool = False

    @classmethod
    def after(cls, duration: str) -> "Ending":
        return cls(None, f"time: still running after {duration}", timed_out=True)

    def unless_cancelled(self) -> "Ending":
        if self is _CANCELLED:
            raise Cancelled
        return self


_CANCELLED = Ending(None, "cancelled")


@dataclass(frozen=True)
class Limits:
    timeout: float | None = None
    cancelled: Cancel = lambda: False
    disk: int | None = None
    """For all that a workspace holds."""
    is_for_silence: bool = False
    """Whether the time starts again whenever the run reports or prints something."""
    when_heavy: Callable[[], object] = lambda: None
    """Called when the run takes so much memory that a few like it could exceed the limit."""


@cache
def memory_limit() -> int:
    return psutil.virtual_memory().total // 2


class Watch:
    """Holds one run to the limits."""

    def __init__(self, limits: Limits, output: Path, pid: int) -> None:
        self._limits, self._output, self._said = limits, output, 0
        self.follow(pid)

    def follow(self, pid: int) -> None:
        """From now on this process is the run, and its time starts."""
        self.pid, self._started, self._polls = pid, time.monotonic(), 0

    def restart(self, grace: float = 0) -> None:
        """The time so far does not count, nor do the next `grace` seconds."""
        self._started = time.monotonic() + grace

    def exceeded(self) -> Ending | None:
        """How the run must end, if it has gone too far."""
        limits, memory = self._limits, memory_limit()
        self._polls += 1
        if limits.cancelled():
            return _CANCELLED
        if limits.is_for_silence and self._said != (said := _output_size(self._output)):
            self._said, self._started = said, max(self._started, time.monotonic())
        if limits.timeout and time.monotonic() - self._started > limits.timeout:
            return Ending.after(f"{limits.timeout:.3g} s")
        weight = _memory_of(self.pid) if self._polls % _POLLS_PER_WEIGHING == 0 else 0
        if weight > memory:
            return Ending(None, f"memory: more than {memory / 2**30:.1f} GiB")
        if weight > memory / _HEAVY_RUNS:
            limits.when_heavy()
        is_due = self._polls % _POLLS_PER_MEASURING == 0
        if limits.disk and is_due and _size_of(self._output.parent) > limits.disk:
            return Ending(None, f"disk: more than {limits.disk / 2**30:.1f} GiB")
        return _output_exceeded(self._output)

    def until(self, ended: Callable[[], int | None]) -> Ending:
        """Poll `ended`, which may block for POLL_SECONDS, and end the run if it goes too far."""
        exceeded = None
        while (status := ended()) is None:
            if exceeded := exceeded or self.exceeded():  # again and again: it may just have forked
                kill_tree(self.pid)
        _kill_group(self.pid)
        return (exceeded or _output_exceeded(self._output) or Ending(status)).unless_cancelled()


def _output_size(folder: Path) -> int:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sum(entry.stat().st_size for entry in entries)
    return 0


def _output_exceeded(folder: Path) -> Ending | None:
    if _output_size(folder) > OUTPUT_LIMIT:
        return Ending(None, f"output: more than {OUTPUT_LIMIT // 2**20} MiB")
    return None


def start(
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    log: Path,
    fds: Collection[int] = (),
    kind: "type[subprocess.Popen[bytes]]" = subprocess.Popen,
) -> "subprocess.Popen[bytes]":
    """Output goes to a file, so that no grandchild can hold a pipe open against us."""
    with log.open("ab") as output:
        return kind(
            windows.runnable(command, cwd, env) if windows.IS_HERE else command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=tuple(fds),
            start_new_session=True,
        )


def wait_briefly(process: "subprocess.Popen[bytes]") -> int | None:
    if sys.platform == "linux" and process.returncode is None:
        with contextlib.suppress(OSError, AttributeError):  # before Linux 5.3, or its headers
            _await_end(process.pid)
            return process.poll()
    try:
        return windows.status_as_on_posix(process.wait(POLL_SECONDS))
    except subprocess.TimeoutExpired:
        return None


def _await_end(pid: int) -> None:
    """`Popen.wait` would look again and again, and still notice it late."""
    assert sys.platform == "linux"
    handle, waiting = os.pidfd_open(pid), select.poll()
    try:
        waiting.register(handle, select.POLLIN)
        waiting.poll(POLL_SECONDS * 1000)
    finally:
        os.close(handle)


def kill_tree(pid: int) -> None:
    """With no grace: a candidate has nothing to save, and may ignore anything gentler."""
    family = _family(pid)
    _kill_group(pid)
    for process in family:
        with contextlib.suppress(psutil.Error):
            process.kill()
    if windows.IS_HERE:  # until they are gone, their files cannot be removed
        psutil.wait_procs(family, timeout=5)


class Strays:
    """Finds the processes that runs under `home` have left behind, wherever they went."""

    def __init__(self, home: Path, known: Collection[int] = ()) -> None:
        self._home = home
        self._known = set(known)
        self._dying: set[int] = set()

    def kill(self, spared: Collection[int] = ()) -> None:
        while new := self._new_pids().difference(spared):
            found = [pid for pid in new if was_started_in(self._home, pid)]
            for pid in found:
                kill_tree(pid)
            self._dying |= {*found, *filter(_is_a_follower, new)}
            if not found:
                break
        self._dying = {pid for pid in self._dying if not _reap(pid)}

    def _new_pids(self) -> set[int]:
        present = set(psutil.pids())
        new, self._known = present - self._known, present
        return new


def was_started_in(home: Path, pid: int) -> bool:
    """By a run there. Where its environment is hidden, as macOS may do, its folder tells."""
    place = None
    with contextlib.suppress(psutil.Error, OSError):
        process, variables = psutil.Process(pid), {}
        with contextlib.suppress(psutil.AccessDenied):
            variables = process.environ()
        is_hidden = not variables and sys.platform == "darwin" and not process.terminal()
        place = process.cwd() if is_hidden else variables.get(MARKER)
    return place is not None and Path(place).is_relative_to(home)


def adopt_orphans() -> None:
    """On Linux, even a daemon that clears its environment then stays a child of this process."""
    if sys.platform == "linux":
        import ctypes

        set_child_subreaper = 36
        ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0)


def kill_children() -> None:
    for child in psutil.Process().children():
        kill_tree(child.pid)
        with contextlib.suppress(psutil.Error):
            child.wait(1)


def _is_a_follower(pid: int) -> bool:
    """What we start leads a session or is in ours, so no `Popen` waits for any other process."""
    try:
        return hasattr(os, "getsid") and os.getsid(pid) not in (pid, os.getsid(0))
    except OSError:
        return False


def _reap(pid: int) -> bool:
    """Adopted orphans stay zombies until then. False for a child that has not ended yet."""
    try:
        return sys.platform != "linux" or os.waitpid(pid, os.WNOHANG)[0] == pid
    except ChildProcessError:
        return True


def _kill_group(pid: int) -> None:
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _family(pid: int) -> list[psutil.Process]:
    family, pids = [], [pid]
    for each in pids:  # it grows
        with contextlib.suppress(psutil.Error):
            family.append(process := psutil.Process(each))
            if not _LISTS_CHILDREN:
                return [process, *process.children(recursive=True)]
            pids += children_of(each)
    return family


def children_of(pid: int) -> list[int]:
    """Where Linux lists them, that saves reading about every process of the machine."""
    found: list[int] = []
    with contextlib.suppress(OSError, psutil.Error):
        if not _LISTS_CHILDREN:
            return [child.pid for child in psutil.Process(pid).children()]
        for thread in os.listdir(f"/proc/{pid}/task"):
            with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/children") as file:
                found += map(int, file.read().split())
    return found


def _size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _memory_of(pid: int) -> int:
    total = 0
    for process in _family(pid):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total
