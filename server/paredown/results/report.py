"""The fields of report.json. Later releases may add fields, but never change these."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from paredown.core.test_id import TestId
from paredown.gate.sampling import Tally
from paredown.results.tree import FileType, Mark

SCHEMA = 1
KindName = Literal["test", "file", "change", "project", "triage"]
CauseVerdict = Literal["regression", "pre-existing", "order", "flaky"]
LeftOutReason = Literal["secret", "history", "ignored", "built", "installed", "link", "special"]
Status = Literal["minimal", "stopped", "unconfirmed"]
Evidence = Literal["baseline", "fix", "failure", "match"]
ChangeKind = Literal[
    "added",
    "changed",
    "removed",
    "file added",
    "file deleted",
    "file renamed",
    "file replaced",
    "mode changed",
]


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
    type: FileType = "file"
    text: str | None = None
    """As report.md shows it, without secrets. None if it is binary, long or not worth reading."""


class Attachment(Struct, frozen=True):
    """A file of the result folder that no run had: outside `files/`, or an export's README."""

    path: str
    bytes: int
    sha256: str


class StageFigures(Struct, frozen=True):
    name: str
    tried: int
    """Each was either accepted or rejected."""
    accepted: int
    rejected: int
    cached: int
    """Those of the tried versions that had been judged before, and so were no new candidate."""
    bytes: int
    """What the stage took away."""
    seconds: float


class Needed(Struct, frozen=True, omit_defaults=True):
    """Why a statement of the result is still there. Lines count from 1, in the reduced file."""

    path: str
    line: int
    end_line: int
    without: str
    """What happens without it, such as "the test passes", or why that was not tried."""
    same_as: int | None = None
    """The index of the entry with the long sentence to which `without` only refers."""


class ChangeCommit(Struct, frozen=True):
    id: str
    author: str
    subject: str


class Spare(Struct, frozen=True):
    """A statement that the short version lacks. Lines count from 1, in the reduced file."""

    path: str
    line: int
    end_line: int


class Change(Struct, frozen=True):
    """A part of change.patch, where it stands in today's files. Lines count from 1."""

    path: str
    kind: ChangeKind
    line: int = 1
    """For lines that were removed, the one that now stands there."""
    end_line: int = 1
    old_path: str | None = None
    commit: ChangeCommit | None = None
    """The last since the baseline that touched it. None if it is not committed."""


class Cause(Struct, frozen=True, kw_only=True):
    """Failing tests that one fix would mend."""

    verdict: CauseVerdict
    tests: Annotated[list[str], Meta(min_length=1)]
    """As `FILE::NAME`, or `FILE` if that cannot be loaded. The first is the one that is reduced."""
    failure: ReportedFailure
    """That of the first test."""
    changes: list[Change] = []
    """For a regression: the fewest changed lines that break it."""
    patch: str = ""
    """Those lines, as a unified diff from the baseline. Empty if that would be long."""
    after: list[str] = []
    """For `order`: the tests that must run first."""
    baseline: str | None = None
    """For a regression: the commit or folder on which the first test passes."""
    guess: bool = False
    """The tests were grouped by how they fail. No run has shown that they have one cause."""
    explanation: str = ""
    """The evidence in plain words."""
    result: str | None = None
    """The result folder with the reduced test, relative to the triage's own, if any."""
    text: str | None = None
    """The reduced file of that test, as that result's report has it."""


class ChangedPackage(Struct, frozen=True):
    """A package, or Python itself. A version is None where it is not installed."""

    name: str
    before: str | None
    after: str | None
    imported: bool
    """Whether the test imports it, directly or not."""


class Sampled(Struct, frozen=True):
    """How a failure that comes and goes was judged."""

    min_rate: float | None
    whole_job: bool
    tallies: list[Tally]
    """The original's, and then that of each accepted version. The last is the result's."""


class Certificate(Struct, frozen=True):
    rate: float
    certified: bool
    holdout: Tally


