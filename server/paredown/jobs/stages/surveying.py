"""Watched runs, which show what a failing version uses and how long it takes."""

import os
from dataclasses import replace

from paredown.core.plan import RunPlan
from paredown.jobs.job import Job
from paredown.jobs.session import Session
from paredown.jobs.stages.flakiness import cause_of_contradiction
from paredown.jobs.state import R, Restart, State, Survey

_SHORTEST_TIMEOUT = 3
_TIMEOUT_FACTOR = 4
_SHORTEST_BUSY_LIMIT, _BUSY_FACTOR = 0.5, 3
_SECONDS_TO_TRACE, _SLOWDOWN = 30, 10


def survey(session: Session, plan: RunPlan, trace: bool = True) -> Survey:
    return Survey(plan.version, session.run_checked(watched(plan, trace)))


def watched(plan: RunPlan, trace: bool) -> RunPlan:
    return replace(plan, survey=True, trace="tests" if trace else None, until_failure=True)


def survey_best(job: Job, state: State[R], trace: bool = True) -> State[R] | Restart:
    """Renew the latest survey. This also shows that the worker was sound through all rejections."""
    version, gate = state.best.version, state.best.gate
    for _ in range(gate.tries_to_fail):
        latest = survey(job.session, state.plan.of(version), trace)
        if gate.failure.objection(version, latest.outcome) is None:
            return replace(state, latest=latest)
    return cause_of_contradiction(job, state) or replace(state, is_stopped=True)


def with_timeout(job: Job, state: State[R]) -> State[R]:
    """Set the candidates' time limit by the latest survey, unless the user has."""
    timeout = limit_after(job, max(state.latest.seconds, state.seconds_to_pass))
    return replace(state, plan=replace(state.plan, timeout=timeout))


def for_failing_candidates(job: Job, state: State[R]) -> RunPlan:
    """Processor time needs no allowance for load, so an endless loop can be ended sooner.

    A candidate may take any time to pass, so not in a job that counts passes or looks for one.
    """
    options, gate = job.options, state.best.gate
    wants_passes = gate.sampling or options.nearest_passing or options.passing
    if job.session.given_timeout or wants_passes or not gate.has_baseline:
        return state.plan
    seconds = max(state.first.seconds, state.latest.seconds, state.seconds_to_pass)
    return replace(state.plan, busy_limit=max(_SHORTEST_BUSY_LIMIT, _BUSY_FACTOR * seconds))


def for_tracing(job: Job, state: State[R]) -> RunPlan:
    """With time for a run that is followed call by call."""
    seconds = _SECONDS_TO_TRACE + _SLOWDOWN * max(state.latest.seconds, state.seconds_to_pass)
    return replace(state.plan, timeout=job.options.timeout or seconds, busy_limit=None)


def limit_after(job: Job, seconds: float) -> float:
    """For runs like one that took so long."""
    crowding = max(1, (job.options.jobs or 1) / (os.cpu_count() or 1))
    return job.session.given_timeout or (_SHORTEST_TIMEOUT + _TIMEOUT_FACTOR * seconds) * crowding
