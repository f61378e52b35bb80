"""The search's first cut, made while the evidence is being settled, so that it is seen sooner.

The search then finds these runs in the cache. So this goes only as far as the search is sure to.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice

from paredown.core.outcome import Kind, Side
from paredown.core.overlay import Layer
from paredown.jobs.job import Job
from paredown.jobs.sampling import sampling_of
from paredown.jobs.stages.faithfulness import strictest_scruples
from paredown.jobs.stages.publishing import publish_progress
from paredown.jobs.state import Accepted, R, State
from paredown.passes.rules import FileRules, size
from paredown.search.search import Search

_MOST_TRIED = 3


def is_worth_cutting_early(job: Job, state: State[R]) -> bool:
    """Not if the search will have no use for its runs, must count each, or checks types too."""
    options, gate = job.options, state.best.gate
    is_sampled = gate.sampling or sampling_of(options) or state.first.was_elusive
    is_counted = options.no_cache or options.max_candidates is not None
    return not (is_sampled or is_counted or job.session.adapter.type_check(state.plan))


def cut_early(
    job: Job, start: State[R], name: str, rules: FileRules, baseline: Callable[[], Layer | None]
) -> State[R]:
    """`rules` are those for a job with a baseline. The first run is made without waiting for it."""
    candidates = islice(Search(start.best.version, rules, size).candidates(), _MOST_TRIED)
    if first := next(candidates, None):
        job.cached(start.plan)(first.version, Side.CURRENT)
    if not (first and (found := baseline())):
        return start
    state = start.on(found)
    gate, execute = state.best.gate, job.cached(state.plan)
    scruples = strictest_scruples(job, state)
    for candidate in chain([first], candidates):
        job.progress.trying(candidate)
        version = candidate.version
        verdict = gate.ask_project(version, execute)
        if verdict.outcome.kind not in (Kind.FAILED, Kind.PASSED) and verdict.objection:
            continue
        # The repeats may yet show that the failure, or a part of its message, comes and goes.
        if verdict.objection or scruples.about_run(verdict.outcome, candidate.only_cuts):
            break
        if gate.ask_baseline(version, execute, verdict).objection:
            continue
        if scruples.about_version(version, lambda plan: execute(plan.version, Side.BASELINE)):
            break
        early = Accepted(version, verdict.outcome, gate, name)
        publish_progress(job, state.accepting(early))
        return replace(state, early=early)
    return state
