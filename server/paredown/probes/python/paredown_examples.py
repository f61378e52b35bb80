"""Reads the failures of doctests and of Hypothesis. Runs in the user's interpreter."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

_FALSIFYING = re.compile(r"(?:Falsifying|Failing) (?:explicit )?(?:example|test case): ")
_DRAW = re.compile(r"Draw \d+")
_LONGEST_EXAMPLE = 100_000


class FailedExample(NamedTuple):
    error: BaseException
    """What it raised, or else an assertion about what it printed."""
    source: str
    filename: str
    line: int
    function: str


def failed_doctest(error: BaseException) -> FailedExample | None:
    failed: Any = error
    if type(failed).__name__ == "MultipleDoctestFailures":
        failed = failed.failures[0]
    if type(failed).__module__ != "doctest" or not hasattr(failed, "example"):
        return None
    test, example = failed.test, failed.example
    if hasattr(failed, "exc_info"):
        error = failed.exc_info[1]
    else:
        want, got = example.want.removesuffix("\n"), failed.got.removesuffix("\n")
        error = type("DocTestFailure", (AssertionError,), {})(f"expected {want!r}, got {got!r}")
    line, name = (test.lineno or 0) + example.lineno + 1, test.name.rpartition(".")[2]
    return FailedExample(error, f">>> {example.source.rstrip()}", test.filename or "", line, name)


def falsifying_example(errors: list[BaseException]) -> list[str]:
    """The call that Hypothesis has noted on the first of these that has one, and then its draws."""
    for error in errors:
        notes = [note for note in getattr(error, "__notes__", ()) if isinstance(note, str)]
        calls = [note[found.end() :] for note in notes if (found := _FALSIFYING.match(note))]
        if calls and len("".join(notes)) < _LONGEST_EXAMPLE:
            return [calls[0], *filter(_DRAW.match, notes)]
    return []
