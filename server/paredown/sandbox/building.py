"""Runs a command that first builds. Its time starts with the tests, as a new copy is slow."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from paredown.sandbox import processes
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot

LONGEST_BUILD = 3600
_LONGEST_MARK = 200


def call_building(
    slot: RunSlot,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    built: re.Pattern[bytes],
    once_built: Callable[[], None],
    overhead: float = 0,
) -> Ending:
    """The build is over when the output shows `built`, or ends. The tool may add `overhead`."""
    building, tail = True, b""
    process = slot.start(command, cwd, env)
    watch = slot.watch(process.pid, LONGEST_BUILD)

    def ended() -> int | None:
        nonlocal building, tail
        status = processes.wait_briefly(process)
        if building:
            tail = tail[-_LONGEST_MARK:] + log.read()
            if status is not None or built.search(tail):
                building = False
                watch.restart(overhead)
                once_built()
        return status

    with slot.workspace.log.open("rb") as log:
        return watch.until(ended)
