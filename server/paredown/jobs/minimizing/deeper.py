"""The deeper cut: past the guards that stand in for a baseline, and so unverified."""

from dataclasses import replace

from paredown.gate.outcome import Side
from paredown.gate.signature import Signature
from paredown.jobs.confirmation import holds_plainly
from paredown.jobs.ledger import Accepted
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import Minimize
from paredown.search.search import Search
from paredown.syntax.focus import Trust
from paredown.syntax.moves import FileRules, size
from paredown.syntax.version import Version


def cut_deeper(job: Reduction[Minimize], rules: FileRules, start: Accepted) -> Version | None:
    """Cut all that leaves the failure, its values and the project's lines reached as they are."""
    failure, found = start.gate.failure, list[Version]()
    if not isinstance(failure, Signature):
        return None
    rules = replace(rules, focus=replace(rules.focus, trust=Trust.UNVERIFIED))
    job.runner.trace_project = True
    reached = job.engine.outcomes.of(start.version, Side.CURRENT).reached
    gate = replace(start.gate, failure=replace(failure, must_reach=reached))
    job.explore("deeper", Search(start.version, rules, size), gate, lambda v, _: found.append(v))
    job.runner.trace_project = False
    if not found or not holds_plainly(job.bench, replace(start, version=found[-1])):
        return None
    job.narrator.notice(
        "A deeper cut is in the result's `unverified` folder. It fails the same way, but may fail "
        "on correct code too."
    )
    return found[-1]
