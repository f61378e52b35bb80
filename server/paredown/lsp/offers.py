"""What the user can click: the commands for a test, and those for a job."""

from lsprotocol import types

from paredown.lsp import wording
from paredown.lsp.editor import as_text
from paredown.lsp.minimization import Minimization
from paredown.lsp.outline import Function
from paredown.lsp.protocol import (
    Apply,
    BugReport,
    ConfirmFix,
    MinimizeTest,
    Position,
    Run,
    Save,
    Stop,
)

MINIMIZE = "Minimize failing test"


def minimize(
    uri: str, function: Function, test: str | None = None, title: str = MINIMIZE
) -> types.Command:
    return MinimizeTest(uri, Position(function.name_line, 0), test).titled(as_text(title))


def case_of(test: str, function: Function) -> str:
    """What sets it apart from the function: `[empty]`, or the whole name if it is inherited."""
    return wording.brief(test.removeprefix(function.name))


def job_commands(job: Minimization, *, copies: bool) -> list[types.Command]:
    """`copies` says whether the editor has a way to put text on the clipboard."""
    if job.running:
        stop = "Stopping…" if job.stop.is_set() else "Stop"
        return [Stop(job.id).titled(f"{wording.figures(job)} · {stop}")]
    if job.report is None:
        return []
    return [
        Apply(job.id, "add").titled("Add to file"),
        Apply(job.id, "replace", ask=True).titled("Replace file"),
        Save(job.id).titled("Save as new file"),
        BugReport(job.id).titled("Copy bug report" if copies else "Open bug report"),
        Run(job.id).titled("Run it"),
        ConfirmFix(job.id).titled("Confirm the fix"),
    ]
