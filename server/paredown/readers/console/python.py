"""pytest, and unittest, which Django's runner is too."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from paredown.readers.console.context import operands, values
from paredown.readers.console.listener import Listener, Sweep, on, searching, total
from paredown.readers.console.locations import Below, InFile, SourceFile

_NODE = r"(.+?\.py)::([^\s\[]+(?:\[.*?\])?)"
_LETTERS = r"([.FEsxX]+)(?: +\[[ \d%/]+\])?$"
_CASE = r"(\w+) \(([\w.]+)\)"
_PYTEST_SWITCHES = r"-[qvsxl]+|-r\w+|-n\0?\w+|-[pW]\0[^\0]+|--(?:tb|cov|color|durations)[^\0]*"
_UNITTEST_SWITCHES = (
    r"-[vqbfc]+|--(?:verbose|buffer|failfast|keepdb|no-?input|parallel|shuffle|settings)(?:=[^\0]*)?"
    r"|(?<=\0)\d|discover|-s|-t\0[^\0]+"
)


class PytestOutput(Listener):
    def begin(self) -> None:
        self._file, self._is_cut_short = "", False
        self._counts: Counter[str] = Counter()
        self._listed = 0

    @on(rf"(?:FAILED|ERROR|SUBFAIL(?:ED)?(?:\[.*?\] ?)?(?:\(.*?\))?) {_NODE}(?: - |$)")
    def _summarized(self, file: str, name: str) -> None:
        self._listed += 1
        self.say([InFile(self.context.folder, file)], name, failed=True)

    @on(rf"\[gw\d+\] (?:\[[ \d%/]+\] )?(PASSED|FAILED|ERROR) {_NODE}$")
    def _of_a_worker(self, word: str, file: str, name: str) -> None:
        self._named(file, name, word)

    @on(rf"{_NODE}(?: <- \S+)? (PASSED|FAILED|ERROR)\b")
    def _named(self, file: str, name: str, word: str) -> None:
        self.say([InFile(self.context.folder, file)], name, failed=word != "PASSED")

    @on(rf"(\S.*\.py) {_LETTERS}")
    def _file_ran(self, file: str, letters: str) -> None:
        self._file = file if self.has_room() else ""
        self._more_ran(letters)

    @on(_LETTERS)
    def _more_ran(self, letters: str) -> None:
        if self._file:
            self._counts[self._file] += len(letters)

    @on(r"!+ .* !+$")
    def _stopped(self) -> None:
        self._is_cut_short = True

    @on(r"(?:=+ )?((?:\d+ [a-z]+(?: [a-z]+)?(?:, )?)+) in [\d.]+s\b")
    def _ended(self, summary: str) -> None:
        count = total(summary, "passed", "failed", "skipped", "xfailed", "xpassed")
        named_all = self._listed >= total(summary, "failed", "error")
        self.finish(
            self._sweeps(count, "deselected" in summary),
            is_complete=bool(count) and named_all and not self._is_cut_short,
            count=count,
        )

    def _sweeps(self, count: int, is_filtered: bool) -> Iterator[Sweep]:
        folder, arguments = self.context.folder, self.context.arguments(r"py\.?test")
        if is_filtered:
            # Anything but one word takes pytest's own parser, and its cache tells those.
            word = "\0".join(values(arguments or [], "-k"))
            if re.fullmatch(r"\w+", word) and not values(arguments or [], "-m|--deselect|--lf"):
                chooses = searching(word, re.IGNORECASE)
                yield from (Sweep(InFile(folder, file), chooses) for file in self._counts)
            return
        if nodes := [word.partition("::") for word in arguments or () if ".py::" in word]:
            yield from (Sweep(InFile(folder, file), _within(name)) for file, _, name in nodes)
        elif values(arguments or [], "--lf|--last-failed|--sw|--stepwise"):
            return
        elif self._counts:
            for file, ran in self._counts.items():
                yield Sweep(InFile(folder, file), suits=_has_at_most(ran))
        elif arguments is not None and (paths := operands(arguments, _PYTEST_SWITCHES)) is not None:
            for path in paths or ["."]:
                yield Sweep(Below(folder / path, (".py",)), suits=_has_at_most(count))


class UnittestOutput(Listener):
    def begin(self) -> None:
        self._count = 0
        self._failing: tuple[str, str] | None = None
        self._file = ""

    @on(rf"(?:FAIL|ERROR): {_CASE}")
    def _failed(self, method: str, owner: str) -> None:
        self._settle()
        if not method.startswith(("setUp", "tearDown")) and not owner.startswith("unittest."):
            self._failing = self._file, _ = _file_and_name(method, owner)

    @on(r'  File "(.+)", line \d+, in ')
    def _frame(self, path: str) -> None:
        """It tells which of the modules of that name it is."""
        if self._failing:
            named, is_open = self._failing[0], self._file == self._failing[0]
            if is_open and (named == "__main__.py" or Path(path).match(named)):
                self._file = path

    @on(rf"{_CASE} \.\.\. ok$")
    def _passed(self, method: str, owner: str) -> None:
        file, name = _file_and_name(method, owner)
        self.say([InFile(self.context.folder, file)], name, failed=False)

    @on(r"Ran (\d{1,9}) tests? in [\d.]+s$")
    def _counted(self, count: str) -> None:
        self._settle()
        self._count = int(count)

    @on(r"(?:OK|FAILED)(?: \((.*)\))?$")
    def _ended(self, summary: str) -> None:
        if not self._count:
            return
        arguments = self.context.arguments(
            r"-m unittest|(?:manage\.py|django-admin|-m django) test"
        )
        failures = sum(map(int, re.findall(r"(?:^|, )(?:failures|errors)=(\d{1,9})", summary)))
        stopped = failures and values(arguments or [], "-[vqbc]*f[vqbc]*|--failfast")
        is_complete = self.failures >= failures and not stopped
        self.finish(self._sweeps(arguments), is_complete=is_complete, count=self._count)

    def _settle(self) -> None:
        if self._failing:
            self.say([InFile(self.context.folder, self._file)], self._failing[1], failed=True)
        self._failing = None

    def _sweeps(self, arguments: list[str] | None) -> Iterator[Sweep]:
        """A label is a path, or the dotted name of a package, a module, a class or a test."""
        folder, fits = self.context.folder, _has_at_most(self._count)
        labels = None if arguments is None else operands(arguments, _UNITTEST_SWITCHES)
        for label in () if labels is None else labels or [""]:
            words = re.findall(r"[^./\\]+", label.removesuffix(".py"))
            yield Sweep(Below(folder.joinpath(*words), (".py",)), searching("::"), fits)
            for end in range(1, len(words) + 1):
                chooses = _within("::".join(words[end:])) if words[end:] else searching("::")
                yield Sweep(InFile(folder, f"{'/'.join(words[:end])}.py"), chooses)


def _file_and_name(method: str, owner: str) -> tuple[str, str]:
    """Since Python 3.11, the owner ends in the method."""
    module, _, group = owner.removesuffix(f".{method}").rpartition(".")
    return f"{module.replace('.', '/')}.py", f"{group}::{method}"


def _within(name: str) -> Callable[[str], object]:
    return searching(rf"^{re.escape(name)}(?:$|::|\[)")


def _has_at_most(count: int) -> Callable[[SourceFile], bool]:
    """If a file has more tests than ran, some were left out."""

    def suits(file: SourceFile) -> bool:
        return sum("::test" in f"::{test.name}" for test in file.tests) <= count

    return suits
