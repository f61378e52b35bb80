"""The search's first cut, made before the evidence is settled, so that it is seen sooner.

The search then finds these runs in the cache. So this goes only as far as the search is likely to.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from paredown.core.outcome import Kind, Side
from paredown.jobs.baseline import with_time_to_pass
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


def cut_early(job: Job, state: State[R], name: str, rules: FileRules) -> State[R]:
    gate, execute = state.best.gate, job.cached(state.plan)
    patient = with_time_to_pass(job.session, state.plan)
    scruples, on_baseline = strictest_scruples(job, state), job.cached(patient)
    beside = job.session.runs_may_overlap(state.plan)
    for candidate in islice(Search(state.best.version, rules, size).candidates(), _MOST_TRIED):
        job.progress.trying(candidate)
        version, is_rejected = candidate.version, threading.Event()
        with ThreadPoolExecutor(1) as pool:
            if beside:
                pool.submit(job.also_until(is_rejected).cached(patient), version, Side.BASELINE)
            if (verdict := gate.ask_project(version, execute)).objection:
                is_rejected.set()
        if verdict.outcome.kind not in (Kind.FAILED, Kind.PASSED) and verdict.objection:
            continue
        # The repeats may yet show that the failure, or a part of its message, comes and goes.
        if verdict.objection or scruples.about_run(verdict.outcome, candidate.only_cuts):
            break
        if gate.ask_baseline(version, on_baseline, verdict).objection:
            break  # it may be no baseline at all
        if scruples.about_version(version, lambda plan: on_baseline(plan.version, Side.BASELINE)):
            break
        early = Accepted(version, verdict.outcome, gate, name)
        publish_progress(job, state.accepting(early))
        return replace(state, early=early)
    return state
