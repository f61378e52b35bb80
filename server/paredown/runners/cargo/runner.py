"""Runs `cargo test`. Each copy has a build folder of its own, which lasts from run to run."""

import contextlib
import os
import posixpath
import re
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from paredown.errors import bad_input
from paredown.gate.outcome import Failure, Frame, Outcome, Side
from paredown.gate.signature import HANG
from paredown.runners.cargo import inline, libtest, manifest
from paredown.runners.cargo.seeding import seed
from paredown.runners.compiled import Compiled, versions_in
from paredown.runners.framework import Capture
from paredown.runners.record import Collected, Record, Test
from paredown.runners.runner import Launch, Order
from paredown.runners.station import Station
from paredown.sandbox.copy import Overlay
from paredown.sandbox.processes import Ending
from paredown.sandbox.snapshot import BuildFolders
from paredown.syntax.languages import parse
from paredown.syntax.testcode import FoundTest
from paredown.syntax.version import Version

_BUILT = re.compile(rb'\{"reason":"build-finished"')
_VERSION = re.compile(r"cargo (\S+).*\n")
_HAS_CASES = re.compile(rb"#\[\s*(?:\w+::)*(?:rstest|test_case|test_matrix)\b")
_UNFIT = re.compile(r"^error: (?:rustup could not|toolchain '.*' is not|rustc \S+ is not).*", re.M)
_UPDATES = ("UPDATE_EXPECT", "SNAPSHOTS", "TRYBUILD", "UPDATE_GOLDENFILES", "RUST_TEST_NOCAPTURE")
_STEADY = {"RUST_BACKTRACE": "1", "INSTA_UPDATE": "no", "CARGO_TERM_COLOR": "never"}
_LOCK = "Cargo.lock"


class _Record(Record):
    def outcome(self) -> Outcome:
        """Rust cannot say where a test is stuck, so without a baseline all of it stays."""
        outcome = super().outcome()
        is_stuck = outcome.test and (self.ending.exceeded or "").startswith("time")
        return replace(outcome, failure=Failure("call", HANG, "")) if is_stuck else outcome


