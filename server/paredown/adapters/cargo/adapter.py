"""Runs `cargo test`. Each copy has a build folder of its own, which lasts from run to run."""

import contextlib
import os
import posixpath
import re
import shutil
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from paredown.adapters.adapter import Adapter
from paredown.adapters.cargo import inline, manifest
from paredown.adapters.cargo.batching import RustBatching, denies_unused_code
from paredown.adapters.cargo.seeding import seed
from paredown.adapters.compiling import build_and_run, build_failure, versions_in
from paredown.adapters.framework import LONGEST_FILTER, Framework
from paredown.adapters.launch import Launch
from paredown.analysis.model import FoundTest
from paredown.core.encoding import to_text
from paredown.core.errors import bad_input
from paredown.core.outcome import HANG, Failure, Frame, Outcome
from paredown.core.overlay import Overlay, WithMode
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.languages.registry import parse
from paredown.readers import libtest
from paredown.readers.record import Capture, Collected, Record, Test
from paredown.readers.traces.rust import CLOSURE
from paredown.readers.traces.side_errors import printed_errors
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.snapshot import BuildFolders

_BUILT = re.compile(rb'\{"reason":"build-finished"')
_VERSION = re.compile(r"cargo (\S+).*\n")
_HAS_CASES = re.compile(rb"#\[\s*(?:\w+::)*(?:rstest|test_case|test_matrix)\b")
_UNFIT = re.compile(r"^error: (?:rustup could not|toolchain '.*' is not|rustc \S+ is not).*", re.M)
_UPDATES = ("UPDATE_EXPECT", "SNAPSHOTS", "TRYBUILD", "UPDATE_GOLDENFILES")
_STEADY = {
    "RUST_BACKTRACE": "1",
    "RUST_TEST_NOCAPTURE": "0",
    "INSTA_UPDATE": "no",
    "CARGO_TERM_COLOR": "never",
    "CARGO_TERM_QUIET": "false",
    "CARGO_TERM_PROGRESS_WHEN": "never",
}
"""They outrank cargo's configuration, the rest of which applies."""
_IN_THE_WAY = re.compile(
    r"(?:^|\0)(?:-q|--quiet|--no-?capture|--(?:test-threads|color|(?:message-)?format)[=\0][^\0]*)"
    r"(?=\0|$)"
)
_LOCK = "Cargo.lock"


class _Record(Record):
    def outcome(self) -> Outcome:
        """Rust cannot say where a test is stuck, so without a baseline all of it stays."""
        outcome = super().outcome()
        is_stuck = outcome.test and self.ending.timed_out
        return replace(outcome, failure=Failure("call", HANG, "")) if is_stuck else outcome


class _FirstBuild:
    folder: Path | None = None
    """Later copies are seeded from it."""


