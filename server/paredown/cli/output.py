"""Runs a job for a terminal: the result goes to standard output, all else to standard error."""

import contextlib
import os
import signal
import sys
import time
from enum import Enum, auto
from pathlib import Path

from paredown.cli.findings import in_words
from paredown.cli.progress import Log, printable, progress_display
from paredown.core import jsontext
from paredown.core.encoding import for_display, is_binary
from paredown.core.errors import UNGUARDED, interrupted
from paredown.core.phrases import counted, listed
from paredown.jobs.client import Job, unguarded
from paredown.jobs.events import Failed, Finding, Finished
from paredown.jobs.requests import Request
from paredown.results import exports
from paredown.results.folder import PATCH
from paredown.results.report import ReducedFile, Report

_MOST_BYTES_SHOWN = 4000
_SECONDS_TO_ABORT = 3


class Format(Enum):
    TEXT = auto()
    JSON = auto()
    EVENTS = auto()


def run_job(request: Request, form: Format) -> int:
    """Returns the exit status."""
    job, stops = Job(request), list[float]()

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
    report = event.report
    if form is Format.JSON:
        _print(jsontext.encode(report, indent=2) + b"\n")
    elif form is Format.TEXT:
        _print_result(report)
        if report.difference:
            print(
                printable(f"\nThe nearest version that passes:\n{report.difference}"),
                end="",
                file=sys.stderr,
            )
    print(printable(_summary(report)), file=sys.stderr)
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


def _print_result(report: Report) -> None:
    if report.kind == "change":
        _print(Path(report.path, PATCH).read_bytes())
        return
    if report.kind == "project":
        told = (exports.drawn_tree(report), *exports.remarks(report))
        print(printable("\n".join(("", *told))), file=sys.stderr)
        _print(os.fsencode(report.path) + b"\n")
        return
    texts = {file.path: Path(report.path, "files", file.path).read_bytes() for file in report.files}
    binary = {file.path for file in report.files if _is_binary(report, file)}
    if len(texts) == 1 and not binary:
        _print(*texts.values())
        return
    for path, text in texts.items():
        if len(text) <= _MOST_BYTES_SHOWN and path not in report.long_support:
            shown = text.hex(" ") if path in binary else for_display(text).rstrip()
            print(printable(f"# {path}\n{shown}\n"), file=sys.stderr)
    _print(os.fsencode(report.path) + b"\n")


def _is_binary(report: Report, file: ReducedFile) -> bool:
    original = Path(report.path, "original", file.path)
    return report.kind == "file" and is_binary(original.read_bytes())


def _sizes(report: Report, file: ReducedFile) -> str:
    lines = f"{file.lines_before} -> {file.lines_after} lines"
    size = f"{file.bytes_before} -> {file.bytes_after} bytes"
    if report.kind != "file":
        return f"{file.path} {lines}"
    return f"{file.path} {size}" + f" ({lines})" * (not _is_binary(report, file))


def _summary(report: Report) -> str:
    failure, first_line = report.failure, report.failure.message.partition("\n")[0][:200]
    sizes = ", ".join(_sizes(report, file) for file in report.files)
    if report.kind == "project":
        sizes = exports.sizes(report)
    if report.kind == "change":
        places = [f"{change.path}:{change.line} ({change.kind})" for change in report.changes]
        sizes = listed(places, 10)
    return (
        f"\n{report.status.capitalize()}: {sizes}; {counted(report.candidates, 'candidate')}, "
        f"{report.runs} runs, {report.seconds:.1f} s.\n"
        f"{failure.type}{': ' * bool(first_line)}{first_line}\n"
        f"{report.explanation}\n"
        f"Result: {report.path}"
    )


def _print(data: bytes) -> None:
    with contextlib.suppress(BrokenPipeError):  # `| head`
        while data:
            data = data[os.write(sys.stdout.fileno(), data) :]
