"""What is known of one minimizing job, from its first event until it is forgotten."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from paredown.core.errors import bad_input
from paredown.core.test_id import TestId
from paredown.jobs.events import Event, Failed, Finished, Improved, Progress, Started
from paredown.jobs.requests import ExportProject, FindChange, Minimize, ReduceFiles, Reducing
from paredown.languages.registry import TEST_SUFFIXES
from paredown.lsp.documents import Document, read_text, stand_in
from paredown.results.report import KindName, Report


@dataclass(frozen=True)
class ShownKind:
    """How the editor presents a kind of job."""

    name: KindName
    doing: str
    show: str | None = None
    """The title of the command that shows its result. None if that is a live diff."""
    is_a_test: bool = False
    is_an_input: bool = False
    is_a_tree: bool = False


_KINDS = {
    Minimize: ShownKind("test", "Minimizing", is_a_test=True),
    ReduceFiles: ShownKind("file", "Minimizing", is_an_input=True),
    FindChange: ShownKind("change", "Finding the change that broke", "Show the patch"),
    ExportProject: ShownKind("project", "Exporting a project for", "Show the tree", is_a_tree=True),
}


@dataclass(frozen=True)
class ShrinkingFile:
    original: Document
    text: str
    cut: list[tuple[int, int]]
    passing: str | None = None


@dataclass
class Minimization:
    source: Document
    """The test's file or the input, as the job was given it."""
    test: str
    """The test's name, without its file. Empty if the job is to choose."""
    request: Reducing
    """Without the user's settings."""
    resumes: str | None = None
    """The result folder of the job that it goes on with."""
    id: str = field(default_factory=lambda: uuid4().hex[:8])
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    began: float = field(default_factory=time.monotonic)
    root: Path = field(default_factory=Path)
    files: list[ShrinkingFile] = field(default_factory=list)
    lines_before: int = 0
    lines: int = 0
    bytes_before: int = 0
    bytes: int = 0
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
    def kind(self) -> ShownKind:
        return _KINDS[type(self.request)]

    @property
    def has_a_diff(self) -> bool:
        return self.kind.show is None

    @property
    def is_for_a_fix(self) -> bool:
        """Whether its test passes on today's code."""
        return bool(self.report.broken if self.report else self.request.options.get("broken"))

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
                if self.has_a_diff:
                    self._originals[event.file] = self.source
                self.bytes = self.bytes_before = event.bytes
                self.lines = self.lines_before = event.lines
            case Progress():
                self.lines, self.lines_before = event.lines, event.lines_before
                self.runs, self.doing, self.bytes = event.runs, event.doing, event.bytes
            case Improved():
                self.lines, self.bytes = event.lines, event.bytes
                if self.has_a_diff and event.files and self.source.is_shown:
                    self.files = [
                        ShrinkingFile(original, now.text, now.cut)
                        for now in event.files
                        if (original := self._original(now.path)).is_shown
                    ]
            case Finished(report=report):
                self.report, self.runs = report, report.runs
                if not self.kind.is_an_input:
                    self.test = without_file(report.test)
                if self.has_a_diff:
                    self.lines, self.bytes = (
                        report.files[0].lines_after,
                        report.files[0].bytes_after,
                    )
                    self.files = [self._as_saved(report, file.path) for file in report.files]
            case Failed():
                self.refusal = event

    def _as_saved(self, report: Report, relative: str) -> ShrinkingFile:
        """The result folder has the last word: the job may have gone back to an earlier version."""
        original = self._original(relative)
        read = read_text if original.is_shown else _fit_to_show  # a shown text may be applied
        text = read(Path(report.path, "files", relative))
        shown = (file for file in self.files if file.original is original)
        cut = next((file.cut for file in shown if file.text == text), [])
        passing = read(Path(report.path, "passing", relative))
        return ShrinkingFile(original, text or "", cut, passing)

    def _original(self, relative: str) -> Document:
        path = self.root / relative
        if relative not in self._originals:
            words = stand_in(path)
            text = words or self.request.buffers.get(str(path)) or read_text(path) or ""
            uri = self.source.uri_of(path)
            self._originals[relative] = Document(uri, path, text, is_shown=not words)
        return self._originals[relative]


def _fit_to_show(path: Path) -> str | None:
    return stand_in(path) or read_text(path)


def without_file(test: str) -> str:
    """`test_a[1]`, given that or `tests/test_x.py::test_a[1]`."""
    parsed = TestId.parse(test)
    return parsed.name if parsed.name and parsed.file.endswith(TEST_SUFFIXES) else test
