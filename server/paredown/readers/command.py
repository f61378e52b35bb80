"""What a command's run amounts to."""

import re
from dataclasses import dataclass

from paredown.core.outcome import Failure, Kind, Outcome
from paredown.readers.record import CRASHES, Record, signal_name
from paredown.readers.traces import Site, diagnostics, printed, python
from paredown.readers.traces.error_line import (
    error_line,
    is_a_check,
    tells_of_a_crash,
    without_findings,
)
from paredown.sandbox.processes import Ending

_KILLS = ("SIGKILL", "SIGXCPU", "SIGXFSZ", "SIGTERM", "SIGALRM", "SIGHUP", "SIGINT")
_SHELLS_SIGNAL = 128
_TIMED_OUT = 124
_NOT_STARTED = (126, 127)
_KEPT = 4000
_READ = 2**19
_LONG_LINE = re.compile(r"^(.{4000}).+", re.MULTILINE)


@dataclass
class CommandRecord(Record):
    verdict: Outcome | None = None

    def outcome(self) -> Outcome:
        assert self.verdict
        return self.verdict


def outcome_of(ending: Ending, output: str, site: Site, under_timeout: bool = False) -> Outcome:
    """`under_timeout` says that the command uses the program `timeout`."""
    if len(output) > 2 * _READ:
        output = f"{output[:_READ]}\n{output[-_READ:]}"
    output = _LONG_LINE.sub(r"\1", output)
    if ending.status is None:
        return Outcome(Kind.KILLED, detail=ending.exceeded or "")
    # A signal is the same one whether or not a shell stands between.
    status = ending.status if ending.status >= 0 else _SHELLS_SIGNAL - ending.status
    name = signal_name(status - _SHELLS_SIGNAL)
    if status == 0:
        return Outcome(Kind.PASSED, exit_status=0)
    if name in _KILLS or (status == _TIMED_OUT and under_timeout):
        return Outcome(Kind.KILLED, detail=f"by {name or '`timeout`'}", exit_status=status)
    if status in _NOT_STARTED:
        return Outcome(Kind.DID_NOT_RUN, exit_status=status)
    failure, crashed = printed.read(output, site), name in CRASHES
    if crashed and failure and failure == next(diagnostics.errors(output, site), None):
        failure = failure if tells_of_a_crash(failure.message.partition("\n")[0]) else None
    if failure is None:
        if crashed:  # only the last words of a program that aborts say why
            earlier, _, last = output.rstrip().rpartition("\n")
            says_why = name == "SIGABRT" and not any(diagnostics.errors(last, site))
            output = (
                f"{without_findings(earlier)}\n{last}" if says_why else without_findings(output)
            )
        message = error_line(output, site, or_the_last=not crashed)
        kind, stack = (
            (name, python.dumped(output, site)) if crashed else (f"exit status {status}", ())
        )
        failure = Failure("call", kind, message, stack, is_assertion=is_a_check(message))
    return Outcome(Kind.FAILED, failure, exit_status=status)


def excerpt(output: str, pattern: str | None) -> str:
    """As little as will do for --match, since every outcome goes into the journal."""
    tail = output[-_KEPT:]
    if pattern is None:
        return tail
    if found := re.search(pattern, output, re.MULTILINE):
        start = output.rfind("\n", 0, found.start()) + 1
        tail = output[start : found.end() + _KEPT]
    return tail if bool(re.search(pattern, tail, re.MULTILINE)) == bool(found) else output
