"""A runner whose framework leaves a report: one step runs it, and a pure one reads what it left."""

import shutil
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import ClassVar

import msgspec

from paredown.errors import bad_input
from paredown.gate.outcome import Side
from paredown.runners.case import Case
from paredown.runners.record import Record, Test
from paredown.runners.runner import Order, Runner
from paredown.runners.station import Station
from paredown.sandbox.processes import Ending
from paredown.syntax.focus import Place
from paredown.syntax.testcode import FoundTest, find_tests
from paredown.syntax.version import Source, Version

_find_tests = lru_cache(maxsize=8)(find_tests)


@dataclass(frozen=True)
class Capture:
    """The raw output of one run."""

    ending: Ending
    files: Mapping[str, str]
    """The station's output folder, by name. `log` is all that was printed."""
    root: Path
    """Of the copy."""
    temp: Path

    @property
    def log_tail(self) -> str:
        return self.files.get("log", "")[-4000:]


class Framework(Runner):
    """Only `start` and `warm_up` may need the toolchain, so that a recording can stand in."""

    cases_keep_order: ClassVar[bool] = True
    """Whether `read` lists a test's cases in the order of their rows. If not, titles tell."""

    case: Case | None = None

    @abstractmethod
    def start(self, station: Station, version: Version, order: Order) -> Ending:
        """Run the `selection`, and leave all that `read` needs in the station's output folder."""

    @abstractmethod
    def read(self, capture: Capture, version: Version) -> Record:
        """Every test of the file that was reported, in the order of running; none as the target."""

    def is_named(self, test: Test, name: str) -> bool:
        """Whether the user's `FILE::NAME` means this test, or a group that it is in."""
        return any(n == name or n.startswith(f"{name}::") for n in (test.name, test.function))

    # What `start` and `read` lean on

    def selection(self, version: Version, order: Order) -> list[str]:
        """`FILE::NAME`s, or FILE for all of it. To run more than this does no harm.

        A name that is `declared` stands for all its cases; any other is spelled as in a run.
        """
        if order.company:
            return [self.launch.file]
        if order.by_name or self.case is None or self.case.moves:
            return list(version.tests)
        return [*version.tests[:-1], self.case.name]

    def source(self, version: Version) -> Source:
        """Of the test file."""
        file = self.launch.file
        return version.sources.get(file) or Source.original(self.original(file))

    def original(self, path: str) -> bytes:
        """As the editor or the disk has it. Empty if it has gone."""
        if path in self.base:
            return unsaved if isinstance(unsaved := self.base[path], bytes) else b""
        try:
            return (self.launch.root / path).read_bytes()
        except OSError:
            return b""

    def declarations(self, version: Version) -> list[FoundTest]:
        return _find_tests(self.launch.file, self.source(version).text)

    def declared(self, version: Version, test: str) -> FoundTest | None:
        """The test that `FILE::NAME` names, if the source spells it so."""
        name = test.partition("::")[2]
        return next((found for found in self.declarations(version) if found.name == name), None)

    def tool(self, program: str, remedy: str) -> str:
        """The path of a program of the toolchain. Only for `start` and `warm_up`."""
        if self.launch.in_image:
            return program
        if found := shutil.which(program, path=self.launch.env.get("PATH")):
            return found
        message = f"{self.name} needs `{program}`, which is not on PATH. {remedy}"
        raise bad_input("no-toolchain", message)

    # The runner's seam

    def capture(self, station: Station, version: Version, side: Side, order: Order) -> Capture:
        ending, workspace = self.start(station, version, order), station.workspace
        left = (file for file in workspace.output.iterdir() if file.is_file())
        texts = {file.name: file.read_bytes().decode(errors="replace") for file in left}
        files = {name: text for name, text in texts.items() if text}
        return Capture(ending, files, workspace.root, workspace.temp)

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        record = self.read(self.capture(station, version, side, order), version)
        if self.case is None:
            self._note_cases(record.tests)
        return replace(record, tests=self._up_to_the_target(record.tests, version, order))

    def follow(self, version: Version, record: Record) -> bool:
        target = record.target
        if not target or any(test.name != target.name for test in record.tests):
            return False
        names = self._cases.get(target.function, [])
        namesakes = [at for at, name in enumerate(names) if name == target.name]
        if len(namesakes) < len(record.tests):
            return False
        index, source = namesakes[len(record.tests) - 1], self.source(version)
        self.case = Case.learn(source, target.function, names, index, self.cases_keep_order)
        return True

    @property
    def rows(self) -> tuple[Place, ...]:
        return self.case.rows if self.case else ()

    @cached_property
    def _cases(self) -> dict[str, list[str]]:
        """The names of each function's cases, in the fullest of the first runs."""
        return {}

    def _note_cases(self, tests: list[Test]) -> None:
        seen: dict[str, list[str]] = {}
        for test in tests:
            seen.setdefault(test.function, []).append(test.name)
        for function, names in seen.items():
            self._cases[function] = max(names, self._cases.get(function, []), key=len)

    def _up_to_the_target(self, tests: list[Test], version: Version, order: Order) -> list[Test]:
        if order.by_name or self.case is None:
            named = [test for test in tests if self.is_named(test, version.tests[-1])]
        else:
            cases = [test for test in tests if test.function == self.case.function]
            index = self.case.index_in(self.source(version), [test.name for test in cases])
            named = [] if index is None else [cases[index]]
        if not named:
            return []
        failed = (test for test in named if test.failures and order.until_failure)
        target = next(failed, named[-1])
        chosen = {id(test) for test in named if not test.name.startswith(f"{target.name}::")}
        earlier = [
            test
            for test in tests[: next(at for at, test in enumerate(tests) if test is target)]
            if order.company or id(test) in chosen or test.function in version.tests[:-1]
        ]
        return [*earlier, msgspec.structs.replace(target, is_target=True)]
