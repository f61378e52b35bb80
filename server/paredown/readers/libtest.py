"""Reads what `cargo test` prints. Stable Rust reports its build in JSON, but its tests as text."""

import re
from dataclasses import dataclass
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from paredown.core import jsontext
from paredown.core.outcome import Failure
from paredown.readers.messages import digest, headed
from paredown.readers.record import Result
from paredown.readers.traces import rust
from paredown.readers.traces.site import Site

_BUILT = re.compile(r'^\{"reason":"build-finished","success":true\}$', re.MULTILINE)
_PROGRESS = re.compile(
    r"^(?: *(?:Compiling|Download\w+|Updating|Locking|Adding|Blocking) |\{).*\n?", re.M
)
_STARTED = re.compile(r"^test (\S+)(?: - should panic)? \.\.\. (ignored(?:, .*)?$)?", re.MULTILINE)
_SUMMARY = re.compile(r"(?:^failures:\n((?: {4}\S+\n)+))?\n^test result: ", re.MULTILINE)
_SECTION = re.compile(r"^---- (\S+) stdout ----\n", re.MULTILINE)
_SIGNAL = re.compile(
    r"process didn't exit successfully: .*\(signal: \d+, (SIG(?:SEGV|ABRT|BUS|ILL|FPE))"
)
_RETURNED = re.compile(r"^Error: ((?s:.*?))(?:\n+Stack backtrace:|\Z)", re.MULTILINE)
_NO_PANIC = "note: test did not panic as expected"
_PANIC = re.compile(r"^thread '(.*?)'(?: \(\d+\))? panicked at .*\n", re.MULTILINE)
_AFTER_A_MESSAGE = re.compile(r"^(?:stack backtrace:|note: run with `RUST_)", re.MULTILINE)
_TRIPS = re.compile(
    r"attempt to (?!subtract)\w+.* overflow|(?:\w+ )?byte index \d+ is not a char boundary"
)
"""Not a bad index, a count below zero or a division by zero: missing data can cause those."""


class _Diagnostic(msgspec.Struct):
    level: str
    rendered: str | None = None


class _Message(msgspec.Struct):
    message: _Diagnostic | None = None


@dataclass(frozen=True)
class LibtestRun:
    name: str
    outcome: str
    """`passed`, `failed`, `skipped` or `unfinished`."""
    text: str = ""


def build_errors(log: str) -> str | None:
    """None if it built. Warnings are left out, or --match would find their lines of source."""
    if _BUILT.search(log):
        return None
    lines = (line for line in log.split("\n") if line.startswith('{"reason":"compiler-message"'))
    try:
        said = [jsontext.decode(line, _Message).message for line in lines]
    except msgspec.DecodeError:  # it was ended in mid-line
        said = []
    errors = [each.rendered or "" for each in said if each and each.level.startswith("error")]
    return "".join(errors) or _PROGRESS.sub("", log)


def tests_in(log: str) -> list[LibtestRun]:
    """They must have run one at a time, with their output captured."""
    log = _BUILT.split(log, maxsplit=1)[-1]
    summary = next(reversed([*_SUMMARY.finditer(log)]), None)
    body = log[: summary.start()] if summary else log
    sections = [*_SECTION.finditer(body)]
    ends = [*(section.start() for section in sections), len(body)][1:]
    printed = {s[1]: body[s.end() : end] for s, end in zip(sections, ends, strict=True)}
    failed = (summary[1] or "").split() if summary else []
    started = [*_STARTED.finditer(body, 0, sections[0].start() if sections else len(body))]
    found = []
    for test, following in pairwise([*started, None]):
        assert test
        rest = body[test.end() : following.start() if following else None]
        if test[2]:
            found.append(LibtestRun(test[1], "skipped", test[2]))
        elif test[1] in failed or (not summary and following and rest.endswith("FAILED\n")):
            found.append(LibtestRun(test[1], "failed", printed.get(test[1], "")))
        else:
            found.append(
                LibtestRun(test[1], "passed")
                if summary or following
                else LibtestRun(test[1], "unfinished", rest)
            )
    return found


def result_of(ran: LibtestRun, package: Site, workspace: Site) -> Result:
    """A backtrace's paths start at the package, and a panic's own at the workspace."""
    if ran.outcome == "failed":
        return Result("failed", "call", ran.text, _failure(ran, package, workspace))
    if ran.outcome != "unfinished":
        return Result(ran.outcome, "call", ran.text)
    if signal := _SIGNAL.search(ran.text):
        failure = rust.read(ran.text, package) or Failure("call", signal[1], "")
        return Result("failed", "call", ran.text, failure)
    return Result("unfinished", "call", "the test exited early")


def _failure(ran: LibtestRun, package: Site, workspace: Site) -> Failure:
    if _NO_PANIC in ran.text:
        return Failure("call", "no panic", _NO_PANIC.removeprefix("note: "), is_assertion=True)
    panics, returned = [*_PANIC.finditer(ran.text)], [*_RETURNED.finditer(ran.text)]
    if returned and not (panics and panics[-1].start() > returned[-1].start()):
        said = returned[-1][1]
        return Failure("call", "Err", package.normalize(said), values=digest(said, package))
    # Earlier panics of the test's own thread were caught. One of another thread may be the cause.
    own = [panic for panic in panics if panic[1] in (ran.name, "main")][-1:] or panics[:1]
    text = ran.text[own[0].start() :] if own else ""
    if not (failure := rust.read(text, workspace)):
        return Failure("call", "failure", package.normalize(ran.text))
    said = _AFTER_A_MESSAGE.split(ran.text[own[0].end() :])[0] or failure.message
    return replace(
        failure,
        message=headed(said, package),
        frames=rust.frames(text, package) or failure.frames,
        values=digest(said, package),
        is_crash=bool(_TRIPS.match(said)),
    )
