"""What Maven and Gradle share. The tool builds a copy once, and a worker runs its candidates."""

import os
import re
from abc import abstractmethod
from collections.abc import Collection, Hashable, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import ClassVar, Self

from paredown.adapters.adapter import Adapter
from paredown.adapters.framework import LONGEST_FILTER, Framework
from paredown.adapters.jvm.builds import Servers, has_begun
from paredown.adapters.jvm.worker import JavaWorker, Recipe, Unfit
from paredown.adapters.launch import Launch
from paredown.analysis.graph import reachable
from paredown.core.encoding import to_bytes, to_text
from paredown.core.errors import bad_input
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.core.version import Source, Version
from paredown.readers.jvm.names import Names
from paredown.readers.jvm.reports import ReportReader
from paredown.readers.record import Capture, Record
from paredown.readers.traces.side_errors import printed_errors
from paredown.readers.traces.site import Site, plain
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot

Selectors = list[tuple[str, str]]
SUPPORT = re.compile(
    r"(?:^|/)src/(?:test|it|\w+Test|test[A-Z]\w*)/|^(?:(?!src/main/).)*?(?:^|/)(?:java)?tests?/"
)
_DAEMONS = re.compile("GradleDaemon|Gradle Worker Daemon")
_WHILE_TESTS_RUN = re.compile(r"(?ms)^(?:\[INFO\] )?Running .*?(?=Tests run: |^FAILURE: |\Z)")
_NO_JAVA = re.compile(r"JAVA_HOME (?:environment variable )?is (?:not|set to an invalid)")


@dataclass(eq=False)
class Build:
    """What a slot's build folders hold, and the processes that live there."""

    servers: Servers | None = None
    overlay: Overlay | None = None
    """Of the tool's last run."""
    recipe: Recipe | None = None
    compiled: set[str] = field(default_factory=set)
    """The sources that the worker has compiled since."""
    worker: JavaWorker | None = None

    @property
    def pids(self) -> Collection[int]:
        daemons = self.servers.pids if self.servers else []
        return [*daemons, *(self.worker.server.pids if self.worker else [])]

    def close(self) -> None:
        self.dismiss_worker()
        if self.servers:
            self.servers.close()

    def dismiss_worker(self) -> None:
        if self.worker:
            self.worker.server.close()
            self.worker = None


@dataclass
class _Learnt:
    worker_is_fit: bool = True
    users: dict[str, list[str]] = field(default_factory=dict)
    """For each test source, the others that name it."""


