"""Reads what the plugin wrote during a run, and says what came of it."""

import contextlib
import re
import signal
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from paredown.gate.outcome import Failure, Frame, Kind, Outcome
from paredown.gate.signature import HANG
from paredown.sandbox.processes import Ending
from paredown.syntax.focus import Deed

_CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE")
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


class _Entry(Struct, tag_field="record"):
    pass


class Session(_Entry, tag="session"):
    python: str
    pytest: str


class Uncollected(_Entry, tag="uncollected"):
    skipped: bool
    text: str


class Collected(_Entry, tag="collected"):
    names: list[str]
    chosen: int


class Result(_Entry, tag="result"):
    outcome: str
    phase: str
    text: str
    failure: Failure | None = None


class Test(_Entry, tag="test"):
    name: str
    function: str
    is_target: bool
    results: list[Result] = []

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failure]

    @property
    def passed(self) -> bool:
        return bool(self.results) and all(r.outcome == "passed" for r in self.results)


class Case(Struct):
    rows: dict[str, int]
    values: dict[str, str]


class Cases(_Entry, tag="case"):
    cases: list[Case]
    number: int


class Imports(_Entry, tag="imports"):
    early: dict[str, str | None]
    """Those made during collection."""
    all: dict[str, str | None]
    path: list[str]
    patterns: list[tuple[str, int]]


class Lines(_Entry, tag="lines"):
    ran: dict[str, list[int]]
    deeds: list[tuple[str, int, Deed]]


class Uses(_Entry, tag="uses"):
    opened: list[str] = []
    modules: list[str] = []
    fixtures: list[str] = []
    shared_parameters: list[str] = []
    leaks: list[str] = []


_AnyEntry = Session | Uncollected | Collected | Result | Test | Cases | Imports | Lines | Uses
_DECODER: msgspec.json.Decoder[_AnyEntry] = msgspec.json.Decoder(_AnyEntry)


@dataclass
class Record:
    ending: Ending
    log: str
    stack: tuple[Frame, ...] = ()
    """Where the run was when it crashed or hung."""
    session: Session | None = None
    uncollected: list[Uncollected] = field(default_factory=list)
    collected: Collected | None = None
    tests: list[Test] = field(default_factory=list)
    cases: Cases | None = None
    imports: Imports | None = None
    lines: Lines | None = None
    uses: Uses = field(default_factory=Uses)

    @classmethod
    def read(cls, folder: Path, root: Path, ending: Ending, log: str) -> "Record":
        record = cls(ending, log, _read_stack(folder / "stack", root))
        with contextlib.suppress(OSError, msgspec.DecodeError):  # a run may die in mid-line
            for line in (folder / "record").read_bytes().splitlines():
                record._add(_DECODER.decode(line))
        return record

    def _add(self, entry: _AnyEntry) -> None:
        match entry:
            case Uncollected():
                self.uncollected.append(entry)
            case Test():
                self.tests.append(entry)
            case Result():
                self.tests[-1].results.append(entry)
            case _:
                setattr(self, type(entry).__name__.lower(), entry)

    @property
    def target(self) -> Test | None:
        return self.tests[-1] if self.tests and self.tests[-1].is_target else None

    def outcome(self) -> Outcome:
        """Only a positive record counts. The exit status alone never does."""
        test = self.target
        if test is None:
            kind, detail = self._why_nothing_ran()
            return Outcome(kind, detail=detail, exit_status=self.ending.status)
        kind, failure, detail = self._verdict_on(test)
        earlier = [(t.function, r) for t in self.tests[:-1] for r in t.failures]
        later = [("", r) for r in test.failures if failure and r.phase != failure.phase]
        errors = [
            f"{result.failure.type} in {name or result.phase}"
            for name, result in earlier + later
            if result.failure
        ]
        ran = self.lines.ran if self.lines else {}
        reached = frozenset((path, line) for path, lines in ran.items() for line in lines)
        return Outcome(kind, failure, tuple(errors), detail, test.name, self.ending.status, reached)

    def _verdict_on(self, test: Test) -> tuple[Kind, Failure | None, str]:
        exceeded, status = self.ending.exceeded, self.ending.status
        if exceeded:
            hung = exceeded.startswith("time") and self.stack and not test.failures
            return Kind.KILLED, Failure("call", HANG, "", self.stack) if hung else None, exceeded
        if test.failures:
            return Kind.FAILED, test.failures[0].failure, test.failures[0].text
        if status is not None and status < 0:
            name = next((s.name for s in signal.Signals if s == -status), f"signal {-status}")
            if name in _CRASHES:
                return Kind.FAILED, Failure("call", name, "", self.stack), name
            return Kind.KILLED, None, f"by {name}"
        if test.passed and self.ending.status in (0, 1):
            return Kind.PASSED, None, ""
        reasons = [result.text for result in test.results if result.text]
        return (
            Kind.DID_NOT_RUN,
            None,
            next(iter(reasons), f"pytest exited early, with status {status}"),
        )

    def _why_nothing_ran(self) -> tuple[Kind, str]:
        if self.ending.exceeded:
            return Kind.KILLED, self.ending.exceeded
        for entry in self.uncollected:
            return Kind.DID_NOT_RUN if entry.skipped else Kind.DID_NOT_BUILD, entry.text
        if self.collected is None or (self.collected.chosen and not self.tests):
            return Kind.DID_NOT_BUILD, self.log.strip()
        return Kind.DID_NOT_RUN, "there is no such test"


def _read_stack(file: Path, root: Path) -> tuple[Frame, ...]:
    """The project's frames in a faulthandler dump: the crashed thread's, else the main one's."""
    try:
        threads = file.read_text(errors="replace").split("\n\n")
    except OSError:
        return ()
    threads = [thread for thread in threads if _DUMPED_FRAME.search(thread)]
    threads.sort(key=lambda thread: "Current thread" in thread)
    frames = []
    for escaped, line, function in _DUMPED_FRAME.findall(threads[-1]) if threads else ():
        path = Path(re.sub(r"\\(?:x(\w\w)|u(\w{4}))", _unescape, escaped))
        if path.is_relative_to(root):
            frames.append(Frame(path.relative_to(root).as_posix(), int(line), function))
    return tuple(reversed(frames))


def _unescape(match: re.Match[str]) -> str:
    try:
        return chr(int(match[1] or match[2], 16))
    except ValueError:
        return match[0]
