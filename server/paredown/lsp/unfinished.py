"""Jobs that were stopped or cut short, as their result folders tell."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from paredown.core.errors import ParedownError
from paredown.jobs.requests import ReduceFiles, Reducing
from paredown.lsp import memory
from paredown.results.folder import JOURNAL, ResultFolder
from paredown.results.state import default_results
from paredown.sandbox.locks import claim

_MOST_LOOKED_AT = 20


@dataclass(frozen=True)
class Unfinished:
    result: Path
    request: Reducing

    @classmethod
    def at(cls, result: Path) -> "Unfinished":
        from paredown.engine.journal import read_job, unreadable  # slow to import

        try:
            return cls(result, msgspec.convert(read_job(result / JOURNAL)["request"], Reducing))
        except (KeyError, TypeError, msgspec.ValidationError) as error:
            raise unreadable(result / JOURNAL, error) from None

    @property
    def file(self) -> Path:
        """What is reduced; for a command's change or project, its folder."""
        request = self.request
        name = request.inputs[0] if isinstance(request, ReduceFiles) else request.file
        return Path(request.directory, name or "")


def to_offer(folders: Iterable[Path]) -> Unfinished | None:
    """The newest in these folders that no later job has superseded. Each is given only once."""
    seen = set()
    for _, result in default_results()[:_MOST_LOOKED_AT]:
        with contextlib.suppress(OSError, ParedownError):
            job = Unfinished.at(result)
            subject = (type(job.request), job.file, job.request.name, job.request.line)
            is_latest = subject not in seen
            seen.add(subject)
            is_here = any(map(job.file.resolve().is_relative_to, folders)) and job.file.is_file()
            is_new = memory.recall("offered", result) is None
            if is_latest and is_here and is_new and not (_is_done(result) or _is_running(result)):
                memory.remember("offered", result)
                return job
    return None


def _is_done(result: Path) -> bool:
    try:
        return ResultFolder(result).report().status == "minimal"
    except ParedownError:
        return False


def _is_running(result: Path) -> bool:
    """A job holds a lock on its journal."""
    with (result / JOURNAL).open("rb") as journal:
        return not claim(journal)
