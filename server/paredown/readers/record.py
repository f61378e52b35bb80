"""What a runner wrote down during one run, and what that amounts to."""

import contextlib
import signal
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paredown.analysis.observations import Effect
from paredown.core import jsontext
from paredown.core.outcome import HANG, Failure, Frame, Kind, Outcome
from paredown.core.test_id import TestId
from paredown.sandbox.processes import Ending

CRASHES = ("SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL", "SIGFPE", "SIGTRAP", "SIGSYS")
_SKIPS = ("skipped", "xfailed", "xpassed")
_MOST_REPEATS = 20


def signal_name(number: int) -> str:
    """Empty if there is no such signal."""
    return next((each.name for each in signal.Signals if each == number), "")


@dataclass(frozen=True)
class Capture:
    """The raw output of one run."""

    ending: Ending
    files: Mapping[str, str]
    """The slot's output folder, by name. `log` is all that was printed."""
    root: Path
    """Of the copy, as the run saw it."""
    temp: Path

    @property
    def log(self) -> str:
        return self.files.get("log", "")

    @property
    def log_tail(self) -> str:
        return self.log[-4000:]


class Entry(Struct, tag_field="record"):
    """Tagged, so that code inside a test's process can write one JSON line for each."""


class Uncollected(Entry, tag="uncollected"):
    """The file did not compile or load, or was skipped whole."""

    skipped: bool
    text: str
    failure: Failure | None = None
    """The compiler's error, if it could be read."""
    file: str | None = None
    """Where a run may load several."""


class Tools(Entry, tag="tools"):
    versions: dict[str, str]


class Collected(Struct):
    names: list[TestId]
    """All the tests that the runner saw."""
    chosen: int


class Result(Entry, tag="result"):
    outcome: str
    """`passed`, `failed`, `skipped` or `unfinished`; for pytest, also `xfailed` or `xpassed`."""
    phase: str
    text: str
    """What --match searches, or why it was skipped."""
    failure: Failure | None = None
    account: str = ""
    """The failure as people should read it, where the runner has more to say than `text`."""

    @classmethod
    def of(cls, failure: Failure, said: str, more: str = "") -> "Result":
        """Its text has the frames too, but none of their source, which --match would find."""
        places = (f"{f.path}:{f.line}: in {f.function}" for f in failure.frames[-50:])
        text = "\n".join([*places, said])
        return cls("failed", failure.phase, text, failure, more and f"{text}\n\n{more}")


class Test(Struct):
    id: TestId
    """As the runner spells it, with its case."""
    function: TestId
    """As the source spells it. No edit changes this."""
    is_target: bool = False
    results: list[Result] = []
    ended_the_run: bool = False
    """Its failure is one after which the runner cannot go on."""
    number: int = 0
    """Its index in the record's `cases`."""

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.failure]

    @property
    def skips(self) -> list[Result]:
        return [result for result in self.results if result.outcome in _SKIPS]

    @property
    def passed(self) -> bool:
        return bool(self.results) and all(r.outcome == "passed" for r in self.results)


class Lines(Entry, tag="lines"):
    ran: dict[str, list[int]]
    effects: list[tuple[str, int, Effect]] = []
    places: list[tuple[str, int, str]] = []


class Uses(Entry, tag="uses"):
    opened: list[str] = []
    modules: list[str] = []
    fixtures: list[str] = []
    shared_parameters: list[str] = []
    leaks: list[str] = []
    """Files of the user's own tree, which the run should have taken from its copy."""
    spared: float = 0
    """The seconds of set-up that it did not repeat, and that another run may need."""


