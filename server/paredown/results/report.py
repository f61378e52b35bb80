"""The fields of report.json. Later releases may add fields, but never change these."""

from typing import Literal

from msgspec import Struct

Status = Literal["minimal", "stopped", "unconfirmed"]
Evidence = Literal["baseline", "failure", "match"]


class ReportedFailure(Struct, frozen=True):
    type: str
    message: str
    phase: str = "call"
    raised_in: str | None = None
    """The innermost frame of the code under test, as `path:line in function`."""


class ReducedFile(Struct, frozen=True):
    path: str
    bytes_before: int
    bytes_after: int
    sha256: str
    lines_before: int
    lines_after: int
    sha256_before: str


class Needed(Struct, frozen=True):
    """Why a statement of the result is still there. Lines count from 1, in the reduced file."""

    path: str
    line: int
    end_line: int
    without: str
    """What happens without it, such as "the test passes", or why that was not tried."""


class Report(Struct, frozen=True, kw_only=True):
    schema: int = 1
    status: Status
    evidence: Evidence
    failure: ReportedFailure
    files: list[ReducedFile]
    """The test's own file comes first."""
    candidates: int
    runs: int
    seconds: float
    path: str
    """The result folder, where it was written."""
    test: str
    """The original test, as `FILE::NAME` with FILE relative to the project root."""
    reduced_test: str
    """The same test in the result. Its case may be named differently, or be inlined."""
    after: list[str] = []
    """Tests that must run first for it to fail."""
    directory: str = "."
    """Where the command runs, relative to the project root."""
    command: list[str] = []
    baseline: str | None = None
    """The commit or folder on which the result passes."""
    explanation: str = ""
    """The evidence in plain words."""
    warm: bool = False
    versions: dict[str, str] = {}
    needed: list[Needed] = []
    notes: list[str] = []
    unverified: list[ReducedFile] = []
    """The deeper cut in `unverified/`, if one was asked for and found."""
