"""Starts the process of a job, which waits for its request on standard input."""

import atexit
import contextlib
import subprocess
import sys

_spares: list["subprocess.Popen[bytes]"] = []


def spawn_ahead() -> None:
    """Have the next job's process load while its request is being made."""
    if not _spares:
        with contextlib.suppress(OSError):  # `spawn` will say so
            _spares.append(_spawned())


def spawn() -> "subprocess.Popen[bytes]":
    with contextlib.suppress(IndexError):
        if (spare := _spares.pop()).poll() is None:
            return spare
    return _spawned()


def _spawned() -> "subprocess.Popen[bytes]":
    # -P keeps the project off the job's import path. Its own session keeps a terminal's
    # Ctrl-C from reaching it before we can say what that means.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "paredown.jobs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=-1,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


@atexit.register
def _end_the_spares() -> None:
    for process in _spares:
        with process:
            process.kill()
