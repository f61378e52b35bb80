"""The last word: a fresh process in a fresh copy, with no cache."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from paredown.core.errors import Cancelled
from paredown.core.outcome import Outcome, Side
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.jobs.job import Job
from paredown.jobs.stages.flakiness import cause_of_contradiction
from paredown.jobs.state import Accepted, R, Restart, State
from paredown.readers.record import Record

_SECONDS_TO_START, _PLAIN_FACTOR = 60, 4


def confirm(job: Job, state: State[R]) -> State[R] | Restart:
    """Set the status. If the best version does not hold, fall back on the last one that does."""
    job.progress.doing("confirming with a plain run")
    state = replace(state, reproducer=state.reproducer.final(state.best.version))
    failed: dict[bytes, Record] = {}
    with contextlib.suppress(Cancelled):
        if holds_plainly(job, state.plan, state.best, failed):
            state = _as_it_ran(state, failed)
            is_stopped = state.is_stopped or job.control.stop.is_set()
            return replace(state, status="stopped" if is_stopped else "minimal")
        has_time = not job.engine.budget.is_out_of_time
        if has_time and (restart := cause_of_contradiction(job, state)):
            return restart
        if held := _all_that_hold(job, state.plan, state.history[:-1], failed):
            job.progress.notice(
                "A plain run did not confirm the smallest version, so this is an earlier one."
            )
            return _as_it_ran(replace(state, history=held, status="stopped"), failed)
        job.progress.notice("No plain run showed the failure again. Is it flaky?")
    return state


def _as_it_ran(state: State[R], failed: dict[bytes, Record]) -> State[R]:
    """A message from a batch or a worker may differ from the one that the user will see."""
    record = failed.get(state.best.version.key)
    best = replace(state.best, outcome=record.outcome()) if record else state.best
    return replace(state.amended(best), plain_run=record)


def plain_plan(job: Job, plan: RunPlan) -> RunPlan:
    """A limit that was learnt from a warm run, in a built copy, says little about a plain one."""
    timeout = plan.timeout
    if timeout and job.options.timeout is None and not job.options.hang:
        timeout = _SECONDS_TO_START + _PLAIN_FACTOR * timeout
    return replace(plan, plain=True, timeout=timeout)


def holds_plainly(
    job: Job, plan: RunPlan, accepted: Accepted, failed: dict[bytes, Record] | None = None
) -> bool:
    """The last run that shows the failure is put in `failed`, by its version's key."""
    version, gate, plainly = accepted.version, accepted.gate, plain_plan(job, plan)

    def execute(version: Version, side: Side) -> Outcome:
        outcome = (record := job.session.run(plainly.of(version, side))).outcome()
        is_noted = side is Side.CURRENT and gate.failure.objection(version, outcome) is None
        if failed is not None and is_noted:
            failed[version.key] = record
        return outcome

    if gate.sampling:
        verdict = gate.for_confirmation().ask_project(version, execute)
        return gate.ask_baseline(version, execute, replace(verdict, tally=None)).objection is None
    if gate.has_baseline and job.session.runs_may_overlap(plan):
        with ThreadPoolExecutor(2) as pool:
            runs = {s: pool.submit(execute, version, s) for s in (Side.CURRENT, Side.BASELINE)}
        if gate.judge(version, lambda _, side: runs[side].result()).objection is None:
            return True
        # Starting up side by side may be what went wrong.
    return gate.judge(version, execute).objection is None


def _all_that_hold(
    job: Job, plan: RunPlan, history: tuple[Accepted, ...], failed: dict[bytes, Record]
) -> tuple[Accepted, ...]:
    """By bisection: once a cut has lost the failure, later ones do not bring it back."""
    low, high = -1, len(history)
    while high - low > 1:
        middle = (low + high) // 2
        holds = holds_plainly(job, plan, history[middle], failed)
        low, high = (middle, high) if holds else (low, middle)
    return history[: low + 1]
