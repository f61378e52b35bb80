"""All that a job says. The terminal, the editor and the Python API draw the same events."""

from typing import Literal

from msgspec import Struct

from paredown.core.errors import Location, ParedownError, Words
from paredown.results.report import Cause, Report


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class Started(_Event, frozen=True, tag="started"):
    root: str
    """The project root. Every other path in events is relative to it."""
    file: str
    bytes: int
    lines: int


class Progress(_Event, frozen=True, tag="progress"):
    doing: str
    bytes: int
    lines: int
    lines_before: int
    candidates: int
    runs: int
    seconds: float


class FileNow(Struct, frozen=True):
    path: str
    text: str
    """Decoded, without a BOM, with the file's own line ends."""
    cut: list[tuple[int, int]]
    """What has gone, as ranges of code points in the original's text, decoded likewise."""


class Improved(_Event, frozen=True, tag="improved"):
    """A smaller version has passed the gate. The test's own file comes first."""

    bytes: int
    lines: int
    files: list[FileNow]


class Notice(_Event, frozen=True, tag="notice"):
    message: str


class Tried(_Event, frozen=True, tag="tried"):
    """One candidate's verdict. Sent only with the `verbose` option."""

    edit: str
    accepted: bool
    reason: str


class CauseFound(_Event, frozen=True, tag="cause"):
    """Sent once a cause is known, and again if it gains tests or a result.

    Its first test stays the same. `Finished` has them all, in their final order.
    """

    cause: Cause
    folder: str = ""
    """The triage's result folder, to which the cause's `result` is relative."""


class Finished(_Event, frozen=True, tag="finished"):
    report: Report
    interrupted: bool = False
    short: bool = False
    """The short version was asked for, in place of the result."""


class TestResult(Struct, frozen=True):
    name: str
    """As the runner spells it, without the file: `TestCart::test_total[empty]`."""
    outcome: Literal["passed", "failed", "skipped"]
    message: str = ""
    line: int | None = None
    """The failing line in the test's file, from 1."""


class Tested(_Event, frozen=True, tag="tested"):
    results: list[TestResult]


class Added(_Event, frozen=True, tag="added"):
    name: str
    text: str
    """The whole file with the new test in it, decoded like `FileNow.text`."""


class Checked(_Event, frozen=True, tag="checked"):
    ok: bool
    problems: list[str]


class Replayed(_Event, frozen=True, tag="replayed"):
    ok: bool
    expect: str
    runs: int
    matched: int
    command: list[str]
    outcomes: list[str]
    broken: str | None = None
    """For a regression test: where it had to fail, beside passing in the project."""


class Copied(Struct, frozen=True):
    files: int = 0
    bytes: int = 0
    linked: list[str] = []
    left_out: list[str] = []


class Examined(Struct, tag_field="event", tag="examined"):
    """What is unknown, since nothing was run or a run went wrong, is None."""

    root: str
    interpreter: str
    baselines_to_try: list[str]
    ok: bool = True
    problem: str | None = None
    copied: Copied = Copied()
    runner: str | None = None
    command: list[str] = []
    versions: dict[str, str] = {}
    warm: bool = False
    write_guard: str | None = None
    network: bool | None = None
    """Whether candidates could reach it."""
    reproduces: bool | None = None
    repeats: bool | None = None
    failure_rate: float | None = None
    pinned: dict[str, str] = {}
    failure: str | None = None
    baseline: str | None = None
    broken: str | None = None
    seconds_per_run: float | None = None
    estimated_seconds: float | None = None


class Failed(_Event, frozen=True, tag="failed"):
    code: str
    message: str
    exit_status: int
    words: Words | None = None
    """The message in parts."""
    place: Location | None = None
    """What the user must correct."""
    cases: list[str] = []
    """For `several-cases`: the names of those that fail, each fit for a request's `name`."""

    @classmethod
    def of(cls, error: ParedownError) -> "Failed":
        more = error.words, error.place, list(error.cases)
        return cls(error.code, error.message, error.exit_status, *more)

    def error(self) -> ParedownError:
        words = self.words or self.message
        return ParedownError(self.code, words, self.exit_status, self.place, self.cases)


Finding = Checked | Replayed | Examined
Ending = Finished | Tested | Added | Finding | Failed
Event = Started | Progress | Improved | Notice | Tried | CauseFound | Ending
