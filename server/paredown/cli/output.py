"""Runs a job for a terminal: the result goes to standard output, all else to standard error."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path

from paredown.cli.causes import causes_in_words
from paredown.cli.findings import in_words
from paredown.cli.progress import Log, printable, progress_display
from paredown.core import jsontext
from paredown.core.encoding import for_display
from paredown.core.errors import UNGUARDED, interrupted
from paredown.core.phrases import counted
from paredown.jobs.client import JobProcess, unguarded
from paredown.jobs.events import Failed, Finding, Finished
from paredown.jobs.requests import Request
from paredown.results.folder import UNVERIFIED
from paredown.results.report import Report
from paredown.results.summary import SPARE, Marked, Shown, Summary, failure_of, headline, summarize

_MOST_BYTES_SHOWN, _LONGEST_MESSAGE = 4000, 200
_MOST_LINES_MARKED = 30
_SECONDS_TO_ABORT = 3


class Format(Enum):
    TEXT = auto()
    JSON = auto()
    EVENTS = auto()


def run_job(request: Request, form: Format) -> int:
    """Returns the exit status."""
    job, stops = JobProcess(request), list[float]()

    def stop(*_: object) -> None:
        stops.append(time.monotonic())
        if len(stops) > 2 and stops[-1] > stops[1] + _SECONDS_TO_ABORT:
            job.kill()
        job.stop()

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    with Log() if form is Format.EVENTS else progress_display() as display:
        for event in job.events():
            display.show(event)
            if form is Format.EVENTS and not isinstance(event, Failed):
                _print(jsontext.encode(event) + b"\n")
    if isinstance(event, Failed):
        if event.code == UNGUARDED and _agrees(event.message, "Run unconfined?"):
            return run_job(unguarded(request), form)
        was_killed = len(stops) > 2 and event.code == "crashed"
        return print_error(Failed.of(interrupted()) if was_killed else event, form)

    if isinstance(event, Finding):
        as_json = jsontext.encode(event, indent=2)
        _print((as_json if form is Format.JSON else printable(in_words(event)).encode()) + b"\n")
        return 0 if event.ok else 3

    assert isinstance(event, Finished)
    report, summary = event.report, _summary_of(event.report)
    if form is Format.JSON:
        _print(jsontext.encode(report, indent=2) + b"\n")
    elif form is Format.TEXT and report.kind == "triage":
        _print(printable(causes_in_words(report)).encode())
    elif form is Format.TEXT:
        if event.short and summary.spare:
            _print(summary.spare[0].short)
        else:
            _print_result(report, summary)
            print(printable("".join(map(_spare, summary.spare))), end="", file=sys.stderr)
        if report.difference:
            print(
                printable(f"\nThe nearest version that passes:\n{report.difference}"),
                end="",
                file=sys.stderr,
            )
    print(printable(_last_words(report, summary)), file=sys.stderr)
    return 130 if event.interrupted else 3 if report.status == "unconfirmed" else 0


def print_error(error: Failed, form: Format) -> int:
    """Being unable to write may be the very error."""
    if form is not Format.TEXT:
        fields = {"code": error.code, "message": error.message}
        with contextlib.suppress(OSError):
            _print(jsontext.encode({"error": fields}) + b"\n")
    with contextlib.suppress(OSError):
        print(printable(f"paredown: {error.message}"), file=sys.stderr)
    return error.exit_status


def _agrees(warning: str, question: str) -> bool:
    """False where there is nobody to ask."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    print(printable(f"{warning}\n{question} [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _summary_of(report: Report) -> Summary:
    def read(path: str) -> bytes:
        return file.read_bytes() if (file := Path(report.path, path)).is_file() else b""

    return summarize(report, read)


def _print_result(report: Report, summary: Summary) -> None:
    """A test, or a result that is one text, goes to standard output. Else the folder's path."""
    if summary.whole is not None:
        _show(summary.beside)
        _print(summary.whole)
        return
    if summary.overview:
        print(printable("\n".join(("", summary.overview.text, *summary.remarks))), file=sys.stderr)
    else:
        _show(summary.files)
    _print(os.fsencode(report.path) + b"\n")


def _show(files: Sequence[Shown]) -> None:
    for file in files:
        if len(file.data) <= _MOST_BYTES_SHOWN and not file.is_too_long:
            shown = file.data.hex(" ") if file.is_binary else for_display(file.data).rstrip()
            print(printable(f"# {file.path}\n{shown}\n"), file=sys.stderr)


def _spare(file: Marked) -> str:
    marked = [f"{n:>5} ? {line}" for n, (line, is_spare) in enumerate(file.lines, 1) if is_spare]
    if (more := len(marked) - _MOST_LINES_MARKED) > 0:
        marked[_MOST_LINES_MARKED:] = [f"{'':8}and {counted(more, 'more line')}"]
    return "\n".join(["", f"{SPARE}:", *marked, ""]) if marked else ""


def _last_words(report: Report, summary: Summary) -> str:
    if report.kind == "triage":
        more = f"To go on, run: paredown resume {report.path}\n" * (report.status != "minimal")
        cost = f"{report.runs} runs, {report.seconds:.1f} s"
        return f"\n{headline(report)}: {summary.sizes}; {cost}.\n{more}Result: {report.path}"
    short = [
        f"Short version, unverified ({counted(file.lines_after, 'line')}; --short prints it): "
        f"{Path(report.path, UNVERIFIED, file.path)}\n"
        for file in report.unverified[:1]
    ]
    return (
        f"\n{headline(report)}: {summary.sizes}; "
        f"{counted(report.candidates, 'candidate')}, {report.runs} runs, {report.seconds:.1f} s.\n"
        f"{failure_of(report, _LONGEST_MESSAGE)}\n"
        f"{' '.join(filter(None, (report.explanation, summary.advice)))}\n"
        f"{''.join(short)}"
        f"Result: {report.path}"
    )


def _print(data: bytes) -> None:
    with contextlib.suppress(BrokenPipeError):  # `| head`
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]
