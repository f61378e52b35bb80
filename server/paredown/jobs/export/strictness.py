"""How much of a project may be cut, given how it fails."""

import re
from collections.abc import Callable, Collection, Sequence

from paredown.analysis.observations import Strictness
from paredown.core.outcome import Failure, Frame
from paredown.core.version import Source, Version
from paredown.jobs.privacy.credentials import is_code
from paredown.jobs.state import Accepted
from paredown.search.items import fewest

_COMPARES = re.compile(r"(?i)assert|\bshould\b|\bexpected\b.*\b(?:got|was|actual|received)\b|^FAIL")
_FOR_TOOLS = re.compile(r"(?:^|/)(?:\.[^/]*|setup\.cfg|(?:tox|pytest)\.ini|[jt]sconfig[^/]*)$")
_SPOILED = Source.original(b"\xff\0 spoiled by paredown ({<'\"\n")


def frames_of(failure: Failure | None) -> list[Frame]:
    return [*failure.frames, *(f for c in failure.causes for f in c.frames)] if failure else []


def compares(failure: Failure | None) -> bool:
    """Whether a check of some value is what fails."""
    if failure is None or failure.is_assertion:
        return failure is not None
    return not failure.frames and bool(_COMPARES.search(failure.message))


def strictness_for(best: Accepted, tests: Collection[str]) -> Strictness:
    """An exception that arises in the test, or nowhere that is known, counts as an assertion."""
    failure = best.outcome.failure
    if best.gate.has_baseline:
        return Strictness.BASELINE
    if best.gate.evidence == "match" and not compares(failure):
        return Strictness.UNVERIFIED
    is_traced = failure and failure.frames and failure.frames[-1].path not in tests
    return Strictness.CRASH if is_traced and not compares(failure) else Strictness.FULL


def consumed(best: Accepted, paths: Sequence[str], holds: Callable[[Version], bool]) -> set[str]:
    """Those of the files without marks that the run takes in: to spoil them changes the failure.

    Data counts only where a value is compared. Otherwise it is there to be cut.
    """
    all_count = compares(best.outcome.failure)
    doubtful = [p for p in paths if not _FOR_TOOLS.search(p) and (all_count or is_code(p))]

    def holds_sparing(numbers: Collection[int]) -> bool:
        spoiled = set(doubtful) - {doubtful[number] for number in numbers}
        return holds(best.version.with_files(dict.fromkeys(spoiled, _SPOILED)))

    return {doubtful[number] for number in fewest(len(doubtful), holds_sparing)}
