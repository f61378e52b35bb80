"""What is known of one job, from its first event until it is forgotten."""

import asyncio
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from paredown.core.errors import bad_input
from paredown.core.test_id import TestId
from paredown.jobs.events import CauseFound, Event, Failed, Finished, Improved, Progress, Started
from paredown.jobs.requests import (
    ExportProject,
    FindChange,
    Minimize,
    ReduceFiles,
    Resumable,
    Triage,
)
from paredown.languages.registry import TEST_SUFFIXES
from paredown.lsp.documents import Document, read_text, stand_in
from paredown.lsp.excerpt import lines_gone
from paredown.lsp.fixes import CodeWithTheBug
from paredown.results.folder import UNVERIFIED
from paredown.results.report import Cause, KindName, Report


@dataclass(frozen=True)
class ShownKind:
    """How the editor presents a kind of job."""

    name: KindName
    doing: str
    show: str | None = None
    """The title of the command that shows its result. None if that is a live diff."""


_KINDS = {
    Minimize: ShownKind("test", "Minimizing"),
    ReduceFiles: ShownKind("file", "Minimizing"),
    FindChange: ShownKind("change", "Finding the change that broke", "Show the patch"),
    ExportProject: ShownKind("project", "Exporting a project for", "Show the tree"),
    Triage: ShownKind("triage", "Triaging", "Show the report"),
}


class JobSubject(NamedTuple):
    """What a job is about. A result takes the place of an earlier one about the same."""

    kind: KindName
    path: Path
    test: str
    is_for_a_fix: bool
    failing: tuple[str | None, ...]
    """For an input: the command or the test that reads it."""


@dataclass(frozen=True)
class ShrinkingFile:
    original: Document
    text: str
    cut: list[tuple[int, int]]
    passing: str | None = None


def _new_id() -> str:
    return uuid4().hex[:8]


@dataclass(eq=False)
class Minimization:
    source: Document
    """The test's file or the input, as the job was given it. For a triage, its folder."""
    test: str
    """The test's name, without its file. Empty if the job is to choose."""
    request: Resumable
    """Without the user's settings."""
    resumes: str | None = None
    """The result folder of the job that it goes on with."""
    id: str = field(default_factory=_new_id)
    tab: str = field(default_factory=_new_id)
    """Jobs about one subject share it, and so are shown in one diff."""
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    began: float = field(default_factory=time.time)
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
    causes: list[Cause] = field(default_factory=list)
    reduced: dict[str, "Minimization"] = field(default_factory=dict)
    """For a triage: the reduced test of each cause, by the cause's `result`."""
    is_stored: bool = False
    """It is known only from its result folder."""
    is_short: bool = False
    """The user has taken the short version in place of the result."""
    is_fixed: bool = False
    """The fix has been confirmed."""
    with_the_bug: CodeWithTheBug | None = None
    added: str | None = None
    """The name under which it was added to its file."""

    def __post_init__(self) -> None:
        self.files = [ShrinkingFile(self.source, self.source.text, [])]
        self.originals: dict[str, Document] = {}

    @property
    def kind(self) -> ShownKind:
        return _KINDS[type(self.request)]

    @property
    def subject(self) -> JobSubject:
        asked = self.request
        failing = (*asked.command, asked.file, asked.name) if self.kind.name == "file" else ()
        return JobSubject(self.kind.name, self.source.path, self.test, self.is_for_a_fix, failing)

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

    def resumed(self) -> "Minimization":
        """The job that goes on from this one's result."""
        job = Minimization(self.source, self.test, self.request, resumes=self.result().path)
        job.files, job.originals, job.with_the_bug = self.files, self.originals, self.with_the_bug
        job.lines_before, job.lines = self.lines_before, self.lines
        job.bytes_before, job.bytes = self.bytes_before, self.bytes
        return job

    def hear(self, event: Event) -> None:
        match event:
            case Started():
                self.root = Path(event.root)
                if self.has_a_diff:
                    self.originals[event.file] = self.source
                if not self.bytes_before:
                    self.bytes = self.bytes_before = event.bytes
                    self.lines = self.lines_before = event.lines
            case Progress():
                self.runs, self.doing = event.runs, event.doing
                if self._is_news(event.bytes):
                    self.lines, self.lines_before = event.lines, event.lines_before
                    self.bytes = event.bytes
            case Improved() if self._is_news(event.bytes):
                self.lines, self.bytes = event.lines, event.bytes
                if self.has_a_diff and event.files and self.source.is_shown:
                    self.files = [
                        ShrinkingFile(original, now.text, now.cut)
                        for now in event.files
                        if (original := self._original(now.path)).is_shown
                    ]
            case CauseFound(cause=cause):
                by_first_test = {each.tests[0]: each for each in (*self.causes, cause)}
                self.causes = list(by_first_test.values())
            case Finished(report=report):
                self.report, self.runs, self.causes = report, report.runs, report.causes
                if self.kind.name != "file":
                    self.test = without_file(report.test)
                if self.has_a_diff:
                    self.take(short=False)
            case Failed():
                self.refusal = event

    def take(self, *, short: bool) -> None:
        """The result folder has the last word: the job may have gone back to an earlier version."""
        report, self.is_short = self.result(), short
        shorter = {file.path: file for file in report.unverified if short}
        first = shorter.get(report.files[0].path, report.files[0])
        self.lines_before, self.bytes_before = report.files[0].lines_before, first.bytes_before
        self.lines, self.bytes = first.lines_after, first.bytes_after
        self.files = [
            self._as_saved(UNVERIFIED if file.path in shorter else "files", file.path)
            for file in report.files
        ]

    def spare_lines(self, file: ShrinkingFile) -> list[int]:
        """Those of the file's reduced text that the short version lacks, from 0."""
        spans = self.report.spare if self.report and not self.is_short else []
        own = (each for each in spans if self.root / each.path == file.original.path)
        return [line for each in own for line in range(each.line - 1, each.end_line)]

    def _is_news(self, size: int) -> bool:
        """A resumed job goes over old ground first."""
        return not (self.resumes and self.has_a_diff) or size <= self.bytes

    def _as_saved(self, folder: str, relative: str) -> ShrinkingFile:
        original, result = self._original(relative), Path(self.result().path)
        read = read_text if original.is_shown else _fit_to_show  # a shown text may be applied
        text = read(result / folder / relative) or ""
        shown = (file.cut for file in self.files if (file.original, file.text) == (original, text))
        cut = next(shown, None) or (lines_gone(original.text, text) if original.is_shown else [])
        return ShrinkingFile(original, text, cut, read(result / "passing" / relative))

    def _original(self, relative: str) -> Document:
        path = self.root / relative
        if relative not in self.originals:
            words = stand_in(path)
            text = words or self.request.buffers.get(str(path)) or read_text(path) or ""
            uri = self.source.uri_of(path)
            self.originals[relative] = Document(uri, path, text, is_shown=not words)
        return self.originals[relative]


def _fit_to_show(path: Path) -> str | None:
    return stand_in(path) or read_text(path)


def without_file(test: str) -> str:
    """`test_a[1]`, given that or `tests/test_x.py::test_a[1]`."""
    parsed = TestId.parse(test)
    return parsed.name if parsed.name and parsed.file.endswith(TEST_SUFFIXES) else test
