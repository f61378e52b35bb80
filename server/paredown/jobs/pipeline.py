"""Takes a reduction of any kind through its stages, from the first run to a confirmed result."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from paredown.core.errors import Cancelled, interrupted, nothing_to_reduce
from paredown.core.outcome import Side
from paredown.core.overlay import Layer
from paredown.engine.engine import Budget
from paredown.jobs.context.gathering import gather_context
from paredown.jobs.control import Control
from paredown.jobs.events import Finished, Started
from paredown.jobs.job import Job, JobKind, Q, Stage, open_job
from paredown.jobs.options import Options
from paredown.jobs.progress import Emit, ProgressReporter
from paredown.jobs.sampling import check_sampling
from paredown.jobs.session import open_session
from paredown.jobs.stages.confirmation import confirm
from paredown.jobs.stages.fixing import see_it_pass
from paredown.jobs.stages.missing import tell_of_surroundings
from paredown.jobs.stages.network import settle_network
from paredown.jobs.stages.preceding import DROP_PRECEDING_TESTS
from paredown.jobs.stages.publishing import open_result, publish
from paredown.jobs.stages.reproducing import reproduce
from paredown.jobs.state import R, Restart, Start, State
from paredown.jobs.storing.archive import Archive
from paredown.jobs.storing.manifest import ResumeManifest

_GRACE_FOR_THE_FIRST_RUN = 10
"""Without it there is no result at all, so it may outlast --max-seconds by this much."""
_LARGE_PROJECT = 2**30
_RESTARTS = {
    "flaky": "The failure did not repeat after all. Starting again.",
    "worker": "The warm worker disagrees with a plain run. Starting again, with every run cold.",
    "batch": "A plain run disagrees with one from a batch. Starting again, building each alone.",
    "order": "Run alone, it fails on older code too. Starting again, after the tests before it.",
}


def reduce(
    kind: JobKind[Q, R],
    request: Q,
    emit: Emit,
    control: Control,
    resumed: ResumeManifest | None,
    progress: ProgressReporter | None = None,
    budget: Budget | None = None,
) -> Finished:
    """A job that is part of another is given its `progress` and `budget` by that."""
    progress, project = progress or ProgressReporter(emit), kind.project_of(request)
    options = project.options
    check_sampling(options)
    budget = budget or budget_of(options, control)
    with (
        open_session(project, control.stop.is_set) as session,
        Archive(kind.name, request, session, resumed) as archive,
    ):
        if resumed:
            resumed.check(session)
        with open_job(session, control, progress, budget, archive) as job:
            start = kind.begin(session, request)
            if resumed:
                start = replace(
                    start, plan=replace(start.plan, seed=resumed.seed), is_seed_pinned=True
                )
            progress.view = view = start.reproducer.view(start.plan.version)
            emit(
                Started(
                    str(project.root),
                    next(iter(view.sources), project.file),
                    view.bytes,
                    view.lines,
                )
            )
            with progress.heartbeat():
                _prepare(job, start)
                state = restarting(job, start, partial(_attempt, kind))
    assert state.report
    return Finished(state.report, interrupted=control.stop.is_set(), short=options.short)


def budget_of(options: Options, control: Control) -> Budget:
    deadline = time.monotonic() + options.max_seconds if options.max_seconds else None
    return Budget(deadline, options.max_candidates, control.stop)


def restarting(
    job: Job, start: Start[R], attempt: Callable[[Job, Start[R]], State[R] | Restart]
) -> State[R]:
    """Make the attempt until it comes to its end. Each cause of a restart can arise only once."""
    view = job.progress.view
    while isinstance(state := attempt(job, start), Restart):
        job.progress.notice(_RESTARTS[state.cause])
        job.progress.view = view
        plan = replace(
            start.plan, seed=state.seed, warm=start.plan.warm and state.cause != "worker"
        )
        if state.cause == "batch":
            plan = replace(plan, may_batch=False)
        elif state.cause == "order":
            plan = replace(plan, preceded_by="file")
        is_in_doubt = start.is_in_doubt or state.cause == "flaky"
        start = replace(start, plan=plan, is_seed_pinned=True, is_in_doubt=is_in_doubt, repeats=0)
    return state


def through(job: Job, state: State[R] | Restart, *stages: Stage[R]) -> State[R] | Restart:
    for stage in stages:
        if not isinstance(state, Restart):
            state = stage(job, state)
    return state


def _attempt(kind: JobKind[Q, R], job: Job, start: Start[R]) -> State[R] | Restart:
    state = through(job, _learn(job, start, kind.learn), open_result)
    searches = map(_within_the_budget, [*DROP_PRECEDING_TESTS, *kind.reduce])
    state = through(job.until(lambda: job.engine.budget.is_out_of_time), state, *searches)
    ending: list[Stage[R]] = [confirm, gather_context, publish, *kind.finish]
    return through(job.until(job.control.abort.is_set), state, *ending)


def _learn(job: Job, start: Start[R], stages: Sequence[Stage[R]]) -> State[R] | Restart:
    deadline, stop = job.engine.budget.deadline, job.control.stop
    limit = deadline + _GRACE_FOR_THE_FIRST_RUN if deadline else float("inf")
    job = job.until(lambda: stop.is_set() or time.monotonic() > limit)
    try:
        shared = see_it_pass, settle_network, tell_of_surroundings
        return through(job, reproduce(job, start), *shared, *stages)
    except Cancelled:
        if stop.is_set():
            raise interrupted() from None
        raise nothing_to_reduce(
            "out-of-time", remedy="It did not fail within --max-seconds. Raise that, or see --hang."
        ) from None


def _within_the_budget(stage: Stage[R]) -> Stage[R]:
    """A stage that is cancelled leaves the state as it was, so none may run on after a search."""

    def bounded(job: Job, state: State[R]) -> State[R] | Restart:
        with contextlib.suppress(Cancelled):
            if not state.is_stopped:
                return stage(job, state)
        return state.stopped()

    return bounded


def _prepare(job: Job, start: Start[R]) -> None:
    """Have the first copies made in the background."""
    session, plan = job.session, start.plan
    if (total := session.snapshot.size) > _LARGE_PROJECT:
        job.progress.notice(
            f"Copying {total / 2**30:.1f} GiB. Leave out what is not needed with --ignore."
        )
    if job.cluster:
        job.cluster.prepare(plan)
    is_apart = session.warms_up_meanwhile(plan)
    session.local.prepare(replace(session.for_reference(plan), plain=is_apart), session.cancelled)
    if is_apart:
        session.local.prepare(plan, session.cancelled)
    if start.baselines and not session.snapshot.is_large:  # else only once it is needed
        if isinstance(known := start.baselines[0], Layer):  # it may have its own interpreter
            plan = replace(plan, baseline=known)
        session.local.prepare(plan.of(plan.version, Side.BASELINE), session.cancelled)
