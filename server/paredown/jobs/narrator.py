"""Turns what a job is doing into events."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from paredown.jobs.events import Event, FileNow, Improved, Notice, Progress
from paredown.search.search import Candidate
from paredown.syntax.encoding import decode, in_code_points
from paredown.syntax.version import Version

Emit = Callable[[Event], None]
_HEARTBEAT_SECONDS = 0.25


def line_count(text: bytes) -> int:
    return len(text.splitlines())


class Narrator:
    def __init__(self, emit: Emit, file: str, text: bytes) -> None:
        self.emit = emit
        self.notes: list[str] = []
        self.originals = {file: text}
        """All that is, or may come to be, under reduction. The test's own file is first."""
        self.counts: Callable[[], tuple[int, int]] = lambda: (0, 0)
        """Candidates and runs."""
        self._file, self._now = file, {file: text}
        self._doing = "copying the project"
        self._started = self._last_spoke = time.monotonic()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._started, 2)

    @property
    def size(self) -> int:
        return sum(len(self._now.get(path, text)) for path, text in list(self.originals.items()))

    def doing(self, what: str) -> None:
        self._doing, self._last_spoke = what, time.monotonic()
        before, now = line_count(self.originals[self._file]), line_count(self._now[self._file])
        self.emit(Progress(what, self.size, now, before, *self.counts(), self.seconds))

    def trying(self, candidate: Candidate) -> None:
        self.doing(f"cutting {candidate.label}")

    def notice(self, message: str) -> None:
        self.notes.append(message)
        self.emit(Notice(message))

    def changed(self, version: Version) -> dict[str, bytes]:
        """The files that a result lists: those that hold its tests, and any other that was cut."""
        tests = {test.partition("::")[0] for test in version.tests}
        return {
            path: version.sources[path].text
            for path, original in self.originals.items()
            if path in version.sources and (path in tests or version.sources[path].text != original)
        }

    def start_again(self) -> None:
        self.originals = {self._file: self.originals[self._file]}
        self._now = dict(self.originals)

    def improved(self, version: Version) -> None:
        before, self._now = self.size, self.changed(version)
        if self.size != before:  # else only the tests that run first have changed
            self._announce(version)

    def settle(self, version: Version) -> None:
        """Support files from which nothing was cut drop out of the count."""
        before, self._now = self.size, self.changed(version)
        self.originals = {path: self.originals[path] for path in self._now}
        if self.size != before:
            self._announce(version)

    def _announce(self, version: Version) -> None:
        files = []
        for path, text in self._now.items():
            original = self.originals[path]
            cut = in_code_points(version.sources[path].cut(), original)
            files.append(FileNow(path, decode(text), cut))
        self.doing(self._doing)
        self.emit(Improved(self.size, line_count(self._now[self._file]), files))

    @contextlib.contextmanager
    def heartbeat(self) -> Iterator[None]:
        """Keeps the clock moving during a long run."""
        done = threading.Event()

        def beat() -> None:
            while not done.wait(_HEARTBEAT_SECONDS):
                if time.monotonic() - self._last_spoke > _HEARTBEAT_SECONDS:
                    self.doing(self._doing)

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
