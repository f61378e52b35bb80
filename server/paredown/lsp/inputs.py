"""Minimizing any file: finds what fails with it, a command or a test, and starts the job."""

import asyncio
import contextlib
import os
import re
from functools import partial
from pathlib import Path

from paredown.adapters.command.typed import command_of
from paredown.core.errors import ParedownError, bad_input
from paredown.jobs.requests import ReduceFiles
from paredown.languages.registry import SCRIPT_SUFFIXES, TEST_SUFFIXES, semantics_at
from paredown.lsp import memory, wording
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.minimization import Minimization, without_file
from paredown.lsp.minimizer import Ended, Minimizer
from paredown.lsp.protocol import InputBox, MinimizeFile, PickItem, Reader

_MOST_TESTS = 8
_LARGEST_TEST_FILE = 2**20
_PROMPT = "The command that fails. It starts in the workspace folder, and {} is the file."


class Inputs:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        dialogs: Dialogs,
        failures: Failures,
        minimizer: Minimizer,
        ended: Ended,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._dialogs = dialogs
        self._failures = failures
        self._minimizer = minimizer
        self._ended = ended

    def start(self, command: MinimizeFile) -> Minimization:
        source, reader, typed = (
            self._documents.any_file(command.uri),
            command.reader,
            command.command,
        )
        test_file = self._documents.get(reader.uri).path if reader else None
        folder = self._documents.workspace_folder(source.path) or source.path.parent
        request = ReduceFiles(
            directory=str(self._documents.start_folder(test_file) if test_file else folder),
            buffers=self._documents.unsaved(),
            inputs=[str(source.path)],
            command=command_of(typed) if typed and not reader else [],
            file=str(test_file) if test_file else None,
            name=without_file(reader.test) if reader else None,
        )

        async def ended(job: Minimization) -> None:
            if typed and job.refusal and job.refusal.code != "crashed":
                self._editor.refuse(
                    job.refusal, ("Edit the command", partial(self._type, source, typed))
                )
                return
            if typed and job.report:
                memory.remember("commands", source.path, typed)
            await self._ended(job)

        return self._minimizer.start(Minimization(source, "", request), ended)

    async def ask_about(self, uri: str) -> None:
        file, can_type = self._documents.any_file(uri), self._editor.has_a_window
        ways, name = await self.choices(file), file.path.name
        if not (ways or can_type):
            raise bad_input(
                "no-command",
                f"No failing test is known to read {name}. Give paredown.minimizeFile "
                f"a `command`, or run: paredown file {name} -- COMMAND",
            )
        titles = [*ways, *["Enter a command…"] * can_type]
        question = f"What fails with {name}?"
        picked = await self._dialogs.pick(question, [*map(PickItem, titles)]) if ways else 0
        if picked == len(ways):
            await self._type(file, memory.recall("commands", file.path) or "")
        elif picked is not None:
            self.start(ways[titles[picked]])

    async def _type(self, file: Document, last: str) -> None:
        question = InputBox(f"Minimize {file.path.name}", _PROMPT, last, "python load.py {}")
        if command := await self._dialogs.text(question):
            self.start(MinimizeFile(file.uri, command))

    async def choices(self, file: Document) -> dict[str, MinimizeFile]:
        """By title. Nothing is run to find them."""
        choices = {}
        if command := memory.recall("commands", file.path):
            choices[f"Run {wording.brief(command)}"] = MinimizeFile(file.uri, command)
        if file.path.suffix.lower() in map(str.lower, SCRIPT_SUFFIXES) or file.text.startswith(
            "#!"
        ):
            choices["Run it as a script"] = MinimizeFile(file.uri, "")
        for path, test in (await self._failing_readers(file.path))[:_MOST_TESTS]:
            reader = Reader(file.uri_of(path), test)
            title = f"Run the failing test {wording.brief(test)} in {path.name}"
            choices[title] = MinimizeFile(file.uri, reader=reader)
        return choices

    async def _failing_readers(self, file: Path) -> list[tuple[Path, str]]:
        top = self._documents.workspace_folder(file)
        naming = await asyncio.to_thread(_test_files_naming, file, top) if top else []
        # A test may also reach the file through other code, so those that are open count too.
        opened = [each.path for each in self._documents.opened()]
        near = [path for path in opened if self._documents.workspace_folder(path) == top]
        paths = [path for path in dict.fromkeys([*naming, *near]) if path != file]
        return [(path, test) for path in paths for test in await self._failures.of(path)]


def _test_files_naming(file: Path, top: Path) -> list[Path]:
    from paredown.sandbox.snapshot import take_snapshot  # slow to import

    name, found = os.fsencode(file.stem), []
    with contextlib.suppress(OSError, ParedownError):
        for path, stamp in take_snapshot(top).files.items():
            may_test = path.endswith(TEST_SUFFIXES) and (
                re.search(r"(?i)test|spec", path) or semantics_at(path).tests_share_files
            )
            if may_test and stamp.size < _LARGEST_TEST_FILE and name in (top / path).read_bytes():
                found.append(top / path)
    return found
