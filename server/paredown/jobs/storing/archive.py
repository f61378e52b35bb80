"""What a job leaves on disk: its result folder, and the journal in it."""

import contextlib
import time
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from paredown.core.errors import ParedownError
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.engine.journal import Journal, discard_if_never_begun
from paredown.jobs.progress import ProgressReporter
from paredown.jobs.requests import Aimed
from paredown.jobs.session import Session
from paredown.jobs.state import R, State
from paredown.jobs.statistics import Statistics
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.jobs.storing.ownership import sealed
from paredown.jobs.storing.reporting import (
    concealed,
    contents_of,
    report_on,
    tools_of,
    with_passing,
)
from paredown.results.folder import JOURNAL, PRUNABLE, STAGED, SUPPORT
from paredown.results.publishing import Publisher, check_unused
from paredown.results.report import KindName, Report
from paredown.results.state import new_result_folder, state_folder

_QUICK_SAVE_SECONDS = 0.25
_WORK_PER_SAVE = 10
"""Where saving is not quick, the search gets this many times as long between two saves."""


class Archive:
    def __init__(
        self, kind: KindName, request: Aimed, session: Session, resumed: ResumeManifest | None
    ) -> None:
        self._kind, self._session = kind, session
        self._request, self._secrets = request, session.privacy.secrets
        self._out = Path(out) if (out := session.project.options.out) else None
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

    def open(self, state: State[R]) -> None:
        """Once the failure has been seen."""
        test = TestId.parse(state.first.outcome.test).without_case
        names = test.parts[-1], *state.reproducer.originals, self._session.project.root.name
        self.begin(
            tools_of(self._session, state), state.plan, next(filter(None, names), self._kind)
        )

    def begin(self, tools: dict[str, str], plan: RunPlan, subject: str) -> None:
        """Make the folder and the journal. Without --out, the folder is named for the subject."""
        if self._resumed:
            self._resumed.check_tools(tools)
        if self._publisher and not self.journal.is_outdated:
            return
        job = sealed(ResumeManifest.of(self._request, self._session, tools, plan))
        if self._publisher:
            (staged := self._publisher.path / STAGED).mkdir()
            self.journal.rewrite(self._publisher.path / JOURNAL, staged / JOURNAL, job)
            staged.rmdir()
            return
        if folder := self._out:
            check_unused(folder)
            folder.mkdir(parents=True, exist_ok=True)
        else:
            folder = new_result_folder(subject)
        self._publisher = Publisher(folder)
        self.journal.create(folder / JOURNAL, job)

    @property
    def path(self) -> Path:
        assert self._publisher
        return self._publisher.path

    def publish(self, report: Report) -> Report:
        """For a job whose report is all that it has. A resumed one first goes over old ground."""
        assert self._publisher
        self._is_empty = False
        if self._earlier and len(self._earlier.unexplained) < len(report.unexplained):
            report = replace(self._earlier, runs=report.runs)
        report = replace(report, path=str(self.path))
        return self._publisher.publish(report, {}, {}, self._secrets.conceal_in_code)

    def save_progress(
        self, state: State[R], progress: ProgressReporter, statistics: Statistics
    ) -> None:
        if (started := time.monotonic()) >= self._next_save:
            self.save(state, progress, statistics)
            if (took := time.monotonic() - started) > _QUICK_SAVE_SECONDS:
                self._next_save = time.monotonic() + _WORK_PER_SAVE * took

    def save(self, state: State[R], progress: ProgressReporter, statistics: Statistics) -> Report:
        assert self._publisher
        reproducer, version = state.reproducer, state.best.version
        contents = contents_of(reproducer, version)
        report = report_on(self._kind, state, contents, progress, statistics)
        report, passing = with_passing(replace(report, path=str(self._publisher.path)), state)
        report = reproducer.describe(report, version, state.best.outcome)
        report = concealed(report, self._secrets)
        self._is_empty = False
        if self._earlier and _is_better(self._earlier, report):
            return self._earlier
        self._earlier = None
        support = {f"{SUPPORT}/{path}": text for path, text in state.context.support.items()}
        attachments = {
            path: text
            for path, text in (reproducer.attachments(version) | passing | support).items()
            if not self._is_needless_leak(path, text)
        }
        return self._publisher.publish(report, contents, attachments, self._secrets.conceal_in_code)

    def _is_needless_leak(self, path: str, text: bytes) -> bool:
        """The user has the original of a file that they named, unless it is to be replaced."""
        is_spare = path.startswith("original/") and self._session.project.options.apply != "replace"
        is_spare = is_spare or path.startswith(f"{SUPPORT}/")
        return is_spare and self._secrets.stand_in(text)


def _is_better(earlier: Report, report: Report) -> bool:
    """A resumed job goes over old ground first, and must not undo the result that is there."""
    if report.status == "minimal" or report.certificate:
        return False
    if earlier.status == "unconfirmed" != report.status:
        return False
    size, before = report.bytes_after, earlier.bytes_after
    return size > before or (size == before and report.status == "unconfirmed")
