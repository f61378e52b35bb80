"""What a Go test's output says of its failure."""

import re
from functools import cache, lru_cache
from pathlib import Path
from textwrap import dedent

from msgspec.structs import replace

from paredown.core.encoding import to_text
from paredown.core.outcome import Failure, Frame
from paredown.readers.go.events import GoTestRun
from paredown.readers.messages import digest, headed
from paredown.readers.traces import go
from paredown.readers.traces.site import Site

_MESSAGE = re.compile(r" {4}([^\s:][^:\n]*\.go):(\d+): (.*(?:\n {8}.*)*)")
_FAILS = re.compile(
    r"\.(?:Error|Fatal|Fail)(?:f|Now)?\([^)]|\.Fail(?:Now)?\(|\b(?:assert|require)\."
)
_LOGS = re.compile(r"\.(?:Log|Skip)f?\(")
_TO_ITS_END = r"(?:.*\}\s*$|(?s:.*?)^\})"
_TESTIFY_TRACE = re.compile(r"^\tError Trace:\t(.*\n(?:\t +\t.*\n)*)", re.M)
_TESTIFY_NOISE = re.compile(r"^\tTest: +\t.*\n?|^\tError: +\t|^\t +\t|^\t", re.M)
TIMED_OUT = "panic: test timed out after "
_RECOVERED = "test panicked: "
_TRIPS = re.compile(r"stack overflow")
"""Not a bad index or a division by zero, which missing data can cause in correct code too."""


def failure_of(test: GoTestRun, has_failed_subtests: bool, site: Site) -> Failure | None:
    """Its own first one. A parent also fails when a subtest does."""
    if test.crash.startswith(TIMED_OUT):
        return None
    output = test.output.partition(test.crash[:200])[0] if test.crash else test.output
    messages: dict[bool | None, Failure] = {}
    read = cache(lambda path: _text_of(site.root / path))
    for file, line, said in _MESSAGE.findall(output) if test.verdict != "pass" else ():
        place = site.frames([(site.located(file), line, "")])
        text = re.sub(r"\n {8}", "\n", said)
        is_marked = bool(_TESTIFY_TRACE.search(text)) or text.startswith(_RECOVERED)
        fails = is_marked or (_fails(read(place[0].path), int(line)) if place else None)
        if fails not in messages:
            messages[fails] = _reported(text, place, site)
        if fails:
            break
    if True in messages and (test.verdict == "fail" or test.crash):
        return messages[True]
    if crash := _panic(test.crash, site):
        return crash
    if test.verdict != "fail" or has_failed_subtests:
        return None
    said = output if test.name.startswith("Example") else ""
    return messages.get(None) or _reported(said, (), site)


def _text_of(file: Path) -> str:
    return to_text(file.read_bytes()) if file.is_file() else ""


@lru_cache(maxsize=64)  # a test may log from one line again and again
def _fails(source: str, line: int) -> bool | None:
    """go prints t.Log as it does t.Error, so only the source tells them apart. None if not."""
    code = "".join(source.split("\n")[line - 1 : line])
    names = "|".join(re.findall(r"(\w+)\(", code)) or "(?!)"
    helpers = re.findall(rf"(?m)^func (?:\(.*?\) )?(?:{names})[(\[]{_TO_ITS_END}", source)
    for text in (code, *helpers):
        if _FAILS.search(text):
            return True
        if _LOGS.search(text):
            return False
    return None


def _reported(text: str, frames: tuple[Frame, ...], site: Site) -> Failure:
    if text.startswith(_RECOVERED):
        trace = text.replace(_RECOVERED, "panic: ", 1)
        if panic := _panic(trace, site):
            return panic
    if calls := _TESTIFY_TRACE.search(text):
        places = re.findall(r"([^\t\n]+):(\d+)$", calls[1], re.M)[::-1]
        frames = site.frames((site.located(file), line, "") for file, line in places) or frames
        text = _TESTIFY_NOISE.sub("", text[calls.end() :])
    message = headed(dedent(text), site)
    return Failure("call", "FAIL", message, frames, values=digest(text, site), is_assertion=True)


def _panic(trace: str, site: Site) -> Failure | None:
    if not (failure := go.read(trace, site)) or failure.is_assertion:
        return None
    trips = _TRIPS.match(failure.message)
    in_the_code = failure.frames and not failure.frames[-1].path.endswith("_test.go")
    return replace(failure, is_crash=bool(trips and in_the_code))