class CargoTest(Framework):
    name = "cargo"
    suffixes = (".rs",)
    has_tests_in_code = dates_finely = True
    support = re.compile(
        r"(?:^|/)(?:tests|testdata|benches)/(?!(?:.*/)?src/)|[/_]tests?\.rs$|/snapshots/.*\.snap$"
    )

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return launch.folder_with(manifest.MANIFEST) is not None

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        return {"target": [manifest.MANIFEST]}

    def command(self, plan: RunPlan) -> list[str]:
        path = posixpath.relpath(f"{self._home.package}/{manifest.MANIFEST}", self.launch.directory)
        elsewhere = [] if path == manifest.MANIFEST else ["--manifest-path", path]
        return ["cargo", "test", *elsewhere, *self._arguments(None, plan.tests, plan.broad)]

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        return self._start(
            slot, plan, self._arguments(plan.version, self.selection(plan), plan.broad)
        )

    @cached_property
    def batching(self) -> RustBatching | None:
        if denies_unused_code(
            self.launch.file, self.original, self.launch.env.get("RUSTFLAGS", "")
        ):
            return None
        return RustBatching(self.launch.file, self.snapshot.files)

    @property
    def part(self) -> Hashable:
        home = manifest.home_of(self.launch)
        return home and (home.package, home.target, home.features)

    def is_run_unasked(self, others: Sequence[Adapter]) -> bool:
        home = manifest.home_of(self.launch)
        return home is not None and home.target.flags[0] not in ("--example", "--bench")

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        *flags, _ = self._arguments(None, [TestId(self.launch.file)], broad=False)
        names = [m._prefix + test.name for m in members for test in m.share_of(plan).tests]
        return self._start(slot, plan, [*flags, *names * (sum(map(len, names)) < LONGEST_FILTER)])

    def _start(self, slot: RunSlot, plan: RunPlan, arguments: list[str]) -> Ending:
        program = self.tool("cargo", "Install it from https://rustup.rs, or add it to PATH.")
        root, kept = slot.workspace.root, slot.scratch / _LOCK
        lock = root / self._home.workspace / _LOCK
        if kept.exists() and not lock.exists():  # or every run would ask the registry again
            shutil.copy(kept, lock)
        target = self._build_folder(slot, lock)
        env = {name: value for name, value in self.launch.env.items() if name not in _UPDATES}
        env = {"RUST_LIB_BACKTRACE": "0"} | env | _STEADY
        env |= dict.fromkeys(("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"), str(target))
        if plan.survey:
            slot.call([program, "--version"], root / self._home.package, env)
        arguments = _IN_THE_WAY.sub("", "\0".join(arguments)).split("\0")
        command = [program, "test", "--message-format=json", *arguments, "--test-threads=1"]
        ending = build_and_run(slot, command, root / self._home.package, env, _BUILT)
        if slot.shared[_FirstBuild].folder is None:
            with contextlib.suppress(FileNotFoundError):
                shutil.copy(lock, kept)
            slot.shared[_FirstBuild].folder = target
        return ending

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        version = plan.version
        versions, log = versions_in(capture.log, "cargo", _VERSION)
        record = _Record(capture.ending, log[-4000:], versions=versions)
        package, workspace = (
            self.site(capture, f) for f in (self._home.package, self._home.workspace)
        )
        if (errors := libtest.build_errors(log)) is not None:
            record.uncollected = build_failure(errors, workspace, self.launch.match)
            return record
        record.side_errors = printed_errors(log)
        declared = {found.name: found for found in self.declarations(version)}
        elsewhere = manifest.outer_modules(to_text(self.source(version).text))
        for ran in libtest.tests_in(log):
            name = ran.name.removeprefix(self._prefix)
            if ran.name.startswith(self._prefix) and name.partition("::")[0] not in elsewhere:
                around = (
                    declared.get(name.rsplit("::", up)[0]) for up in range(name.count("::") + 1)
                )
                found = next(filter(None, around), None)
                result = libtest.result_of(ran, package, workspace)
                result.failure = result.failure and self._placed(result.failure, plan)
                function = self._in_file(found.name if found else name)
                record.tests.append(Test(self._in_file(name), function, results=[result]))
        record.collected = Collected([*map(self._in_file, declared)], 0)
        return record

    def is_named(self, test: Test, name: TestId) -> bool:
        """The whole path from the crate's root, which cargo prints, will do too."""
        own = self._in_file(name.name.removeprefix(self._prefix))
        return super().is_named(test, name) or super().is_named(test, own)

    def may_find_more(self, record: Record) -> bool:
        return not record.tests and not record.uncollected and bool(self._own_features)

    def check_toolchain(self, record: Record, plan: RunPlan) -> None:
        if unfit := _UNFIT.search(record.log):
            problem = unfit[0].removeprefix("error: ").rstrip(":.")
            raise bad_input("no-toolchain", f"{problem}. Install a toolchain with rustup.")

    def overlay(self, plan: RunPlan) -> Overlay:
        """Old code has its own code under test, even in the file of the tests."""
        file, laid = self.launch.file, super().overlay(plan)
        if file not in plan.old_code.files or not self._holds_code:
            return laid
        mixed = self._with_old_code(plan)
        return {**laid, file: mixed.text if mixed else None}

    @property
    def loaded_with_it(self) -> list[str]:
        """Its crate's modules of tests or of their helpers."""
        is_own_crate = self._home.target.flags[0] == "--test"
        within = r"tests/.+/mod\.rs" if is_own_crate else r"src/.+\.rs"
        package = re.escape(f"{self._home.package}/".removeprefix("./"))
        paths = filter(re.compile(package + within).fullmatch, self.snapshot.files)
        return list(filter(self.support.search, paths))

    def _with_old_code(self, plan: RunPlan) -> Source | None:
        """None if the file is today's, or is absent."""
        old = plan.old_code.files.get(self.launch.file) if self._holds_code else None
        if old is None:
            return None
        old = old.text if isinstance(old, WithMode) else old
        text = old.read_bytes() if isinstance(old, Path) else old
        return inline.with_tests_of(self.launch.file, self.source(plan.version), text)

    @cached_property
    def _home(self) -> manifest.Home:
        if home := manifest.home_of(self.launch):
            return home
        message = f"{self.launch.file} is not part of any crate. Declare it with `mod`, or move it."
        raise bad_input("no-runner", message)

    @property
    def _prefix(self) -> str:
        return "".join(f"{module}::" for module in self._home.module)

    @cached_property
    def _holds_code(self) -> bool:
        file = self.launch.file
        is_support = self.support.search(file) or self._home.target.flags[0] == "--test"
        return not is_support and bool(inline.test_spans(file, self.source()))

    @cached_property
    def _own_features(self) -> list[str]:
        """Those that the file itself asks for."""
        asked = manifest.features_in(to_text(self.source().text))
        return [name for name in asked if name in self._home.known_features]

    def _in_file(self, name: str) -> TestId:
        return TestId(self.launch.file, name)

    def _arguments(
        self, version: Version | None, tests: Sequence[TestId], broad: bool
    ) -> list[str]:
        features = ",".join(
            dict.fromkeys([*self._home.features, *(self._own_features if broad else ())])
        )
        for_cargo, for_tests = self.launch.runner_args_around("--")
        flags = [*self._home.target.flags, *(["--features", features] if features else [])]
        flags += [*for_cargo, *(for_tests or ["--"])]
        if not all(test.name for test in tests):
            return [*flags, self._prefix]
        text, found = self.source(version).text, [self.declared(version, test) for test in tests]

        def head(test: FoundTest) -> bytes:
            return text[test.start : test.name_start]

        own = (test.name for test in tests)
        names = [n if d else n.removeprefix(self._prefix) for n, d in zip(own, found, strict=True)]
        is_exact = all(test and not _HAS_CASES.search(head(test)) for test in found)
        if is_exact:
            flags.append("--exact")
        if any(b"ignore" in head(test) for test in found if test):
            flags.append("--include-ignored")
        return [*flags, *(self._prefix + name for name in names)]

    def _build_folder(self, slot: RunSlot, lock: Path) -> Path:
        workspace, usual = slot.workspace, Path(self._home.workspace, "target")
        wish = {"CARGO_TARGET_DIR": str(workspace.root / usual)}
        target = Path(workspace.environment(wish)["CARGO_TARGET_DIR"])
        if not target.exists():
            users = self.launch.root / (os.environ.get("CARGO_TARGET_DIR") or usual)
            seed(target, slot.shared[_FirstBuild].folder or users, lock)
        return target

    def _placed(self, failure: Failure, plan: RunPlan) -> Failure:
        """A panic that a test's own line asks for is that test's verdict."""
        file, source = self.launch.file, self.source(plan.version)
        parsed, mixed = parse(file, source), self._with_old_code(plan)
        tests = inline.test_spans(file, source) if self._holds_code else [(0, len(source.text))]

        def placed(frame: Frame) -> Frame:
            if mixed and frame.path == file:
                line, is_old = inline.line_of(mixed, source, frame.line)
                return replace(frame, line=line, beside_tests=is_old)
            start, end = parsed.line_span(frame.line) if frame.path == file else (0, 0)
            if start >= end or any(first < end and start < last for first, last in tests):
                return frame
            line = source.unreduced.count(b"\n", 0, max(source.origins[start:end])) + 1
            return replace(frame, line=line, beside_tests=True)

        # The harness calls the test through a closure, which stands at the test's name.
        frames = tuple(map(placed, failure.frames))
        if len(frames) > 1 and frames[0].function == frames[1].function + CLOSURE:
            frames = frames[1:]
        if not frames:
            return failure
        last = frames[-1]
        in_a_test = not last.beside_tests and (last.path == file or self.support.search(last.path))
        return replace(
            failure,
            frames=frames,
            is_assertion=bool(in_a_test and not failure.is_crash),
            is_crash=failure.is_crash and not in_a_test,
        )
