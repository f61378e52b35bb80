"""A job's state in words."""

import time

from paredown.lsp.minimization import Minimization
from paredown.results.report import Report

_LONGEST_MESSAGE = 160


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def brief(message: str) -> str:
    line = message.strip().partition("\n")[0]
    return line if len(line) <= _LONGEST_MESSAGE else f"{line[:_LONGEST_MESSAGE]}…"


def name_of(job: Minimization) -> str:
    return job.test or job.source.path.name


def figures(job: Minimization) -> str:
    """Such as `412 → 9 lines · 23 runs · 1.8 s`."""
    if not job.lines_before:
        return "Starting…"
    seconds = job.report.seconds if job.report else time.monotonic() - job.began
    sizes = f"{job.lines_before} → {count(job.lines, 'line')}"
    return f"{sizes} · {count(job.runs, 'run')} · {seconds:.1f} s"


def failure(report: Report) -> str:
    message = brief(report.failure.message)
    return f"{report.failure.type}: {message}" if message else report.failure.type


def summary(job: Minimization) -> str:
    report = job.result()
    caveat = {
        "minimal": "",
        "stopped": " Stopped early, so it may shrink further.",
        "unconfirmed": " A plain run did NOT confirm it.",
    }[report.status]
    sizes = f"{job.lines_before} → {count(job.lines, 'line')}"
    return f"{name_of(job)}: {sizes}.{caveat} {failure(report)} — {report.explanation}"
