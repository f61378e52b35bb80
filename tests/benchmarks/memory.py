"""The peak memory of paredown's own processes, as opposed to the test runs that they start."""

import contextlib
import threading
import time

import psutil

POLL_SECONDS = 0.01


class PeakMemory:
    def __init__(self) -> None:
        self.megabytes = 0.0

    def watch(self, command_pid: int) -> None:
        threading.Thread(target=self._poll, args=[psutil.Process(command_pid)], daemon=True).start()

    def _poll(self, command: psutil.Process) -> None:
        while command.is_running():
            with contextlib.suppress(psutil.Error):
                own = [command, *command.children()]  # its one child is the job
                server = sum(process.memory_info().rss for process in own)
                self.megabytes = max(self.megabytes, server / 1e6)
            time.sleep(POLL_SECONDS)
