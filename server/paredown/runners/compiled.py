"""A runner whose one command first builds and then runs. Only the running is timed."""

import hashlib
import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from paredown.runners.framework import Capture, Framework
from paredown.runners.record import Uncollected
from paredown.runners.station import Station
from paredown.runners.traces import diagnostics
from paredown.runners.traces.site import Site
from paredown.sandbox import processes
from paredown.sandbox.processes import Ending, Watch

_LONGEST_BUILD = 3600
_LONGEST_MARK = 200


class Compiled(Framework):
    def build_and_run(
        self,
        station: Station,
        command: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        built: re.Pattern[bytes],
    ) -> Ending:
        """The time starts when the output shows `built`, since a new copy builds for longer."""
        process, began = station.start(command, cwd, env), time.monotonic()
        watch, building, tail = (
            Watch(station.limits, station.workspace.output, process.pid),
            True,
            b"",
        )

        def ended() -> int | None:
            nonlocal building, tail
            status = processes.wait_briefly(process)
            if building:
                watch.restart()
                tail, seconds = tail[-_LONGEST_MARK:] + log.read(), time.monotonic() - began
                building = status is None and not built.search(tail) and seconds < _LONGEST_BUILD
                self.untimed += 0 if building else seconds
            return status

        with station.workspace.log.open("rb") as log:
            return watch.until(ended)

    def site(self, capture: Capture, directory: str) -> Site:
        return Site(capture.root, capture.temp, directory, self.snapshot.files)

    def unbuilt(self, text: str, site: Site) -> Uncollected:
        """Of several errors, the one that --match asks for is the failure."""
        wanted = re.compile(self.launch.match or "", re.MULTILINE)
        errors = list(diagnostics.errors(text, site))
        asked_for = [error for error in errors if wanted.search(f"{error.type}: {error.message}")]
        return Uncollected(False, text.strip(), next(iter(asked_for or errors), None))


def versions_in(log: str, tool: str, printed: re.Pattern[str]) -> tuple[dict[str, str], str]:
    """A first run's log starts with the tool's version. The rest of it is returned too."""
    found = printed.match(log)
    return ({tool: found[1]}, log[found.end() :]) if found else ({}, log)


def digest(text: str, site: Site) -> str:
    """Of all that a failure says, which its message may cut short."""
    steady = "\n".join(map(site.steady, text.splitlines()))
    return hashlib.sha256(steady.encode(errors="replace")).hexdigest()[:16]
