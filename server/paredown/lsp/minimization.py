"""What is known of one minimizing job, from its first event until it is forgotten."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from paredown.errors import bad_input
from paredown.jobs.events import Event, Failed, Finished, Improved, Progress, Started
from paredown.lsp.documents import Document, read_text
from paredown.results.report import Report


@dataclass(frozen=True)
class ShrinkingFile:
    original: Document
    text: str
    cut: list[tuple[int, int]]


@dataclass
class Minimization:
    source: Document
    """The test's file, as the job was given it."""
    test: str
    """The test's name, without its file. Empty if the job is to choose."""
    unsaved: dict[str, str]
    id: str = field(default_factory=lambda: uuid4().hex[:8])
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    began: float = field(default_factory=time.monotonic)
    root: Path = field(default_factory=Path)
    files: list[ShrinkingFile] = field(default_factory=list)
    lines_before: int = 0
    lines: int = 0
    runs: int = 0
    doing: str = ""
    report: Report | None = None
    refusal: Failed | None = None
    previews: dict[Path, str] = field(default_factory=dict)
    """Where the editor shows each reduced file, by the original's path."""

    def __post_init__(self) -> None:
        self.files = [ShrinkingFile(self.source, self.source.text, [])]
        self._originals: dict[str, Document] = {}

    @property
    def running(self) -> bool:
        return self.report is None and self.refusal is None

    def result(self) -> Report:
        if self.report is None:
            raise bad_input("no-result", "There is no result yet. Wait for the job, or stop it.")
        return self.report

    def hear(self, event: Event) -> None:
        match event:
            case Started():
                self.root = Path(event.root)
                self._originals[event.file] = self.source
                self.lines = self.lines_before = event.lines
            case Progress():
                self.lines, self.lines_before = event.lines, event.lines_before
                self.runs, self.doing = event.runs, event.doing
            case Improved():
                self.lines = event.lines
                self.files = [
                    ShrinkingFile(self._original(now.path), now.text, now.cut)
                    for now in event.files
                ]
            case Finished(report=report):
                self.report, self.runs = report, report.runs
                self.test = without_file(report.test)
                self.lines = report.files[0].lines_after
                self.files = [self._as_saved(report, file.path) for file in report.files]
            case Failed():
                self.refusal = event

    def _as_saved(self, report: Report, relative: str) -> ShrinkingFile:
        """The result folder has the last word: the job may have gone back to an earlier version."""
        original = self._original(relative)
        text = read_text(Path(report.path, "files", relative))
        shown = (file for file in self.files if file.original is original)
        same = (file for file in shown if text in (file.text, None))
        return next(same, ShrinkingFile(original, text or "", []))

    def _original(self, relative: str) -> Document:
        path = self.root / relative
        if relative not in self._originals:
            text = self.unsaved.get(str(path)) or read_text(path) or ""
            self._originals[relative] = Document(self.source.uri_of(path), path, text)
        return self._originals[relative]


def without_file(test: str) -> str:
    """`test_a[1]`, given that or `tests/test_x.py::test_a[1]`."""
    file, _, name = test.partition("::")
    is_a_file = re.search(r"\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|[Rr]|cc|cpp)$", file)
    return name if is_a_file and name else test
