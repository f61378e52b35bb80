"""Reads a run of tests that have titles and nest. A reporter of ours writes a line for each."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from paredown.analysis.model import FoundTest
from paredown.analysis.titles import HOLE
from paredown.core.outcome import Failure
from paredown.core.test_id import TestId
from paredown.languages.tests import find_tests
from paredown.readers.record import (
    Capture,
    Collected,
    Entry,
    Record,
    Result,
    Test,
    Tools,
    Uncollected,
    entries,
)
from paredown.readers.traces import Site, plain
from paredown.readers.traces.side_errors import printed_errors


class Raised(Struct):
    type: str
    message: str
    stack: str
    phase: str = "call"
    values: str = ""
    causes: tuple["Raised", ...] = ()
    difference: str = ""
    """Between the compared values, where the runner prints that beside the message."""


class _Ended(Entry, tag="ran"):
    names: list[str]
    outcome: str
    line: int | None = None
    reason: str = ""
    errors: tuple[Raised, ...] = ()


class _Finished(Entry, tag="finished"):
    """The file has been run, even if it had no tests."""


def read_nested(
    capture: Capture,
    file: str,
    text: bytes,
    site: Site,
    describe: Callable[[Raised, Site], Failure],
) -> Record:
    """`text` is that of the test's file. `describe` knows the language's errors and stacks."""

    def result_of(raised: Raised) -> Result:
        said = (f"{each.type}: {site.normalize(each.message)}" for each in (*raised.causes, raised))
        return Result.of(describe(raised, site), "\n".join(said), raised.difference)

    record, is_finished = (
        Record(capture.ending, plain(capture.log_tail)),
        capture.ending.status == 0,
    )
    record.side_errors = printed_errors(plain(capture.log))
    for entry in entries(capture.files.get("record", ""), Tools | _Ended | Uncollected | _Finished):
        match entry:
            case Tools():
                record.versions |= entry.versions
            case Uncollected():
                record.uncollected.append(Uncollected(entry.skipped, site.normalize(entry.text)))
            case _Ended():
                test, found = TestId.of(file, *entry.names), _declaration(file, text, entry)
                results = [*map(result_of, entry.errors)]
                results = results or [Result(entry.outcome, "call", entry.reason)]
                function = TestId(file, found.name) if found else test
                record.tests.append(Test(test, function, results=results))
            case _Finished():
                is_finished = True
    if is_finished or record.tests:
        record.collected = Collected([test.id for test in record.tests], chosen=0)
    return record


def _declaration(file: str, text: bytes, ended: _Ended) -> FoundTest | None:
    """The test in the source that best fits the names, and the line, that it had in a run."""

    def fit(found: FoundTest) -> tuple[bool, bool, int]:
        first, last = (text.count(b"\n", 0, at) + 1 for at in (found.start, found.end))
        fixed = sum(len(pattern.replace(HOLE, "")) for pattern in found.patterns)
        return first <= (ended.line or 0) <= last, found.parts == tuple(ended.names), fixed

    # A function that declares tests may be called from within a group.
    fixed, computed = _by_name(file, text)
    tails = (tuple(ended.names[start:]) for start in range(len(ended.names)))
    fits = (fixed.get(tail, []) + [f for f in computed if f.runs_as(tail)] for tail in tails)
    return max(next(filter(None, fits), []), key=fit, default=None)


@lru_cache(maxsize=8)
def _by_name(
    path: str, text: bytes
) -> tuple[dict[tuple[str, ...], list[FoundTest]], list[FoundTest]]:
    """The tests whose names are fixed, and the rest. A file may have thousands."""
    fixed: dict[tuple[str, ...], list[FoundTest]] = {}
    computed = []
    for found in find_tests(path, text):
        if any(HOLE in pattern for pattern in found.patterns):
            computed.append(found)
        else:
            fixed.setdefault(found.parts, []).append(found)
    return fixed, computed
