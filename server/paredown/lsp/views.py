"""The two ways to show a job: updates for an editor that draws them, else a file that shrinks."""

import asyncio
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from paredown.lsp import offers, wording
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor, as_text
from paredown.lsp.excerpt import excerpt
from paredown.lsp.minimization import Minimization, ShrinkingFile
from paredown.lsp.positions import Positions
from paredown.lsp.protocol import FileUpdate, ProgressUpdate, Refusal, ShowDiff, Update

_SECONDS_TO_RELOAD = 1


class View(Protocol):
    def draw(self, job: Minimization) -> None: ...

    def open(self, job: Minimization, *, take_focus: bool) -> None: ...


def preview_of(job: Minimization, original: Document) -> str:
    """The URI under which an editor that draws updates shows the reduced file."""
    uri = f"paredown://{job.tab}/{quote(original.path.as_posix().lstrip('/'))}"
    return job.previews.setdefault(original.path, uri)


class UpdatesView:
    def __init__(self, editor: Editor, documents: Documents) -> None:
        self._editor = editor
        self._documents = documents

    def draw(self, job: Minimization) -> None:
        message = wording.summary(job) if job.report else wording.figures(job)
        self._editor.notify(
            Update(
                job=job.id,
                state="running" if job.running else "finished" if job.report else "failed",
                kind=job.kind.name,
                title=as_text(wording.name_of(job)),
                files=[self._file(job, file) for file in job.files],
                actions=[offer.as_command() for offer in offers.for_job(job, copies=True)],
                progress=ProgressUpdate(as_text(message)),
                report=job.report,
                error=Refusal(job.refusal.code, job.refusal.message) if job.refusal else None,
            )
        )

    def open(self, job: Minimization, *, take_focus: bool) -> None:
        if self._editor.has_a_window:
            what = "regression test" if job.is_for_a_fix else "minimized"
            title = as_text(f"{wording.name_of(job)} ({what})")
            diff = ShowDiff(preview_of(job, job.source), title, take_focus)
            self._editor.in_background(self._editor.call(diff))

    def _file(self, job: Minimization, file: ShrinkingFile) -> FileUpdate:
        original = file.original
        present = self._documents.find(original.uri) if file.cut else None
        unedited = present is not None and present.text == original.text
        positions = Positions(original.text, self._editor.codec)
        return FileUpdate(
            uri=original.uri,
            text=file.text,
            excerpt=excerpt(original.text, file.cut, original.path.suffix),
            passing=file.passing,
            cut=[positions.between(*span) for span in file.cut] if unedited else [],
            preview=preview_of(job, original),
            spare=[*map(Positions(file.text, self._editor.codec).of_line, job.spare_lines(file))],
        )


class PreviewFileView:
    def __init__(self, editor: Editor, documents: Documents, folder: Path) -> None:
        self._editor = editor
        self._documents = documents
        self._folder = folder
        self._written: dict[Path, str] = {}
        self._reloading: set[Path] = set()

    def draw(self, job: Minimization) -> None:
        # Nothing is opened until there is something to see, so a refusal leaves no window.
        if job.has_a_diff and (job.report or any(file.cut for file in job.files)):
            for file in job.files:
                self._write(job, file)
        if job.report and job.report.difference:
            pair = self._folder / job.tab / f"passing-to-failing-{job.id}.diff"
            if not pair.exists():
                pair.write_bytes(job.report.difference.encode(errors="replace"))
                self._editor.in_background(self._editor.show(pair.as_uri(), take_focus=False))

    def open(self, job: Minimization, *, take_focus: bool) -> None:
        if take_focus and (preview := job.previews.get(job.source.path)):
            self._editor.in_background(self._editor.show(preview, take_focus=True))

    def _write(self, job: Minimization, file: ShrinkingFile) -> None:
        original = file.original.path
        name = (
            original.relative_to(job.root) if original.is_relative_to(job.root) else original.name
        )
        path = (self._folder / job.tab / name).with_suffix(f".min{original.suffix}")
        if self._written.get(path) == file.text and original in job.previews:
            return
        self._written[path] = file.text
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")  # so that a reader never sees half of it
        draft.write_bytes(file.text.encode())
        draft.replace(path)
        if original not in job.previews:
            job.previews[original] = path.as_uri()
            self._editor.in_background(self._editor.show(path.as_uri(), take_focus=False))
        if path not in self._reloading:
            self._reloading.add(path)
            self._editor.in_background(self._reload(path))

    async def _reload(self, path: Path) -> None:
        """Some editors never read a changed file again. Those get the new text as an edit."""
        try:
            while True:
                before = self._documents.find(path.as_uri())
                await asyncio.sleep(_SECONDS_TO_RELOAD)
                shown, text = self._documents.find(path.as_uri()), self._written[path]
                if shown is None or shown.text == text:
                    return
                if shown == before and not await self._editor.rewrite(shown, text):
                    return
        finally:
            self._reloading.discard(path)
