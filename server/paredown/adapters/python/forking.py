"""Our end of pytest's worker, probes/python/paredown_worker.py, which forks for each run."""

import contextlib

import psutil

from paredown.sandbox import processes
from paredown.sandbox.processes import Ending, Limits
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.worker import CLOSED, Channel


class ForkingWorker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.pids = [channel.process.pid]
        """The fork points, the earliest first, and then the run."""
        self._ours: dict[bytes, int] = {}
        self._is_spent = False

    @property
    def is_fit(self) -> bool:
        return not self._is_spent and self._channel.process.poll() is None

    def gets_ready(self, limits: Limits) -> bool:
        """Wait for it. Until then no file may change, as it has yet to note those it has read."""
        while (reply := self._channel.reply()) == [] and not limits.cancelled():
            pass
        return reply == [b"ready"]

    def run(self, slot: RunSlot, busy_limit: float | None = None) -> Ending | None:
        """None if even its first fork point had read a file that has changed."""
        channel, watch = self._channel, slot.watch(self.pids[-1])
        started = is_stale = is_forked = is_looping = False
        channel.request()

        def ended() -> int | None:
            nonlocal started, is_stale, is_forked, is_looping
            match reply := channel.reply():
                case [b"running", pid]:
                    started = True
                    ours = self._ours[pid] = slot.confinement.pid_of(channel.process, int(pid))
                    if is_forked := ours not in self.pids:
                        self.pids.append(ours)
                    else:
                        slot.holds_resources = True
                    watch.follow(ours)
                case [b"stale"] if len(self.pids) == 1:
                    is_stale = True
                case [b"stale"]:
                    channel.request()
                case [b"ended", pid, status]:
                    if (ours := self._ours.pop(pid, 0)) in self.pids:
                        del self.pids[self.pids.index(ours) :]
                    if started:
                        return int(status)
                    watch.follow(self.pids[-1])
                case _ if reply in ([], CLOSED):
                    if is_forked and busy_limit and _busy_seconds(watch.pid) > busy_limit:
                        is_looping = True
                        processes.kill_tree(watch.pid)
                    return channel.status_after(reply)
            return None

        try:
            ending = watch.until(ended)
        finally:
            self._is_spent |= not started  # a request may still be in the pipe
        if is_looping:
            return Ending.after(f"{busy_limit:.3g} s of processor time")
        return None if is_stale else ending

    def close(self) -> None:
        for pid in reversed(self.pids[1:]):
            processes.kill_tree(pid)
        self._channel.close()


def _busy_seconds(pid: int) -> float:
    """Of the main thread, so that neither load nor more cores can add to it."""
    with contextlib.suppress(psutil.Error):
        for thread in psutil.Process(pid).threads():
            if thread.id == pid:
                return float(thread.user_time)
    return 0
