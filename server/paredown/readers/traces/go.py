"""Go's panics, and what `go test` prints of a failing test."""

import re

from paredown.core.outcome import Failure, Frame
from paredown.readers.traces.site import Site

_PANIC = re.compile(
    r"^(panic|fatal error): (.*(?:\n(?!\[signal |\tpanic: |goroutine |runtime stack:).*)*)", re.M
)
_GOROUTINE = re.compile(r"^goroutine \d+ .*:\n((?:.+\n?)+)", re.M)
_FRAME = re.compile(r"^(?!created by )(\S+?)\([^()]*\)\n\t(.+):(\d+)(?: .*)?$", re.M)
_RUNTIME = re.compile(r"(?:runtime|testing|internal)[./]|panic$")
_FAILED = re.compile(r"^ *--- FAIL: (\S+)", re.M)
_LOGGED = re.compile(r"^( +)(\S+\.go):(\d+): (.*(?:\n\1 +.*)*)", re.M)


def frames(text: str, site: Site) -> tuple[Frame, ...]:
    """Of the first goroutine that has any."""
    stacks = (
        site.frames(
            (file, line, function.rpartition("/")[2].partition(".")[2])
            for function, file, line in _FRAME.findall(goroutine)[::-1]
            if not _RUNTIME.match(function)
        )
        for goroutine in _GOROUTINE.findall(text)
    )
    return next(filter(None, stacks), ())


def read(text: str, site: Site) -> Failure | None:
    panic = _PANIC.search(text)
    if panic and _GOROUTINE.search(text, panic.end()):
        message = re.sub(r" \[recovered.*\]$", "", panic[2].rstrip())
        return Failure("call", panic[1], site.normalize(message), frames(text[panic.end() :], site))
    if not (failed := _FAILED.search(text)):
        return None
    logged = _LOGGED.search(text, failed.end()) or _LOGGED.search(text)
    place = site.frames([(site.located(logged[2]), logged[3], "")]) if logged else ()
    message = site.normalize(logged[4]) if logged else ""
    return Failure("call", "FAIL", message, place, subtest=failed[1], is_assertion=True)
