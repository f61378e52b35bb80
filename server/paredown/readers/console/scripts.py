"""Jest, Vitest and Playwright, which print the file of each test."""

import re
from collections.abc import Callable, Iterator

from paredown.readers.console.context import CommandContext, values
from paredown.readers.console.listener import Listener, Sweep, on, searching, total
from paredown.readers.console.locations import InFile, SourceFile, Whereabouts

_FILE = r"(\S.*?\.[cm]?[jt]sx?)"
_FOCUS = re.compile(r"\b(?:(?:it|test|describe|suite)(?:\.\w+)*\.only\b|f(?:it|describe)[(.])")
_PLAYWRIGHT_TEST = rf"(?:\[.*?\] \u203a )?{_FILE}:\d+:\d+ \u203a (.+?)(?: @\S+)*"


class JestOutput(Listener):
    def begin(self) -> None:
        self._files: dict[str, bool] = {}
        """Whether all their failures were named."""
        self._file, self._summary = "", ""

    @on(rf" ?(PASS|FAIL) +(?!.* > ){_FILE}(?: \([^()]*\))?$")
    def _file_ended(self, word: str, file: str) -> None:
        if self.has_room():
            self._file, self._files[file] = file, word == "PASS"

    @on(r"  ● (?!Console$)(.+)")
    def _failed(self, title: str) -> None:
        if title == "Test suite failed to run":
            self._files.pop(self._file, None)
        elif self._file in self._files and not title.startswith("Cannot log after tests"):
            self._files[self._file] = True
            self.say(_files(self.context, self._file), title, failed=True)

    @on(r"Tests: +(.*)")
    def _counted(self, summary: str) -> None:
        self._summary = summary

    @on(r'Ran all test suites(?:.*? with tests matching "(.*)")?')
    def _ended(self, pattern: str) -> None:
        suits = _has_no_focus if total(self._summary, "skipped") else bool
        sweeps = (
            Sweep(location, _chosen_by(pattern, re.IGNORECASE), suits)
            for file, is_told in self._files.items()
            for location in _files(self.context, file)
            if is_told
        )
        self.finish(sweeps, is_complete=True)


class VitestOutput(Listener):
    _root = ""

    def begin(self) -> None:
        self._files: dict[str, str] = {}
        """With how many of their tests ended in which way."""
        self._file, self._pattern, self._in_suites = "", "", False

    @on(r" ?(?:RUN|DEV) +v\d\S* (.+)")
    def _started(self, root: str) -> None:
        self._root = root

    @on(r" +Test name pattern: /(.*)/$")
    def _filtered(self, pattern: str) -> None:
        self._pattern = pattern

    @on(rf" [✓\u276f] +{_FILE} +\((\d+(?: tests?[^)]*)?)\)")
    def _file_ended(self, file: str, counts: str) -> None:
        if self.has_room():
            self._file, self._files[file] = file, counts

    @on(rf" ✓ +{_FILE} > (.+?)(?: \d+ms)?$")
    def _passed_in(self, file: str, title: str) -> None:
        self.say(self._locations(file), title, failed=False)

    @on(r"   ✓ (.+?)(?: +\d+ms)?$")
    def _passed(self, title: str) -> None:
        if self._file:
            self._passed_in(self._file, title)

    @on(r"⎯+ Failed (Suites|Tests) \d+ ⎯")
    def _section(self, kind: str) -> None:
        self._in_suites = kind == "Suites"

    @on(rf" ?FAIL +{_FILE}(?::\d+(?::\d+)?)? (?:> (.+)|\[ .* \])$")
    def _failed(self, file: str, title: str) -> None:
        if self._in_suites or not title:  # its tests did not run
            self._files.pop(file, None)
        else:
            self.say(self._locations(file), title, failed=True)

    @on(r" +Duration  \d")  # while it runs, there is one space
    def _ended(self) -> None:
        failures = sum(total(counts, "failed") for counts in self._files.values())
        self.finish(self._sweeps(), is_complete=self.failures >= failures)

    def _sweeps(self) -> Iterator[Sweep]:
        arguments = self.context.arguments("vitest")
        # npm echoes what follows `--` without its quotes.
        words = [*(arguments or ()), *(self.context.arguments("--") or ())]
        patterns = values(words, "-t|--testNamePattern|--test-name-pattern")
        pattern = self._pattern or "".join(patterns[-1:])
        is_unsure = arguments is None or re.search(r"--bail|--tags|\w:\d+\b", " ".join(arguments))
        for file, counts in self._files.items():
            for location in self._locations(file):
                if "test" in counts and "skipped" not in counts:
                    yield Sweep(location)
                elif not is_unsure:
                    yield Sweep(location, _chosen_by(pattern), _has_no_focus)

    def _locations(self, file: str) -> list[Whereabouts]:
        return _files(self.context, file, self._root)


class PlaywrightOutput(Listener):
    def begin(self) -> None:
        self._outcome, self._is_cut_short = "", False
        self._begun: list[tuple[str, str]] = []

    @on(r"Running \d+ tests? using \d+ worker")
    def _started(self) -> None:
        self.finish()

    @on(rf"  (?:✓|ok) +\d+ {_PLAYWRIGHT_TEST}(?: \(retry #\d+\))? \([\d.]+\w+\)$")
    def _passed(self, file: str, title: str) -> None:
        self.say(_files(self.context, file), title, failed=False)

    @on(rf"\[\d+/\d+\] {_PLAYWRIGHT_TEST}$")
    def _began(self, file: str, title: str) -> None:
        if self.has_room():
            self._begun.append((file, title))

    @on(r"  \d+ (failed|flaky|interrupted|did not run)$")
    def _counted(self, outcome: str) -> None:
        self._outcome = outcome
        self._is_cut_short |= outcome in ("interrupted", "did not run")

    @on(rf"    {_PLAYWRIGHT_TEST}(?: ─*)?$")
    def _listed(self, file: str, title: str) -> None:
        if self._outcome in ("failed", "flaky"):
            self.say(_files(self.context, file), title, failed=True)

    @on(r"  \d+ passed \([\d.]+\w+\)$")
    def _ended(self) -> None:
        for file, title in () if self._is_cut_short else self._begun:
            self._passed(file, title)
        self.finish()


def _files(context: CommandContext, printed: str, root: str = "") -> list[Whereabouts]:
    """A project's name may stand before the path, and a path may have spaces."""
    paths = dict.fromkeys([printed, printed.partition(" ")[2].lstrip() or printed])
    if root:
        return [InFile(context.folder / root, path) for path in paths]
    return [InFile(context.folder, path, context.package) for path in paths]


def _chosen_by(pattern: str, flags: int = 0) -> Callable[[str], object]:
    search = searching(pattern, flags)
    return lambda name: search(name.replace("::", " "))


def _has_no_focus(file: SourceFile) -> bool:
    return not _FOCUS.search(file.text)
