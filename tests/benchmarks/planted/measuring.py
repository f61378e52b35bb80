"""Runs paredown on one case, and has a referee judge what it made."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from tests.benchmarks.planted.grammars import grammar_of, statements
from tests.benchmarks.planted.running import RUNNERS, Outcome
from tests.benchmarks.size import tokens


class Size(msgspec.Struct):
    statements: int
    """Of the test function, at any depth."""
    tokens: int | None
    """Of its file, if that is Python."""


class Judged(Size):
    true: bool


class PlantedRow(msgspec.Struct):
    case: str
    language: str
    half: str
    group: str
    original: Size
    result: Judged | None
    """None if paredown gave up."""
    short: Judged | None
    """The result again if there is no short version. None if none was asked for."""
    with_baseline: Size | None

    @property
    def key(self) -> tuple[object, ...]:
        return (self.case,)


class Version(NamedTuple):
    test: str
    files: dict[Path, bytes]
    """Those that replace the project's."""


@dataclass(frozen=True)
class Subject:
    home: Path
    test: str
    runner: str
    language: str
    half: str
    group: str

    def reduce(self, paredown: Path, name: str, *options: str) -> Path:
        """The result folder, which is kept in the case beside a log."""
        out = self.home / "results" / name
        shutil.rmtree(out, ignore_errors=True)
        out.parent.mkdir(exist_ok=True)
        command = [paredown, "test", self.test, "--out", out, *options]
        if self.language == "Python":
            command += ["--python", self.home / "venv/bin/python"]
        with tempfile.TemporaryDirectory() as scratch, out.with_suffix(".log").open("w") as log:
            root = shutil.copytree(self.home / "project", Path(scratch, "project"), symlinks=True)
            subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        return out

    def run(self, tree: str, version: Version) -> Outcome:
        """In a fresh copy of `project` or `good`."""
        with tempfile.TemporaryDirectory(prefix="referee-") as scratch:
            root, git = Path(scratch, tree), shutil.ignore_patterns(".git")
            shutil.copytree(self.home / tree, root, symlinks=True, ignore=git)
            for path, content in version.files.items():
                (root / path).write_bytes(content)
            return RUNNERS[self.runner](root, self.home / "venv").run(version.test)

    def size(self, version: Version) -> Size:
        file, *names = version.test.split("::")
        source = version.files.get(Path(file)) or (self.home / "project" / file).read_bytes()
        tests = list(grammar_of(file).tests(source))
        bodies = [body for own, body in tests if own == names]
        return Size(statements(bodies[-1]), tokens(source) if self.language == "Python" else None)


@dataclass(frozen=True)
class Method:
    paredown: Path
    name: str
    """That of its result folders."""
    deeper: bool
    truth_only: bool
    renew: bool

    def measure(self, subject: Subject) -> PlantedRow:
        original = Version(subject.test, {})
        if not (failure := subject.run("project", original).failure):
            raise RuntimeError(f"The original test of {subject.home.name} does not fail.")

        def judged(version: Version | None) -> Judged | None:
            if not version:
                return None
            size, fails = subject.size(version), subject.run("project", version).failure == failure
            return Judged(
                size.statements, size.tokens, fails and subject.run("good", version).passed
            )

        options = ["--baseline", "none"] + ["--no-deeper"] * (not self.deeper)
        out = subject.reduce(self.paredown, self.name, *options)
        long, short = _read(out, "files"), _read(out, "files", "unverified")
        result, with_baseline = judged(long), self._with_baseline(subject)
        return PlantedRow(
            *(subject.home.name, subject.language, subject.half, subject.group),
            original=subject.size(original),
            result=result,
            short=(result if short == long else judged(short)) if self.deeper else None,
            with_baseline=with_baseline and subject.size(with_baseline),
        )

    def _with_baseline(self, subject: Subject) -> Version | None:
        kept = _read(subject.home / "results/baseline", "files")
        if self.truth_only or (kept and not self.renew):
            return kept
        return _read(subject.reduce(self.paredown, "baseline", "--baseline", "HEAD"), "files")


def _read(out: Path, *folders: str) -> Version | None:
    """The files of a result folder, if its job came to an end. Later `folders` win."""
    file = out / "report.json"
    if not file.exists() or (report := json.loads(file.read_bytes()))["status"] != "minimal":
        return None
    files = {
        path.relative_to(out / folder): path.read_bytes()
        for folder in folders
        for path in (out / folder).rglob("*")
        if path.is_file()
    }
    return Version(report["reduced_test"] or report["test"], files)
