"""For the adapters of runners that first build, and then run."""

import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from paredown.readers.record import Uncollected
from paredown.readers.traces import Site, diagnostics
from paredown.sandbox.building import call_building
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot


def build_and_run(
    slot: RunSlot,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    built: re.Pattern[bytes],
) -> Ending:
    """Only the running is timed. It begins when the output shows `built`."""
    began = time.monotonic()

    def tests_begin() -> None:
        slot.build_seconds += time.monotonic() - began

    return call_building(slot, command, cwd, env, built, tests_begin)


def build_failure(text: str, site: Site, match: str | None) -> list[Uncollected]:
    """With the compiler's own text, all of which --match may search."""
    read = diagnostics.unbuilt(list(diagnostics.errors(text, site)), match)
    return [Uncollected(False, text.strip(), read[0].failure if read else None)]


def versions_in(log: str, tool: str, printed: re.Pattern[str]) -> tuple[dict[str, str], str]:
    """A first run's log starts with the tool's version. The rest of it is returned too."""
    found = printed.match(log)
    return ({tool: found[1]}, log[found.end() :]) if found else ({}, log)
