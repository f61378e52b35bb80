"""Maven and Gradle. Their reports say the rest, but Gradle's lack the method of a row."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from paredown.readers.console.context import operands, values
from paredown.readers.console.listener import Listener, Sweep, on, searching
from paredown.readers.console.locations import Below, SourceFile, Whereabouts
from paredown.readers.jvm.names import Names, case_in
from paredown.readers.rows import JVM

_LEVEL = r"(?:\[(?:INFO|WARNING|WARN|ERROR)\] )?"
_CLASS = r"(?:[a-z_]\w*\.)*[A-Z][\w$]*"
_GRADLE_SWITCHES = (
    r"clean|--(?:no-daemon|continue|offline|info|rerun|stacktrace|console)[^\0]*|-[iqs]"
)


@dataclass(frozen=True)
class InClass(Whereabouts):
    name: str
    """An outermost one. Gradle leaves out its package."""

    def holds(self, file: SourceFile) -> bool:
        package, dot, own = self.name.rpartition(".")
        is_declared = any(test.name.startswith(f"{own}::") for test in file.tests)
        if file.path.suffix not in JVM or not is_declared or not super().holds(file):
            return False
        return not package or _package(file) == package + dot

    def name_in(self, file: SourceFile, title: str) -> str | None:
        """Among classes of one name, Gradle's reports tell which did not fail."""
        classes = title.partition("[")[0].split("::")[:-1]
        report = f"build/test-results/test/TEST-{_package(file)}{'$'.join(classes)}.xml"
        written = None if "." in self.name else file.read(file.module / report)
        return None if written and "<failure" not in written else super().name_in(file, title)


class MavenOutput(Listener):
    def begin(self) -> None:
        self._classes: dict[str, None] = {}
        self._class = ""

    @on(rf"{_LEVEL}Tests run: [1-9].*Time elapsed.* in ({_CLASS})$")
    def _class_ended(self, name: str) -> None:
        if self.has_room():
            self._class, self._classes[name.partition("$")[0]] = name, None

    @on(rf"{_LEVEL}(\S.*?) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$")
    def _failed(self, test: str) -> None:
        """`Class.method(int)[2]`; before Surefire 3, `method[2](Class)`, or no class at all."""
        if found := re.fullmatch(rf"({_CLASS})\.(.+)", test):
            owner, test = found.groups()
        elif found := re.fullmatch(r"(.+)\(((?:\w+\.)+[A-Z][\w$]*)\)", test):
            test, owner = found.groups()
        else:
            owner = self._class
        if owner and not re.fullmatch(rf"(?:\w+\.)+[A-Z][\w$]*|{re.escape(owner)}", test):
            _say_failed(self, owner.split("$"), test)

    @on(rf"{_LEVEL}Tests run: (\d{{1,9}}), Failures: (\d{{1,9}}), Errors: (\d{{1,9}})(?!.*Time)")
    def _ended(self, count: str, failures: str, errors: str) -> None:
        arguments = self.context.arguments("mvn[wd]?")
        is_filtered = arguments is None or re.search(
            r"[#$]|[gG]roups|skipAfter", " ".join(arguments)
        )
        self.finish(
            (
                Sweep(InClass(self.context.folder, name))
                for name in self._classes
                if not is_filtered
            ),
            is_complete=self.failures >= int(failures) + int(errors),
            count=int(count),
            part=frozenset(self._classes),
        )


class GradleOutput(Listener):
    @on(rf"({_CLASS}) > (.+) FAILED$")
    def _failed(self, owner: str, rest: str) -> None:
        """`Class > Nested > method(int) > [2] a title`, or `Class > method[2]`."""
        names = rest.split(" > ")
        at = next((at for at, name in enumerate(names) if name.endswith(")")), len(names) - 1)
        number = re.match(r"\[\d+\]", "".join(names[at + 1 :]))
        if names[at] not in ("initializationError", "classMethod", "executionError"):
            method = names[at] + (number[0] if number else "")
            _say_failed(self, [*owner.split("$"), *names[:at]], method)

    @on(r"BUILD (SUCCESSFUL|FAILED) in \d")
    def _ended(self, word: str) -> None:
        """A failed build may have stopped before the tests of another project."""
        self.finish(self._sweeps(), is_complete=word == "SUCCESSFUL", count=math.inf)

    def _sweeps(self) -> Iterator[Sweep]:
        folder, arguments = self.context.folder, self.context.arguments("gradlew?") or []
        for chosen in values(arguments, "--tests"):
            if found := re.fullmatch(rf"({_CLASS})(?:\.(\w+))?", chosen):
                chooses = searching(rf"::{found[2]}(?:\[|$)") if found[2] else bool
                yield Sweep(InClass(folder, found[1]), chooses)
        if operands(arguments, _GRADLE_SWITCHES) in (["test"], ["check"], ["build"]):
            yield Sweep(Below(folder, JVM), suits=lambda file: "/src/test/" in file.path.as_posix())


def _say_failed(listener: Listener, classes: list[str], test: str) -> None:
    method = re.split(r"[({\[]", test)[0]
    name = "::".join([classes[0].rpartition(".")[2], *classes[1:], method])
    location = InClass(listener.context.folder, classes[0])
    listener.say([location], name + case_in(test.removeprefix(method)), failed=True)


def _package(file: SourceFile) -> str:
    return Names(file.path.name, file.text.encode(errors="replace"), ()).package
