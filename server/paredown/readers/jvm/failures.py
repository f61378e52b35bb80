"""A JVM's stack trace as the gate wants it."""

import re

from msgspec.structs import replace

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.junit import Problem
from paredown.readers.messages import digest
from paredown.readers.record import Result
from paredown.readers.traces import java
from paredown.readers.traces.site import Site

_WRAPPER = re.compile(
    r"\s*\S*\.(?:ExceptionInInitializerError|(?:InvocationTarget|UndeclaredThrowable)Exception)\b"
    r"|\s*\S+: (?:.* ==> )?Unexpected exception(?: thrown|, expected| type thrown)"
)
_PLACE = re.compile(r"^[ \t]+(?:at \S+\(.*|\.\.\. \d+ .*)\n?", re.MULTILINE)
# As in Python, a missing value or a bad index may be the fault of a candidate's own data.
_ACCIDENT = re.compile(r"ClassCast|ArrayStore|ConcurrentModification|StackOverflow|AbstractMethod")


def failed(problem: Problem, phase: str, site: Site, is_test: re.Pattern[str]) -> Result:
    text = problem.text or f"{problem.type}: {problem.message}"
    said = "\n".join(map(site.normalize, _PLACE.sub("", text).splitlines()))
    name = (problem.type or said.partition(":")[0]).rpartition(".")[2].strip()
    bare = Failure(phase, name, site.normalize(problem.message or said.partition(": ")[2]))
    failure = _root_cause(text, site) or replace(bare, is_assertion="Assertion" in name)
    in_the_code = bool(failure.frames) and not is_test.search(failure.frames[-1].path)
    failure = replace(
        failure,
        phase=phase,
        values=digest(said, site),
        is_crash=in_the_code and bool(_ACCIDENT.match(failure.type)),
    )
    return Result.of(failure, said)


def stuck_at(threads: str, site: Site) -> tuple[Frame, ...]:
    """The project's frames in the first thread of a dump that has any."""
    stacks = (java.frames(thread, site) for thread in threads.split("\n\n"))
    return next(filter(None, stacks), ())


def _root_cause(text: str, site: Site) -> Failure | None:
    """An exception that only passes another one on is listed among the causes instead."""
    outer, (own, _, rest) = java.read(text, site), text.partition("\nCaused by: ")
    repeats = own.partition(": ")[2].partition("\n")[0] == rest.partition("\n")[0]
    if not (outer and rest and (repeats or _WRAPPER.match(own))):
        return outer
    if (inner := _root_cause(rest, site)) is None:
        return outer
    frames = (*(frame for frame in outer.frames if frame not in inner.frames), *inner.frames)
    return replace(inner, frames=frames, causes=(*inner.causes, Chained(outer.type)))
