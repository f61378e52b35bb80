"""The last word: a fresh process in a fresh copy, with no cache."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from paredown.gate.outcome import Side
from paredown.jobs.bench import Bench
from paredown.jobs.ledger import Accepted


def holds_plainly(bench: Bench, accepted: Accepted) -> bool:
    version, gate, execute = accepted.version, accepted.gate, bench.runner.execute_plainly
    if gate.sampling:
        return _holds_in_some(bench, accepted)
    if gate.has_baseline and bench.runs_may_overlap:
        with ThreadPoolExecutor(2) as pool:
            runs = {side: pool.submit(execute, version, side) for side in Side}
        if gate.judge(version, lambda _, side: runs[side].result()).objection is None:
            return True
        # Starting up side by side may be what went wrong.
    return gate.judge(version, execute).objection is None


def _holds_in_some(bench: Bench, accepted: Accepted) -> bool:
    version, gate, execute = accepted.version, accepted.gate, bench.runner.execute_plainly
    verdict = gate.for_confirmation().ask_project(version, execute)
    return gate.ask_baseline(version, execute, replace(verdict, tally=None)).objection is None


def last_that_holds(bench: Bench, history: Sequence[Accepted]) -> Accepted | None:
    """By bisection: once a cut has lost the failure, later ones do not bring it back."""
    low, high = -1, len(history)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds_plainly(bench, history[middle]) else (low, middle)
    return history[low] if low >= 0 else None
