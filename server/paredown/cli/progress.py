"""Progress on standard error: one live line on a terminal, plain lines in a log."""

import os
import re
import sys
from typing import Self

from paredown.core.phrases import counted
from paredown.jobs.events import CauseFound, Event, Improved, Notice, Progress, Tried
from paredown.results.causes import where

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 10


def printable(text: str) -> str:
    """A test's message must not be able to steer the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))


def progress_display() -> "Log":
    return Live() if sys.stderr.isatty() and os.environ.get("TERM") != "dumb" else Log()


def _status(progress: Progress) -> str:
    figures = []
    if progress.bytes:
        if progress.lines_before:
            figures.append(f"{progress.lines_before} -> {progress.lines} lines")
        figures.append(f"{progress.bytes} bytes")
    figures += [f"{progress.runs} runs", f"{progress.seconds:.1f} s"]
    return f"{', '.join(figures)}: {progress.doing}"


class Log:
    def __init__(self) -> None:
        self._latest: Progress | None = None
        self._next_line_due = 0.0
        self._causes: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def show(self, event: Event) -> None:
        match event:
            case Notice():
                self._say(event.message)
            case CauseFound() if (key := event.cause.tests[0]) not in self._causes:
                self._causes.add(key)
                cause = event.cause
                self._say(
                    f"Found: {counted(len(cause.tests), 'test')}, {cause.verdict}, {where(cause)}"
                )
            case Tried():
                self._say(
                    f"{'accepted' if event.accepted else 'rejected'} {event.edit}: {event.reason}"
                )
            case Progress():
                self._latest = event
                self._update(event, is_news=event.seconds >= self._next_line_due)
            case Improved() if self._latest:
                self._update(self._latest, is_news=True)

    def _update(self, progress: Progress, is_news: bool) -> None:
        if is_news:
            self._next_line_due = progress.seconds + _SECONDS_BETWEEN_LINES
            self._say(_status(progress))

    def _say(self, line: str) -> None:
        print(printable(line), file=sys.stderr, flush=True)


class Live(Log):
    def __enter__(self) -> Self:
        from rich.console import Console  # slow to import; the job is starting meanwhile

        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._line = self._console.status("starting")
        self._line.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._line.stop()

    def _update(self, progress: Progress, is_news: bool) -> None:
        self._line.update(_status(progress))

    def _say(self, line: str) -> None:
        self._console.print(printable(line), soft_wrap=True)
