"""Plants small bugs under a package's own long tests, one for each seed.

A case is laid out as build.py does it. The tests take turns, and an even seed drops a statement.
"""

import contextlib
import functools
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from tests.benchmarks.build import commit_all
from tests.benchmarks.planted.grammars import Change, grammar_of, steps
from tests.benchmarks.planted.packages import Package
from tests.benchmarks.planted.running import RUNNERS
from tests.benchmarks.planted.switchboards import NO_CHANGE, Switchboard, switchboard

LONG, EARLY = 12, 8
"""A test has at least so many outermost statements, and gets past so many of them."""
TRIES = {"Python": 40, "JavaScript": 10, "Go": 60}
"""For one turn. JavaScript starts its runner for each."""


class Bug(msgspec.Struct, frozen=True):
    id: str
    test: str
    runner: str
    path: str
    line: int
    old: str
    new: str
    omission: bool
    turn: int
    number: int


class LongTest(NamedTuple):
    id: str
    lines: range
    late: int

    def fails_late(self, output: str) -> bool:
        name = re.escape(Path(self.id.partition("::")[0]).name)
        named = map(int, re.findall(rf'\b{name}(?::|", line )(\d+)', output))
        return next((line for line in named if line in self.lines), 0) >= self.late


def plant(package: Package, count: int, folder: Path) -> list[Bug]:
    """Those of the first `count` seeds; fewer if the tests allow no more."""
    count = min(count, package.most or count)
    records = (folder / f"{package.id}-{seed}/case.json" for seed in range(count))
    bugs = [msgspec.json.decode(each.read_bytes(), type=Bug) for each in records if each.exists()]
    if len(bugs) < count:
        with Planter(package, folder).ready() as planter:
            while len(bugs) < count and (bug := planter.plant_after(bugs)):
                print(f"planted {bug.id} under {bug.test}", flush=True)
                bugs.append(bug)
    return bugs


class Planter:
    _board: Switchboard

    def __init__(self, package: Package, folder: Path) -> None:
        self._package, self._folder = package, folder
        self._good, self._venv = package.fetch(folder), package.python(folder)
        self._tests = [test for file in self._files(package.tests) for test in self._long(file)]
        random.Random(package.id).shuffle(self._tests)
        self._sources = [
            path for path in self._files(package.source) if not path.endswith("_test.go")
        ]
        self._changes = [
            (path, change)
            for path in self._sources
            for change in grammar_of(path).changes(self._read(path))
        ]
        self._reached = functools.cache(self._reach)

    @contextlib.contextmanager
    def ready(self) -> Iterator["Planter"]:
        with tempfile.TemporaryDirectory(prefix="planter-") as scratch:
            root = shutil.copytree(self._good, Path(scratch, "switchboard"), symlinks=True)
            self._project = shutil.copytree(self._good, Path(scratch, "project"), symlinks=True)
            self._plain = shutil.copytree(self._good, Path(scratch, "plain"), symlinks=True)
            commit_all(self._project, f"{self._package.name} {self._package.version}")
            for path in self._sources:
                own = {n: change for n, (file, change) in enumerate(self._changes) if file == path}
                (root / path).write_bytes(grammar_of(path).switchable(self._read(path), own))
            tests = self._files(self._package.tests)
            with switchboard(self._package, root, self._venv, self._sources, tests) as self._board:
                yield self

    def plant_after(self, bugs: list[Bug]) -> Bug | None:
        first, used = bugs[-1].turn + 1 if bugs else 0, {bug.number for bug in bugs}
        omission = len(bugs) % 2 == 0
        for turn in range(first, first + 2 * len(self._tests)):
            test = self._tests[turn % len(self._tests)]
            numbers = [n for n in self._reached(test) if self._changes[n][1].omission == omission]
            numbers = sorted(set(numbers) - used)
            random.Random(turn).shuffle(numbers)
            for number in numbers[: TRIES[self._package.language]]:
                path, change = self._changes[number]
                if test.fails_late(self._board(test.id, number).output) and test.fails_late(
                    self._run_plainly(test, path, change)
                ):
                    return self._write(f"{self._package.id}-{len(bugs)}", test, turn, number)
        return None

    def _reach(self, test: LongTest) -> list[int]:
        attempt = self._board(test.id, NO_CHANGE)
        runner = RUNNERS[self._package.runner](self._plain, self._venv)
        return attempt.reached if attempt.passed and runner.run(test.id).passed else []

    def _run_plainly(self, test: LongTest, path: str, change: Change) -> str:
        (self._plain / path).write_bytes(change.applied_to(self._read(path)))
        outcome = RUNNERS[self._package.runner](self._plain, self._venv).run(test.id)
        (self._plain / path).write_bytes(self._read(path))
        return outcome.output

    def _write(self, name: str, test: LongTest, turn: int, number: int) -> Bug:
        home, (path, change) = self._folder / name, self._changes[number]
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self._project, home / "project", symlinks=True)
        (home / "project" / path).write_bytes(change.applied_to(self._read(path)))
        (home / "good").symlink_to(self._good)
        if self._venv:
            (home / "venv").symlink_to(self._venv)
        old = self._read(path)[change.start : change.end].decode()
        place = (self._package.runner, path, change.line)
        bug = Bug(name, test.id, *place, old, change.text, change.omission, turn, number)
        (home / "case.json").write_bytes(msgspec.json.format(msgspec.json.encode(bug)))
        return bug

    def _long(self, file: str) -> Iterator[LongTest]:
        tests = list(grammar_of(file).tests(self._read(file)))
        # The referee selects a JavaScript test by its own title alone.
        titles = Counter(names[-1] for names, _ in tests)
        for names, body in tests:
            unique = self._package.language != "JavaScript" or titles[names[-1]] == 1
            if unique and len(steps(body)) >= LONG:
                lines = range(body.start_point.row + 1, body.end_point.row + 2)
                late = steps(body)[EARLY].start_point.row + 1
                yield LongTest("::".join([file, *names]), lines, late)

    def _files(self, patterns: list[str]) -> list[str]:
        found = {file for pattern in patterns for file in self._good.glob(pattern)}
        return sorted(file.relative_to(self._good).as_posix() for file in found)

    def _read(self, path: str) -> bytes:
        return (self._good / path).read_bytes()
