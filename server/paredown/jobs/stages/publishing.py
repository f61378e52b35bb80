"""Shows the best version to the user, and writes it to the result folder."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from paredown.jobs.job import Job, Stage
from paredown.jobs.state import R, State


def open_result(job: Job, state: State[R]) -> State[R]:
    if job.archive:
        job.archive.open(state)
    return state


def publish_progress(job: Job, state: State[R]) -> None:
    if job.archive:
        job.archive.save_progress(state, job.progress, job.statistics)
    job.progress.show(state.reproducer.view(state.best.version))


def publish(job: Job, state: State[R]) -> State[R]:
    job.progress.show(state.reproducer.view(state.best.version))
    report = job.archive.save(state, job.progress, job.statistics) if job.archive else None
    return replace(state, report=report)


def applying(apply: Callable[[Job, State[R], Path], str]) -> Stage[R]:
    """The stage of --apply. `apply` is given the result folder, and says what it has done."""

    def stage(job: Job, state: State[R]) -> State[R]:
        report, is_wanted = state.report, job.options.apply and not job.control.stop.is_set()
        if is_wanted and report and report.status != "unconfirmed":
            job.progress.doing("applying the result")
            job.progress.notice(apply(job, state, Path(report.path)))
        return state

    return stage
