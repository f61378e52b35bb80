"""What is settled before the first cut: what the gate looks for, and what vouches for it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from paredown.core.errors import Cancelled
from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.gate import objection_to_baseline
from paredown.gate.sampling import Sampling, patience
from paredown.gate.signature import Signature
from paredown.jobs.baseline import find_baseline
from paredown.jobs.job import Job
from paredown.jobs.stages.flakiness import settle_flakiness
from paredown.jobs.stages.preceding import try_in_its_file
from paredown.jobs.stages.publishing import publish_progress
from paredown.jobs.state import R, Restart, State

EarlyCut = Callable[[Job, State[R], Callable[[], Layer | None]], State[R]]
"""It is given a way to wait for the baseline."""


def settle_evidence(
    job: Job, state: State[R], cut_early: EarlyCut[R] | None = None
) -> State[R] | Restart:
    """Is the failure steady, can the gate say no, and is there a baseline?

    The repeats wait for `cut_early`, unless they are quick and can be made beside the baseline.
    """
    job.progress.doing("looking for a passing version" if state.baselines else "running it again")
    session, plan, version = job.session, state.plan, state.best.version
    canaries, cut = _telling_canaries(job, state), state

    def holds(canary: Version, state: State[R]) -> bool:
        return job.judge(state.plan, canary, state.best.gate).objection is None

    def baseline_where(outcome_of: Callable[[RunPlan], Outcome]) -> Layer | None:
        return find_baseline(session, plan.of(version), state.baselines, outcome_of)

    def early(state: State[R]) -> State[R]:
        may_have_one = state.baselines and (may_overlap or look.result())
        is_wanted = cut_early and may_have_one and not canaries
        return cut_early(job, state, look.result) if cut_early and is_wanted else state

    may_overlap = session.runs_may_overlap(plan)
    with ThreadPoolExecutor(1) as pool:
        look = pool.submit(baseline_where, partial(_outcome_on_baseline, job))
        if not may_overlap:
            look.result()
        if not (repeats_first := may_overlap and plan.warm):
            cut = early(state)
        try:
            steady = settle_flakiness(job, state)
        except Cancelled:
            if not cut.early:
                raise
            return cut.stopped()
        if isinstance(steady, Restart):
            return steady
        gate, cut = steady.best.gate, early(steady) if repeats_first else cut
        fooled = [words for words, canary in canaries.items() if holds(canary, steady)]
        baseline = look.result()
    if baseline and gate.sampling:  # one pass may have been luck
        if cut.early:
            publish_progress(job, steady)
        baseline = baseline_where(partial(_worst_outcome, job, gate.sampling))
    if not baseline and (restart := try_in_its_file(job, steady)):
        return restart
    if baseline:
        steady = steady.on(baseline)
    for words in fooled:
        # An empty input may well fail, if the baseline is there to say no to it.
        if job.project.file or holds(canaries[words], steady):
            raise state.reproducer.cannot_say_no(words, state.first.outcome)
    session.local.prepare(replace(plan.of(version), plain=True), session.cancelled)
    return replace(steady, early=None if gate.sampling else cut.early)


def _telling_canaries(job: Job, state: State[R]) -> dict[str, Version]:
    """A test that fails in a statement of its own cannot do so once that has gone."""
    failure, canaries = state.best.gate.failure, state.reproducer.canaries(state.best.version)
    if not (job.project.file and isinstance(failure, Signature)):
        return dict(canaries)
    return {words: each for words, each in canaries.items() if not failure.is_out_of_reach_of(each)}


def _outcome_on_baseline(job: Job, plan: RunPlan) -> Outcome:
    """A run that passes may write where the failing one never came to."""
    outcome = job.engine.outcomes.of(plan, job.session.cancelled)
    if outcome.was_refused and not job.cluster:  # its workers' guards would not learn from this
        outcome = job.session.run(replace(plan, is_original=True)).outcome()
    if outcome.was_refused:
        job.progress.notice(
            f"A baseline could not be used: {outcome.detail}. If runs may change that for good, "
            "pass --allow-write."
        )
    return outcome


def _worst_outcome(job: Job, sampling: Sampling, plan: RunPlan) -> Outcome:
    draw, outcome = job.sampler(plan), _outcome_on_baseline(job, plan)
    for _ in range(patience(sampling.least_rate, 0.01) - 1):
        if objection_to_baseline(outcome):
            break
        outcome = draw(plan.version, plan.side)
    return outcome
