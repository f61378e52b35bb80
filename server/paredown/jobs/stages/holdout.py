"""The holdout of --certify: a fixed number of fresh, plain runs of the result, which is frozen."""

import contextlib
import hashlib
from dataclasses import replace

from paredown.core.errors import Cancelled
from paredown.core.outcome import Kind, Outcome, Side
from paredown.engine.journal import RunKey
from paredown.gate.sampling import Quota
from paredown.jobs.job import Job
from paredown.jobs.sampling import holdout_of
from paredown.jobs.stages.confirmation import plain_plan
from paredown.jobs.stages.publishing import publish
from paredown.jobs.state import R, State
from paredown.results.report import Certificate

_SHOWN = Outcome(Kind.FAILED)
"""A run that showed the failure. No run is made again, so its line must do without a transcript."""


def certify(job: Job, state: State[R]) -> State[R]:
    quota, stop = holdout_of(job.options), job.control.stop
    if quota and state.status != "unconfirmed" and not stop.is_set():
        with contextlib.suppress(Cancelled):
            certificate = _hold_out(job.until(stop.is_set), state, quota)
            status = state.status if certificate.certified else "unconfirmed"
            return publish(job, replace(state, certificate=certificate, status=status))
    return state


def _hold_out(job: Job, state: State[R], quota: Quota) -> Certificate:
    """Each run is planned in the journal first. One that was cut short is a pass for ever."""
    result, journal, progress = state.best, job.engine.outcomes.journal, job.progress
    plainly = plain_plan(job, state.plan.of(result.version))
    name = hashlib.sha256(b"holdout" + result.version.key).hexdigest()[:32]
    is_second = any(key.version != name for key in journal.planned)
    outcomes: list[Outcome] = []

    def judged(outcome: Outcome) -> Outcome:
        if outcome == _SHOWN or not result.gate.failure.objection(result.version, outcome):
            return _SHOWN
        return Outcome(Kind.KILLED if outcome.kind is Kind.KILLED else Kind.DID_NOT_RUN)

    for number in range(0 if is_second else quota.runs):
        key = RunKey(name, Side.CURRENT, number + 1)
        if key in journal.earlier:
            outcomes.append(judged(journal.earlier[key]))
        elif key not in journal.planned:
            progress.doing(f"certifying: run {number + 1} of {quota.runs}")
            journal.plan(key)
            outcomes.append(judged(job.session.run(plainly).outcome()))
            journal.record(key, outcomes[-1])

    missed = [outcome for outcome in outcomes if outcome is not _SHOWN]
    failures, killed = len(outcomes) - len(missed), any(o.kind is Kind.KILLED for o in missed)
    certified, rate = failures >= quota.need and not killed, job.options.certify or 0
    seen = f"{failures} of {quota.runs} fresh runs failed"
    if is_second:
        progress.notice("Not certified: this job has spent its holdout on an earlier version.")
    elif certified:
        progress.notice(f"Certified: {seen}, which shows a rate of at least {rate:g}.")
    else:
        why = "one was killed" if killed else f"it takes {quota.need} to show a rate of {rate:g}"
        progress.notice(f"Not certified: {seen}, and {why}.")
    return Certificate(rate, certified, quota.tally(0, failures, len(outcomes)))
