"""What came of one run. Plain data, so that it can be stored or sent to another machine."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct

from paredown.core.version import Version

HANG = "Hang"
"""The type of the failure of a run that is stuck."""


class Side(Enum):
    CURRENT = "current"
    BASELINE = "baseline"
    TYPES = "types"
    """The test is not run, but put to the project's type checker."""


class Kind(Enum):
    PASSED = "passed"
    FAILED = "failed"
    DID_NOT_BUILD = "did not build"
    DID_NOT_RUN = "did not run"
    KILLED = "was killed"


class Frame(Struct, frozen=True):
    path: str
    """From the project root."""
    line: int
    function: str
    beside_tests: bool = False
    """In code under test that shares a file with its tests. `line` is then the original's."""


class Chained(Struct, frozen=True):
    """An exception that led to the failure, or a member of its group."""

    type: str
    frames: tuple[Frame, ...] = ()


class Failure(Struct, frozen=True):
    phase: str
    type: str
    message: str
    """Without addresses, temporary paths and times."""
    frames: tuple[Frame, ...] = ()
    """Those in the project, its tests included. The outermost comes first."""
    causes: tuple[Chained, ...] = ()
    values: str = ""
    """A digest of the compared values, which the message abbreviates."""
    subtest: str | None = None
    is_assertion: bool = False
    is_crash: bool = False
    """The project tripped, as against giving a verdict on its input, or missing a value."""
    variables: dict[str, str] = {}
    """The test's simple local variables, as source text."""
    example: tuple[str, ...] = ()
    """The call for which a test that draws its values fails, and then what else it drew."""

    @property
    def summary(self) -> str:
        first_line = self.message.partition("\n")[0]
        return f"{self.type}: {first_line[:200]}" if first_line else self.type


class Outcome(Struct, frozen=True):
    kind: Kind
    failure: Failure | None = None
    """The first. A run that was killed as a hang has one too, which says where it was stuck."""
    other_errors: tuple[str, ...] = ()
    """Errors in other phases, or in the tests that ran first."""
    detail: str = ""
    """Why it did not run, or the text of the error."""
    test: str = ""
    """The target, as the runner spelled it in this version."""
    exit_status: int | None = None
    was_refused: bool = False
    """Whether the write guard ended it."""
    side_errors: tuple[str, ...] = ()
    """Those that did not fail the test: logged, printed, or lost in another thread."""
    each: tuple["Outcome", ...] = ()
    """For a run of a suite: that of every test, in order of running."""

    @property
    def summary(self) -> str:
        if self.kind is Kind.PASSED:
            return "it succeeds" if self.exit_status == 0 and not self.test else "the test passes"
        if self.kind is Kind.FAILED and self.failure:
            return self.failure.summary
        if self.kind is Kind.DID_NOT_BUILD and self.failure:
            return f"it did not build: {self.failure.summary}"
        last_line = self.detail.strip().rpartition("\n")[2].removeprefix("E ").strip()
        return f"it {self.kind.value}" + (f": {last_line[:200]}" if last_line else "")


Execute = Callable[[Version, Side], Outcome]
"""Runs a version on one side, with all else fixed."""
