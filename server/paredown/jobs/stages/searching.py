"""Runs a search through the engine, and tells and counts what it tries."""

from collections.abc import Callable
from dataclasses import replace

from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.gate import Gate, Verdict
from paredown.jobs.events import Tried
from paredown.jobs.job import Job
from paredown.jobs.stages.pacing import pace_of
from paredown.jobs.stages.publishing import publish_progress
from paredown.jobs.state import Accepted, R, State
from paredown.search.search import Candidate, Moves, Search

Measure = Callable[[Version], tuple[int, ...]]


def search(
    job: Job, state: State[R], name: str, moves: Callable[[Version], Moves], measure: Measure
) -> State[R]:
    """Shrink the best version. Once the state is stopped, this does nothing."""
    if state.is_stopped:
        return state
    gate = replace(state.best.gate, scruples=state.best.gate.scruples.after(state.best.outcome))

    def accept(version: Version, verdict: Verdict) -> None:
        nonlocal state
        state = state.accepting(Accepted(version, verdict.outcome, gate, name, verdict.tally))
        publish_progress(job, state)

    ended = explore(job, state.plan, name, Search(state.best.version, moves, measure), gate, accept)
    return replace(state, early=None) if ended else state.stopped()


def explore(
    job: Job,
    plan: RunPlan,
    name: str,
    search: Search,
    gate: Gate,
    accept: Callable[[Version, Verdict], None],
) -> bool:
    """Make any search, with any gate. False if the budget ended first."""

    def judged(candidate: Candidate, verdict: Verdict, cached: bool) -> None:
        holds = verdict.objection is None
        job.statistics.enter(name, holds, cached)
        if job.options.verbose:
            reason = verdict.objection or "it fails the same way"
            job.progress.emit(Tried(candidate.label, holds, reason))
        if holds:
            accept(candidate.version, verdict)

    job.statistics.open(name)
    pace = pace_of(job, plan.of(search.best), gate)
    reduced = job.engine.reduce(search, gate, plan, job.progress.trying, judged, pace)
    if not reduced.is_minimal and not job.engine.can_judge(gate):
        job.progress.notice("--runs no longer suffices for --whole-job, so the search ends.")
    return reduced.is_minimal
