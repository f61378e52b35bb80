"""CTest, and the programs of GoogleTest and Catch2."""

import re

from paredown.readers.console.listener import Listener, on, total
from paredown.readers.console.locations import InFile, Nearby, likeliest
from paredown.readers.rows import CPP

_PLACE = r"(.+\.c(?:c|pp|xx))(?::\d+|\(\d+\))"
_MOST_LINES = 20


class CTestOutput(Listener):
    @on(r" *\d+/\d+ Test +#\d+: (.+?) \.* *(Passed|\*\*\*(?:Failed|Exception|Timeout))")
    def _test_ended(self, name: str, word: str) -> None:
        """It names GoogleTest's rows by their values, so those are left to its log."""
        if not re.fullmatch(r"\w+/\w+\.\w+/.*|\w+\.\w+<.*", name):
            self.say([Nearby(self.context.folder, CPP)], name, failed=word != "Passed")

    @on(r"\d+% tests passed")
    def _ended(self) -> None:
        self.finish()


class GoogleTestOutput(Listener):
    def begin(self) -> None:
        self._running = ""
        self._stack: list[str] = []

    @on(r"(?:\d+: )?\[ RUN +\] (\S+)")
    def _started(self, name: str) -> None:
        self._running, self._stack = name, []

    @on(rf"{_PLACE}: (?:Failure$|error: )")
    def _placed(self, file: str) -> None:
        self._stack = [*self._stack[:_MOST_LINES], file]

    @on(r".*?\[ +(OK|FAILED) +\] ([^\s,]+).* \(\d+ ms\)$")
    def _test_ended(self, word: str, name: str) -> None:
        nearby = Nearby(self.context.folder, CPP)
        self.say(likeliest(self._stack, nearby), name, failed=word == "FAILED")
        self._running = ""

    @on(r".*?(?:Segmentation fault|Aborted|Floating point exception|ERROR: AddressSanitizer)")
    def _crashed(self) -> None:
        if self._running:
            self._test_ended("FAILED", self._running)

    @on(r"(?:\d+: )?\[=+\] \d+ tests? from .* ran\.")
    def _ended(self) -> None:
        self.finish()


class Catch2Output(Listener):
    """A failure's heading is its test, its sections and its place, between two rules."""

    _heading: list[str] | None = None

    def begin(self) -> None:
        self._title = self._file = self._filter = ""

    def hear(self, line: str) -> None:
        if self._heading is None:
            super().hear(line)
        elif line.startswith("-" * 70):
            # A long name goes on below its first colon. Sections are indented by two.
            own = (part.strip() for part in self._heading if not re.match(r"  \S", part))
            self._title, self._file, self._heading = " ".join(own), "", None
        else:
            self._heading = [*self._heading, line] if len(self._heading) < _MOST_LINES else None

    @on(r"-{79}$")
    def _heading_began(self) -> None:
        self._heading = []

    @on(r"Filters: (.+)")
    def _filtered(self, chosen: str) -> None:
        self._filter = chosen

    @on(rf"{_PLACE}$")
    def _placed(self, file: str) -> None:
        self._file = self._file or file

    @on(r".+(?::\d+|\(\d+\)): FAILED:$")
    def _failed(self) -> None:
        if self._title:
            place = InFile(self.context.folder, self._file) if self._file else None
            self.say([place or Nearby(self.context.folder, CPP)], self._title, failed=True)
            self._title = ""

    @on(r"All tests passed \(.* in (\d{1,9}) test cases?\)$")
    def _passed(self, count: str) -> None:
        if name := re.fullmatch(r'"?([^"*\[~,]+)"?', self._filter):
            self.say([Nearby(self.context.folder, CPP)], name[1], failed=False)
        self.finish(is_complete=True, count=int(count))

    @on(r"test cases: +(\d{1,9}) \|(.*)")
    def _ended(self, count: str, summary: str) -> None:
        self.finish(is_complete=self.failures >= total(summary, "failed"), count=int(count))
