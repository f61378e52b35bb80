"""For --broken: what fails is older code, and today's is where the test must pass."""

from dataclasses import replace

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.plan import RunPlan
from paredown.jobs.baseline import fails_now
from paredown.jobs.job import Job
from paredown.jobs.stages.surveying import with_timeout
from paredown.jobs.state import R, State


def see_it_pass(job: Job, state: State[R]) -> State[R]:
    """It gets further today, so this run too shows what the test needs, and how long it takes."""
    if not state.plan.broken.name:
        return state
    job.progress.doing("running it on today's code")
    version = state.best.version
    plan = replace(state.plan, timeout=job.session.first_plan(version).timeout)
    record = job.session.run(job.session.for_reference(plan).of(version, Side.BASELINE))
    if (outcome := record.outcome()).kind is not Kind.PASSED:
        raise fails_now(outcome.summary)
    return with_timeout(job, replace(state, seconds_to_pass=record.seconds))


def does_not_catch(job: Job, plan: RunPlan, outcome: Outcome, why: ParedownError) -> ParedownError:
    """The error for a test that shows no failure on the broken code. `why` is the usual one."""
    today = job.session.run(plan.as_the_user_would().of(plan.version, Side.BASELINE))
    if (now := today.outcome()).kind is Kind.FAILED:
        return fails_now(now.summary)
    if now.kind is not Kind.PASSED:
        return job.session.adapter.refusal(today, plan)
    test, broken = plan.tests[-1], plan.broken
    if outcome.kind is Kind.DID_NOT_BUILD:
        remedy = "Write it with only what that code has" if test.name else "Name one of its tests"
        return nothing_to_reduce(
            why.code,
            f"{test} cannot be run {broken.label}, so that shows nothing of the bug: "
            f"{outcome.summary}.",
            f"{remedy}. If this error is the bug, give --match a part of it.",
        )
    if why.code != "passes":
        cause = f"With the code as it is {broken.label}: {why.words.cause}"
        return ParedownError(why.code, why.words._replace(cause=cause), 1)
    remedy = (
        "Make it check what the fix has changed, or {} a version that has the bug."
        if broken.files
        else "That code is the same as yours: {} the commit before the fix."
    )
    return nothing_to_reduce(
        "not-caught",
        f"{test} passes {broken.label} too, so this test does not catch the bug.",
        remedy.format("give --broken"),
        in_editor=remedy.format("choose"),
    )
