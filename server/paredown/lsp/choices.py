"""The ways in which a file could be shown to fail: a test that reads it, or a command."""

import asyncio
import contextlib
import os
import re
from pathlib import Path

from paredown.core.errors import ParedownError
from paredown.languages.registry import SCRIPT_SUFFIXES, TEST_SUFFIXES, semantics_at
from paredown.lsp import memory, wording
from paredown.lsp.documents import Document, Documents
from paredown.lsp.failures import Failures
from paredown.lsp.protocol import MinimizeFile, Reader

_MOST_TESTS = 8
_LARGEST_TEST_FILE = 2**20


class Choices:
    def __init__(self, documents: Documents, failures: Failures) -> None:
        self._documents = documents
        self._failures = failures

    async def of(self, file: Document) -> dict[str, MinimizeFile]:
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
