"""What a search asks of a candidate besides the failure, so that the result is a sound test."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from paredown.core.outcome import Failure, Kind, Outcome, Side
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.messages import sides, without_positions

_WORD = re.compile(r"-?\w+(?:\.\d+)?")
_ESCAPE = re.compile(r"\\[nrt]")
_ABBREVIATED = re.compile(r"\.\.\.|…|\[\d+ chars\]")


@dataclass(frozen=True)
class FurtherRun:
    """One that the original passes, and so a candidate must."""

    plan: RunPlan
    tolerated: tuple[str, ...] | None
    """The side errors that the original has there. None to allow any."""

    def objection(self, version: Version, run: Callable[[RunPlan], Outcome]) -> str | None:
        outcome = run(replace(self.plan, version=version))
        if outcome.kind is Kind.PASSED:
            problem = _new_error(outcome, self.tolerated)
        else:
            problem = outcome.summary
        if self.plan.side is Side.TYPES:
            return problem and f"it does not type-check: {problem}"
        return problem and f"on code where the original passes, it meets an error: {problem}"


@dataclass(frozen=True)
class Scruples:
    """They only steer a search. Whether a version shows the bug is for the gate alone to say."""

    tolerated: tuple[str, ...] | None = None
    """The side errors of the original. None to allow any."""
    watches_values: bool = False
    last: Failure | None = None
    """That of the version from which the candidates are cut."""
    further: tuple[FurtherRun, ...] = ()
    """They are made only for a candidate that has passed all else."""

    def after(self, accepted: Outcome) -> "Scruples":
        return replace(self, last=accepted.failure)

    def about_run(self, outcome: Outcome, only_cuts: bool) -> str | None:
        """`only_cuts` is false if the edit keeps the meaning, or alters what is expected too."""
        if error := _new_error(outcome, self.tolerated):
            return f"it raises an error that the original did not: {error}"
        seen, last = outcome.failure, self.last
        if self.watches_values and only_cuts and seen and last and _slides(last, seen):
            return f"it may show another difference from the baseline: {seen.summary}"
        return None

    def about_version(self, version: Version, run: Callable[[RunPlan], Outcome]) -> str | None:
        return next(filter(None, (each.objection(version, run) for each in self.further)), None)


def _new_error(outcome: Outcome, tolerated: tuple[str, ...] | None) -> str | None:
    if tolerated is None:
        return None
    return next(iter(Counter(outcome.side_errors) - Counter(tolerated)), None)


def _slides(last: Failure, seen: Failure) -> bool:
    """Whether a cut has put another wrong value in place of the last, and not just less of it.

    The baseline does not notice that cut, and the failing code does. So it may have taken what
    shielded the test from another difference between the two, such as a wanted new default.
    Where both sides of a comparison move, it holds for any input, as a round trip does.
    """
    if not last.is_assertion:  # an error may tell how long the input is
        return not _is_less_of(last.message, seen.message, numbers_may_fall=True)
    ours, theirs = sides(last.message), sides(seen.message)
    if not (ours and theirs):
        return not _is_less_of(last.message, seen.message)
    moved = [(old, new) for old, new in zip(ours, theirs, strict=True) if old != new]
    return len(moved) == 1 and not _is_less_of(*moved[0])


def _is_less_of(old: str, new: str, numbers_may_fall: bool = False) -> bool:
    """Of a value that is not shown whole, there is no telling."""
    if _ABBREVIATED.search(old) or _ABBREVIATED.search(new):
        return True
    before, now = (_WORD.findall(_ESCAPE.sub(" ", without_positions(t))) for t in (old, new))
    rest = iter(before)

    def stems_from(word: str, earlier: str) -> bool:
        are_counts = numbers_may_fall and word.isdecimal() and earlier.isdecimal()
        return (len(word), word) <= (len(earlier), earlier) if are_counts else word == earlier

    return all(any(stems_from(word, earlier) for earlier in rest) for word in now)
