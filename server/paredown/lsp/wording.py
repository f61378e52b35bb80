"""A job's state in words."""

import time
from pathlib import Path

from paredown.core.phrases import counted, listed
from paredown.lsp.minimization import Minimization
from paredown.results.report import Change, Report
from paredown.results.summary import failure_of, packages_in_brief

_LONGEST_MESSAGE = 160
_PLACES_NAMED = 3


def brief(message: str) -> str:
    line = message.strip().partition("\n")[0]
    return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}…"


def name_of(job: Minimization) -> str:
    return job.test or job.source.path.name


def doing(job: Minimization) -> str:
    return f"{job.kind.doing} {name_of(job)}"


def place(change: Change) -> str:
    if change.kind not in ("added", "changed", "removed"):
        return f"{change.path} ({change.kind})"
    last = f"-{change.end_line}" if change.end_line > change.line else ""
    return f"{change.path}:{change.line}{last}"


def sizes(job: Minimization) -> str:
    if job.kind.is_a_tree and job.report:
        return f"{job.report.files_before} → {counted(len(job.report.files), 'file')}"
    if job.kind.is_a_tree or not job.source.is_shown or job.lines_before == 1:
        return f"{job.bytes_before:,} → {job.bytes:,} bytes"
    return f"{job.lines_before} → {counted(job.lines, 'line')}"


def figures(job: Minimization) -> str:
    """Such as `412 → 9 lines · 23 runs · 1.8 s`."""
    if not (job.lines_before or job.bytes_before):
        return "Starting…"
    seconds = job.report.seconds if job.report else time.monotonic() - job.began
    return f"{sizes(job)} · {counted(job.runs, 'run')} · {seconds:.1f} s"


def failure(report: Report) -> str:
    return failure_of(report, _LONGEST_MESSAGE)


def summary(job: Minimization) -> str:
    report = job.result()
    caveat = {
        "minimal": "",
        "stopped": " Stopped early, so it may shrink further.",
        "unconfirmed": " A plain run did NOT confirm it.",
    }[report.status]
    if report.changes:
        places = listed([place(change) for change in report.changes], _PLACES_NAMED)
        return f"{name_of(job)} was broken by {places}.{caveat} {failure(report)}"
    if report.packages is not None:
        return f"{name_of(job)}: {packages_in_brief(report.packages)}.{caveat} {report.explanation}"
    if report.unproven:
        caveat += (
            f" {counted(report.unproven, 'statement')} stayed unproven; once it is fixed, "
            "minimize it as a regression test."
        )
    if job.kind.is_a_tree:
        caveat += f" The project is in {Path(report.path, 'files')}."
    if report.difference:
        caveat += " The diff leads from the nearest version that passes to the one that fails."
    return f"{name_of(job)}: {sizes(job)}.{caveat} {failure(report)} — {report.explanation}"
