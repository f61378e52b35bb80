"""Runs `go test`. Go's own caches are keyed by content, so every copy shares the user's."""

import posixpath
import re
from collections.abc import Hashable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Self

from paredown.adapters.compiling import build_and_run, build_failure, versions_in
from paredown.adapters.framework import LONGEST_FILTER, Framework
from paredown.adapters.go import selecting
from paredown.adapters.go.batching import GoBatching
from paredown.adapters.go.formatting import gofmt
from paredown.adapters.launch import Launch
from paredown.adapters.trimming import trimmed
from paredown.analysis.model import FoundTest
from paredown.analysis.subject import Subject
from paredown.core.encoding import to_text
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Version
from paredown.readers.go.events import GoTestRun, Stream, by_package
from paredown.readers.go.failures import TIMED_OUT, failure_of
from paredown.readers.record import Capture, Collected, Record, Result, Test
from paredown.readers.traces import go
from paredown.readers.traces.side_errors import printed_errors
from paredown.readers.traces.site import Site
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.syntax.edit import Edit

_BUILT = re.compile(rb'"Action":"(?:start|run)"')
_VERSION = re.compile(r"go version (?:go)?(\S+).*\n")
_TIMED_OUT = re.compile(rf"^{TIMED_OUT}(\S+)", re.MULTILINE)
_UNBUILT = re.compile(r"^FAIL\t.* \[(?:build|setup) failed\]$", re.MULTILINE)
_SUMMARY = re.compile(r"^(?:FAIL\b|# ).*\n?", re.MULTILINE)
_UNFIT = re.compile(r"^go: .*(?:requires go >=|toolchain not available).*", re.MULTILINE)
_MODULE = re.compile(r'^\W*module\s+"?([^\s"]+)', re.MULTILINE)
_UPDATES = ("UPDATE_SNAPS", "UPDATE_SNAPSHOTS")
_ENTRY = re.compile(rb"func ((?:Test|Benchmark|Fuzz|Example)(?![a-z])\w*)\(")
_TOP_TEST = re.compile(r"^func (Test\w*)\((?:.*\}\s*$|(?s:.*?)^\})", re.MULTILINE)


