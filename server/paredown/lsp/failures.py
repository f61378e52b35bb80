"""Which tests are known to fail. For each test, the newest word counts."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from paredown.core.errors import bad_input
from paredown.jobs.events import TestResult
from paredown.languages.registry import TEST_SUFFIXES, semantics_at
from paredown.lsp.documents import Document, Documents, read_text
from paredown.lsp.editor import Editor
from paredown.lsp.folders import module_folder, project_folder
from paredown.lsp.outline import Outline, Outliner
from paredown.lsp.positions import Positions
from paredown.lsp.protocol import ReadOutput
from paredown.lsp.records import Verdicts, read_records, still_failing
from paredown.lsp.terminals import Terminals
from paredown.readers.console.locations import SourceFile

_POLL_SECONDS = 1


@dataclass(frozen=True)
class _Detail:
    """Why and where a test failed. `outline` lets the line follow its test through edits."""

    message: str
    line: int
    outline: Outline

    def line_in(self, outline: Outline, test: str) -> int:
        then, now = self.outline.defining(test), outline.defining(test)
        return self.line + (now.name_line - then.name_line if then and now else 0)


@dataclass
class _Known:
    records: list[Verdicts] | None = None
    printed: list[Verdicts] = field(default_factory=list)
    revision: int = 0
    """Of the terminals, when `printed` was taken from them."""
    own_runs: list[Verdicts] = field(default_factory=list)
    details: dict[str, _Detail] = field(default_factory=dict)
    functions: dict[str, str] = field(default_factory=dict)
    """Outside Python, a report may speak of a whole function: the one behind each case."""

    def failing(self) -> list[str]:
        return still_failing([*(self.records or []), *self.printed, *self.own_runs], self.functions)


class Failures:
    def __init__(self, editor: Editor, documents: Documents, outliner: Outliner) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._known: dict[Path, _Known] = {}
        self._terminals = Terminals()
        self._in_order = ThreadPoolExecutor(max_workers=1)

    async def of(self, path: Path) -> list[str]:
        known = self._known.setdefault(path, _Known())
        if known.records is None:
            known.records = await self._read(path)
        if known.revision != (revision := self._terminals.revision):
            known.printed, known.revision = await self._printed(path), revision
        return known.failing()

    async def has_run_since(self, path: Path, moment: float) -> bool:
        """Whether anything newer is known of the file's tests."""
        await self.of(path)
        known = self._known[path]
        words = [*(known.records or []), *known.printed, *known.own_runs]
        return any(each.time > moment and (each.failed or each.ran) for each in words)

    async def hear(self, piece: ReadOutput) -> None:
        """Take in what the user's own command printed."""
        folder = to_fs_path(piece.folder) if piece.folder.startswith("file:") else piece.folder
        if not (folder and Path(folder).is_absolute()):
            raise bad_input("usage", f"{piece.name} needs an absolute path or a URI as `folder`.")
        before, start = self._terminals.revision, Path(folder).resolve()
        read = partial(self._terminals.read, piece.output, start, piece.command, piece.stream)
        await asyncio.wrap_future(self._in_order.submit(read, more=piece.more))
        if self._terminals.revision != before:
            for path in [path for path, known in self._known.items() if known.details]:
                await self.of(path)
                if document := self._document_at(path):
                    await self._announce(document)
            self._editor.refresh_lenses.now()

    async def learn(self, ran: Document, results: list[TestResult], *, whole_file: bool) -> None:
        """Take in one of paredown's own runs. Results with a message are shown as diagnostics."""
        known = self._known.setdefault(ran.path, _Known())
        verdicts = {result.name: result.outcome == "failed" for result in results}
        known.own_runs.append(Verdicts(time.time(), verdicts, whole_file))
        outline = await self._outliner.of(ran)
        for result in results:
            function = outline.defining(result.name)
            if function and not outline.has_exact_names:
                known.functions[result.name] = function.name
            if result.outcome == "failed" and result.message:
                line = result.line - 1 if result.line else function.name_line if function else 0
                known.details[result.name] = _Detail(result.message, line, outline)
        await self._announce(self._documents.find(ran.uri) or ran)

    async def forget(self, ran: Document, test: str) -> None:
        """The test has passed, and so have all its cases."""
        outline = await self._outliner.of(ran)
        names = [
            name
            for name in await self.of(ran.path)
            if test in (name, name.partition("[")[0], getattr(outline.defining(name), "name", name))
        ]
        await self.learn(ran, [TestResult(name, "passed") for name in names], whole_file=False)

    async def watch(self) -> None:
        """Polls, since few editors watch files for a server, and fewer watch ignored ones."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            opened = {document.path: document for document in self._documents.opened()}
            for path, known in list(self._known.items()):
                if path not in opened:
                    known.records = None
                elif (records := await self._read(path)) != known.records:
                    known.records = records
                    await self._announce(opened[path])

    async def _read(self, path: Path) -> list[Verdicts]:
        if path.suffix not in TEST_SUFFIXES:
            return []
        top = self._documents.workspace_folder(path)
        start = module_folder(path, top)
        document = (
            None if semantics_at(path.name).has_exact_names else self._documents.find(path.as_uri())
        )
        functions = (await self._outliner.of(document)).functions if document else []
        if document and not functions:
            return []
        return await asyncio.to_thread(read_records, path, start, top or start, functions)

    async def _printed(self, path: Path) -> list[Verdicts]:
        if path.suffix not in TEST_SUFFIXES or not (document := self._document_at(path)):
            return []
        top, tests = self._documents.workspace_folder(path), await self._outliner.of(document)
        folders = module_folder(path, top), project_folder(path, top)
        file = SourceFile(path, document.text, tests.functions, *folders, read_text)
        return await asyncio.wrap_future(self._in_order.submit(self._terminals.about, file))

    def _document_at(self, path: Path) -> Document | None:
        return self._documents.find(path.as_uri())

    async def _announce(self, document: Document) -> None:
        outline = await self._outliner.of(document)
        positions = Positions(document.text, self._editor.codec)
        known = self._known[document.path]
        known.details = {n: known.details[n] for n in known.failing() if n in known.details}
        diagnostics = [
            types.Diagnostic(
                range=positions.of_line(detail.line_in(outline, name)),
                message=f"{name}: {detail.message}",
                severity=types.DiagnosticSeverity.Error,
                source="paredown",
            )
            for name, detail in known.details.items()
        ]
        self._editor.diagnose(document.uri, diagnostics)
        self._editor.refresh_lenses.now()
