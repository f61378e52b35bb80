"""Answers the editor's questions about a document: its lenses, code actions and hovers."""

from lsprotocol import types

from paredown.lsp import offers, wording
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor, as_text
from paredown.lsp.failures import Failures
from paredown.lsp.minimization import Minimization
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.outline import Function, Outline, Outliner
from paredown.lsp.positions import Positions, split_lines, start_of
from paredown.lsp.protocol import FindFailures, MinimizeFile
from paredown.lsp.settings import Settings

_CASES_IN_A_LENS = 5


class Annotations:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        settings: Settings,
        outliner: Outliner,
        failures: Failures,
        minimizer: Minimizer,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._settings = settings
        self._outliner = outliner
        self._failures = failures
        self._minimizer = minimizer

    async def lenses(self, uri: str) -> list[types.CodeLens]:
        if previewed := self._minimizer.previewed_at(uri):
            job, file = previewed
            lenses = [types.CodeLens(start_of(0), each) for each in self._commands([job])]
            if job.report and file is job.files[0]:
                failure = types.Command(as_text(f"✗ {wording.failure(job.report)}"), command="")
                lenses.append(types.CodeLens(start_of(len(split_lines(file.text))), failure))
            return lenses
        if (document := self._documents.find(uri)) is None:
            return []
        shown = await self._settings.lens()
        outline = await self._outliner.of(document)
        failing = await self._failing(document, outline) if shown != "off" else {}
        jobs = await self._jobs(document, outline)
        lenses = [types.CodeLens(start_of(0), each) for each in self._commands(jobs.get(None, []))]
        for function in outline.functions:
            commands = []
            if not any(job.running for job in jobs.get(function, [])):
                tests = failing.get(function, [])
                if tests or (shown == "all" and function.named_as_test):
                    commands = _lens_commands(uri, function, tests)
            commands += self._commands(jobs.get(function, []))
            lenses += [types.CodeLens(start_of(function.first_line), each) for each in commands]
        self._editor.refresh_lenses.asked_for(document.path)
        return lenses

    async def actions(self, uri: str, line: int) -> list[types.CodeAction | types.Command]:
        if previewed := self._minimizer.previewed_at(uri):
            commands = self._commands([previewed[0]])
        elif document := self._documents.find(uri):
            commands = await self._commands_at(document, line)
        else:
            commands = []
        return [self._editor.as_action(command) for command in commands]

    def hover(self, uri: str, line: int) -> types.Hover | None:
        previewed = self._minimizer.previewed_at(uri)
        if previewed is None or previewed[0].report is None:
            return None
        job, file = previewed
        around = [
            needed
            for needed in job.result().needed
            if job.root / needed.path == file.original.path
            and needed.line <= line + 1 <= needed.end_line
        ]
        if not around:
            return None
        innermost = min(around, key=lambda needed: needed.end_line - needed.line)
        positions = Positions(file.text, self._editor.codec)
        first, last = map(positions.of_line, (innermost.line - 1, innermost.end_line - 1))
        without = job.result().without(innermost)
        text = types.MarkupContent(types.MarkupKind.PlainText, f"Without this: {without}")
        return types.Hover(text, types.Range(first.start, last.end))

    async def _commands_at(self, document: Document, line: int) -> list[types.Command]:
        outline = await self._outliner.of(document)
        if (function := outline.at(line)) is None:
            commands = self._commands((await self._jobs(document, outline)).get(None, []))
            # An editor that draws updates has menus for this, and would light a bulb on every line.
            anywhere = MinimizeFile(document.uri).titled("Minimize this file…")
            return commands if self._editor.wants_updates else [*commands, anywhere]
        tests = (await self._failing(document, outline)).get(function, [])
        if not (tests or function.named_as_test):
            return []
        cases = {test: offers.case_of(test, function) for test in tests if test != function.name}
        return [
            offers.minimize(document.uri, function),
            *(
                offers.minimize(document.uri, function, test, f"{offers.MINIMIZE} {case}")
                for test, case in cases.items()
            ),
            *self._commands((await self._jobs(document, outline)).get(function, [])),
            *offers.investigations(document.uri, function),
            FindFailures(document.uri).titled("Find failing tests in this file"),
        ]

    async def _failing(self, document: Document, outline: Outline) -> dict[Function, list[str]]:
        failing: dict[Function, list[str]] = {}
        for test in await self._failures.of(document.path):
            if function := outline.defining(test):
                failing.setdefault(function, []).append(test)
        return failing

    async def _jobs(
        self, document: Document, outline: Outline
    ) -> dict[Function | None, list[Minimization]]:
        """For each function, the jobs that run, or else its latest result while it still fails."""
        failing = await self._failures.of(document.path)
        running: dict[Function | None, list[Minimization]] = {}
        finished: dict[Function | None, list[Minimization]] = {}
        for job in self._minimizer.jobs_for(document.path):
            function = outline.defining(job.test) if job.test else None
            if job.running:
                running.setdefault(function, []).append(job)
            elif job.kind.is_an_input or (function and (job.test in failing or job.is_for_a_fix)):
                finished[function] = [job]
        return finished | running

    def _commands(self, jobs: list[Minimization]) -> list[types.Command]:
        copies = self._editor.wants_updates
        return [command for job in jobs for command in offers.job_commands(job, copies=copies)]


def _lens_commands(uri: str, function: Function, failing: list[str]) -> list[types.Command]:
    cases = [test for test in failing if test != function.name][:_CASES_IN_A_LENS]
    return [
        offers.minimize(uri, function),
        *(offers.minimize(uri, function, test, offers.case_of(test, function)) for test in cases),
    ]
