"""`go test`, which names a package after its tests."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from paredown.readers.console.context import values
from paredown.readers.console.listener import Listener, Sweep, on, searching
from paredown.readers.console.locations import SourceFile, Whereabouts
from paredown.readers.junit import ReportedCase
from paredown.readers.rows import without_parents

_FILES = "command-line-arguments"
"""The package of `go test a_test.go`."""
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_CONSTRAINT = re.compile(r"^//go:build ", re.MULTILINE)
_FLAG = r"--?(?:test\.)?"
_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"


@dataclass(frozen=True)
class InPackage(Whereabouts):
    import_path: str

    def holds(self, file: SourceFile) -> bool:
        if file.path.suffix != ".go" or not super().holds(file):
            return False
        if self.import_path == _FILES:
            return file.path.parent == self.folder
        module = _MODULE.search((file.read(file.module / "go.mod") or "").lstrip("\ufeff"))
        inside = file.path.parent.relative_to(file.module).as_posix()
        return bool(module and str(PurePosixPath(module[1], inside)) == self.import_path)


class GoOutput(Listener):
    def begin(self) -> None:
        self._tests: dict[str, Literal["passed", "failed"]] = {}
        self._has_crashed = self._blamed = False

    @on(r".*?--- (PASS|FAIL): (\S+) \([\d.]+s\)$")
    def _test_ended(self, word: str, name: str) -> None:
        if self.has_room():
            self._tests[name] = "failed" if word == "FAIL" else self._tests.get(name, "passed")

    @on(r"panic: |fatal error: |SIG[A-Z]+: |signal: |exit status (?!1$)")
    def _crashed(self) -> None:
        self._has_crashed = True

    @on(r"\S+\.(Test(?!Main\b)\w*)(?:\.func[\d.]+)?\(.*\)$|\t\t(Test\S*) \([\w.]+\)$")
    def _was_running(self, in_a_stack: str, timed_out: str) -> None:
        """No test is said to fail if one runs out of time, or another goroutine panics."""
        if self._has_crashed and (timed_out or not self._blamed):
            self._test_ended("FAIL", timed_out or in_a_stack)
            self._blamed = True

    @on(r"(ok|FAIL)\s+(\S+)\s+(?:[\d.]+s|\(cached\))(.*)")
    def _package_ended(self, word: str, package: str, rest: str) -> None:
        location = InPackage(self.context.folder, package)
        cases = [ReportedCase(package, name, outcome) for name, outcome in self._tests.items()]
        for case in without_parents(cases, ".go"):
            self.say([location], case.name, failed=case.outcome == "failed")
        arguments = self.context.arguments("go test|gotestsum")
        stopped = self._has_crashed or values(arguments or [], f"{_FLAG}failfast")
        is_complete = "no tests to run" not in rest and (
            word == "ok" or (bool(self.failures) and not stopped)
        )
        self.finish(_sweeps(location, arguments), is_complete=is_complete, count=0, part=package)


def _sweeps(location: InPackage, arguments: list[str] | None) -> Iterator[Sweep]:
    if arguments is None or location.import_path == _FILES:
        return
    if values(arguments, f"{_FLAG}(?:skip|short|list|fuzz)"):
        return
    has_tags = bool(values(arguments, "--?tags"))
    filters = values(arguments, f"{_FLAG}run")
    yield Sweep(
        location,
        _chosen_by(filters[-1]) if filters else bool,
        lambda file: has_tags or not _CONSTRAINT.search(file.text),
    )


def _chosen_by(run: str) -> Callable[[str], bool]:
    """`-run` has alternatives, each with a pattern for every level of a name."""
    ways = [
        [searching(level.replace(" ", "_")) for level in re.split(f"/{_OUTSIDE_BRACKETS}", way)]
        for way in re.split(rf"\|{_OUTSIDE_BRACKETS}", run)
    ]

    def chooses(name: str) -> bool:
        levels = re.split("::|/", name.replace(" ", "_"))
        return any(
            all(fits(level) for fits, level in zip(way, levels, strict=False)) for way in ways
        )

    return chooses
