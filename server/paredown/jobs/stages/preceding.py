"""For a test that fails only after others: finds those of them that matter."""

from collections.abc import Sequence
from typing import Any

from paredown.jobs.job import Job, Stage
from paredown.jobs.stages.flakiness import settle_flakiness
from paredown.jobs.stages.searching import search
from paredown.jobs.stages.surveying import survey_best, with_timeout
from paredown.jobs.state import R, Restart, State
from paredown.passes.rules import OrderMoves


def _settle(job: Job, state: State[R]) -> State[R] | Restart:
    return settle_flakiness(job, state) if _has_preceding(state) else state


def _drop(job: Job, state: State[R]) -> State[R]:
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


DROP_PRECEDING_TESTS: Sequence[Stage[Any]] = (_settle, _drop, _survey_the_rest)
