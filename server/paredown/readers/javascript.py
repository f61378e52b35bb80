"""Describes what a JavaScript test threw as the gate wants it."""

import re
from collections import Counter
from pathlib import Path

from paredown.core.outcome import Chained, Failure, Frame
from paredown.core.test_id import TestId
from paredown.readers.messages import headed
from paredown.readers.nested import Raised
from paredown.readers.record import Capture, Entry, Record, Result, Test, entries
from paredown.readers.traces import Site, node

_OVERFLOW = "Maximum call stack size exceeded"
_FROM_THE_ENGINE = re.compile(
    r"is not (?:a function|a constructor|iterable|defined)|before initialization$"
    r"|^Assignment to constant|^Cannot (?:assign to read only|add property|mix BigInt)"
    rf"|^Converting circular structure|^Invalid (?:array|string) length|^{_OVERFLOW}"
)
_MISSING = re.compile(r"undefined|null")
_TURNS_OF_A_CYCLE = 3


class _TypeErrors(Entry, tag="types"):
    errors: list[str]


def describe(raised: Raised, site: Site) -> Failure:
    message, is_assertion = headed(raised.message, site), raised.type.endswith("AssertionError")
    tripped = bool(_FROM_THE_ENGINE.search(message)) and not _MISSING.search(message)
    return Failure(
        raised.phase,
        raised.type,
        message,
        _frames(raised, site),
        tuple(Chained(cause.type, _frames(cause, site)) for cause in raised.causes),
        raised.values,
        is_assertion=is_assertion,
        is_crash=tripped and not is_assertion,
    )


def read_types(capture: Capture, test: TestId) -> Record:
    """If the file was checked at all, it passes, and the objections are its side errors."""
    record = Record(capture.ending, capture.log_tail)
    for entry in entries(capture.files.get("record", ""), _TypeErrors):
        record.tests = [Test(test, test, True, [Result("passed", "call", "")])]
        record.side_errors = [Site(capture.root, capture.temp).normalize(e) for e in entry.errors]
    return record


def leaks(record: str, root: Path, copy: Path) -> list[str]:
    """Frames in the user's own files. The reporter has left out those of dependencies."""
    found = re.findall(rf"(?:\(|at |file://)({re.escape(str(root))}/[^\"\\]*?):\d+:\d+", record)
    return [path for path in found if not Path(path).is_relative_to(copy.parent.parent)]


def _frames(raised: Raised, site: Site) -> tuple[Frame, ...]:
    frames = tuple(node.frames(raised.stack, site))
    if _OVERFLOW not in raised.message:
        return frames
    # The stack runs out at any point of the cycle.
    cycle = [frame for frame, count in Counter(frames).items() if count >= _TURNS_OF_A_CYCLE]
    return tuple(sorted(cycle, key=lambda frame: (frame.path, frame.line)))