class JUnit(Framework):
    suffixes = (".java", ".kt")
    support = SUPPORT
    can_be_warm = os.name == "posix"
    starts_plainly = worker_prints_more = True
    manifests: ClassVar[tuple[str, ...]]
    """The files that make a folder a module."""
    program: ClassVar[str]
    wrapper: ClassVar[str]
    windows_suffix: ClassVar[str] = "bat"

    # What a tool supplies

    @property
    @abstractmethod
    def top(self) -> PurePosixPath:
        """The folder in which the tool is started, from the root."""

    @abstractmethod
    def build(
        self, slot: RunSlot, plan: RunPlan, tests: Selectors, changed: Collection[str]
    ) -> tuple[Ending, Recipe | None]:
        """Leave JUnit XML in the output folder. `changed` has differed since its last run there."""

    # What a tool leans on

    @classmethod
    def module_of(cls, launch: Launch) -> PurePosixPath | None:
        return launch.folder_with(*cls.manifests)

    def names(self, version: Version | None = None) -> Names:
        return Names(self.launch.file, self.source(version).text, self.declarations(version))

    @cached_property
    def may_number_methods(self) -> bool:
        """JUnit 4's `Parameterized` names them `method[0]`, and filters go by that."""
        return bool(re.search(rb"@RunWith|\bextends\b", self.original(self.launch.file)))

    @property
    def wrapper_path(self) -> PurePosixPath | None:
        name = self.wrapper if os.name == "posix" else f"{self.wrapper}.{self.windows_suffix}"
        found = (folder / name for folder in (self.top, *self.top.parents))
        return next((path for path in found if (self.launch.root / path).is_file()), None)

    def executable(self, slot: RunSlot) -> list[str]:
        if wrapper := self.wrapper_path:
            script = str(slot.workspace.root / wrapper)
            return [script] if os.access(script, os.X_OK) else ["sh", script]
        return [self.tool(self.program, f"Install it, or add {self.wrapper} to the project.")]

    def typed(self, option: str) -> list[str]:
        """How the user starts it. `option` names the folder to build in."""
        here, wrapper = self.launch.directory, self.wrapper_path
        program = os.path.relpath(wrapper, here) if wrapper else self.program
        top = os.path.relpath(self.top, here)
        program = f"./{program}" if program == self.wrapper else program
        return [program, *([] if top == "." else [option, top]), *self.launch.runner_args]

    # The adapter

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return cls.module_of(launch) is not None

    def resolve(self, plan: RunPlan) -> RunPlan:
        return plan.with_tests(self.names(plan.version).in_full(plan.tests))

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        return self._start(slot, plan, self.names(plan.version).selectors(self.selection(plan)))

    @property
    def part(self) -> Hashable:
        """A source set, such as `core/src/test`."""
        found = re.match(r"(?:.*?/)?src/[^/]+/", self.launch.file)
        return found[0] if found else self.module_of(self.launch)

    def is_run_unasked(self, others: Sequence[Adapter]) -> bool:
        return not re.search(r"(?:^|/)src/(?!test/)|(?:IT|ITCase)\.\w+$", self.launch.file)

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        tests = [each for m in members for each in m.names().selectors(m.share_of(plan).tests)]
        if len(str(tests)) > LONGEST_FILTER:
            tests = list(dict.fromkeys((owner, "") for owner, _ in tests))
        lead = next((member for member in members if member.may_number_methods), self)
        return lead._start(slot, plan, tests)

    def _start(self, slot: RunSlot, plan: RunPlan, tests: Selectors) -> Ending:
        slot.server = build = slot.own[Build]
        build.servers = servers = build.servers or Servers(slot, _DAEMONS)
        overlay, warm = slot.overlay, plan.uses_worker
        changed = _differences(build.overlay, overlay) | build.compiled
        ending = self._by_worker(slot, plan, build, tests, changed) if warm else None
        if ending is None:
            build.dismiss_worker()
            build.recipe, build.compiled = None, changed  # until it ends, nothing is settled
            ending, recipe = self.build(slot, plan, tests, changed)
            if not ending.exceeded:
                build.overlay, build.compiled = overlay, set()
                build.recipe = recipe if recipe and self._lasts(slot, recipe) else None
            if warm:
                servers.find()
            if ending.exceeded:  # a daemon would go on with the run
                build.close()
        return self._tidied(slot, ending)

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        version = plan.version
        site = Site(capture.root, capture.temp, files=self._files)
        reader = ReportReader(self.names(version), version.tests, site, self.support)
        return reader.record(capture, self.launch.match)

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        if record.collected is None and _NO_JAVA.search(record.log):
            message = f"{self.name} finds no Java. Install a JDK, or correct JAVA_HOME."
            raise bad_input("no-toolchain", message)

    def without_idle_tests(self, version: Version, blamed: Set[str]) -> Version:
        """All test sources are compiled together, so those that it does not lead to are emptied."""
        if not any(test.name for test in version.tests):
            return version
        version = super().without_idle_tests(version, blamed)
        paths = (p for p in self.snapshot.files if p.endswith(self.suffixes) and SUPPORT.search(p))
        names = {p: os.fsencode(PurePosixPath(p).stem) for p in paths if p not in version.files}

        def named_in(path: str) -> list[str]:
            words = set(re.findall(rb"\w+", version.contents.get(path) or self.original(path)))
            return [other for other, name in names.items() if name in words]

        needed = reachable([self.launch.file, *version.test_files], named_in)
        idle = [  # a framework may find the others by itself
            path
            for path in names.keys() - needed.keys()
            if PurePosixPath(path).name in blamed or b"@Test" in self.original(path)
        ]
        return version.with_files(dict.fromkeys(idle, Source.original(b""))) if idle else version

    def gist(self, log: str) -> str:
        """What is worth keeping of the output."""
        return log

    @cached_property
    def _files(self) -> Collection[str]:
        return self.snapshot.files.keys() | {self.launch.file}

    def _by_worker(
        self, slot: RunSlot, plan: RunPlan, build: Build, tests: Selectors, changed: set[str]
    ) -> Ending | None:
        """None if it takes the build tool."""
        recipe, root, learnt = build.recipe, slot.workspace.root, slot.shared[_Learnt]
        if not (recipe and learnt.worker_is_fit):
            return None
        if not recipe.launcher:  # the tests did not compile, and so may not now
            changed = changed | {self.launch.file}
        if not all(recipe.compiles(root / path) for path in changed):
            return None
        build.compiled = changed
        users = {user for path in changed for user in self._users_of(path, learnt.users)}
        sources = [root / path for path in sorted(changed | users) if recipe.compiles(root / path)]
        try:
            build.worker = build.worker or JavaWorker(slot, recipe, self.launch.env)
            selectors = [f"{owner}#{method}".removesuffix("#") for owner, method in tests]
            ending = build.worker.run(sources, selectors, plan.hang_after)
        except Unfit:
            learnt.worker_is_fit = False
            return None
        finally:
            if build.worker and not build.worker.server.serves({}):
                build.dismiss_worker()
        return ending if recipe.launcher or ending.status != 0 else None

    def _users_of(self, path: str, known: dict[str, list[str]]) -> list[str]:
        """The other tests that name it: a build would not accept a candidate that breaks them."""
        if path not in known:
            name = re.compile(rb"\b%s\b" % re.escape(os.fsencode(PurePosixPath(path).stem)))
            tests = (p for p in self.snapshot.files if p.endswith(".java") and SUPPORT.search(p))
            known[path] = [p for p in tests if name.search(self.original(p))]
        return known[path]

    def _lasts(self, slot: RunSlot, recipe: Recipe) -> bool:
        """Whether its classes are where a copy keeps them from run to run."""
        root = slot.workspace.root
        if not Path(recipe.classes).is_relative_to(root):
            return False
        path = Path(recipe.classes).relative_to(root)
        return any(
            slot.workspace.snapshot.is_build_folder(folder.as_posix()) for folder in path.parents
        )

    def _tidied(self, slot: RunSlot, ending: Ending) -> Ending:
        workspace = slot.workspace
        log = workspace.printed()
        if has_begun(log):
            (workspace.output / "begun").write_text("yes")
        if printed := _WHILE_TESTS_RUN.search(plain(to_text(log))):
            (workspace.output / "errors").write_text("\n".join(printed_errors(printed[0])))
        workspace.log.write_bytes(to_bytes(self.gist(to_text(log))))
        return ending


def _differences(one: Overlay | None, other: Overlay) -> set[str]:
    if one is None:
        return set()
    return {path for path in {*one, *other} if one.get(path, ...) != other.get(path, ...)}
