"""What is settled before the first cut: what the gate looks for, and what vouches for it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.gate import Gate, objection_to_baseline
from paredown.gate.sampling import Sampling, patience
from paredown.jobs.baseline import find_baseline
from paredown.jobs.job import Job
from paredown.jobs.stages.flakiness import settle_flakiness
from paredown.jobs.stages.preceding import try_in_its_file
from paredown.jobs.state import R, Restart, State


def settle_evidence(job: Job, state: State[R]) -> State[R] | Restart:
    """Is the failure steady, can the gate say no, and is there a baseline?"""
    job.progress.doing("looking for a passing version" if state.baselines else "running it again")
    session, plan, version = job.session, state.plan, state.best.version
    canaries = state.reproducer.canaries(version)

    def holds(canary: Version, gate: Gate) -> bool:
        return job.judge(plan, canary, gate).objection is None

    def baseline_where(outcome_of: Callable[[RunPlan], Outcome]) -> Layer | None:
        return find_baseline(session, plan.of(version), state.baselines, outcome_of)

    with ThreadPoolExecutor(1) as pool:
        look = pool.submit(baseline_where, partial(_outcome_on_baseline, job))
        if not session.runs_may_overlap(plan):
            look.result()
        if isinstance(steady := settle_flakiness(job, state), Restart):
            return steady
        gate = steady.best.gate
        fooled = [words for words, canary in canaries.items() if holds(canary, gate)]
        baseline = look.result()
    if baseline and gate.sampling:  # one pass may have been luck
        baseline = baseline_where(partial(_worst_outcome, job, gate.sampling))
    if not baseline and (restart := try_in_its_file(job, steady)):
        return restart
    if baseline:
        gate, plan = gate.with_baseline(), replace(plan, baseline=baseline)
    for words in fooled:
        # An empty input may well fail, if the baseline is there to say no to it.
        if job.project.file or holds(canaries[words], gate):
            raise state.reproducer.cannot_say_no(words, state.first.outcome)
    session.local.prepare(replace(plan.of(version), plain=True), session.cancelled)
    return replace(steady.with_gate(gate), plan=plan, baseline=baseline)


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
    draw = job.sampler(plan)
    for _ in range(patience(sampling.least_rate, 0.01)):
        if objection_to_baseline(outcome := draw(plan.version, plan.side)):
            break
    return outcome
