"""Keeps all that the editor shows of the jobs in step: the diff, the lenses and the overview."""

from pathlib import Path

from paredown.lsp import overview
from paredown.lsp.board import Board
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization
from paredown.lsp.views import PreviewFileView, UpdatesView, View


class Screen:
    def __init__(self, editor: Editor, documents: Documents, board: Board, scratch: Path) -> None:
        self._editor = editor
        self._board = board
        self._updates = UpdatesView(editor, documents)
        self._previews = PreviewFileView(editor, documents, scratch)

    @property
    def _view(self) -> View:
        return self._updates if self._editor.wants_updates else self._previews

    def open(self, job: Minimization, *, take_focus: bool) -> None:
        self.draw(job)
        if job.has_a_diff:
            self._view.open(job, take_focus=take_focus)

    def draw(self, job: Minimization) -> None:
        self._view.draw(job)
        self._list()

    def redraw(self, job: Minimization) -> None:
        """After a change in what it offers."""
        self._view.draw(job)
        self.refresh()

    def end(self, job: Minimization) -> None:
        """If it was refused, the result that had its diff before gets it back."""
        self._view.draw(job)
        for earlier in self._board.listed():
            if earlier.tab == job.tab and earlier is not job:
                self._view.draw(earlier)
        self.refresh()

    def refresh(self) -> None:
        self._list()
        self._editor.refresh_lenses.now()

    def _list(self) -> None:
        if self._editor.has_a_window:
            self._editor.notify(overview.of(self._board))