@dataclass
class Record:
    ending: Ending
    log: str
    stack: tuple[Frame, ...] = ()
    """Where the run was when it crashed or hung."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of the tools, by name."""
    uncollected: list[Uncollected] = field(default_factory=list)
    collected: Collected | None = None
    """None if the runner never got as far as listing tests."""
    tests: list[Test] = field(default_factory=list)
    lines: Lines | None = None
    uses: Uses = field(default_factory=Uses)
    cases: dict[TestId, list[TestId]] = field(default_factory=dict)
    """Each function's cases that were reported, whether or not they were asked for."""
    failing: list[Test] = field(default_factory=list)
    """The named cases that were seen to fail, those after the target too."""
    stopped_early: bool = False
    """Whether later cases of the target were not run."""
    seed_options: tuple[str, ...] = ()
    """Those of the runner's plugins that would draw a seed of their own."""
    seconds: float = 0
    """Without building."""
    was_refused: bool = False
    """Whether the write guard ended it."""
    side_errors: list[str] = field(default_factory=list)

    @property
    def most_seconds(self) -> float:
        """What such a run may take, with the work that this one was spared."""
        return self.seconds + self.uses.spared

    @property
    def target(self) -> Test | None:
        return self.tests[-1] if self.tests and self.tests[-1].is_target else None

    @property
    def skips(self) -> list[Result]:
        return [result for test in self.tests for result in test.skips]

    @property
    def ended_properly(self) -> bool:
        return True

    def outcome(self) -> Outcome:
        """Only a positive record counts. The exit status alone never does."""
        test = self.target
        if test is None:
            kind, detail = self._why_nothing_ran()
            stops = (entry.failure for entry in self.uncollected if kind is Kind.DID_NOT_BUILD)
            failure, status = next(stops, None), self.ending.status
            return Outcome(kind, failure, (), detail, "", status, was_refused=self.was_refused)
        kind, failure, detail = self._verdict_on(test)
        earlier = [(t.function, r) for t in self.tests[:-1] for r in t.failures]
        later = [(None, r) for r in test.failures if failure and r.phase != failure.phase]
        errors = [
            f"{result.failure.type} in {name or result.phase}"
            for name, result in earlier + later
            if result.failure
        ]
        status, aside = self.ending.status, self._counted_side_errors()
        return Outcome(
            kind, failure, tuple(errors), detail, str(test.id), status, side_errors=aside
        )

    def _counted_side_errors(self) -> tuple[str, ...]:
        counts = sorted(Counter(self.side_errors).items())
        return tuple(error for error, count in counts for _ in range(min(count, _MOST_REPEATS)))

    def _verdict_on(self, test: Test) -> tuple[Kind, Failure | None, str]:
        exceeded, status = self.ending.exceeded, self.ending.status
        if exceeded:
            hung = self.ending.timed_out and self.stack and not test.failures
            return Kind.KILLED, Failure("call", HANG, "", self.stack) if hung else None, exceeded
        if test.failures:
            return Kind.FAILED, test.failures[0].failure, test.failures[0].text
        if status is not None and status < 0:
            name = signal_name(-status) or f"signal {-status}"
            if name in CRASHES:
                return Kind.FAILED, Failure("call", name, "", self.stack), name
            return Kind.KILLED, None, f"by {name}"
        if test.passed and self.ended_properly:
            return Kind.PASSED, None, ""
        reasons = [result.text for result in test.results if result.text]
        early = f"the runner exited early, with status {status}"
        return Kind.DID_NOT_RUN, None, next(iter(reasons), early)

    def _why_nothing_ran(self) -> tuple[Kind, str]:
        if self.ending.exceeded:
            return Kind.KILLED, self.ending.exceeded
        for entry in self.uncollected:
            return Kind.DID_NOT_RUN if entry.skipped else Kind.DID_NOT_BUILD, entry.text
        if self.collected is None or (self.collected.chosen and not self.tests):
            return Kind.DID_NOT_BUILD, self.log.strip()
        return Kind.DID_NOT_RUN, "there is no such test"


def entries(text: str, kinds: Any) -> Iterator[Any]:
    """The lines that a probe wrote. A run may die in mid-line."""
    with contextlib.suppress(msgspec.DecodeError):
        for line in text.split("\n"):
            yield jsontext.decode(line, kinds)
