"""What can be done with a result."""

import itertools
from pathlib import Path

from paredown.core.errors import bad_input
from paredown.core.phrases import counted
from paredown.jobs.events import Added
from paredown.jobs.requests import AddTest
from paredown.lsp import offers, protocol
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization
from paredown.lsp.outline import Outliner
from paredown.lsp.positions import start_of
from paredown.lsp.running import Runner
from paredown.lsp.screen import Screen
from paredown.results.folder import UNVERIFIED
from paredown.results.state import keep_for_good


class Results:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        outliner: Outliner,
        runner: Runner,
        screen: Screen,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._runner = runner
        self._screen = screen

    def take(self, job: Minimization, *, short: bool) -> None:
        """From now on, that is the version which is shown, added, saved and run."""
        if short and not job.result().unverified:
            raise bad_input("usage", "This result has no short version. Use it as it is.")
        job.take(short=short)
        job.added = None
        self._screen.redraw(job)

    async def add(self, job: Minimization) -> None:
        """Works from the present text, so edits made since the job began are kept."""
        present = self._documents.get(job.source.uri)
        if job.added and (where := await self._reveal(present, job.added)):
            self._editor.tell(f"It has been added already, as {job.added} in {where}.")
            return
        target = await self._runner.target(present, self._documents.unsaved())
        target["options"] |= {"short": job.is_short}
        request = AddTest(**target, result=job.result().path)
        added = await self._runner.finish("Checking the new test in its file", request, Added)
        await self._rewrite(present, added.text, f"Add {added.name}")
        job.added = added.name
        where = await self._reveal(present.with_text(added.text), added.name) or present.path.name
        is_fixed = job.is_for_a_fix
        does = "passes, and fails without the fix" if is_fixed else "fails there the same way"
        self._editor.tell(f"Added {added.name} to {where}. It {does}.")

    async def replace(self, job: Minimization, *, ask: bool) -> None:
        if not (job.result() and job.has_a_diff and job.source.is_shown):
            message = f"This result cannot be sent as an edit. It is in {job.result().path}."
            raise bad_input("usage", message)
        self._unedited(job)
        if ask and not await self._editor.agrees(await self._loss(job), "Replace"):
            return
        keep_for_good(Path(job.result().path))
        await self._rewrite(self._unedited(job), job.files[0].text, "Replace with the reduced test")
        await self._editor.show(job.source.uri, take_focus=True, selection=start_of(0))

    async def save(self, job: Minimization) -> None:
        """Beside the original, where its imports and fixtures are found."""
        report, original = job.result(), job.source.path
        if not (job.has_a_diff and offers.can_be_saved(job)):
            message = f"A copy beside {original.name} would not build. It is in {report.path}."
            raise bad_input("usage", message)
        version = UNVERIFIED if job.is_short else "files"
        content = Path(report.path, version, report.files[0].path).read_bytes()
        for number in itertools.count(1):
            path = original.with_stem(
                _marked(original.stem, f"minimal{number if number > 1 else ''}")
            )
            try:
                with path.open("xb") as file:
                    file.write(content)
            except FileExistsError:
                if not (path.is_file() and path.read_bytes() == content):
                    continue
            await self._editor.show(job.source.uri_of(path), take_focus=True)
            return

    def bug_report(self, job: Minimization) -> str:
        path = Path(job.result().path, "report.md")
        markdown = path.read_text(encoding="utf-8")
        if self._editor.has_a_window:
            self._editor.in_background(self._copy(markdown))
        elif not self._editor.wants_updates:
            self._editor.in_background(self._editor.show(path.as_uri(), take_focus=True))
        return markdown

    async def _copy(self, markdown: str) -> None:
        await self._editor.call(protocol.CopyText(markdown))
        self._editor.tell("The bug report is on the clipboard, as Markdown.")

    async def _reveal(self, document: Document, test: str) -> str | None:
        """Put the cursor on it, where an undo will reach it, and say where that is."""
        if (function := (await self._outliner.of(document)).defining(test)) is None:
            return None
        line = function.name_line
        await self._editor.show(document.uri, take_focus=True, selection=start_of(line))
        return f"{document.path.name}, line {line + 1}"

    def _unedited(self, job: Minimization) -> Document:
        present = self._documents.get(job.source.uri)
        if present.text != job.source.text:
            raise bad_input(
                "changed",
                f"{present.path.name} has changed since it was minimized, and replacing it would "
                'lose your edits. Use "Add to file" or "Save as new file", or minimize it again.',
            )
        return present

    async def _loss(self, job: Minimization) -> str:
        async def tests_in(text: str) -> int:
            return sum(
                each.named_as_test
                for each in (await self._outliner.outline(text, job.source.path.suffix)).functions
            )

        if job.kind.name == "file":
            return f"Replace all of {job.source.path.name} with its reduced text?"
        lost = await tests_in(job.source.text) - await tests_in(job.files[0].text)
        others = f" Its {counted(lost, 'other test')} will go." if lost > 0 else ""
        return f"Replace all of {job.source.path.name} with the reduced test?{others}"

    async def _rewrite(self, document: Document, text: str, label: str) -> None:
        present = self._documents.get(document.uri)
        if present.text != document.text or not await self._editor.rewrite(present, text, label):
            message = f"{document.path.name} changed meanwhile, so it was left alone. Try again."
            raise bad_input("changed", message)


def _marked(stem: str, mark: str) -> str:
    """A name that the runner still collects, whether it looks for `test_*` or `*_test`."""
    if stem.endswith((".test", ".spec")):
        return f"{stem[:-5]}.{mark}{stem[-5:]}"
    return f"{mark}_{stem}" if stem.endswith(("_test", "-test")) else f"{stem}_{mark}"
