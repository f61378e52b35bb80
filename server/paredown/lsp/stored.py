"""Jobs as their result folders tell of them: an earlier window's, or the command line's."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from paredown.core.errors import ParedownError
from paredown.core.test_id import TestId
from paredown.jobs.events import Finished
from paredown.jobs.requests import Minimize, ReduceFiles, Resumable, Triage
from paredown.lsp import memory
from paredown.lsp.documents import Document, read_text, stand_in
from paredown.lsp.minimization import Minimization
from paredown.results.folder import JOURNAL, REPORT, ResultFolder
from paredown.results.report import Report
from paredown.results.state import default_results, project_root
from paredown.sandbox.locks import claim

UriOf = Callable[[Path], str]
_MOST_LOOKED_AT = 20


@dataclass(frozen=True)
class Stored:
    result: Path
    request: Resumable

    @classmethod
    def at(cls, result: Path) -> "Stored":
        from paredown.engine.journal import read_job, unreadable  # slow to import

        try:
            return cls(result, msgspec.convert(read_job(result / JOURNAL)["request"], Resumable))
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise unreadable(result / JOURNAL, error) from None

    @property
    def file(self) -> Path:
        """What is reduced; for a triage, or a command's change or project, its folder."""
        request = self.request
        name = request.inputs[0] if isinstance(request, ReduceFiles) else request.file
        return Path(request.directory, name or "")

    def is_in(self, folders: Iterable[Path]) -> bool:
        is_there = self.file.is_dir() if isinstance(self.request, Triage) else self.file.is_file()
        return is_there and any(map(self.file.resolve().is_relative_to, folders))

    @property
    def is_running(self) -> bool:
        """A job holds a lock on its journal."""
        with (self.result / JOURNAL).open("rb") as journal:
            return not claim(journal)

    def job(self, uri_of: UriOf) -> Minimization:
        """As it was when it ended. Raises if it left no report."""
        report = _report_in(self.result)
        root = project_root(self.result, report) or Path(self.request.directory)
        file = self.file.parent.resolve() / self.file.name
        job = _finished(self.request, file, root, report, uri_of)
        job.began = (self.result / REPORT).stat().st_mtime - report.seconds
        for cause in job.causes:
            take_reduced_test(job, self.result, cause.result, uri_of)
        return job


def take_reduced_test(triage: Minimization, folder: Path, name: str | None, uri_of: UriOf) -> None:
    """That of one of its causes, if there is one."""
    if name and name not in triage.reduced and (folder / name).resolve().is_relative_to(folder):
        with contextlib.suppress(OSError, ParedownError):
            report = _report_in(folder / name)
            test, directory = TestId.parse(report.test), triage.root / report.directory
            file = triage.root / test.file
            request = Minimize(directory=str(directory), file=str(file), name=test.name)
            triage.reduced[name] = _finished(request, file, triage.root, report, uri_of)


def to_offer(folders: Iterable[Path]) -> Stored | None:
    """The newest unfinished one here that no later job has superseded. Each is given only once."""
    seen = set()
    for _, result in default_results()[:_MOST_LOOKED_AT]:
        with contextlib.suppress(OSError, ParedownError):
            job = Stored.at(result)
            subject = (type(job.request), job.file, job.request.name, job.request.line)
            is_latest = subject not in seen
            seen.add(subject)
            is_new = is_latest and job.is_in(folders) and memory.recall("offered", result) is None
            if is_new and not (_is_done(result) or job.is_running):
                memory.remember("offered", result)
                return job
    return None


def _report_in(result: Path) -> Report:
    return replace(ResultFolder(result).report(), path=str(result))


def _finished(
    request: Resumable, file: Path, root: Path, report: Report, uri_of: UriOf
) -> Minimization:
    def original(path: Path, kept: Path) -> Document:
        """A result has no copy of a file that holds a secret."""
        kept = kept if kept.is_file() else path
        words = stand_in(kept) if kept.is_file() else None
        return Document(uri_of(path), path, words or read_text(kept) or "", is_shown=not words)

    job = Minimization(original(file, file), "", request, root=root, is_stored=True)
    if job.has_a_diff:
        paths = [each.path for each in report.files]
        job.originals = {p: original(root / p, Path(report.path, "original", p)) for p in paths}
        job.source = job.originals[paths[0]]
    job.hear(Finished(report))
    return job


def _is_done(result: Path) -> bool:
    try:
        return ResultFolder(result).report().status == "minimal"
    except ParedownError:
        return False
