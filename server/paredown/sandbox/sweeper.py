"""Cleans up at once after a job that was killed outright, or has left large copies to remove."""

import contextlib
import os
import subprocess
import sys

from paredown.sandbox.processes import Strays
from paredown.sandbox.scratch import scratch_folders_of, sweep
from paredown.sandbox.undo import restore


def sweep_after_this_process(holding: int = subprocess.DEVNULL) -> bool:
    """A shell waits for this process to end, with `holding` open until it has swept.

    Otherwise a run that hangs would go on, with no time limit, until the next job starts.
    False where there is no such shell.
    """
    is_waiting = False
    if sys.platform != "win32":
        reader, _ = os.pipe()  # the other end closes with this process
        # Not in the arguments, which `pkill -f` would match.
        env = {**os.environ, "SWEEPER": sys.executable, "SWEEP": __name__, "JOB": str(os.getpid())}
        script = 'read -r _; exec "$SWEEPER" -P -m "$SWEEP" "$JOB"'
        with contextlib.suppress(OSError):
            subprocess.Popen(
                ["/bin/sh", "-c", script],
                stdin=reader,
                stdout=holding,
                stderr=subprocess.DEVNULL,
                env=env,
                process_group=0,
            )
            is_waiting = True
        os.close(reader)
    return is_waiting


def main(job: int) -> None:
    """Only now may its last run be undone: later, the user may have made those paths their own."""
    with contextlib.suppress(OSError, ValueError):
        for scratch in scratch_folders_of(job):
            Strays(scratch).kill()
            for cell in scratch.glob("cell-*"):
                with contextlib.suppress(OSError):
                    restore(cell)
    sweep()


if __name__ == "__main__":
    main(int(sys.argv[1]))