class GoTest(Framework):
    name = "go"
    suffixes = ("_test.go",)
    support = re.compile(r"_test\.go$|(?:^|/)testdata/")
    cases_keep_order = False

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return launch.folder_with("go.mod") is not None

    def command(self, plan: RunPlan) -> list[str]:
        module = str(self.launch.folder_with("go.mod") or ".")
        here = self.launch.directory
        inside = PurePosixPath(here).is_relative_to(module)
        package = posixpath.relpath(self._package, here if inside else module)
        elsewhere = [] if inside else ["-C", posixpath.relpath(module, here)]
        package = package if package.startswith(".") else f"./{package}"
        flags = self._flags(None, plan.tests)
        return ["go", *elsewhere, "test", *flags, package, *self.launch.runner_args]

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        flags = self._flags(plan.version, self.selection(plan))
        if plan.may_batch and not plan.plain:  # Go links anew, unless it finds the program in place
            flags += ["-o", str(slot.workspace.home / "tests.exe")]
        return self._start(slot, plan, ["."], flags)

    @cached_property
    def batching(self) -> GoBatching:
        return GoBatching(self.launch.file, self.snapshot.files)

    @property
    def part(self) -> Hashable:
        return self.launch.folder_with("go.mod")

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        folders = (posixpath.relpath(member._package, self._package) for member in members)
        packages = list(dict.fromkeys(f"./{folder}" for folder in folders))
        filters = dict.fromkeys(
            each
            for m in members
            for test in m.share_of(plan).tests
            for each in m._filters(None, test)
        )
        chosen = "|".join(filters) or "^$"
        flags = ["-vet=off", "-run", chosen if len(chosen) < LONGEST_FILTER else "."]
        return self._start(slot, plan, packages, flags)

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        """Go tells a test's package, and the file is the one that declares it."""
        module = str(self.part or ".")
        found = _MODULE.search(to_text(self.original(posixpath.normpath(f"{module}/go.mod"))))
        logs, records = by_package(capture.log), {}
        for member in members:
            folder = posixpath.relpath(member._package, module)
            log = logs(posixpath.normpath(f"{found[1] if found else ''}/{folder}"))
            own = replace(capture, files={"log": log})
            record = member.read_report(own, member.share_of(plan), self._package)
            declared = member.declared_ids(plan.version)
            record.tests = [test for test in record.tests if test.function in declared]
            record.collected = record.collected and Collected(declared, 0)
            records[member.launch.file] = record
        return records

    def _start(self, slot: RunSlot, plan: RunPlan, packages: list[str], flags: list[str]) -> Ending:
        program = self.tool("go", "Install it from https://go.dev/dl, or add it to PATH.")
        root = slot.workspace.root
        env = {name: value for name, value in self.launch.env.items() if name not in _UPDATES}
        if Path(env.get("GOWORK", "")).is_relative_to(self.launch.root):
            env["GOWORK"] = str(root / Path(env["GOWORK"]).relative_to(self.launch.root))
        if plan.survey:
            slot.call([program, "version"], root / self._package, env)
        # With no timer waiting, the runtime reports a deadlock at once.
        steady = ["-json", "-count=1", "-shuffle=off", f"-timeout={plan.hang_after or 0}s"]
        for_go, for_tests = self.launch.runner_args_around("-args", "--args")
        command = [program, "test", *packages, *for_go, *steady, *flags, *for_tests]
        return build_and_run(slot, command, root / self._package, env, _BUILT)

    def read_report(self, capture: Capture, plan: RunPlan, started_in: str = "") -> Record:
        version = plan.version
        versions, log = versions_in(capture.log, "Go", _VERSION)
        stream, site = Stream(log), self.site(capture, self._package)
        record = Record(capture.ending, stream.other[-4000:], versions=versions)
        if not stream.tests and capture.ending.status:
            is_unbuilt = _UNBUILT.search(stream.other)
            text = _SUMMARY.sub("", stream.other)
            site = self.site(capture, started_in or self._package)
            record.uncollected = build_failure(text, site, self.launch.match) if is_unbuilt else []
            return record
        if timeout := _TIMED_OUT.search(stream.other):
            record.ending = Ending.after(timeout[1])
            record.stack = go.frames(stream.other, site)

        record.tests = self._tests(stream, plan, site)
        record.side_errors = printed_errors("".join(test.output for test in stream.tests))
        known = self.declared_ids(version)
        record.collected = Collected([*(test.id for test in record.tests), *known], 0)
        return record

    def is_named(self, test: Test, name: TestId) -> bool:
        """Go's own spelling, `TestA/some_case`, will do too."""
        own = f"{selecting.flat(test.id)}/"
        return super().is_named(test, name) or own.startswith(f"{selecting.flat(name)}/")

    def formatted(self, path: str, text: bytes) -> bytes | None:
        return gofmt(text, self.launch.env.get("PATH")) if path.endswith(".go") else None

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        if unfit := _UNFIT.search(record.log):
            raise bad_input("no-toolchain", f"{unfit[0]}. Put a newer go first on PATH.")

    def without_idle_tests(self, version: Version, blamed: Set[str]) -> Version:
        files = self.snapshot.files
        return trimmed(version, self._built_together, files, self.original, self._idle_tests)

    @property
    def _built_together(self) -> list[str]:
        folder = posixpath.dirname(self.launch.file)
        tests = (path for path in self.snapshot.files if path.endswith(self.suffixes))
        return sorted({self.launch.file, *(p for p in tests if posixpath.dirname(p) == folder)})

    def _idle_tests(self, subject: Subject) -> list[Edit]:
        file, needed = subject.file, {"TestMain", *self._suites.values()}
        needed |= {TestId(file.path, name).parts[0] for name in subject.tests}
        if file.path == self.launch.file and not subject.tests:
            return []
        entries = ((node, _ENTRY.match(file.text_of(node))) for node in file.root.named_children)
        return [
            file.removal(n) for n, entry in entries if entry and entry[1].decode() not in needed
        ]

    @property
    def _package(self) -> str:
        return posixpath.dirname(self.launch.file) or "."

    def _tests(self, stream: Stream, plan: RunPlan, site: Site) -> list[Test]:
        """A parent is left out if it failed only through a subtest. If it failed by itself, its
        passing subtests are, unless one of them is wanted."""
        wanted = selecting.flat(plan.case.test if plan.case else plan.tests[-1])
        let_down = {ran.parts[:-1] for ran in stream.tests if ran.verdict not in ("pass", "skip")}
        listed: list[tuple[GoTestRun, Test]] = []
        for ran in stream.tests:
            test = self._test(plan.version, ran)
            if failure := failure_of(ran, ran.parts in let_down, site):
                test.results = [Result("failed", "call", ran.output + ran.crash, failure)]
                test.ended_the_run = bool(ran.crash)
                if not wanted.startswith(f"{selecting.flat(test.id)}/"):
                    listed = [(r, t) for r, t in listed if t.failures or not ran.holds(r)]
            elif ran.parts in let_down or ran.verdict == "pause":
                continue
            else:
                test.results = [_result_of(ran)]
            listed.append((ran, test))
        return [test for _, test in listed]

    def _flags(self, version: Version | None, tests: Sequence[TestId]) -> list[str]:
        """A finding of vet would keep the test from running."""
        filters = dict.fromkeys(f for test in tests for f in self._filters(version, test))
        tags = selecting.build_tags(self.source(version).text)
        own_tags = "-tags" in " ".join(
            [self.launch.env.get("GOFLAGS", ""), *self.launch.runner_args]
        )
        tagged = [f"-tags={','.join(tags)}"] if tags and not own_tags else []
        return ["-vet=off", *tagged, "-run", "|".join(filters) or "^$"]

    def _filters(self, version: Version | None, test: TestId) -> list[str]:
        if not test.name:
            tops = (found.parts[0] for found in self.declarations(version))
            return [selecting.filter_for([self._suites.get(top, top)]) for top in tops]
        found = self.declared(version, test)
        top, *rest = selecting.fixed_parts(found) if found else _levels(test)
        return [selecting.filter_for([self._suites.get(top, top), *rest], twins=bool(found))]

    def _test(self, version: Version, ran: GoTestRun) -> Test:
        """A subtest that a helper starts belongs to the nearest test that the file declares."""

        def fit(found: FoundTest) -> tuple[int, int]:
            return len(found.parts), len(selecting.fixed_parts(found))

        def is_around(found: FoundTest) -> bool:
            top = found.parts[0]
            parts = (top, *ran.parts[1 : len(found.parts)])
            return self._suites.get(top, top) == ran.parts[0] and selecting.runs_as(found, parts)

        test = TestId.of(self.launch.file, *ran.parts)
        found = max(filter(is_around, self.declarations(version)), key=fit, default=None)
        return Test(test, TestId(test.file, found.name) if found else test)

    @cached_property
    def _suites(self) -> dict[str, str]:
        """The test that runs each of the package's testify suites, by the suite's type."""
        texts = (to_text(self.original(path)) for path in self._built_together)
        return {
            suite: test[1]
            for text in texts
            if "suite.Run(" in text
            for test in _TOP_TEST.finditer(text)
            if "suite.Run(" in test[0]
            for suite in re.findall(r"(?:new\(|&)(\w+)", test[0])
        }


def _levels(test: TestId) -> list[str]:
    """A subtest's own name may hold `::`, so below the second level nothing is sure."""
    top, *rest = map(selecting.spelled, test.parts)
    return [top, *rest] if len(rest) < 2 else [top]


def _result_of(ran: GoTestRun) -> Result:
    said = re.sub(r"(?m)^ +\S+\.go:\d+: ", "", ran.output).strip()
    if ran.verdict == "pass":
        return Result("passed", "call", "")
    if ran.verdict == "skip":
        return Result("skipped", "call", said.rpartition("\n")[2] or "t.Skip")
    return Result("unfinished", "call", f"the test exited early. {said[-1000:]}".strip(". "))
