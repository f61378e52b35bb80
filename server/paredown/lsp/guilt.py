"""Marks the lines that broke a test, for as long as it fails and they stay as they were."""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from paredown.core.phrases import counted
from paredown.core.test_id import TestId
from paredown.lsp import offers, protocol, wording
from paredown.lsp.board import Board
from paredown.lsp.documents import Document, Documents, read_text
from paredown.lsp.editor import Editor
from paredown.lsp.excerpt import lines_kept
from paredown.lsp.failures import Failures
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.positions import Positions, start_of
from paredown.results.report import Change

_POLL_SECONDS = 1


class _Blame(NamedTuple):
    job: Minimization
    change: Change
    tests: list[str]
    more: Offer


class _Mark(NamedTuple):
    first: int
    last: int
    """The lines, from 0, in the present text."""
    tests: list[TestId]
    blame: _Blame

    @property
    def words(self) -> str:
        test, others = self.tests[0], len(self.tests) - 1
        name = wording.brief(test.name or test.file, 40)
        return f"Broke {name}" + f" and {counted(others, 'other test')}" * bool(others)


class Guilt:
    def __init__(
        self, editor: Editor, documents: Documents, failures: Failures, board: Board
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._failures = failures
        self._board = board
        self._then: WeakKeyDictionary[Minimization, dict[Path, str | None]] = WeakKeyDictionary()
        self._published: dict[str, list[types.Diagnostic]] = {}

    async def lenses(self, document: Document) -> list[types.CodeLens]:
        lenses: dict[int, tuple[Offer, Offer]] = {}
        for mark in await self._marks(document):
            goes = protocol.ShowTest(mark.blame.job.id, str(mark.tests[0]))
            lenses.setdefault(mark.first, (Offer(mark.words, goes), mark.blame.more))
        return [
            types.CodeLens(start_of(line), offer.as_command())
            for line, row in lenses.items()
            for offer in row
        ]

    async def watch(self) -> None:
        """Polls, since a mark depends on the job, on the text, and on any run of the test."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            for blame in self._blames():  # before the user edits it
                self._text_then(blame.job, blame.job.root / blame.change.path)
            now = {each.uri: await self._diagnostics(each) for each in self._documents.opened()}
            for uri in now.keys() | self._published.keys():
                if now.get(uri, []) != self._published.get(uri, []):
                    self._editor.diagnose(uri, now.get(uri, []), topic="guilt")
            self._published = now

    async def _diagnostics(self, document: Document) -> list[types.Diagnostic]:
        marks = await self._marks(document)
        line = Positions(document.text if marks else "", self._editor.codec).of_line
        return [
            types.Diagnostic(
                range=types.Range(line(mark.first).start, line(mark.last).end),
                message=f"{mark.words}: {wording.what_changed(mark.blame.change)}.",
                severity=types.DiagnosticSeverity.Warning,
                source="paredown",
            )
            for mark in marks
        ]

    async def _marks(self, document: Document) -> list[_Mark]:
        marks = []
        for blame in self._blames():
            job, change = blame.job, blame.change
            if job.root / change.path != document.path:
                continue
            if (then := self._text_then(job, document.path)) is None:
                continue
            kept = lines_kept(then, document.text)
            lines = [kept.get(line) for line in range(change.line - 1, change.end_line)]
            tests = [t for t in map(TestId.parse, blame.tests) if await self._fails(job, t)]
            if tests and lines and len(places := [n for n in lines if n is not None]) == len(lines):
                marks.append(_Mark(places[0], places[-1], tests, blame))
        return marks

    async def _fails(self, job: Minimization, test: TestId) -> bool:
        """A file that cannot be loaded has no tests to ask about."""
        file = job.root / test.file
        is_known = test.name and await self._failures.has_run_since(file, job.began)
        return not is_known or test.name in await self._failures.of(file)

    def _blames(self) -> Iterator[_Blame]:
        for job in self._board.listed():
            if report := job.report:
                for change in report.changes:
                    yield _Blame(job, change, [report.test], offers.showing(job))
            for cause in job.causes:
                opens = protocol.OpenCause(job.id, cause.tests[0])
                for change in cause.changes:
                    yield _Blame(job, change, cause.tests, Offer("Show the reduced test", opens))

    def _text_then(self, job: Minimization, path: Path) -> str | None:
        """The text that the job's line numbers refer to, unless it has been saved over since."""
        texts = self._then.setdefault(job, {})
        if path not in texts:
            texts[path] = job.request.buffers.get(str(path))
            with contextlib.suppress(OSError):
                if texts[path] is None and path.stat().st_mtime <= job.began:
                    texts[path] = read_text(path)
        return texts[path]
