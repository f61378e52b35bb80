"""What Maven and Gradle share. The tool builds a copy once, and a worker runs its candidates."""

import os
import re
from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

from paredown.errors import bad_input
from paredown.gate.outcome import Side
from paredown.runners.compiled import Compiled
from paredown.runners.framework import Capture
from paredown.runners.jvm.builds import Servers, has_begun
from paredown.runners.jvm.names import Names
from paredown.runners.jvm.reports import Reader
from paredown.runners.jvm.worker import Recipe, Unfit, Worker
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order
from paredown.runners.station import Station
from paredown.runners.traces.site import Site
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version

Selectors = list[tuple[str, str]]
SUPPORT = re.compile(
    r"(?:^|/)src/(?:test|it|\w+Test|test[A-Z]\w*)/|^(?:(?!src/main/).)*?(?:^|/)(?:java)?tests?/"
)
_DAEMONS = re.compile("GradleDaemon|Gradle Worker Daemon")
_NO_JAVA = re.compile(r"JAVA_HOME (?:environment variable )?is (?:not|set to an invalid)")


@dataclass(eq=False)
class Build:
    """What a station's build folders hold, and the processes that live there."""

    servers: Servers
    overlay: Overlay | None = None
    """Of the tool's last run."""
    recipe: Recipe | None = None
    compiled: set[str] = field(default_factory=set)
    """The sources that the worker has compiled since."""
    worker: Worker | None = None

    @property
    def pids(self) -> Collection[int]:
        return [*self.servers.pids, *(self.worker.server.pids if self.worker else [])]

    def close(self) -> None:
        self.dismiss_worker()
        self.servers.close()

    def dismiss_worker(self) -> None:
        if self.worker:
            self.worker.server.close()
            self.worker = None


