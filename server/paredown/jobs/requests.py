"""What a job can be asked to do."""

from typing import Any, Literal

from msgspec import Struct

LARGEST_INPUT = 256 * 2**20


class _Request(Struct, frozen=True, kw_only=True, tag_field="job"):
    directory: str
    """Where the user would start the runner. The project root is found from it."""
    options: dict[str, Any] = {}
    """Options by their command-line names. They override the configuration file."""
    buffers: dict[str, str] = {}
    """Unsaved text by absolute path, used in place of what is on disk."""


class Aimed(_Request, frozen=True, kw_only=True):
    """It is about a failing command, or about a failing test of `file`.

    The test is `name`, else the one at `line`, else the file's first that fails. A line in a row
    of the test's table means that case.
    """

    file: str | None = None
    """Absolute, or relative to `directory`."""
    name: str | None = None
    line: int | None = None
    command: list[str] = []
    choose: bool = False
    """If several cases of the test fail, end with `several-cases` in place of taking the first."""


class Minimize(Aimed, frozen=True, kw_only=True, tag="minimize"):
    """Reduce the test."""


class RunTests(Aimed, frozen=True, kw_only=True, tag="run"):
    """Run the named tests of the file, or all of them, in a private copy. Ends in `Tested`."""

    names: list[str] = []
    result: str | None = None
    """A result folder. Its test is what runs, with today's support files and the user's edits."""


class AddTest(Aimed, frozen=True, kw_only=True, tag="add"):
    """Work out the file with a result's test added beside the original. Ends in `Added`.

    Nothing is written. It is refused unless the new test fails the same way there.
    """

    result: str


class ReduceFiles(Aimed, frozen=True, kw_only=True, tag="file"):
    """Reduce what the command or the test reads. With neither, the first input is a script."""

    inputs: list[str]
    stdin: bytes | None = None
    """The text of the input `-`."""


class FindChange(Aimed, frozen=True, kw_only=True, tag="change"):
    """Reduce the change since the baseline."""


class ExportProject(Aimed, frozen=True, kw_only=True, tag="project"):
    """Reduce the whole project."""


class Triage(Aimed, frozen=True, kw_only=True, tag="triage"):
    """Group the failures of a suite by cause, and reduce one test of each."""

    paths: list[str] = []
    """Folders, files or tests: absolute, or relative to `directory`. None stands for all of it."""
    junit: str | None = None
    """A report, or a folder of reports, whose failures stand for a run of the suite."""
    last_failed: bool = False
    """Start from the failures that the runners last wrote down."""


class Examine(Aimed, frozen=True, kw_only=True, tag="doctor"):
    """Say what a job would use, and whether the failure reproduces. Ends in `Examined`."""


class Resume(_Request, frozen=True, kw_only=True, tag="resume"):
    """Go on with the job that made a result."""

    result: str
    yes: bool = False
    """Also if someone else made it."""


class Check(_Request, frozen=True, kw_only=True, tag="check"):
    """See whether a result's report and files agree. Ends in `Checked`."""

    result: str


class Replay(_Request, frozen=True, kw_only=True, tag="replay"):
    """Run a result again. Ends in `Replayed`."""

    result: str
    yes: bool = False
    expect: Literal["failure", "pass"] = "failure"
    runs: int | None = None
    project: str | None = None


Reducing = Minimize | ReduceFiles | FindChange | ExportProject
Resumable = Reducing | Triage
Request = Resumable | RunTests | AddTest | Examine | Resume | Check | Replay
