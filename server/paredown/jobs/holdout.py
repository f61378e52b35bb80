"""The holdout of --certify: a fixed number of fresh, plain runs of the result, which is frozen."""

import hashlib

from paredown.engine.journal import Journal, Slot
from paredown.gate.outcome import Kind, Outcome, Side
from paredown.gate.sampling import Quota
from paredown.jobs.bench import Bench
from paredown.jobs.confirmation import time_for_plain_runs
from paredown.jobs.ledger import Accepted
from paredown.jobs.narrator import Narrator
from paredown.results.report import Certificate

_SHOWN = Outcome(Kind.FAILED)
"""A run that showed the failure. No run is made again, so its line must do without a transcript."""


def hold_out(
    bench: Bench, narrator: Narrator, journal: Journal, result: Accepted, plan: Quota
) -> Certificate:
    """Each run is planned in the journal first. One that was cut short is a pass for ever."""
    name = hashlib.sha256(b"holdout" + result.version.key).hexdigest()[:32]
    is_second = any(slot.version != name for slot in journal.planned)
    outcomes: list[Outcome] = []

    def judged(outcome: Outcome) -> Outcome:
        if outcome == _SHOWN or not result.gate.failure.objection(result.version, outcome):
            return _SHOWN
        return Outcome(Kind.KILLED if outcome.kind is Kind.KILLED else Kind.DID_NOT_RUN)

    for number in range(0 if is_second else plan.runs):
        slot = Slot(name, Side.CURRENT, number + 1)
        if slot in journal.earlier:
            outcomes.append(judged(journal.earlier[slot]))
        elif slot not in journal.planned:
            narrator.doing(f"certifying: run {number + 1} of {plan.runs}")
            journal.plan(slot)
            with time_for_plain_runs(bench):
                outcomes.append(judged(bench.runner.execute_plainly(result.version, Side.CURRENT)))
            journal.record(slot, outcomes[-1])

    missed = [outcome for outcome in outcomes if outcome is not _SHOWN]
    failures, killed = len(outcomes) - len(missed), any(o.kind is Kind.KILLED for o in missed)
    certified, rate = failures >= plan.need and not killed, bench.project.options.certify or 0
    seen = f"{failures} of {plan.runs} fresh runs failed"
    if is_second:
        narrator.notice("Not certified: this job has spent its holdout on an earlier version.")
    elif certified:
        narrator.notice(f"Certified: {seen}, which shows a rate of at least {rate:g}.")
    else:
        why = "one was killed" if killed else f"it takes {plan.need} to show a rate of {rate:g}"
        narrator.notice(f"Not certified: {seen}, and {why}.")
    return Certificate(rate, certified, plan.tally(0, failures, len(outcomes)))
