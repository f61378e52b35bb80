"""Reads what probes/python/paredown_watch.py wrote during a run, of pytest or of unittest."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from paredown.core.test_id import TestId
from paredown.readers.record import (
    Capture,
    Collected,
    Entry,
    Lines,
    Record,
    Result,
    Test,
    Tools,
    Uncollected,
    Uses,
    entries,
)
from paredown.readers.traces import Site, plain, python
from paredown.readers.traces.side_errors import printed_errors
from paredown.sandbox.processes import Ending


class Parameters(Struct):
    """Those of one case of a parameterized test."""

    rows: dict[str, int]
    values: dict[str, str]


class Parameterized(Entry, tag="case"):
    cases: list[Parameters]
    number: int
    """The target's index among them."""


class CaseRows(Entry, tag="rows"):
    of: dict[str, dict[str, int]]
    """For each of several named cases, its row in each table."""


class Imports(Entry, tag="imports"):
    early: dict[str, str | None]
    """Those made during collection."""
    all: dict[str, str | None]
    path: list[str]
    patterns: list[tuple[str, int]]


class _Session(Entry, tag="session"):
    python: str
    pytest: str
    seed_options: tuple[str, ...]


class _SideError(Entry, tag="error"):
    type: str


class _Finished(Entry, tag="finished"):
    """pytest has been through all its tests."""


class _Printed(Entry, tag="printed"):
    """What the runner kept from the log."""

    text: str


class _Collected(Entry, tag="collected"):
    names: list[str]
    chosen: int


class _Started(Entry, tag="test"):
    name: str
    function: str
    is_target: bool = False


_AboutTests = _Collected | Uncollected | _Started | Result | Parameterized | CaseRows | _Finished
_AnyEntry = _AboutTests | Tools | _Session | Imports | Lines | Uses | _SideError | _Printed


@dataclass
class ProbeRecord(Record):
    parameterized: Parameterized | None = None
    rows: CaseRows = field(default_factory=lambda: CaseRows({}))
    imports: Imports | None = None
    has_finished: bool = False

    @classmethod
    def of(cls, capture: Capture, until_failure: bool = False) -> "ProbeRecord":
        # The copy will be gone when the log is read.
        log = capture.log_tail.replace(os.path.join(capture.root, ""), "")
        stack = python.dumped(
            plain(capture.files.get("stack", "")), Site(capture.root, capture.temp)
        )
        record = cls(capture.ending, log, stack, side_errors=printed_errors(plain(capture.log)))
        for entry in entries(capture.files.get("record", ""), _AnyEntry):
            record._add(entry)
        record.failing = [test for test in record.tests if test.is_target and test.failures]
        if until_failure and record.failing:
            record._end_at(record.failing[0])
        return record

    def _end_at(self, target: Test) -> None:
        """Any later cases ran only to be listed, and how they ended is not the target's affair."""
        self.stopped_early = str(self.tests[-1].id) in list(self.rows.of)[:-1]
        if target is not self.tests[-1]:
            self.tests, self.ending = self.tests[: self.tests.index(target) + 1], Ending(1)

    @property
    def ended_properly(self) -> bool:
        """Options and plugins give a finished session statuses of their own."""
        return self.has_finished or self.ending.status in (0, 1)

    def by_file(self, files: Sequence[str]) -> dict[str, Record]:
        """A record for each of these files, and for any other that has a test or an error."""
        records: dict[str, Record] = {}

        def of(file: str) -> Record:
            if file not in records:
                collected = self.collected and Collected([], chosen=0)
                records[file] = Record(self.ending, self.log, self.stack, self.versions)
                records[file].collected = collected
            return records[file]

        for test in self.tests:
            of(test.id.file).tests.append(test)
        for name in self.collected.names if self.collected else ():
            if collected := of(name.file).collected:
                collected.names.append(name)
        for entry in self.uncollected:  # it may be of a folder, whose conftest.py is broken
            place = f"{entry.file or '.'}/".removeprefix("./")
            inside = [file for file in files if f"{file}/".startswith(place)]
            for file in inside or filter(None, [entry.file]):
                of(file).uncollected.append(entry)
        return records | {file: of(file) for file in files}

    def _add(self, entry: _AnyEntry) -> None:
        match entry:
            case Tools():
                self.versions = entry.versions
            case _Session():
                self.versions = {"Python": entry.python, "pytest": entry.pytest}
                self.seed_options = entry.seed_options
            case Uncollected():
                self.uncollected.append(entry)
            case _Collected():
                self.collected = Collected(list(map(TestId.parse, entry.names)), entry.chosen)
            case _Started():
                test, function = map(TestId.parse, (entry.name, entry.function))
                self.tests.append(Test(test, function, entry.is_target))
            case CaseRows():
                self.rows = entry
            case _Finished():
                self.has_finished = True
            case _SideError():
                self.side_errors.append(entry.type)
            case _Printed():
                self.side_errors += printed_errors(plain(entry.text))
            case Result():
                for started in self.tests[-1:]:
                    started.results.append(entry)
            case _:
                setattr(self, type(entry).__name__.lower(), entry)