class JUnitRunner(Compiled):
    suffixes = (".java", ".kt")
    support = SUPPORT
    can_be_warm = os.name == "posix"
    manifests: ClassVar[tuple[str, ...]]
    """The files that make a folder a module."""
    program: ClassVar[str]
    wrapper: ClassVar[str]
    windows_suffix: ClassVar[str] = "bat"

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._builds: dict[Station, Build] = {}
        self._worker_is_fit = True
        self._users: dict[str, list[str]] = {}

    # What a tool supplies

    @property
    @abstractmethod
    def top(self) -> PurePosixPath:
        """The folder in which the tool is started, from the root."""

    @abstractmethod
    def build(
        self, station: Station, tests: Selectors, changed: Collection[str], warm: bool
    ) -> tuple[Ending, Recipe | None]:
        """Leave JUnit XML in the output folder. `changed` has differed since its last run there."""

    # What a tool leans on

    @classmethod
    def module_of(cls, launch: Launch) -> PurePosixPath | None:
        return launch.folder_with(*cls.manifests)

    def names(self, version: Version) -> Names:
        return Names(self.launch.file, self.source(version).text, self.declarations(version))

    def names_now(self, tests: Collection[str]) -> Selectors:
        return self.names(Version({}, ())).selectors(list(tests))

    @cached_property
    def may_number_methods(self) -> bool:
        """JUnit 4's `Parameterized` names them `method[0]`, and filters go by that."""
        return bool(re.search(rb"@RunWith|\bextends\b", self.original(self.launch.file)))

    @property
    def wrapper_path(self) -> PurePosixPath | None:
        name = self.wrapper if os.name == "posix" else f"{self.wrapper}.{self.windows_suffix}"
        found = (folder / name for folder in (self.top, *self.top.parents))
        return next((path for path in found if (self.launch.root / path).is_file()), None)

    def executable(self, station: Station) -> list[str]:
        if wrapper := self.wrapper_path:
            script = str(station.workspace.root / wrapper)
            return [script] if os.access(script, os.X_OK) else ["sh", script]
        return [self.tool(self.program, f"Install it, or add {self.wrapper} to the project.")]

    def typed(self, option: str) -> list[str]:
        """How the user starts it. `option` names the folder to build in."""
        here, wrapper = self.launch.directory, self.wrapper_path
        program = os.path.relpath(wrapper, here) if wrapper else self.program
        top = os.path.relpath(self.top, here)
        return [
            f"./{program}" if program == self.wrapper else program,
            *[option, top] * (top != "."),
        ]

    # The runner's seam

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return cls.module_of(launch) is not None

    def run_at(self, station: Station, version: Version, side: Side, order: Order) -> Record:
        tests = self.names(version).in_full(version.tests)
        return super().run_at(station, version.with_tests(tests), side, order)

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        if station not in self._builds:
            self._builds[station] = Build(Servers(station, _DAEMONS))
        station.resident = build = self._builds[station]
        tests = self.names(version).selectors(self.selection(version, order))
        overlay = self.overlay(version, station.side or Side.CURRENT)
        warm = self.warm and not order.plain
        changed = _differences(build.overlay, overlay) | build.compiled
        ending = self._by_worker(station, build, tests, changed) if warm else None
        if ending is None:
            build.dismiss_worker()
            build.recipe, build.compiled = None, changed  # until it ends, nothing is settled
            ending, recipe = self.build(station, tests, changed, warm)
            if not ending.exceeded:
                build.overlay, build.compiled = overlay, set()
                build.recipe = recipe if recipe and self._lasts(station, recipe) else None
            if warm:
                build.servers.find()
            if ending.exceeded:  # a daemon would go on with the run
                build.close()
        return self._tidied(station, ending)

    def read(self, capture: Capture, version: Version) -> Record:
        site = Site(capture.root, capture.temp, files=self._files)
        reader = Reader(self.names(version), version.tests, site, self.support)
        return reader.record(capture, self.launch.match)

    def check(self, record: Record) -> None:
        if record.collected is None and _NO_JAVA.search(record.log):
            message = f"{self.name} finds no Java. Install a JDK, or correct JAVA_HOME."
            raise bad_input("no-toolchain", message)

    def gist(self, log: str) -> str:
        """What is worth keeping of the output."""
        return log

    @cached_property
    def _files(self) -> Collection[str]:
        return self.snapshot.files.keys() | {self.launch.file}

    def _by_worker(
        self, station: Station, build: Build, tests: Selectors, changed: set[str]
    ) -> Ending | None:
        """None if it takes the build tool."""
        recipe, root = build.recipe, station.workspace.root
        if not (recipe and self._worker_is_fit):
            return None
        if not recipe.launcher:  # the tests did not compile, and so may not now
            changed = changed | {self.launch.file}
        if not all(recipe.compiles(root / path) for path in changed):
            return None
        build.compiled = changed
        users = {user for path in changed for user in self._users_of(path)}
        sources = [root / path for path in sorted(changed | users) if recipe.compiles(root / path)]
        try:
            build.worker = build.worker or Worker(station, recipe, self.launch.env)
            selectors = [f"{owner}#{method}".removesuffix("#") for owner, method in tests]
            ending = build.worker.run(sources, selectors, self.hang_after)
        except Unfit:
            self._worker_is_fit = False
            return None
        finally:
            if build.worker and not build.worker.server.serves({}):
                build.dismiss_worker()
        return ending if recipe.launcher or ending.status != 0 else None

    def _users_of(self, path: str) -> list[str]:
        """The other tests that name it: a build would not accept a candidate that breaks them."""
        if path not in self._users:
            name = re.compile(rb"\b%s\b" % re.escape(PurePosixPath(path).stem.encode()))
            tests = (p for p in self.snapshot.files if p.endswith(".java") and SUPPORT.search(p))
            self._users[path] = [p for p in tests if name.search(self.original(p))]
        return self._users[path]

    def _lasts(self, station: Station, recipe: Recipe) -> bool:
        """Whether its classes are where a copy keeps them from run to run."""
        root = station.workspace.root
        if not Path(recipe.classes).is_relative_to(root):
            return False
        path = Path(recipe.classes).relative_to(root)
        return any(self.snapshot.is_build_folder(folder.as_posix()) for folder in path.parents)

    def _tidied(self, station: Station, ending: Ending) -> Ending:
        workspace = station.workspace
        log = workspace.log.read_bytes()
        if has_begun(log):
            (workspace.output / "begun").write_text("yes")
        workspace.log.write_bytes(self.gist(log.decode(errors="replace")).encode())
        return ending


def _differences(one: Overlay | None, other: Overlay) -> set[str]:
    if one is None:
        return set()
    return {path for path in {*one, *other} if one.get(path, ...) != other.get(path, ...)}
