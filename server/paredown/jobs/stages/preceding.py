"""For a test that fails only after others: finds those of them that matter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from paredown.core.outcome import Kind, Outcome
from paredown.core.plan import RunPlan
from paredown.jobs.baseline import find_baseline
from paredown.jobs.job import Job, Stage
from paredown.jobs.stages.flakiness import settle_flakiness
from paredown.jobs.stages.searching import search
from paredown.jobs.stages.surveying import survey_best, with_timeout
from paredown.jobs.state import R, Restart, State
from paredown.passes.rules import OrderMoves


def try_in_its_file(job: Job, state: State[R]) -> Restart | None:
    """For a failure with no baseline, which may show only that the test needs those before it."""
    session, best, case = job.session, state.best, state.plan.case
    if not case or state.first.was_preceded or best.gate.sampling or job.options.hang:
        return None
    if best.gate.evidence == "match" or session.adapter.declared_ids(best.version)[:1] == [
        case.function
    ]:
        return None
    plan = state.plan.of(best.version).with_tests([case.test])
    plan = replace(plan, by_name=True, until_failure=True, preceded_by="file")

    def outcome_of(plan: RunPlan) -> Outcome:
        return structs.replace(session.run(plan).outcome(), other_errors=best.outcome.other_errors)

    there = outcome_of(plan)
    if there.kind is Kind.PASSED:
        job.progress.notice("It passes after the earlier tests of its file. It may just need them.")
    elif there.kind is Kind.FAILED and best.gate.failure.objection(best.version, there):
        if find_baseline(session, plan, state.baselines, outcome_of):
            return Restart("order", plan.seed)
        job.progress.notice(
            f"After the earlier tests of its file it fails in another way: {there.summary}. "
            "To keep that failure, pass a part of it with --match."
        )
    return None


def _settle(job: Job, state: State[R]) -> State[R] | Restart:
    return settle_flakiness(job, state) if _has_preceding(state) else state


def drop_preceding(job: Job, state: State[R]) -> State[R]:
    if not _has_preceding(state):
        return state
    return search(job, state, "earlier tests", OrderMoves, lambda version: (len(version.tests),))


def _survey_the_rest(job: Job, state: State[R]) -> State[R] | Restart:
    if not _has_preceding(state):
        return state
    if earlier := ", ".join(map(str, state.best.version.tests[:-1])):
        job.progress.notice(f"It fails in this way only after {earlier}.")
    surveyed = survey_best(job, state)
    return surveyed if isinstance(surveyed, Restart) else with_timeout(job, surveyed)


def _has_preceding(state: State[R]) -> bool:
    return len(state.first.version.tests) > 1


DROP_PRECEDING_TESTS: Sequence[Stage[Any]] = (_settle, drop_preceding, _survey_the_rest)
