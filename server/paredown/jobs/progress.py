"""Turns what a job is doing into events."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from paredown.core.encoding import for_display, in_code_points
from paredown.core.version import Source
from paredown.jobs.events import Event, FileNow, Improved, Notice, Progress
from paredown.search.search import Candidate

Emit = Callable[[Event], None]
_HEARTBEAT_SECONDS = 0.25
_LARGEST_SHOWN = 8 * 2**20


def line_count(text: bytes) -> int:
    return len(text.splitlines())


@dataclass(frozen=True)
class ProgressView:
    """How a version is shown while the job goes on."""

    bytes: int = 0
    lines: int = 0
    lines_before: int = 0
    sources: dict[str, Source] = field(default_factory=dict)
    """The files whose text is sent along. The main one is first."""


class ProgressReporter:
    def __init__(self, emit: Emit) -> None:
        self.emit = emit
        self.notes: list[str] = []
        self.view = ProgressView()
        self.counts: Callable[[], tuple[int, int]] = lambda: (0, 0)
        """Candidates and runs."""
        self._doing = "copying the project"
        self._started = self._last_spoke = time.monotonic()

    @property
    def seconds(self) -> float:
        return round(time.monotonic() - self._started, 2)

    def doing(self, what: str) -> None:
        self._doing, self._last_spoke, view = what, time.monotonic(), self.view
        self.emit(
            Progress(what, view.bytes, view.lines, view.lines_before, *self.counts(), self.seconds)
        )

    def trying(self, candidate: Candidate) -> None:
        self.doing(f"cutting {candidate.label}")

    def notice(self, message: str) -> None:
        if message not in self.notes:
            self.notes.append(message)
            self.emit(Notice(message))

    def show(self, view: ProgressView) -> None:
        """It is news only if its size is."""
        before, self.view = self.view, view
        if view.bytes != before.bytes:
            files = [
                FileNow(
                    path, for_display(source.text), in_code_points(source.cut(), source.unreduced)
                )
                for path, source in view.sources.items()
                if len(source.unreduced) <= _LARGEST_SHOWN
            ]
            self.doing(self._doing)
            self.emit(Improved(view.bytes, view.lines, files))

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
