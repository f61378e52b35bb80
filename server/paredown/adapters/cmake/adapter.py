"""Builds a test's program with CMake, and runs it as CTest would. Each copy keeps its build."""

import glob
import os
import re
import shlex
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from paredown.adapters.cmake import builds
from paredown.adapters.cmake.builds import CACHE, Program
from paredown.adapters.compiling import build_failure
from paredown.adapters.framework import Framework
from paredown.adapters.launch import Launch
from paredown.adapters.titles import refuse_hangs
from paredown.analysis.model import FoundTest
from paredown.core.encoding import to_text
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.readers import catch2, googletest
from paredown.readers.junit import read_cases
from paredown.readers.record import Capture, Collected, Record
from paredown.readers.traces import Site, plain
from paredown.sandbox.building import LONGEST_BUILD
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders

_REPORT, _BUILT = "report.xml", "built"
_OTHER_FRAMEWORKS = re.compile(rb"#\s*include\s*[<\"][^\n]*(?:doctest|CppUTest|boost/test)")
_CATCH2 = re.compile(rb"^\s*\w*(?:TEST_CASE|SCENARIO)\w*\s*\([^)]*\"", re.M)
_CHOOSES_OR_REPORTS = re.compile(r"--gtest_(?:filter|output|repeat|shuffle|brief|color)", re.I)
_NO_TARGET = "No target has this file among its sources."


class _Known:
    """What a copy's build has shown."""

    program: Program | None = None


