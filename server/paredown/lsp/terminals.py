"""The runs that the editor's terminals have shown. Only verdicts are kept, and only in memory."""

import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from paredown.lsp.records import Verdicts
from paredown.readers.console.listener import MOST_NAMES, PrintedRun
from paredown.readers.console.locations import SourceFile
from paredown.readers.console.session import ConsoleSession

_MOST_STREAMS = 64


@dataclass
class _Heard:
    run: PrintedRun
    time: float
    size: int
    by_file: dict[Path, Verdicts] = field(default_factory=dict)
    """Settled when first asked for, so that later edits do not change what a run said."""


class Terminals:
    def __init__(self) -> None:
        self._sessions: dict[str, ConsoleSession] = {}
        self._heard: deque[_Heard] = deque()
        self._failed_before: dict[object, list[PrintedRun]] = {}
        """By their request."""
        self._size = 0
        self.revision = 0

    def read(
        self, output: str, folder: Path, command: str = "", stream: str = "", *, more: bool = False
    ) -> None:
        """The pieces of one command's output have the same `stream`, and all but one `more`."""
        session = self._sessions.pop(stream, None) or ConsoleSession(folder, command)
        for run in session.read(output, is_last=not more):
            self._keep(run)
        if more:
            self._sessions[stream] = session
        if len(self._sessions) > _MOST_STREAMS:
            del self._sessions[next(iter(self._sessions))]

    def about(self, file: SourceFile) -> list[Verdicts]:
        for heard in self._heard:
            if file.path not in heard.by_file:
                heard.by_file[file.path] = _verdicts(heard, file)
        return [heard.by_file[file.path] for heard in self._heard]

    def _keep(self, run: PrintedRun) -> None:
        if run.is_complete and run.request is not None:
            self._retract_failures_before(run)
        if run.request is not None and run.failures():
            self._failed_before.setdefault(run.request, []).append(run)
        if size := run.size:
            # Later than the one before, on a coarse clock too.
            now = max(time.time(), self._heard[-1].time + 1e-6 if self._heard else 0)
            self._heard.append(_Heard(run, now, size))
            self._size += size
            self.revision += 1
        while self._size > MOST_NAMES and len(self._heard) > 1:
            oldest = self._heard.popleft()
            self._size -= oldest.size
            self._failed_before.pop(oldest.run.request, None)

    def _retract_failures_before(self, run: PrintedRun) -> None:
        """What the same command no longer reports has passed, unless it now runs fewer tests."""
        before = self._failed_before.pop(run.request, [])
        for earlier in before:
            for location, title in earlier.failures() if earlier.count <= run.count else ():
                run.say(location, title, failed=False)
        if larger := [earlier for earlier in before if earlier.count > run.count]:
            self._failed_before[run.request] = larger


def _verdicts(heard: _Heard, file: SourceFile) -> Verdicts:
    failed: dict[str, bool] = {}
    for location, titles in heard.run.failed.items():
        for title in titles if location.holds(file) else ():
            if name := location.name_in(file, title):
                failed[name] = titles[title] or failed.get(name, False)
    sweeps = (each for each in heard.run.sweeps if each.location.holds(file) and each.suits(file))
    return Verdicts(heard.time, failed, ran=tuple(sweep.chooses for sweep in sweeps))
