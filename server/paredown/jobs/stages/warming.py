"""The worker's first run, which must show the failure that the user's own kind of run did."""

from dataclasses import replace

from paredown.core.outcome import Outcome
from paredown.core.plan import RunPlan
from paredown.gate.gate import Criterion
from paredown.jobs.job import Job
from paredown.jobs.stages.confirmation import plain_plan
from paredown.jobs.stages.surveying import limit_after, survey
from paredown.jobs.state import Survey

_WARM_RUNS, _PLAIN_RUNS = 5, 2
"""So many must each end their own way for the worker to be blamed, and not chance."""


def try_the_worker(
    job: Job, plan: RunPlan, reference: Survey, failure: Criterion | None, trace: bool
) -> tuple[Survey | None, bool]:
    """Its run, or None if it is unfit; and whether it takes a broad plan to find the test.

    Without a `failure` that must show, it has only to come to an end.
    """
    session = job.session
    plan = replace(plan, warm=True, timeout=limit_after(job, reference.seconds))

    def shows(outcome: Outcome) -> bool:
        return failure is not None and failure.objection(plan.version, outcome) is None

    def is_to_blame(outcome: Outcome) -> bool:
        warm = (survey(session, plan).outcome for _ in range(_WARM_RUNS - 1))
        plain = (survey(session, plain_plan(job, plan)).outcome for _ in range(_PLAIN_RUNS))
        is_steady = all((o.kind, o.failure) == (outcome.kind, outcome.failure) for o in warm)
        return is_steady and all(map(shows, plain))

    seen = survey(session, plan, trace)
    if not plan.broad and session.adapter.may_find_more(seen.record):
        seen = survey(session, plan := replace(plan, broad=True), trace)
    if shows(seen.outcome):
        return replace(seen, repeats=1), plan.broad
    is_stuck = seen.record.ending.timed_out and not reference.record.ending.timed_out
    if not (is_stuck or (failure and is_to_blame(seen.outcome))):
        return seen, plan.broad
    how = seen.outcome.summary
    job.progress.notice(
        f"The warm worker disagrees with a plain run ({how}), so all runs are cold."
    )
    return None, plan.broad
