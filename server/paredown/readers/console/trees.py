"""Mocha and `node --test`, which print a tree of titles, and a file only for a failure."""

import re
from collections import defaultdict, deque
from collections.abc import Callable

from paredown.readers.console.context import CommandContext
from paredown.readers.console.listener import Listener, PrintedRun, on
from paredown.readers.console.locations import InFile, Nearby, Whereabouts, likeliest
from paredown.readers.rows import SCRIPTS, WITHIN

_FRAME = re.compile(r" +at (?:async )?(?:[^(]* \()?(.+?):\d+:\d+\)?$")
_TEST_FILE = re.compile(r"[^*]*(?:test|spec)[^*]*\.[cm]?[jt]sx?")
_MOST_LINES = 100


class _Groups:
    """Those that are open, by how far they are indented."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []

    def title(self, indent: str, name: str) -> str:
        self._open = [group for group in self._open if group[0] < len(indent)]
        return WITHIN.join([*(name for _, name in self._open), name])

    def enter(self, indent: str, name: str) -> None:
        self._open = [group for group in self._open if group[0] < len(indent)][:_MOST_LINES]
        self._open.append((len(indent), name))


class MochaOutput(Listener):
    _count = 0
    _to_come = 0
    """Of the failures that follow the counts."""

    def begin(self) -> None:
        self._groups = _Groups()
        self._titles: list[str] = []
        self._stack: list[str] = []

    def hear(self, line: str) -> None:
        if self._to_come and (heading := re.match(r"  \d+\) (.+)", line)):
            self.close()
            self._to_come, self._titles = self._to_come - 1, [heading[1]]
        elif not self._titles:
            super().hear(line)
        elif not self._titles[-1].endswith(":") and len(self._titles) < _MOST_LINES:
            self._titles.append(line.strip())
        elif frame := _FRAME.match(line):
            self._stack = [*self._stack[:_MOST_LINES], frame[1]]
        elif not line and self._stack:
            self.close()

    def close(self) -> None:
        if self._titles:
            title = WITHIN.join(self._titles).removesuffix(":")
            self.say(likeliest(self._stack, _nearby(self.context)), title, failed=True)
            self.finish(count=self._count)

    @on(r"( +)[✓✔√] (.+?)(?: \(\d+ms\))?$")
    def _passed(self, indent: str, name: str) -> None:
        self.say(_chosen(self.context, "mocha"), self._groups.title(indent, name), failed=False)

    @on(r"  (\d{1,9}) passing \(\d+\w+\)$")
    def _ended(self, count: str) -> None:
        """Those that failed are yet to be named, and will then count as the newer word."""
        self._count = int(count)
        self.finish(is_complete=True, count=self._count)

    @on(r"  (\d{1,9}) failing$")
    def _counted(self, count: str) -> None:
        self._to_come = int(count)

    @on(r"((?:  )+)(?!- |\d+\) )(\S.*)")
    def _group(self, indent: str, name: str) -> None:
        self._groups.enter(indent, name)


class NodeOutput(Listener):
    """Its `spec` reporter, and the TAP that older versions print into a pipe."""

    _count = 0
    _is_listing = False
    _file = ""

    def __init__(self, context: CommandContext, tell: Callable[[PrintedRun], None]) -> None:
        super().__init__(context, tell)
        self._failed: defaultdict[str, deque[str]] = defaultdict(deque)
        """Whole titles, by their last part."""

    def begin(self) -> None:
        self._groups, self._title = _Groups(), ""

    @on(r"( *)(?:▶|# Subtest:) (.+)")
    def _group(self, indent: str, name: str) -> None:
        self._leave_the_list()
        self._groups.enter(indent, name)

    @on(r"( *)✔ (.+) \([\d.]+ms\)$|( *)ok \d+ - (?!.* # (?:SKIP|TODO))(.+)")
    def _passed(self, *found: str) -> None:
        self._leave_the_list()
        title = self._groups.title(found[0] + found[2], found[1] + _unescaped(found[3]))
        self.say(_chosen(self.context, "--test"), title, failed=False)

    @on(r"✖ failing tests:$")
    def _list_began(self) -> None:
        self._is_listing = True

    @on(r"test at (.+):\d+:\d+$")
    def _placed(self, file: str) -> None:
        self._file = file

    @on(r"( *)✖ (.+) \([\d.]+ms\)$")
    def _did_fail(self, indent: str, name: str) -> None:
        if self._is_listing and self._failed.get(name):
            stack, self._file = [self._file] * bool(self._file), ""
            title = self._failed[name].popleft()
            self.say(likeliest(stack, _nearby(self.context)), title, failed=True)
            self.finish(count=self._count)
        elif self.has_room():
            self._leave_the_list()
            self._failed[name].append(self._groups.title(indent, name))

    @on(r"( *)not ok \d+ - (?!.* # TODO)(.+)")
    def _not_ok(self, indent: str, name: str) -> None:
        self._title, self._file = self._groups.title(indent, _unescaped(name)), ""

    @on(r" +location: '(.+):\d+:\d+'$")
    def _located(self, file: str) -> None:
        self._file = file

    @on(r" +failureType: '(?!subtestsFailed|cancelledByParent)")
    def _explained(self) -> None:
        if self._title:
            stack = [self._file] * bool(self._file)
            self.say(likeliest(stack, _nearby(self.context)), self._title, failed=True)

    @on(r"[\u2139#] tests (\d{1,9})$")
    def _counted(self, count: str) -> None:
        self._count = int(count)

    @on(r"[\u2139#] cancelled (\d+)$")
    def _ended(self, cancelled: str) -> None:
        self.finish(is_complete=cancelled == "0", count=self._count)

    def _leave_the_list(self) -> None:
        """In watch mode, the next run follows it."""
        if self._is_listing:
            self._is_listing = False
            self._failed.clear()


def _nearby(context: CommandContext) -> Nearby:
    return Nearby(context.folder, SCRIPTS, context.package)


def _chosen(context: CommandContext, runner: str) -> list[Whereabouts]:
    """Where a test that passed may be."""
    arguments = context.arguments(runner) or []
    # One that follows an option, such as --require, is no test file.
    pairs = zip(["", *arguments], arguments, strict=False)
    files = [word for flag, word in pairs if _TEST_FILE.fullmatch(word) and flag[:1] != "-"]
    return [InFile(context.folder, file, context.package) for file in files] or [_nearby(context)]


def _unescaped(name: str) -> str:
    return re.sub(r"\\([\\#])", r"\1", name)
