"""What a triage has found, for a terminal: the table, and then each cause with its test."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from paredown.core.phrases import counted
from paredown.results.causes import changed_lines, table
from paredown.results.report import Cause, Report
from paredown.results.summary import failure_of

_MOST_CAUSES, _MOST_LINES, _LONGEST_MESSAGE = 10, 25, 200


def causes_in_words(report: Report) -> str:
    parts = [table(report)] if report.causes else []
    parts += ["\n".join(_in_full(report, cause)) + "\n" for cause in report.causes[:_MOST_CAUSES]]
    return "\n".join(parts)


def _in_full(report: Report, cause: Cause) -> Iterator[str]:
    yield f"{counted(len(cause.tests), 'test')}, {cause.verdict}: {cause.tests[0]}"
    yield f"  {failure_of(cause, _LONGEST_MESSAGE)}"
    yield f"  {cause.explanation}"
    if cause.patch:
        yield _block(changed_lines(cause))
    if cause.text:
        yield _block(cause.text)
    if cause.result:
        yield f"\n  Result: {Path(report.path, cause.result)}"


def _block(text: str) -> str:
    lines = text.strip("\r\n").splitlines()
    if (more := len(lines) - _MOST_LINES) > 0:
        lines[_MOST_LINES:] = [f"and {counted(more, 'more line')}"]
    return indent("\n".join(["", *lines]), "    ")
