"""The last word: a fresh process in a fresh copy, with no cache."""

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from paredown.gate.outcome import Side
from paredown.jobs.bench import Bench
from paredown.jobs.ledger import Accepted

_SECONDS_TO_START, _PLAIN_FACTOR = 60, 4


@contextlib.contextmanager
def time_for_plain_runs(bench: Bench) -> Iterator[None]:
    """A limit that was learnt from a warm run, in a built copy, says little about a plain one."""
    limits, options = bench.runner.limits, bench.project.options
    usual = limits.timeout
    if usual and options.timeout is None and not options.hang:
        limits.timeout = _SECONDS_TO_START + _PLAIN_FACTOR * usual
    try:
        yield
    finally:
        limits.timeout = usual


def holds_plainly(bench: Bench, accepted: Accepted) -> bool:
    with time_for_plain_runs(bench):
        return _holds(bench, accepted)


def _holds(bench: Bench, accepted: Accepted) -> bool:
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
