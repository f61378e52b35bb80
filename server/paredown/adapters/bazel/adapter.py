"""Runs a test target, and reads the inner framework's result from Bazel's test.xml."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from paredown.adapters.bazel.targets import WORKSPACES, BazelPackage
from paredown.adapters.framework import Framework
from paredown.adapters.jvm.builds import Servers
from paredown.adapters.launch import Launch
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.readers.jvm.names import Names
from paredown.readers.record import Capture, Collected, Record, Uncollected
from paredown.readers.traces import Site, diagnostics, plain
from paredown.sandbox.building import LONGEST_BUILD
from paredown.sandbox.processes import Ending
from paredown.sandbox.scratch import SHARED, remove
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders

_JVM = (".java", ".kt")
_OPTIONS = (
    "--cache_test_results=no",
    "--runs_per_test=1",
    "--flaky_test_attempts=1",
    "--test_sharding_strategy=disabled",
    "--test_output=summary",
    "--build_tests_only",
    "--local_termination_grace_seconds=1",
    "--nosandbox_debug",
    "--experimental_convenience_symlinks=ignore",
    "--noshow_progress",
    "--color=no",
    "--curses=no",
)
_RUNFILES = re.compile(r"""/[^\s"']*\.runfiles/[^/]+/""")
_TIMED_OUT = re.compile(rb"^//\S+ +TIMEOUT in", re.MULTILINE)
_OUTPUT = re.compile(rb"<(system-out|system-err)>.*?</\1>", re.DOTALL)
_LONGEST_LOG = 2**20


