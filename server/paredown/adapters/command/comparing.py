"""Runs a command and its baseline command, where the failure is that their outputs differ."""

import hashlib
import shlex
from dataclasses import replace
from itertools import takewhile, zip_longest

from msgspec import structs

from paredown.adapters.command.adapter import CommandAdapter
from paredown.core.encoding import for_display, to_bytes
from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Failure, Kind, Outcome, Side
from paredown.core.plan import RunPlan
from paredown.readers.command import CommandRecord, excerpt
from paredown.readers.record import Capture, Record
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot

_EXPECTED, _ACTUAL, _SECOND = "expected", "actual", "second"
_WIDEST = 160


class ComparingAdapter(CommandAdapter):
    """Only standard output counts: two tools rarely warn alike."""

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        def printing_to(name: str, side: Side) -> RunPlan:
            redirection = ("sh", "-c", 'exec "$@" >"$0"', str(slot.workspace.output / name))
            return replace(plan, side=side, prefix=(*redirection, *plan.prefix))

        ending = super().start(slot, printing_to(_EXPECTED, Side.BASELINE))
        if ending.status != 0:
            return ending
        slot.workspace.log.write_bytes(b"")
        (slot.workspace.output / _SECOND).write_bytes(b"begun")
        slot.kill_strays()
        return super().start(slot, printing_to(_ACTUAL, Side.CURRENT))

    def read(self, capture: Capture, plan: RunPlan) -> Record:
        record = super().read(capture, plan)
        assert isinstance(record, CommandRecord)
        outcome = record.outcome()
        if outcome.kind is Kind.PASSED:
            expected, actual = (capture.files.get(name, "") for name in (_EXPECTED, _ACTUAL))
            outcome = _compared(expected, actual, self.launch.match)
        elif outcome.kind is Kind.FAILED:
            which = "command" if _SECOND in capture.files else "baseline command"
            detail = f"the {which} fails with {outcome.summary}"
            outcome = Outcome(Kind.DID_NOT_RUN, detail=detail)
        return replace(record, verdict=outcome)

    def refusal(self, record: Record, plan: RunPlan) -> ParedownError:
        outcome = record.outcome()
        if outcome.kind is Kind.PASSED:
            return nothing_to_reduce(
                "passes",
                f"`{shlex.join(self.command(plan))}` prints what the baseline command prints,",
                "or --match is not in its output. Only standard output is compared.",
            )
        if outcome.kind is Kind.DID_NOT_RUN and outcome.exit_status is None:
            return nothing_to_reduce(
                "no-match",
                f"For their outputs to be compared both must succeed, but {outcome.detail}.",
                "Correct it, or leave --outputs-differ out.",
                in_editor="Correct it, or take outputs-differ out of the configuration.",
            )
        return super().refusal(record, plan)


def _compared(expected: str, actual: str, pattern: str | None) -> Outcome:
    same = Outcome(Kind.PASSED, exit_status=0)
    pairs = zip_longest(expected.splitlines(True), actual.splitlines(True), fillvalue="")
    if not (lines := next((pair for pair in pairs if pair[0] != pair[1]), None)):
        return same
    alike = sum(takewhile(bool, map(str.__eq__, *lines)))
    start = max(0, alike - _WIDEST // 2)
    wanted, got = (for_display(to_bytes(line[start : start + _WIDEST])) for line in lines)
    message = f"{got!r} where the baseline command prints {wanted!r}"
    digest = hashlib.sha256(to_bytes(expected)).hexdigest()[:16]
    failure = Failure(
        "call", "DifferentOutput", message, values=digest, subtest=_sort_of(expected, actual)
    )
    return structs.replace(same, kind=Kind.FAILED, failure=failure, detail=excerpt(actual, pattern))


def _sort_of(expected: str, actual: str) -> str:
    """Two tools often differ harmlessly in these ways, above all on an empty input."""
    if expected.split() == actual.split():
        return "white space"
    return "no output" if not actual.strip() else "any output" if not expected.strip() else "words"