class ModelFigures(Struct):
    name: str
    calls: int = 0
    errors: int = 0
    """Calls that brought no answer."""
    proposals: int = 0
    accepted: int = 0


class LeftOut(Struct, frozen=True):
    """A file or folder that a project's export never had."""

    path: str
    reason: LeftOutReason
    needed: bool = False
    """The failure needs it, so every run had it."""


class Report(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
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
    kind: KindName = "test"
    runner: str = "pytest"
    test: str = ""
    """The original test, as `FILE::NAME` with FILE relative to the project root, if any."""
    reduced_test: str = ""
    """The same test in the result. Its case may be named differently, or be inlined."""
    after: list[str] = []
    """Tests that must run first for it to fail."""
    directory: str = "."
    """Where the command runs, relative to the project root."""
    command: list[str] = []
    runner_args: list[str] = []
    """Those of its words that were given with --runner-arg."""
    baseline: str | None = None
    """The commit, folder or interpreter with which the result passes."""
    broken: str | None = None
    """With --broken: the commit or folder on which it fails. It passes on today's code."""
    explanation: str = ""
    """The evidence in plain words."""
    match: str | None = None
    exit_code: int | None = None
    hang: bool = False
    """These three are the user's own idea of the failure."""
    outputs_differ: bool = False
    """The failure is that the command prints something else than `baseline`, which is one too."""
    env: dict[str, str] = {}
    """The names given with --env, each with a digest of its value."""
    pinned: dict[str, str] = {}
    """The seeds that every run had, by variable or option."""
    sampling: Sampled | None = None
    certificate: Certificate | None = None
    model: ModelFigures | None = None
    warm: bool = False
    versions: dict[str, str] = {}
    dependencies: dict[str, str] = {}
    """The versions of the command's programs, and of the packages that the failing code imports."""
    output: str = ""
    """What the runner said of the failure in the confirming run, with its stack, in brief."""
    needed: list[Needed] = []
    notes: list[str] = []
    unverified: list[ReducedFile] = []
    """The short version in `unverified/`, if there is one."""
    spare: list[Spare] = []
    unproven: int = 0
    """How many statements of the result stay only because nothing could vouch for their cut."""
    test_lines_before: int = 0
    test_lines_after: int = 0
    """Those of the test itself, without the rest of its file."""
    changes: list[Change] = []
    patch: str | None = None
    """The text of change.patch, unless it is long."""
    packages: list[ChangedPackage] | None = None
    """For `change --baseline-python`: all that differ, those that are imported first."""
    difference: str | None = None
    """From `passing/` to `files/`, as a unified diff, if there is a passing version."""
    deleted: list[str] = []
    """Files that must be absent when `files/` is laid over the project."""
    files_before: int = 0
    left_out: list[LeftOut] = []
    resolves_dependencies: bool | None = None
    """These three are for `project`. If true, runs have shown that the manifests still suffice."""
    causes: list[Cause] = []
    """For `triage`, the largest first."""
    unexplained: list[str] = []
    """For `triage`: the failing tests for which it has found no cause."""
    bytes_before: int = 0
    bytes_after: int = 0
    stages: list[StageFigures] = []
    attachments: list[Attachment] = []
    fingerprint: str = ""
    """Of the paths, types and contents of all the files and attachments."""

    @property
    def tests(self) -> tuple[TestId, ...]:
        """Those of the result, in order of running. A command has none."""
        return tuple(map(TestId.parse, (*self.after, self.reduced_test))) if self.test else ()

    def without(self, needed: Needed) -> str:
        """The whole sentence, wherever it stands."""
        is_known = needed.same_as in range(len(self.needed))
        return self.needed[needed.same_as or 0].without if is_known else needed.without

    def marks(self) -> dict[str, Mark]:
        """All that the folder should hold beside the report and the journal."""
        files = {f"files/{f.path}": Mark(f.type, f.sha256, f.bytes_after) for f in self.files}
        return files | {a.path: Mark("file", a.sha256, a.bytes) for a in self.attachments}
