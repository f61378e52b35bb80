"""What is settled before the first cut: what the gate looks for, and what vouches for it."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import tee
from typing import Protocol

from paredown.core.errors import Cancelled
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.gate import objection_to_baseline
from paredown.gate.sampling import Sampling, patience
from paredown.gate.signature import Signature
from paredown.jobs.baseline import baseline_layers, find_baseline, with_time_to_pass
from paredown.jobs.job import Job
from paredown.jobs.stages.flakiness import settle_flakiness
from paredown.jobs.stages.preceding import try_in_its_file
from paredown.jobs.stages.publishing import publish_progress
from paredown.jobs.stages.surveying import with_timeout
from paredown.jobs.state import R, Restart, State


class EarlyCut(Protocol[R]):
    def __call__(self, job: Job, state: State[R], is_run: bool) -> State[R]:
        """Unless it `is_run`, it is only worked out, so that the search finds that done."""


def settle_evidence(
    job: Job, state: State[R], early: EarlyCut[R] | None = None
) -> State[R] | Restart:
    """Is the failure steady, can the gate say no, and is there a baseline?

    Where that takes long, an `early` cut is shown first, on the word of the likeliest baseline.
    """
    job.progress.doing("looking for a passing version" if state.baselines else "running it again")
    session, plan, version = job.session, state.plan, state.best.version
    canaries, cut = _telling_canaries(job, state), state
    may_overlap = session.runs_may_overlap(plan)
    is_quick = may_overlap and plan.warm and session.adapter.forks
    looked_at, tried, tried_again = tee(
        baseline_layers(session, plan.of(version), state.baselines), 3
    )

    def holds(canary: Version, state: State[R]) -> bool:
        return job.judge(state.plan, canary, state.best.gate).objection is None

    def first_of(layers: Iterator[Layer], outcome_of: Callable[[RunPlan], Outcome]) -> Layer | None:
        return find_baseline(session, plan.of(version), state.baselines, outcome_of, layers)

    if early and not (is_quick or canaries) and (likeliest := next(looked_at, None)):
        cut = early(job, state.on(likeliest), is_run=True)
    is_over, pool = threading.Event(), ThreadPoolExecutor(1)
    try:
        look = pool.submit(first_of, tried, partial(_outcome_on_baseline, job.also_until(is_over)))
        if not may_overlap:
            look.result()
        if isinstance(steady := settle_flakiness(job, state), Restart):
            return steady
        if early and is_quick and not look.done():
            early(job, steady.on(Layer()), is_run=False)
        fooled = [words for words, canary in canaries.items() if holds(canary, steady)]
        baseline, gate = look.result(), steady.best.gate
        if cut.early and (gate.sampling or baseline is not cut.baseline):
            publish_progress(job, cut := steady)
        if baseline and gate.sampling:  # one pass may have been luck
            baseline = first_of(tried_again, partial(_worst_outcome, job, gate.sampling))
        if baseline:
            steady = _timed(job, steady.on(baseline))
        elif restart := try_in_its_file(job, steady):
            return restart
    except Cancelled:
        if not cut.early:
            raise
        return cut.stopped()
    finally:
        is_over.set()
        pool.shutdown()
    for words in fooled:
        # An empty input may well fail, if the baseline is there to say no to it.
        if job.project.file or holds(canaries[words], steady):
            raise state.reproducer.cannot_say_no(words, state.first.outcome)
    session.local.prepare(replace(plan.of(version), plain=True), session.cancelled)
    return replace(steady, early=cut.early)


def _timed(job: Job, state: State[R]) -> State[R]:
    """With time limits that allow for what the original takes on its baseline."""
    plan = with_time_to_pass(job.session, state.plan.of(state.best.version, Side.BASELINE))
    seconds = job.engine.outcomes.seconds_of(plan, job.session.cancelled)
    return with_timeout(job, replace(state, seconds_to_pass=max(seconds, state.seconds_to_pass)))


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
    elif outcome.kind is Kind.KILLED and not job.options.hang:
        job.progress.notice(
            f"A baseline could not be used: {outcome.summary}. If the test needs longer to pass, "
            "raise --timeout."
        )
    return outcome


def _worst_outcome(job: Job, sampling: Sampling, plan: RunPlan) -> Outcome:
    draw, outcome = job.sampler(plan), _outcome_on_baseline(job, plan)
    for _ in range(patience(sampling.least_rate, 0.01) - 1):
        if objection_to_baseline(outcome):
            break
        outcome = draw(plan.version, plan.side)
    return outcome
