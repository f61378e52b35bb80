"""Keeps the board up to date with this workspace's result folders, whoever made them."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path

from paredown.core.errors import ParedownError
from paredown.lsp import memory
from paredown.lsp.board import MOST_REMEMBERED, Board
from paredown.lsp.documents import Documents
from paredown.lsp.minimization import Minimization
from paredown.lsp.stored import Stored
from paredown.results.folder import REPORT
from paredown.results.report import Report
from paredown.results.state import results_home

_POLL_SECONDS = 3


def remember_elsewhere(workspace: Path, result: str) -> None:
    """For a result in a folder of the user's choice."""
    known = [result, *_elsewhere(workspace)][:MOST_REMEMBERED]
    memory.remember("results", workspace, "\0".join(known))


class History:
    def __init__(self, documents: Documents, board: Board, on_change: Callable[[], None]) -> None:
        self._documents = documents
        self._board = board
        self._on_change = on_change
        self._read: dict[Path, float] = {}
        """The time of each report that has been looked at."""

    async def watch(self) -> None:
        while True:
            await self._catch_up()
            await asyncio.sleep(_POLL_SECONDS)

    async def _catch_up(self) -> None:
        before = list(self._board.everything())
        if any(job.running for job in before):  # its folder is not known yet
            return
        found = await asyncio.to_thread(self._news, self._documents.workspace_folders())
        known = {_edition(job.report) for job in self._board.everything() if job.report}
        for job in found:
            if _edition(job.result()) not in known:
                self._board.add(job)
        for job in self._board.listed():
            if job.report and not Path(job.report.path).exists():
                self._board.remove(job)
        if list(self._board.everything()) != before:
            self._on_change()

    def _news(self, workspaces: set[Path]) -> list[Minimization]:
        """The oldest first."""
        folders = [*results_home().glob("*"), *(Path(p) for w in workspaces for p in _elsewhere(w))]
        times = {}
        for folder in folders:
            with contextlib.suppress(OSError):
                times[folder] = (folder / REPORT).stat().st_mtime
        jobs: list[Minimization] = []
        for folder in sorted(times, key=lambda folder: -times[folder]):
            if self._read.get(folder) == times[folder]:
                continue
            with contextlib.suppress(OSError, ParedownError):
                if len(jobs) < MOST_REMEMBERED and (stored := Stored.at(folder)).is_in(workspaces):
                    if stored.is_running:
                        continue
                    jobs.append(stored.job(self._documents.uri_of))
            self._read[folder] = times[folder]
        return jobs[::-1]


def _edition(report: Report) -> object:
    """A result changes when it is resumed."""
    return report.path, report.status, report.runs


def _elsewhere(workspace: Path) -> list[str]:
    return [name for name in (memory.recall("results", workspace) or "").split("\0") if name]
