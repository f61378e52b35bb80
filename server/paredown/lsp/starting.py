"""Turns what the user points at into a job."""

import asyncio
import os
from pathlib import Path

from msgspec.structs import replace

from paredown.core.errors import bad_input
from paredown.jobs import requests
from paredown.lsp import memory, protocol
from paredown.lsp.choices import Choices
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization, without_file
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.outline import Outliner
from paredown.lsp.unfinished import Unfinished, to_offer
from paredown.sandbox.windows import split_command

_BEFORE_A_FIX = ("HEAD", "HEAD~1")
_REQUESTS: dict[type, type[requests.Minimize | requests.FindChange | requests.ExportProject]] = {
    protocol.MinimizeTest: requests.Minimize,
    protocol.MinimizeRegression: requests.Minimize,
    protocol.FindChangeCommand: requests.FindChange,
    protocol.ExportProjectCommand: requests.ExportProject,
}


class Starter:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        outliner: Outliner,
        minimizer: Minimizer,
        choices: Choices,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._minimizer = minimizer
        self._choices = choices
        minimizer.on_crash = lambda: editor.in_background(self.offer_to_resume())

    async def at_test(self, command: protocol.AtATest, **options: str | None) -> Minimization:
        """An option that is None undoes the user's setting."""
        source, unsaved = self._documents.get(command.uri), self._documents.unsaved()
        name = without_file(command.test) if command.test else None
        line = command.position.line if command.position and not name else None
        function = None if line is None else (await self._outliner.of(source)).at(line)
        request = _REQUESTS[type(command)](
            file=str(source.path),
            directory=str(self._documents.start_folder(source.path)),
            buffers=unsaved,
            options=options,
            name=name,
            line=None if line is None else line + 1,
        )
        test = name or (function.name if function else "")
        return self._minimizer.start(Minimization(source, test, request))

    async def as_regression(self, command: protocol.AtATest, broken: str) -> Minimization:
        """A folder is found from the workspace's."""
        file = self._documents.get(command.uri).path
        folder = (self._documents.workspace_folder(file) or file.parent) / broken
        broken = str(folder) if os.path.isdir(folder) else broken
        others = dict.fromkeys(("baseline", "baseline-python"))
        return await self.at_test(command, broken=broken, **others)

    async def ask_for_the_bug(self, command: protocol.AtATest, question: str = "") -> None:
        """For an editor that has no dialogue of its own, and after a fix has been confirmed."""
        question += "Which commit has the bug? It is HEAD if the fix is not committed."
        answer = await self._editor.choose(question, [*_BEFORE_A_FIX, "Cancel"])
        if answer in _BEFORE_A_FIX:
            await self.as_regression(command, answer)

    async def offer_a_regression_test(self, job: Minimization) -> None:
        if any((folder / ".git").exists() for folder in job.source.path.parents):
            command = protocol.MinimizeRegression(job.source.uri, test=job.test)
            await self.ask_for_the_bug(command, f"Minimize {job.test} as a regression test? ")

    def on_file(self, command: protocol.MinimizeFile) -> Minimization:
        source, reader = self._documents.any_file(command.uri), command.reader
        test_file = self._documents.get(reader.uri).path if reader else None
        folder = self._documents.workspace_folder(source.path) or source.path.parent
        request = requests.ReduceFiles(
            directory=str(self._documents.start_folder(test_file) if test_file else folder),
            buffers=self._documents.unsaved(),
            inputs=[str(source.path)],
            command=[] if reader else _words(command.command or ""),
            file=str(test_file) if test_file else None,
            name=without_file(reader.test) if reader else None,
        )
        if request.command:
            memory.remember("commands", source.path, command.command or "")
        return self._minimizer.start(Minimization(source, "", request))

    async def ask_about(self, uri: str) -> None:
        """For an editor that has no dialogue of its own."""
        file = self._documents.any_file(uri)
        if not (choices := await self._choices.of(file)):
            raise bad_input(
                "no-command",
                f"No failing test is known to read {file.path.name}. Give paredown.minimizeFile "
                f"a `command`, or run: paredown file {file.path.name} -- COMMAND",
            )
        if title := await self._editor.choose(f"What fails with {file.path.name}?", list(choices)):
            self.on_file(choices[title])

    def nearest_passing(self, job: Minimization) -> Minimization:
        source, unsaved = self._documents.any_file(job.source.uri), self._documents.unsaved()
        options = job.request.options | {"nearest-passing": True}
        request = replace(job.request, buffers=unsaved, options=options)
        if request.line and job.test and job.kind.is_a_test:  # its line may have moved
            request = replace(request, line=None, name=job.test)
        return self._minimizer.start(Minimization(source, job.test, request))

    async def resume(self, result: str) -> Minimization:
        found = await asyncio.to_thread(Unfinished.at, Path(result))
        source = self._documents.any_file(found.file.as_uri())
        if (began_with := found.request.buffers.get(str(source.path))) is not None:
            source = source.with_text(began_with)
        test = "" if isinstance(found.request, requests.ReduceFiles) else found.request.name or ""
        return self._minimizer.start(Minimization(source, test, found.request, resumes=result))

    async def offer_to_resume(self) -> None:
        if found := await asyncio.to_thread(to_offer, self._documents.workspace_folders()):
            question = f"paredown did not finish its job on {found.file.name}. Go on with it?"
            if await self._editor.choose(question, ["Resume", "No"]) == "Resume":
                await self.resume(str(found.result))


def _words(command: str) -> list[str]:
    try:
        return split_command(command)
    except ValueError as error:
        raise bad_input("usage", f"Correct the command's quoting. {error}.") from None