class CMake(Framework):
    name = "cmake"
    suffixes = (".cc", ".cpp", ".cxx")
    support = re.compile(
        r"(?:^|/)(?:(?:unit_?)?tests?|testdata|testing)/|(?:[_.-](?:unit)?tests?|Tests?)\.\w+$"
        r"|(?:^|/)test_"
    )

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return bool(builds.projects_around(launch)) and not _OTHER_FRAMEWORKS.search(text)

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        names = (build.folder.name for build in builds.users_builds(launch))
        return {glob.escape(name): [f"{name}/{CACHE}"] for name in names}

    def command(self, plan: RunPlan) -> list[str]:
        """Only CTest knows where the program is, and it may know no single tests."""
        here = self.launch.root / self.launch.directory
        build = self._users.folder if self._users else self._source / "build"
        source, folder = (Path(os.path.relpath(f, here)).as_posix() for f in (self._source, build))
        steps = (
            ["cmake", "-S", source, "-B", folder, *self.launch.runner_args],
            ["cmake", "--build", folder],
            ["ctest", "--test-dir", folder, "--output-on-failure"],
        )
        return ["sh", "-c", " && ".join(map(shlex.join, steps))]

    def resolve(self, plan: RunPlan) -> RunPlan:
        """GoogleTest itself writes `Suite.Name`."""
        own = {".".join(found.parts): found.name for found in self.declarations(plan.version)}
        return plan.with_tests(TestId(t.file, own.get(t.name, t.name)) for t in plan.tests)

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        began, workspace = time.monotonic(), slot.workspace
        program = self._build(slot)
        slot.build_seconds += time.monotonic() - began
        if isinstance(program, Ending):
            return program
        os.truncate(workspace.log, 0)  # the compiler's warnings are not the test's output
        (workspace.output / _BUILT).write_text(program.target)
        chosen, report = self._chosen(plan), workspace.output / _REPORT
        if self._is_catch2:
            options = [catch2.specification(chosen), "--reporter", "xml", "--out", str(report)]
        else:
            given = (word for word in program.arguments if not _CHOOSES_OR_REPORTS.match(word))
            names = [TestId(self.launch.file, found.name) for found in chosen]
            selecting = f"--gtest_filter={googletest.filter_for(names)}"
            options = [*given, selecting, f"--gtest_output=xml:{report}"]
        env = {n: v for n, v in os.environ.items() if not n.startswith("GTEST_")}
        env |= {**program.variables, **self.launch.variables}
        return slot.call([str(program.path), *options], program.directory, env)

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        version, log, file = plan.version, plain(capture.log), self.launch.file
        files = self.snapshot.files.keys() | version.sources
        site, record = (
            Site(capture.root, capture.temp, ".", files),
            Record(capture.ending, log[-4000:]),
        )
        if _BUILT not in capture.files:
            record.uncollected = build_failure(log, site, self.launch.match)
            return record
        report, status = capture.files.get(_REPORT, ""), capture.ending.status or 0
        if self._is_catch2:
            record.tests = catch2.tests(file, self.declarations(version), report, log, site)
        else:
            record.tests = googletest.tests(file, read_cases(report), log, site, -status)
        if report or record.tests:
            record.collected = Collected(self.declared_ids(version), 0)
        return record

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        refuse_hangs(self, plan)
        if _NO_TARGET in record.log:
            raise bad_input(
                "no-runner",
                f"No CMake target builds {self.launch.file}.",
                "Configure your build folder with the tests turned on, or pass their option, as "
                "in --runner-arg=-DBUILD_TESTING=ON.",
                in_editor="Configure your build folder with the tests on, or add their option, "
                "such as -DBUILD_TESTING=ON, to paredown.runner-arg.",
            )

    @cached_property
    def _users(self) -> builds.UsersBuild | None:
        return next(iter(builds.users_builds(self.launch)), None)

    @cached_property
    def _source(self) -> Path:
        if found := self._users.source if self._users else builds.top_of(self.launch):
            return found
        raise bad_input(
            "no-runner",
            f"{self.launch.file} is in no CMake project.",
            "Run paredown from the project.",
            in_editor="Open the project's folder.",
        )

    @cached_property
    def _is_catch2(self) -> bool:
        return bool(_CATCH2.search(self.source().text))

    def _chosen(self, plan: RunPlan) -> Sequence[FoundTest]:
        """The program holds the tests of other files too."""
        version = plan.version
        names = [own for test in self.selection(plan) for own in self.sources_of(version, test)]
        return [
            found
            for found in self.declarations(version)
            if any(TestId(self.launch.file, found.name).is_within(name) for name in names)
        ]

    def _build(self, slot: RunSlot) -> Program | Ending:
        """The program, or else how the step that failed has ended."""
        cmake = self.tool("cmake", "Install version 3.14 or later, or add it to PATH.")
        workspace, known, root = slot.workspace, slot.own[_Known], self.launch.root
        source = workspace.root / self._source.relative_to(root)
        # Tests may find their data by a path from the build folder.
        own = self._users and workspace.root / self._users.folder.relative_to(root)
        build = own or workspace.home / "build"
        env = {"CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1)} | self.launch.env

        def call(*command: str) -> Ending:
            return slot.call(command, build, env, grace=LONGEST_BUILD)

        if not (known.program and (build / CACHE).exists()):
            known.program = None
            (build / builds.QUERY).parent.mkdir(parents=True, exist_ok=True)
            (build / builds.QUERY).touch()
            given = self._users.options(root, workspace.root) if self._users else []
            ending = call(cmake, "-S", str(source), "-B", ".", *given, *self.launch.runner_args)
            if ending.status != 0:
                return ending
        program = known.program or builds.program_with(workspace.root / self.launch.file, build)
        if not program:
            workspace.log.write_text(_NO_TARGET)
            return Ending(1)
        configuration = ["--config", program.configuration] if program.configuration else []
        ending = call(cmake, "--build", ".", "--target", program.target, *configuration)
        if ending.status != 0:
            return ending
        if not known.program:
            os.truncate(workspace.log, 0)
            ctest = self.tool("ctest", "It comes with CMake.")
            call(ctest, "--show-only=json-v1", "-C", program.configuration or "Debug")
            listing = to_text(workspace.log.read_bytes())
            known.program = next(builds.registrations(program, listing), program)
        return known.program
