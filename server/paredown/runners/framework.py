"""A runner whose framework leaves a report: one step runs it, and a pure one reads what it left."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from paredown.gate.outcome import Side
from paredown.runners.record import Record, Test
from paredown.runners.runner import Order, Runner
from paredown.runners.station import Station
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version


@dataclass(frozen=True)
class Capture:
    """The raw output of one run."""

    ending: Ending
    files: Mapping[str, str]
    """The station's output folder, by name. `log` is all that was printed."""
    root: Path
    """Of the copy."""
    temp: Path


class Framework(Runner):
    """Only `start` and `warm_up` may need the toolchain, so that a recording can stand in."""

    case: str | None = None
    """The followed case, as the runner spelled it at first."""

    @abstractmethod
    def start(self, station: Station, version: Version, order: Order) -> Ending:
        """Run the `selection`, and leave all that `read` needs in the station's output folder."""

    @abstractmethod
    def read(self, capture: Capture, version: Version) -> Record:
        """Every test of the file that was reported, in the order of running; none as the target."""

    def selection(self, version: Version, order: Order) -> list[str]:
        """`FILE::NAME`s, or FILE for all of it. To run more than this does no harm."""
        if order.company:
            return [self.launch.file]
        if order.by_name or self.case is None:
            return list(version.tests)
        return [*version.tests[:-1], self.case]

    def capture(self, station: Station, version: Version, side: Side, order: Order) -> Capture:
        ending, workspace = self.start(station, version, order), station.workspace
        left = (file for file in workspace.output.iterdir() if file.is_file())
        texts = {file.name: file.read_bytes().decode(errors="replace") for file in left}
        files = {name: text for name, text in texts.items() if text}
        return Capture(ending, files, workspace.root, workspace.temp)

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        record = self.read(self.capture(station, version, side, order), version)
        return replace(record, tests=self._up_to_the_target(record.tests, version, order))

    def follow(self, version: Version, record: Record) -> bool:
        if not record.target or any(test.function != version.tests[-1] for test in record.tests):
            return False
        self.case = record.target.name
        return True

    def _up_to_the_target(self, tests: list[Test], version: Version, order: Order) -> list[Test]:
        if order.by_name or self.case is None:
            named = [test for test in tests if _is_named(test, version.tests[-1])]
        else:
            named = [test for test in tests if test.name == self.case][:1]
        if not named:
            return []
        failed = (test for test in named if test.failures and order.until_failure)
        target = next(failed, named[-1])
        earlier = [
            test
            for test in tests[: next(at for at, test in enumerate(tests) if test is target)]
            if order.company or test in named or test.function in version.tests[:-1]
        ]
        return [*earlier, msgspec.structs.replace(target, is_target=True)]


def _is_named(test: Test, name: str) -> bool:
    return any(n == name or n.startswith(f"{name}::") for n in (test.name, test.function))
