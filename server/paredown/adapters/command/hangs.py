"""Makes a program that hangs print where it is stuck, by the signal that its runtime answers."""

import contextlib
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from paredown.sandbox import processes
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot

_SIGNALS = {"python": "SIGABRT", "node": "SIGINT", "ruby": "SIGINT", "R": "SIGINT"}
_FOR_OTHERS = "SIGQUIT"
"""Go and the JVM answer this one."""
_SHARE_OF_THE_TIMEOUT = 0.95
_SECONDS_TO_ANSWER = 5
_SECONDS_OF_SILENCE = 0.5


def call_and_probe(
    slot: RunSlot, command: Sequence[str], cwd: Path, env: Mapping[str, str]
) -> Ending:
    options = f"{env.get('NODE_OPTIONS', '')} --trace-sigint"
    process = slot.start(command, cwd, {**env, "NODE_OPTIONS": options})
    timeout, started, hung = slot.limits.timeout or float("inf"), time.monotonic(), False

    def ended() -> int | None:
        nonlocal hung
        status = processes.wait_briefly(process)
        if status is None and time.monotonic() - started > timeout * _SHARE_OF_THE_TIMEOUT:
            hung = True
            _probe(process.pid, slot.workspace.log)
            processes.kill_tree(process.pid)
            return process.wait()
        return status

    ending = slot.watch(process.pid).until(ended)
    return Ending.after(f"{timeout:.3g} s") if hung else ending


def _probe(pid: int, log: Path) -> None:
    """The busiest process is the one that is asked."""
    if sys.platform == "win32":
        return
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(pid)
        family = [first, *first.children(recursive=True)][::-1]
        busiest = max(family, key=lambda process: sum(process.cpu_times()[:2]))
        program = Path(busiest.exe()).name
        name = next((s for start, s in _SIGNALS.items() if program.startswith(start)), _FOR_OTHERS)
        if sys.platform == "linux":
            busiest.rlimit(psutil.RLIMIT_CORE, (0, 0))
        size, deadline = log.stat().st_size, time.monotonic() + _SECONDS_TO_ANSWER
        busiest.send_signal(getattr(signal, name))
        while time.monotonic() < deadline and busiest.status() != psutil.STATUS_ZOMBIE:
            time.sleep(processes.POLL_SECONDS)
            if name == _FOR_OTHERS and (now := log.stat().st_size) != size:  # a JVM goes on
                size, deadline = now, min(deadline, time.monotonic() + _SECONDS_OF_SILENCE)
