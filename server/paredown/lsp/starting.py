"""Turns what the user points at into a job."""

import asyncio
import contextlib
import itertools
import os
from pathlib import Path

from msgspec.structs import replace

from paredown.core.errors import ParedownError, bad_input
from paredown.jobs import requests
from paredown.lsp import items, protocol
from paredown.lsp.board import Board
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.documents import Document, Documents, path_of
from paredown.lsp.editor import Editor
from paredown.lsp.findings import Findings
from paredown.lsp.history import remember_elsewhere
from paredown.lsp.minimization import Minimization, without_file
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.outline import Outliner
from paredown.lsp.refusals import explain
from paredown.lsp.stored import Stored, to_offer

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
        dialogs: Dialogs,
        board: Board,
        minimizer: Minimizer,
        findings: Findings,
        scratch: Path,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._dialogs = dialogs
        self._board = board
        self._minimizer = minimizer
        self._findings = findings
        self._scratch = scratch

    def start(self, job: Minimization) -> Minimization:
        return self._minimizer.start(job, self.ended)

    async def ended(self, job: Minimization) -> None:
        if job.refusal and (job.kind.name, job.refusal.code) == ("triage", "passes"):
            self._editor.tell(explain(job.refusal).text)  # good news
            return
        if job.refusal:
            self._editor.refuse(job.refusal)
            if job.refusal.code == "crashed":
                await self.offer_to_resume()
            return
        if "out" in job.request.options and (home := self._home_of(job.source.path)):
            remember_elsewhere(home, job.result().path)
        await self._findings.announce(job)

    async def at_test(self, command: protocol.AtATest, **options: str | None) -> Minimization:
        """An option that is None undoes the user's setting."""
        source, unsaved = self._documents.get(command.uri), self._documents.unsaved()
        outline = await self._outliner.of(source)
        name = without_file(command.test) if command.test else None
        if command.item and (listed := items.test_of(command.item)):
            # An extension that has not run the test yet may only be guessing at its title.
            name = listed if outline.defining(listed) or not command.position else None
        line = command.position.line if command.position and not name else None
        function = None if line is None else outline.at(line)
        if function and not outline.may_have_rows(function):  # so that it is one job from any line
            line = function.name_line
        request = _REQUESTS[type(command)](
            file=str(source.path),
            directory=str(self._documents.start_folder(source.path)),
            buffers=unsaved,
            options=options,
            name=name,
            line=None if line is None else line + 1,
            choose=True,
        )
        return self.start(
            Minimization(source, name or (function.name if function else ""), request)
        )

    async def as_regression(self, command: protocol.AtATest, broken: str) -> Minimization:
        """A folder is found from the workspace's."""
        folder = self._home_of(self._documents.get(command.uri).path) / broken
        broken = str(folder) if os.path.isdir(folder) else broken
        others = dict.fromkeys(("baseline", "baseline-python"))
        return await self.at_test(command, broken=broken, **others)

    async def ask_for_the_bug(self, command: protocol.AtATest) -> None:
        hint = "It is HEAD if the fix is not committed."
        if self._editor.has_a_window:
            title, prompt = protocol.REGRESSION[:-1], "The commit or folder that has the bug."
            broken = await self._dialogs.text(protocol.InputBox(title, f"{prompt} {hint}", "HEAD"))
        else:
            question = f"Which commit has the bug? {hint}"
            answer = await self._editor.choose(question, [*_BEFORE_A_FIX, "Cancel"])
            broken = answer if answer in _BEFORE_A_FIX else None
        if broken:
            await self.as_regression(command, broken)

    async def regression_from_fix(self, job: Minimization) -> None:
        """The job knows which code had the bug, unless it is from an earlier window."""
        command = protocol.MinimizeRegression(job.source.uri, test=job.test)
        if code := job.with_the_bug:
            await self.as_regression(
                command, await asyncio.to_thread(code.as_broken, self._scratch)
            )
        else:
            await self.ask_for_the_bug(command)

    async def export(self, command: protocol.ExportProjectCommand) -> Minimization | None:
        home = self._home_of(self._documents.get(command.uri).path)
        out = command.out
        if not out and self._editor.has_a_window:
            names = (f"{home.name}-minimal{n if n > 1 else ''}" for n in itertools.count(1))
            proposed = next(path for n in names if not (path := home.parent / n).exists())
            if not (out := await self._dialogs.new_folder("Export minimal project to", proposed)):
                return None
        return await self.at_test(command, **({"out": str(home / out)} if out else {}))

    async def triage(self, command: protocol.TriageCommand) -> Minimization | None:
        """Of the folder or the file; else of a workspace folder."""
        if (path := path_of(command.uri) if command.uri else await self._any_home()) is None:
            return None
        path = path.resolve() if path.is_dir() else path
        home = self._home_of(path)
        inner = (each for each in (path, *path.parents) if each.is_relative_to(home))
        folder = next((each for each in inner if (each / ".git").exists()), home)
        request = requests.Triage(
            directory=str(folder),
            buffers=self._documents.unsaved(),
            paths=[] if path == folder else [str(path)],
        )
        source = Document(self._documents.uri_of(folder), folder, "", is_shown=False)
        if self._editor.has_a_window:
            await self._editor.call(protocol.ShowOverview())
        return self.start(Minimization(source, "", request))

    def nearest_passing(self, job: Minimization) -> Minimization:
        source, unsaved = self._documents.any_file(job.source.uri), self._documents.unsaved()
        options = job.request.options | {"nearest-passing": True}
        request = replace(job.request, buffers=unsaved, options=options)
        if request.line and job.test and job.kind.name == "test":  # its line may have moved
            request = replace(request, line=None, name=job.test)
        return self.start(Minimization(source, job.test, request))

    async def resume(self, result: str) -> Minimization:
        for job in self._board.listed():
            if job.running and job.resumes == result:
                return self.start(job)
            if job.report and job.report.path == result:
                return self.start(job.resumed()) if job.report.status != "minimal" else job
        stored = await asyncio.to_thread(Stored.at, Path(result))
        with contextlib.suppress(ParedownError):  # a job that was killed may have no report
            return self.start(
                (await asyncio.to_thread(stored.job, self._documents.uri_of)).resumed()
            )
        request, file = stored.request, stored.file
        uri, is_an_input = self._documents.uri_of(file), isinstance(request, requests.ReduceFiles)
        source = self._documents.any_file(uri) if file.is_file() else Document(uri, file, "")
        if (began_with := request.buffers.get(str(source.path))) is not None:
            source = source.with_text(began_with)
        function = (await self._outliner.of(source)).at(request.line - 1) if request.line else None
        test = "" if is_an_input else request.name or (function.name if function else "")
        return self.start(Minimization(source, test, request, resumes=result))

    async def offer_to_resume(self) -> None:
        if found := await asyncio.to_thread(to_offer, self._documents.workspace_folders()):
            question = f"paredown did not finish its job on {found.file.name}. Go on with it?"
            if await self._editor.choose(question, ["Resume", "No"]) == "Resume":
                await self.resume(str(found.result))

    def _home_of(self, path: Path) -> Path:
        return self._documents.workspace_folder(path) or path.parent

    async def _any_home(self) -> Path | None:
        if not (folders := sorted(self._documents.workspace_folders())):
            raise bad_input("usage", "No folder is open. Open your project's, and try again.")
        choices = [protocol.PickItem(folder.name, str(folder.parent)) for folder in folders]
        picked = await self._dialogs.pick("Triage which folder?", choices) if choices[1:] else 0
        return None if picked is None else folders[picked]
