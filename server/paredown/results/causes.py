"""The causes of a triage in brief, as every front end shows them."""

import re
from collections.abc import Sequence

from paredown.core.phrases import counted, listed
from paredown.results.report import Cause, Change, Report

_MOST_PLACES = 3


def in_all(report: Report) -> str:
    failures = sum(len(cause.tests) for cause in report.causes) + len(report.unexplained)
    words = f"{counted(failures, 'failure')}, {counted(len(report.causes), 'cause')}"
    return f"{words} so far, {len(report.unexplained)} without one" if report.unexplained else words


def where(cause: Cause) -> str:
    """The guilty lines, or the tests that must run first, or else the error."""
    if cause.changes:
        return listed(_places(cause.changes), _MOST_PLACES)
    if cause.after:
        return f"after {listed(cause.after, _MOST_PLACES)}"
    failure = cause.failure
    place = f" at {failure.raised_in.rpartition(' in ')[0]}" if failure.raised_in else ""
    return f"{failure.type}{place}{' (a guess)' * (cause.guess and len(cause.tests) > 1)}"


def _places(changes: Sequence[Change]) -> list[str]:
    """Neighbours make one."""
    spans: list[tuple[str, int, int]] = []
    for change in changes:
        first, last = change.line, change.end_line
        if spans and spans[-1][0] == change.path and first <= spans[-1][2] + 1:
            _, first, before = spans.pop()
            last = max(before, last)
        spans.append((change.path, first, last))
    return [f"{path}:{first}" + f"-{last}" * (last > first) for path, first, last in spans]


def changed_lines(cause: Cause) -> str:
    """Its patch, without the headers and the context."""
    hunks = re.findall(r"(?m)^@@.*\n((?:[-+ \\].*\n?)*)", cause.patch)
    return "\n".join(line for h in hunks for line in h.splitlines() if line.startswith(("-", "+")))


def table(report: Report) -> str:
    rows = [("tests", "verdict", "cause", "first test")]
    rows += [(str(len(c.tests)), c.verdict, where(c), c.tests[0]) for c in report.causes]
    verdicts, places = (max(len(row[column]) for row in rows) for column in (1, 2))
    return "".join(f"{n:>5}  {v:<{verdicts}}  {p:<{places}}  {test}\n" for n, v, p, test in rows)
