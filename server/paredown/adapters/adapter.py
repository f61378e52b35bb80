"""What paredown needs to know of a test runner: how it is found, started and read."""

import posixpath
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, Final, Self

from paredown.adapters.batching import Batching
from paredown.adapters.launch import Launch
from paredown.adapters.loading import cannot_load
from paredown.adapters.refusals import refusal
from paredown.adapters.trimming import trimmed
from paredown.analysis.model import FoundTest
from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import Kind, Outcome
from paredown.core.overlay import Overlay, WithMode
from paredown.core.plan import Case, RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Span, Version
from paredown.diff.hunks import are_apart, merged
from paredown.gate.signature import UserMatch
from paredown.languages.registry import parse
from paredown.languages.tests import find_tests
from paredown.readers.record import Capture, Record
from paredown.readers.traces import Site
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders, Snapshot

_find_tests = lru_cache(maxsize=8)(find_tests)


@dataclass(frozen=True)
class ImportRoots:
    """What makes a runner find the project's own packages in the tree, with nothing installed."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    prefix: tuple[str, ...] = ()
    """For the command."""


class Adapter(ABC):
    """It describes one project, and never changes. What varies between runs is in their plans.

    Only `start` and `warm_up` may need the toolchain, so that a recording can stand in for them.
    """

    name: ClassVar[str]
    """As --runner spells it."""
    suffixes: ClassVar[tuple[str, ...]] = ()
    """Of its test files."""
    support = re.compile(r"(?!)")
    """Matches the paths of tests and of what they lean on. A baseline gets today's."""
    can_be_warm: ClassVar[bool] = False
    starts_plainly: ClassVar[bool] = False
    """Whether a copy's first run is the tool's own, even for a warm plan."""
    worker_sees_deletions: ClassVar[bool] = False
    """Whether a warm run notices that a source file has gone."""
    worker_prints_more: ClassVar[bool] = False
    """Whether a warm run shows output of the tests that a copy's first run may not."""
    dates_finely: ClassVar[bool] = False
    """Whether its build goes by fractions of a second, and always redoes a file dated ahead."""
    sees_caught_errors: ClassVar[bool] = False
    forks: ClassVar[bool] = False
    """Whether its worker forks for each run."""
    runs_at_project_path: ClassVar[bool] = False
    """In a sandbox, where the copy stands there too."""
    finds_its_own_tests: ClassVar[bool] = False
    """Whether `start_suite` leaves it to the runner, for a plan that is preceded by the suite."""
    has_tests_in_code: ClassVar[bool] = False
    """Whether a file of any name may hold tests."""
    is_seeded = False
    """Whether Python's hash seed bears on its runs."""

    def __init__(self, launch: Launch, snapshot: Snapshot, unsaved: Overlay) -> None:
        """`unsaved` is laid over the snapshot in every run."""
        self.launch: Final = launch
        self.snapshot: Final = snapshot
        self.unsaved: Final = unsaved

    # Finding

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """Whether the file, which has one of its suffixes, is its own."""
        return True

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        """The user's are not copied; a copy's own last from run to run."""
        return {}

    @property
    def interpreter(self) -> str | None:
        """The Python that it has found, if it is one that runs Python tests."""
        return None

    @property
    def has_a_suite(self) -> bool:
        """Whether there are tests in other files, and the target can be run after them."""
        return False

    # Starting

    @abstractmethod
    def command(self, plan: RunPlan) -> list[str]:
        """What the user would type, in the launch's directory."""

    @abstractmethod
    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        """Make the run, and leave all that `read` needs in the slot's output folder."""

    def overlay(self, plan: RunPlan) -> Overlay:
        """The files that a run has in place of the snapshot's."""
        version, old = plan.version, plan.old_code.files
        modes = {p: WithMode(s.text, s.mode) for p, s in version.sources.items() if s.mode}
        return {
            **self.unsaved,
            **plan.base.files,
            **old,
            **version.contents,
            **modes,
            **(_cut_alike(version, old) if self.launch.deletes_code else {}),
        }

    def resolve(self, plan: RunPlan) -> RunPlan:
        """The plan with its tests spelled as the source does, where users have other spellings."""
        return plan

    def pinned(self, plan: RunPlan) -> dict[str, str]:
        """The variables and options that are given the seed, where the user has left them open."""
        is_open = self.is_seeded and "PYTHONHASHSEED" not in self.launch.env
        variables = ["PYTHONHASHSEED"] if is_open else []
        return dict.fromkeys([*variables, *plan.seed_options], str(plan.seed))

    def import_roots(self, roots: Sequence[str]) -> ImportRoots:
        """`roots` are on Python's path only because the project is installed."""
        return ImportRoots()

    def type_check(self, plan: RunPlan) -> RunPlan | None:
        """The plan that checks the test's types, if the project does so and its runner does not."""
        return None

    def formatted(self, path: str, text: bytes) -> bytes | None:
        """The text in the toolchain's one layout, if it has such a thing."""
        return None

    @property
    def batching(self) -> Batching | None:
        """How several versions of the test are built at once, if that is what a run costs."""
        return None

    def warm_up(self, slot: RunSlot, plan: RunPlan) -> None:  # noqa: B027
        """Start a worker ahead of the slot's first run."""

    def after_run(self, slot: RunSlot, plan: RunPlan, record: Record) -> None:  # noqa: B027
        """Note in the slot's memory what makes later runs quicker."""

    # Reading

    @abstractmethod
    def read(self, capture: Capture, plan: RunPlan) -> Record: ...

    def fallback(self, plan: RunPlan, record: Record) -> Version | None:
        """Other files with which the run should be made again.

        The other tests may use what old code lacks. They would not run anyway.
        """
        is_old = plan.old_code.name or plan.undoes_changes
        if not (is_old and (outcome := record.outcome()).kind is Kind.DID_NOT_BUILD):
            return None
        wanted = self.launch.match, self.launch.exit_code
        if wanted != (None, None) and not UserMatch(*wanted).objection(plan.version, outcome):
            return None
        return _without_idle_tests(self, plan.version, blamed_in(outcome))

    def without_idle_tests(self, version: Version, blamed: Set[str]) -> Version:
        """The same version, if there are none. `blamed` has the file names in the error."""
        if not any(test.name for test in version.tests):
            return version
        support = (path for path in self.loaded_with_it if posixpath.basename(path) in blamed)
        paths = dict.fromkeys([*version.test_files, *support])
        return trimmed(version, list(paths), self.snapshot.files, self.original)

    @property
    def loaded_with_it(self) -> Sequence[str]:
        """The support files that must compile or import for the test to run."""
        return ()

    def case_of(self, version: Version, record: Record, earlier: Sequence[Record]) -> Case | None:
        """The case that was the record's target. None if the records say too little."""
        return None

    def aimed_at(self, rows: Sequence[Span], plan: RunPlan, record: Record) -> RunPlan | None:
        """The plan that runs the case of these rows, if the record of the whole test tells it.

        That is `plan` itself if the case was its target.
        """
        return None

    def may_find_more(self, record: Record) -> bool:
        """Whether a `broad` plan might find the test that this run did not."""
        return False

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:  # noqa: B027
        """Raise if a first run shows that the toolchain is missing or unfit."""

    def check(self, record: Record, plan: RunPlan) -> None:
        """Raise if a first run shows that no run can be trusted."""
        self.check_toolchain(record, plan)
        if record.uses.leaks:
            raise nothing_to_reduce(
                "copy-not-used",
                f"The run loads {record.uses.leaks[0]} from your own tree instead of the private "
                "copy, so no result could be trusted. Load it by a relative path.",
            )

    def refusal(self, record: Record, plan: RunPlan) -> ParedownError:
        """The error for a run that showed no failure."""
        if (outcome := record.outcome()).kind is Kind.DID_NOT_BUILD:
            own = parse(self.launch.file, self.source(plan.version))
            return cannot_load(self.name, outcome, self.launch.root, own, self.snapshot.files)
        return refusal(self.name, record, plan.tests[-1], self.interpreter)

    # Many files at once, for `suite.py`

    @property
    def part(self) -> Hashable:
        """The part of a suite that its file is in. One run can have all the files of a part."""
        return self.launch.file

    def is_run_unasked(self, others: Sequence["Adapter"]) -> bool:
        """Whether the runner's usual command takes this file. `others` has one of each part."""
        return True

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        """As `start`. `members` are the adapters of the plan's files, and this is the first."""
        return self.start(slot, plan)

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        """For each file, all its tests that were reported. Every member's file is among them."""
        raise NotImplementedError

    def share_of(self, plan: RunPlan) -> RunPlan:
        """The plan, with only the tests of its file."""
        return plan.with_tests(test for test in plan.tests if test.file == self.launch.file)

    # For subclasses

    def original(self, path: str) -> bytes:
        """As the editor or the disk has it. Empty if it has gone."""
        if isinstance(text := self.unsaved.get(path), bytes):
            return text
        try:
            return (self.launch.root / path).read_bytes()
        except OSError:
            return b""

    def source(self, version: Version | None = None) -> Source:
        """The test's file in a version, or as the user has it."""
        file = self.launch.file
        return (version and version.sources.get(file)) or Source.original(self.original(file))

    def declarations(self, version: Version | None = None) -> list[FoundTest]:
        return _find_tests(self.launch.file, self.source(version).text)

    def declared(self, version: Version | None, test: TestId) -> FoundTest | None:
        """The test of this name, if the source spells it so."""
        return next((each for each in self.declarations(version) if each.name == test.name), None)

    def sources_of(self, version: Version, test: TestId) -> list[TestId]:
        """The declared tests that a case, a group or a computed title may stem from."""
        if test.file != self.launch.file or not test.name or self.declared(version, test):
            return [test]
        return [
            own
            for found in self.declarations(version)
            if (own := TestId(test.file, found.name)).is_within(test)
            or re.match("::".join(found.patterns) + r"(?:$|\[|/|::)", test.name)
        ] or [test]

    def declared_ids(self, version: Version) -> list[TestId]:
        return [TestId(self.launch.file, found.name) for found in self.declarations(version)]

    def site(self, capture: Capture, directory: str = ".") -> Site:
        return Site(capture.root, capture.temp, directory, self.snapshot.files)

    def tool(self, program: str, remedy: str) -> str:
        """The path of a program of the toolchain."""
        if self.launch.in_image:
            return program
        if found := shutil.which(program, path=self.launch.env.get("PATH")):
            return found
        raise bad_input(
            "no-toolchain", f"{self.name} needs `{program}`, which is not on PATH.", remedy
        )


def blamed_in(outcome: Outcome) -> frozenset[str]:
    """The file names in an error."""
    return frozenset(re.findall(r"\w[\w.-]*\.[a-z]+\b", outcome.detail))


def _cut_alike(version: Version, old: Overlay) -> Overlay:
    """The old files, less what today's have lost. A cut of a line that differs is not carried."""
    texts = {
        path: (source.unreduced, source.text, file.read_bytes())
        for path, source in version.sources.items()
        if isinstance(file := old.get(path), Path) and not file.is_symlink()
    }
    return {path: merged(*three) for path, three in texts.items() if are_apart(*three)}


@lru_cache(maxsize=4)
def _without_idle_tests(
    adapter: Adapter, version: Version, blamed: frozenset[str]
) -> Version | None:
    """One version is tried on several commits, or several times."""
    whole = version.with_tests(own for t in version.tests for own in adapter.sources_of(version, t))
    alone = adapter.without_idle_tests(whole, blamed)
    return None if alone is whole else alone.with_tests(version.tests)
