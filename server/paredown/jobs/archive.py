"""What a job leaves on disk: its result folder, and the journal in it."""

import contextlib
import time
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from paredown.engine.journal import Journal, discard_if_never_begun
from paredown.errors import ParedownError
from paredown.jobs.bench import Bench
from paredown.jobs.ledger import Accepted
from paredown.jobs.ownership import sealed
from paredown.jobs.premises import Premises
from paredown.jobs.reduction import Reduction
from paredown.jobs.reporting import concealed, contents_of, report_on, tools_of, with_passing
from paredown.jobs.requests import Reducing
from paredown.results.folder import JOURNAL, PRUNABLE, STAGED
from paredown.results.publishing import Publisher, check_unused
from paredown.results.report import Report, Status
from paredown.results.state import new_result_folder, state_folder

_QUICK_SAVE_SECONDS = 0.25
_WORK_PER_SAVE = 10
"""Where saving is not quick, the search gets this many times as long between two saves."""


class Archive:
    def __init__(self, request: Reducing, bench: Bench, resumed: Premises | None) -> None:
        self._request, self._secrets = request, bench.privacy.secrets
        self._out = Path(out) if (out := bench.project.options.out) else None
        self._resumed, self._was_there = resumed, bool(self._out and self._out.exists())
        self._publisher: Publisher | None = None
        self._earlier: Report | None = None
        self._is_empty, self._next_save = not resumed, 0.0
        self.journal = Journal(self._secrets, state_folder() / "transcripts")
        if self._out and resumed:
            self.journal.reopen(self._out / JOURNAL)
            self._publisher = Publisher(self._out)
            self._earlier = self._publisher.earlier
        elif self._out:
            discard_if_never_begun(self._out / JOURNAL)
            check_unused(self._out)
        self.earlier_runs = max(
            len(self.journal.earlier), self._earlier.runs if self._earlier else 0
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """A job that is refused, or cannot begin its journal, leaves nothing behind."""
        self.journal.close()
        if isinstance(error, ParedownError):  # it may quote a run, and end up in a CI summary
            error.message = self._secrets.conceal(error.message)
        if error and self._publisher and self._is_empty:
            journal = self._publisher.path / JOURNAL
            discard_if_never_begun(journal)
            if isinstance(error, ParedownError) or not journal.exists():
                journal.unlink(missing_ok=True)
                journal.with_name(PRUNABLE).unlink(missing_ok=True)
                if not self._was_there:
                    with contextlib.suppress(OSError):
                        journal.parent.rmdir()

    def open(self, reduction: Reduction[Any]) -> None:
        """Once the failure has been seen."""
        tools = tools_of(reduction)
        if self._resumed:
            self._resumed.check_tools(tools)
        if self._publisher and not self.journal.is_outdated:
            return
        job = sealed(Premises.of(self._request, reduction.bench, tools))
        if self._publisher:
            (staged := self._publisher.path / STAGED).mkdir()
            self.journal.rewrite(self._publisher.path / JOURNAL, staged / JOURNAL, job)
            staged.rmdir()
            return
        if folder := self._out:
            check_unused(folder)
            folder.mkdir(parents=True, exist_ok=True)
        else:
            names = (
                reduction.first.outcome.test,
                *reduction.originals,
                reduction.project.root.name,
            )
            folder = new_result_folder(next(filter(None, names), reduction.kind))
        self._publisher = Publisher(folder)
        self.journal.create(folder / JOURNAL, job)

    def save_progress(self, reduction: Reduction[Any]) -> None:
        if (started := time.monotonic()) >= self._next_save:
            self.save(reduction, reduction.best, "unconfirmed")
            if (took := time.monotonic() - started) > _QUICK_SAVE_SECONDS:
                self._next_save = time.monotonic() + _WORK_PER_SAVE * took

    def save(self, reduction: Reduction[Any], result: Accepted, status: Status) -> Report:
        assert self._publisher
        contents = contents_of(reduction, result.version)
        report = report_on(reduction, result, status, contents)
        report = reduction.describe(replace(report, path=str(self._publisher.path)), result)
        report, passing = with_passing(report, reduction, result.version)
        report = concealed(report, self._secrets)
        self._is_empty = False
        if self._earlier and _is_better(self._earlier, report):
            return self._earlier
        self._earlier = None
        attachments = {
            path: text
            for path, text in (reduction.attachments(result) | passing).items()
            if not self._is_needless_leak(reduction, path, text)
        }
        return self._publisher.publish(report, contents, attachments, self._secrets.conceal_in_code)

    def _is_needless_leak(self, reduction: Reduction[Any], path: str, text: bytes) -> bool:
        """The user has the original of a file that they named, unless it is to be replaced."""
        is_spare = path.startswith("original/") and reduction.options.apply != "replace"
        return is_spare and self._secrets.stand_in(text)


def _is_better(earlier: Report, report: Report) -> bool:
    """A resumed job goes over old ground first, and must not undo the result that is there."""
    if report.status == "minimal" or report.certificate:
        return False
    if earlier.status == "unconfirmed" != report.status:
        return False
    size, before = report.bytes_after, earlier.bytes_after
    return size > before or (size == before and report.status == "unconfirmed")
