"""Frameworks whose tests have titles, and nest. A reporter of ours writes a line for each."""

import contextlib
import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct

from paredown import jsontext
from paredown.errors import bad_input
from paredown.gate.outcome import Failure
from paredown.runners.framework import Capture
from paredown.runners.record import Collected, Entry, Record, Result, Test, Uncollected
from paredown.runners.runner import Order
from paredown.runners.served import Served
from paredown.runners.traces import Site, plain
from paredown.syntax.testcode import FoundTest, find_tests
from paredown.syntax.testcode.titles import HOLE, escaped
from paredown.syntax.version import Version


class Raised(Struct):
    type: str
    message: str
    stack: str
    phase: str = "call"
    values: str = ""
    causes: tuple["Raised", ...] = ()


class Tools(Entry, tag="tools"):
    versions: dict[str, str]


class Ran(Entry, tag="ran"):
    names: list[str]
    outcome: str
    line: int | None = None
    reason: str = ""
    errors: tuple[Raised, ...] = ()


class Finished(Entry, tag="finished"):
    """The file has been run, even if it had no tests."""


_AnyEntry = Tools | Ran | Uncollected | Finished


class Choice(Struct, frozen=True):
    """Tests to run, as a regular expression for each level of their names."""

    patterns: tuple[str, ...]
    is_exact: bool
    """If not, it may name a group, or have a title with `::` in it."""


class Titled(Served):
    anywhere = False
    """Whether the tests are looked for inside groups that their source does not show."""

    @abstractmethod
    def site(self, capture: Capture) -> Site: ...

    @abstractmethod
    def failure(self, raised: Raised, site: Site) -> Failure: ...

    def check(self, record: Record) -> None:
        if self.hang_after:
            raise bad_input(
                "unsupported",
                f"--hang cannot tell where a test of {self.name} is stuck. Use `paredown file "
                f"{self.launch.file} --hang -- COMMAND`, with the command that runs the test.",
            )

    def look_harder(self, record: Record) -> bool:
        missed = record.collected is not None and not any(
            result.outcome != "skipped" for test in record.tests for result in test.results
        )
        self.anywhere |= missed
        return missed

    def choices(self, version: Version, order: Order) -> list[Choice]:
        """Empty for the whole file."""
        return choices(self.declarations(version), self.selection(version, order))

    def original_choices(self, tests: Sequence[str]) -> list[Choice]:
        return choices(self.declarations(Version()), tests)

    def read(self, capture: Capture, version: Version) -> Record:
        record, site = Record(capture.ending, plain(capture.log_tail)), self.site(capture)
        is_finished = capture.ending.status == 0
        for entry in _entries(capture.files.get("record", "")):
            match entry:
                case Tools():
                    record.versions |= entry.versions
                case Uncollected():
                    record.uncollected.append(Uncollected(entry.skipped, site.steady(entry.text)))
                case Ran():
                    test = self._reported(version, entry.names, entry.line)
                    test.results = [self._result(raised, site) for raised in entry.errors]
                    test.results = test.results or [Result(entry.outcome, "call", entry.reason)]
                    record.tests.append(test)
                case Finished():
                    is_finished = True
        if is_finished or record.tests:
            record.collected = Collected([test.name for test in record.tests], chosen=0)
        return record

    def _reported(self, version: Version, names: Sequence[str], line: int | None) -> Test:
        """A test without results, from the names that it and its groups had in a run.

        `line` is one of its declaration, if the runner says.
        """
        text = self.source(version).text

        def fit(found: FoundTest) -> tuple[bool, bool, int]:
            first, last = (text.count(b"\n", 0, at) + 1 for at in (found.start, found.end))
            fixed = sum(len(pattern.replace(HOLE, "")) for pattern in found.patterns)
            return first <= (line or 0) <= last, found.parts == tuple(names), fixed

        # A function that declares tests may be called from within a group.
        plain, computed = _by_name(self.launch.file, text)
        tails = (tuple(names[start:]) for start in range(len(names)))
        fits = (plain.get(tail, []) + [f for f in computed if f.runs_as(tail)] for tail in tails)
        fitting = next(filter(None, fits), [])
        file, name = self.launch.file, "::".join(names)
        return Test(f"{file}::{name}", f"{file}::{max(fitting, key=fit).name if fitting else name}")

    def _result(self, raised: Raised, site: Site) -> Result:
        failure = self.failure(raised, site)
        said = (f"{each.type}: {site.steady(each.message)}" for each in (*raised.causes, raised))
        return Result.of(failure, "\n".join(said))


def choices(declarations: Sequence[FoundTest], tests: Sequence[str]) -> list[Choice]:
    names = [test.partition("::")[2] for test in tests]
    return [_choice(declarations, name) for name in names] if all(names) else []


def _choice(declarations: Sequence[FoundTest], name: str) -> Choice:
    for found in declarations:
        if found.name == name:
            return Choice(found.patterns, is_exact=True)
    for found in declarations:
        if match := re.fullmatch("::".join(f"({part})" for part in found.patterns), name):
            return Choice(tuple(map(escaped, match.groups())), is_exact=True)
    return Choice(tuple(map(escaped, name.split("::"))), is_exact=False)


@lru_cache(maxsize=8)
def _by_name(
    path: str, text: bytes
) -> tuple[dict[tuple[str, ...], list[FoundTest]], list[FoundTest]]:
    """The tests whose names are fixed, and the rest. A file may have thousands."""
    plain: dict[tuple[str, ...], list[FoundTest]] = {}
    computed = []
    for found in find_tests(path, text):
        if any(HOLE in pattern for pattern in found.patterns):
            computed.append(found)
        else:
            plain.setdefault(found.parts, []).append(found)
    return plain, computed


def _entries(text: str) -> list[_AnyEntry]:
    found = []
    with contextlib.suppress(msgspec.DecodeError):  # a run may die in mid-line
        for line in text.split("\n"):
            found.append(jsontext.decode(line, _AnyEntry))
    return found