class Bazel(Framework):
    name = "bazel"
    suffixes = (*_JVM, ".py", ".cc", ".cpp", ".cxx")
    support = re.compile(
        r"(?:^|/)(?:(?:java)?tests?|testdata|testing)/|(?:_(?:unit)?test|Tests?)\.\w+$|(?:^|/)test_"
    )
    can_be_warm = starts_plainly = worker_sees_deletions = True

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """Unless the project can also be built in its language's own way, which is quicker."""
        file = launch.root / launch.file
        package = BazelPackage.around(file)
        if package is None or not package.workspace.is_relative_to(launch.root):
            return False
        folders = (f for f in file.parents if f.is_relative_to(package.workspace))
        return not any(_has_own_build(f, file.suffix) for f in folders) and package.mentions(file)

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        package = BazelPackage.around(launch.root / launch.file)
        links = ("bin", "out", "testlogs", "genfiles", package.workspace.name if package else "")
        return {f"bazel-{name}": WORKSPACES for name in links}

    def command(self, plan: RunPlan) -> list[str]:
        options = [*self.launch.runner_args, *self._selecting(None, plan.tests)]
        return ["bazel", "test", self._label, *options]

    def resolve(self, plan: RunPlan) -> RunPlan:
        return plan.with_tests(self._names(plan.version).in_full(plan.tests))

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        workspace, seconds = slot.workspace, plan.timeout
        base = workspace.home / "bazel"
        for stale in _reports(base):
            stale.unlink()
        command = [
            self.tool("bazel", "Install it, or Bazelisk under that name."),
            f"--output_base={base}",
            "test",
            *self.launch.runner_args,
            *_OPTIONS,
            f"--disk_cache={slot.scratch / SHARED / 'bazel-cache'}",
            # Bazel keeps the time, since only it knows when the build is over.
            *([f"--test_timeout={math.ceil(seconds)}"] if seconds else []),
            *(f"--test_env={name}" for name in self.launch.variables),
            *self._selecting(plan.version, self.selection(plan)),
            self._label,
        ]
        top = workspace.root / self._package.workspace.relative_to(self.launch.root)
        if slot.server is None:  # Bazel would wait for a server that was killed
            remove(base / "server")
        ending = slot.call(command, top, self.launch.env, grace=LONGEST_BUILD)
        slot.server = servers = Servers(slot, re.compile("A-server.jar"))
        servers.find()
        if ending.exceeded or not plan.uses_worker:
            slot.close_server()
        for number, report in enumerate(_reports(base)):
            (workspace.output / f"{number}.xml").write_bytes(_OUTPUT.sub(b"", report.read_bytes()))
            printed = report.with_name("test.log").read_bytes()[-_LONGEST_LOG:]
            (workspace.output / f"{number}.log").write_bytes(printed)
        if _TIMED_OUT.search(workspace.printed()):
            return Ending(None, "time: Bazel ended the test", timed_out=True)
        return ending

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        from paredown.adapters.bazel import python  # start-up time counts
        from paredown.readers import googletest
        from paredown.readers.junit import read_cases
        from paredown.readers.jvm.reports import ReportReader

        version = plan.version
        top = self._package.workspace.relative_to(self.launch.root).as_posix()
        site = Site(capture.root, capture.temp, top, self.snapshot.files.keys() | version.sources)
        here = (capture.root / top).as_posix()
        files = {n: _RUNFILES.sub(lambda _: f"{here}/", plain(t)) for n, t in capture.files.items()}
        record, file = Record(capture.ending, capture.log_tail), self.launch.file
        numbers = sorted(name.removesuffix(".xml") for name in files if name.endswith(".xml"))
        if not numbers:
            errors = list(diagnostics.errors(files.get("log", ""), site))
            record.uncollected = diagnostics.unbuilt(errors, self.launch.match)
            return record
        for number in numbers:
            cases, log = read_cases(files[f"{number}.xml"]), files.get(f"{number}.log", "")
            if file.endswith(_JVM):
                reader = ReportReader(self._names(version), version.tests, site, self.support)
                record.tests += reader.tests(cases)
            elif file.endswith(".py"):
                record.tests += python.tests(file, cases, log, site)
                if error := python.load_error(log, site):
                    record.uncollected.append(Uncollected(False, error))
            else:
                record.tests += googletest.tests(file, cases, log, site)
        known = self.declared_ids(version)
        record.tests = [test for test in record.tests if test.function in known or len(numbers) < 2]
        record.collected = Collected([*(t.id for t in record.tests), *known], len(record.tests))
        return record

    @cached_property
    def _package(self) -> BazelPackage:
        package = BazelPackage.around(self.launch.root / self.launch.file)
        if package and package.workspace.is_relative_to(self.launch.root):
            return package
        raise bad_input(
            "no-runner",
            f"{self.launch.file} is in no Bazel package.",
            "Run paredown from the workspace.",
            in_editor="Open the workspace's folder.",
        )

    @cached_property
    def _label(self) -> str:
        return self._package.label_for(self.launch.root / self.launch.file)

    def _names(self, version: Version | None) -> Names:
        return Names(self.launch.file, self.source(version).text, self.declarations(version))

    def _selecting(self, version: Version | None, tests: Sequence[TestId]) -> list[str]:
        """Bazel only passes a filter on, so its syntax is the framework's."""
        from paredown.adapters.bazel import python  # start-up time counts
        from paredown.readers import googletest

        file = self.launch.file
        names = [test.without_case for test in tests] if all(t.name for t in tests) else []
        if file.endswith(".py"):
            return python.options(names, self.source(version).text)
        if not file.endswith(_JVM):
            return [f"--test_filter={googletest.filter_for(names)}"] if names else []
        patterns = (
            f"{re.escape(owner)}#" + (rf"{re.escape(method)}(\[.*)?$" if method else "")
            for owner, method in self._names(version).selectors(tests)
        )
        return [f"--test_filter={'|'.join(patterns)}"]


def _has_own_build(folder: Path, suffix: str) -> bool:
    if suffix in _JVM:
        names = ("pom.xml", "build.gradle", "build.gradle.kts")
        return any((folder / name).is_file() for name in names)
    if suffix != ".py":
        return any(folder.glob("*/CMakeCache.txt"))
    project = folder / "pyproject.toml"
    is_package = project.is_file() and b"[build-system]" in project.read_bytes()
    return is_package or (folder / "setup.py").is_file()


def _reports(output_base: Path) -> list[Path]:
    return sorted(output_base.glob("execroot/*/bazel-out/*/testlogs/**/test.xml"))
