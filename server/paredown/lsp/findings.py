"""Leads the user to what a job found: its diff, the lines of a change, or its report."""

from pathlib import Path

from lsprotocol import types

from paredown.core.errors import bad_input
from paredown.core.test_id import TestId
from paredown.lsp import offers, protocol, wording
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.outline import Outliner
from paredown.lsp.positions import start_of
from paredown.lsp.screen import Screen
from paredown.results.folder import PATCH
from paredown.results.report import Cause, Change


class Findings:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        outliner: Outliner,
        dialogs: Dialogs,
        screen: Screen,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._dialogs = dialogs
        self._screen = screen

    async def announce(self, job: Minimization) -> None:
        """At its end. Nothing takes the focus, since the user may be typing."""
        if changes := job.result().changes:
            await self._lines(job, changes[0], take_focus=False)
        elif not (job.has_a_diff or (job.kind.name == "triage" and self._editor.has_a_window)):
            await self._report(job, take_focus=False)
        message, offered = wording.summary(job), offers.likely(job, copies=True)
        if not self._editor.wants_updates:
            whose = {"file": "file", "triage": ""}.get(job.kind.name, "test")
            self._editor.tell(
                message + f" The {whose}'s code actions use the result." * bool(whose)
            )
        elif self._editor.has_a_window:
            if len(job.files) > 1:
                offered[-2] = Offer(f"Show all {len(job.files)} files", protocol.Open(job.id))
            await self._dialogs.tell(message, offered)

    async def open(self, job: Minimization) -> None:
        if job.has_a_diff:
            self._screen.open(job, take_focus=True)
        else:
            await self._report(job, take_focus=True)

    async def show(self, job: Minimization, number: int | None, cause: str | None) -> None:
        changes = _cause_of(job, cause).changes if cause else job.result().changes
        if number is None:
            await self._report(job, take_focus=True)
        elif 0 <= number < len(changes):
            await self._lines(job, changes[number], take_focus=True)
        else:
            raise bad_input("usage", f"The result has no change {number}. They count from 0.")

    async def open_cause(self, triage: Minimization, first_test: str) -> None:
        """Its guilty lines, or else its test; and beside them the reduced test."""
        cause = _cause_of(triage, first_test)
        if cause.changes:
            await self._lines(triage, cause.changes[0], take_focus=True)
        else:
            await self.show_test(triage, first_test)
        if reduced := triage.reduced.get(cause.result or ""):
            self._screen.open(reduced, take_focus=False)

    async def show_test(self, triage: Minimization, name: str) -> None:
        test = TestId.parse(name)
        document = self._documents.get(self._documents.uri_of(triage.root / test.file))
        function = (await self._outliner.of(document)).defining(test.name)
        line = start_of(function.name_line if function else 0)
        await self._editor.show(document.uri, take_focus=True, selection=line)

    async def open_project(self, job: Minimization) -> None:
        folder = Path(job.result().path, "files")
        if self._editor.has_a_window:
            await self._editor.call(protocol.OpenFolder(str(folder)))
        else:
            self._editor.tell(f"The project is in {folder}.")

    async def _report(self, job: Minimization, *, take_focus: bool) -> None:
        report = Path(job.result().path, "report.md").as_uri()
        if self._editor.has_a_window:
            await self._editor.call(protocol.ShowReport(report, job.tab, take_focus))
        else:
            await self._editor.show(report, take_focus=take_focus)

    async def _lines(self, job: Minimization, change: Change, *, take_focus: bool) -> None:
        if (path := job.root / change.path).is_file():
            # Unless the user has just asked, the next keystroke would overwrite a selection.
            end = change.end_line if take_focus else change.line - 1
            lines = types.Range(types.Position(change.line - 1, 0), types.Position(end, 0))
            uri = self._documents.uri_of(path)
            await self._editor.show(uri, take_focus=take_focus, selection=lines)
        elif (patch := Path(job.result().path, PATCH)).is_file():
            await self._editor.show(patch.as_uri(), take_focus=take_focus)
        else:
            await self._report(job, take_focus=take_focus)


def _cause_of(triage: Minimization, first_test: str) -> Cause:
    for cause in triage.causes:
        if cause.tests[0] == first_test:
            return cause
    raise bad_input("usage", f"No cause starts with {first_test}. Name its first test.")