class CargoTest(Compiled):
    name = "cargo"
    suffixes = (".rs",)
    support = re.compile(
        r"(?:^|/)(?:tests|testdata|benches)/(?!(?:.*/)?src/)|[/_]tests?\.rs$|/snapshots/.*\.snap$"
    )

    _features: tuple[str, ...] = ()
    """Those that the file itself asks for, once it is known that its test needs them."""
    _first_build: Path | None = None

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        return launch.folder_with(manifest.MANIFEST) is not None

    @classmethod
    def build_folders(cls, launch: Launch) -> BuildFolders:
        return {"target": [manifest.MANIFEST]}

    def command(self, tests: Sequence[str]) -> list[str]:
        path = posixpath.relpath(f"{self._home.package}/{manifest.MANIFEST}", self.launch.directory)
        elsewhere = [] if path == manifest.MANIFEST else ["--manifest-path", path]
        return ["cargo", "test", *elsewhere, *self._arguments(Version(), tests)]

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        program = self.tool("cargo", "Install it from https://rustup.rs, or add it to PATH.")
        root, kept = station.workspace.root, self.scratch / _LOCK
        lock = root / self._home.workspace / _LOCK
        if kept.exists() and not lock.exists():  # or every run would ask the registry again
            shutil.copy(kept, lock)
        target = self._build_folder(station, lock)
        env = {name: value for name, value in self.launch.env.items() if name not in _UPDATES}
        env = {"RUST_LIB_BACKTRACE": "0"} | env | _STEADY
        env |= dict.fromkeys(("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"), str(target))
        if order.survey:
            station.call([program, "--version"], root / self._home.package, env)
        arguments = self._arguments(version, self.selection(version, order))
        command = [program, "test", "--message-format=json", *arguments, "--test-threads=1"]
        ending = self.build_and_run(station, command, root / self._home.package, env, _BUILT)
        if self._first_build is None:
            with contextlib.suppress(FileNotFoundError):
                shutil.copy(lock, kept)
            self._first_build = target
        return ending

    def read(self, capture: Capture, version: Version) -> Record:
        versions, log = versions_in(capture.files.get("log", ""), "cargo", _VERSION)
        record = _Record(capture.ending, log[-4000:], versions=versions)
        package, workspace = (
            self.site(capture, f) for f in (self._home.package, self._home.workspace)
        )
        if (errors := libtest.build_errors(log)) is not None:
            record.uncollected = [self.unbuilt(errors, workspace)]
            return record
        declared = {found.name: found for found in self.declarations(version)}
        elsewhere = manifest.outer_modules(self.source(version).text.decode("latin-1"))
        for ran in libtest.tests_in(log):
            name = ran.name.removeprefix(self._prefix)
            if ran.name.startswith(self._prefix) and name.partition("::")[0] not in elsewhere:
                around = (
                    declared.get(name.rsplit("::", up)[0]) for up in range(name.count("::") + 1)
                )
                found = next(filter(None, around), None)
                result = libtest.result_of(ran, package, workspace)
                result.failure = result.failure and self._placed(result.failure, version)
                function = self._in_file(found.name if found else name)
                record.tests.append(Test(self._in_file(name), function, results=[result]))
        record.collected = Collected([*map(self._in_file, declared)], 0)
        return record

    def is_named(self, test: Test, name: str) -> bool:
        """The whole path from the crate's root, which cargo prints, will do too."""
        own = self._in_file(name.partition("::")[2].removeprefix(self._prefix))
        return super().is_named(test, name) or super().is_named(test, own)

    def look_harder(self, record: Record) -> bool:
        if record.tests or record.uncollected or self._features:
            return False
        asked = manifest.features_in(self.source(Version()).text.decode("latin-1"))
        self._features = tuple(name for name in asked if name in self._home.known_features)
        return bool(self._features)

    def check(self, record: Record) -> None:
        if unfit := _UNFIT.search(record.log):
            problem = unfit[0].removeprefix("error: ").rstrip(":.")
            raise bad_input("no-toolchain", f"{problem}. Install a toolchain with rustup.")

    def overlay(self, version: Version, side: Side) -> Overlay:
        """The baseline has its own code under test, even in the file of the tests."""
        file, laid = self.launch.file, super().overlay(version, side)
        if side is Side.CURRENT or file not in self.baseline or not self._holds_code:
            return laid
        old = self.baseline[file]
        if not isinstance(old, Path):
            return {**laid, file: old}
        return {**laid, file: inline.with_tests_of(file, self.source(version), old.read_bytes())}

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
        return not is_support and bool(inline.test_spans(file, self.source(Version())))

    def _in_file(self, name: str) -> str:
        return f"{self.launch.file}::{name}"

    def _arguments(self, version: Version, tests: Sequence[str]) -> list[str]:
        features = ",".join(dict.fromkeys((*self._home.features, *self._features)))
        flags = [*self._home.target.flags, *(["--features", features] if features else []), "--"]
        if self.launch.file in tests:
            return [*flags, self._prefix]
        text, found = self.source(version).text, [self.declared(version, test) for test in tests]

        def head(test: FoundTest) -> bytes:
            return text[test.start : test.name_start]

        own = (test.partition("::")[2] for test in tests)
        names = [n if d else n.removeprefix(self._prefix) for n, d in zip(own, found, strict=True)]
        is_exact = all(test and not _HAS_CASES.search(head(test)) for test in found)
        flags += ["--exact"] * is_exact
        flags += ["--include-ignored"] * any(b"ignore" in head(test) for test in found if test)
        return [*flags, *(self._prefix + name for name in names)]

    def _build_folder(self, station: Station, lock: Path) -> Path:
        workspace, usual = station.workspace, Path(self._home.workspace, "target")
        wish = {"CARGO_TARGET_DIR": str(workspace.root / usual)}
        target = Path(workspace.environment(wish)["CARGO_TARGET_DIR"])
        if not target.exists():
            users = self.launch.root / (os.environ.get("CARGO_TARGET_DIR") or usual)
            seed(target, self._first_build or users, lock)
        return target

    def _placed(self, failure: Failure, version: Version) -> Failure:
        """A panic that a test's own line asks for is that test's verdict."""
        file, source = self.launch.file, self.source(version)
        parsed = parse(file, source)
        tests = inline.test_spans(file, source) if self._holds_code else [(0, len(source.text))]

        def placed(frame: Frame) -> Frame:
            start, end = parsed.line_span(frame.line) if frame.path == file else (0, 0)
            if start >= end or any(first < end and start < last for first, last in tests):
                return frame
            line = source.unreduced.count(b"\n", 0, max(source.origins[start:end])) + 1
            return replace(frame, line=line, beside_tests=True)

        # The harness calls the test through a closure, which stands at the test's name.
        frames = tuple(map(placed, failure.frames))
        if len(frames) > 1 and frames[0].function == f"{frames[1].function}::{{{{closure}}}}":
            frames = frames[1:]
        if not frames:
            return failure
        last = frames[-1]
        in_a_test = not last.beside_tests and (last.path == file or self.support.search(last.path))
        return replace(
            failure,
            frames=frames,
            is_assertion=bool(in_a_test and not failure.is_accident),
            is_accident=failure.is_accident and not in_a_test,
        )
