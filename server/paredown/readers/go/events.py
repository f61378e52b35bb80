"""Reads the stream of `go test -json`."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from paredown.core import jsontext

_FRAMING = re.compile(r"(?:=== (?:RUN|PAUSE|CONT|NAME)|\s*--- (?:PASS|FAIL|SKIP):) ")
_CRASH = re.compile(r"panic: |fatal error: |SIG[A-Z]+: ")
_RESULT = re.compile(r"(?:PASS|FAIL)\n")
_UNBUILT = re.compile(r"FAIL\t(\S+) \[")
_IN_A_TEST = "testing.tRunner.func1"
_IN_A_TOP_TEST = re.compile(r"testing\.tRunner\(.*\n.*\ncreated by \S+ in goroutine 1\n")


class _Event(msgspec.Struct, rename="pascal"):
    action: str
    test: str = ""
    output: str = ""
    package: str = ""


def by_package(log: str) -> Callable[[str], str]:
    """Gives the log that a run of just one package would have had, by its import path."""
    own: dict[str, list[str]] = {}
    for line in log.split("\n"):
        try:
            package = jsontext.decode(line, _Event).package
        except msgspec.DecodeError:
            package = found[1] if (found := _UNBUILT.match(line)) else ""
        own.setdefault(package, []).append(line)
    return lambda package: "\n".join([*own.get("", ()), *own.get(package, ())])


@dataclass(eq=False)
class GoTestRun:
    name: str
    """As go spells it, with slashes between the levels."""
    parts: tuple[str, ...]
    position: tuple[int, ...]
    """When it and those around it began."""
    verdict: str = "run"
    """go's last action for it: `pass`, `fail` or `skip`, unless it did not finish."""
    printed: list[str] = field(default_factory=list)
    crash: str = ""

    @property
    def output(self) -> str:
        return "".join(self.printed)

    def holds(self, other: "GoTestRun") -> bool:
        return other is not self and other.parts[: len(self.parts)] == self.parts


class Stream:
    def __init__(self, log: str) -> None:
        self.tests: list[GoTestRun] = []
        """As they began, since parallel ones end in any order; but a parent after its subtests."""
        self._open: dict[str, GoTestRun] = {}
        self._all: dict[str, GoTestRun] = {}
        self._other: list[str] = []
        self._crash: list[str] = []
        for line in log.split("\n"):
            try:
                self._hear(jsontext.decode(line, _Event))
            except msgspec.DecodeError:  # before Go 1.24, the compiler's text is not JSON
                self._other.append(f"{line}\n")
        unfinished = [*reversed(self._open.values())]
        if (crash := "".join(self._crash)) and (victim := self._victim(crash, unfinished)):
            victim.crash = crash
        self.tests = sorted([*self.tests, *unfinished], key=lambda test: (*test.position, math.inf))
        self.other = "".join([*self._other, crash]).strip()
        """What belongs to no test, such as the compiler's errors."""

    def _hear(self, event: _Event) -> None:
        test = self._all.get(event.test)
        if event.action == "run":
            self._begin(event.test)
        elif event.output:
            self._print(event.output, test)
        elif test and event.action in ("pass", "fail", "skip"):
            test.verdict = event.action
            self.tests += [test] if self._open.pop(test.name, None) else []
        elif test and event.action in ("pause", "cont"):
            test.verdict = event.action

    def _begin(self, name: str) -> None:
        """A subtest's own name may hold slashes, so only the running tests tell its parent."""
        around = (self._open.get(name[: slash.start()]) for slash in re.finditer("/", name))
        parent = next(filter(None, reversed([*around])), GoTestRun("", (), ()))
        parts = (*parent.parts, name.removeprefix(f"{parent.name}/"))
        self._open[name] = self._all[name] = GoTestRun(
            name, parts, (*parent.position, len(self._all))
        )

    def _print(self, text: str, test: GoTestRun | None) -> None:
        if _FRAMING.match(text):
            return
        if test is None and _RESULT.fullmatch(text):  # it was only a test that printed a panic
            self._crash.clear()
        elif self._crash or _CRASH.match(text):
            self._crash.append(text)
        (test.printed if test else self._other).append(text)

    def _victim(self, crash: str, unfinished: list[GoTestRun]) -> GoTestRun | None:
        """A panic in a test fails it and its parents before it is printed. Any other does not."""
        if _IN_A_TEST not in crash:
            running = [test for test in unfinished if test.verdict != "pause"]
            return next(iter(running), None)
        victim = None
        for test in reversed(self.tests):
            if test.verdict != "fail" or (victim and test.parts[:-1] != victim.parts):
                break
            victim = test
            if _IN_A_TOP_TEST.search(crash):
                break
        return victim
