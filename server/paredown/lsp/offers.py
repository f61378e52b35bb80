"""What the user can click: the commands for a test, and those for a job."""

from lsprotocol import types

from paredown.languages.registry import semantics_at
from paredown.lsp import wording
from paredown.lsp.editor import as_text
from paredown.lsp.minimization import Minimization
from paredown.lsp.outline import Function
from paredown.lsp.protocol import (
    REGRESSION,
    Apply,
    BugReport,
    ConfirmFix,
    ExportProjectCommand,
    FindChangeCommand,
    MinimizeRegression,
    MinimizeTest,
    NearestPassing,
    Position,
    ResumeCommand,
    Run,
    Save,
    Show,
    Stop,
)

MINIMIZE = "Minimize failing test"
_CHANGES_LISTED = 8


def minimize(
    uri: str, function: Function, test: str | None = None, title: str = MINIMIZE
) -> types.Command:
    return MinimizeTest(uri, Position(function.name_line, 0), test).titled(as_text(title))


def investigations(uri: str, function: Function) -> list[types.Command]:
    position = Position(function.name_line, 0)
    return [
        MinimizeRegression(uri, position).titled(REGRESSION),
        FindChangeCommand(uri, position).titled("Which change broke this?"),
        ExportProjectCommand(uri, position).titled("Export minimal project…"),
    ]


def case_of(test: str, function: Function) -> str:
    """What sets it apart from the function: `[empty]`, or the whole name if it is inherited."""
    return wording.brief(test.removeprefix(function.name.partition("::${")[0]).removeprefix("::"))


def job_commands(job: Minimization, *, copies: bool) -> list[types.Command]:
    """`copies` says whether the editor has a way to put text on the clipboard."""
    if job.running:
        stop = "Stopping…" if job.stop.is_set() else "Stop"
        return [Stop(job.id).titled(f"{wording.figures(job)} · {stop}")]
    if job.report is None:
        return []
    report = BugReport(job.id).titled("Copy bug report" if copies else "Open bug report")
    resume = (
        [ResumeCommand(job.report.path).titled("Resume")] if job.report.status == "stopped" else []
    )
    if job.kind.show:
        changes = enumerate(job.report.changes[:_CHANGES_LISTED])
        places = [Show(job.id, n).titled(as_text(wording.place(each))) for n, each in changes]
        shown = Show(job.id).titled("Show the packages" if job.report.packages else job.kind.show)
        return [*places, shown, report, *resume]
    is_a_test = job.kind.is_a_test
    offered = [
        (is_a_test, Apply(job.id, "add").titled("Add to file")),
        (job.source.is_shown, Apply(job.id, "replace", ask=True).titled("Replace file")),
        (can_be_saved(job), Save(job.id).titled("Save as new file")),
        (True, report),
        (is_a_test, Run(job.id).titled("Run it")),
        (is_a_test and not job.is_for_a_fix, ConfirmFix(job.id).titled("Confirm the fix")),
        (not job.report.difference, NearestPassing(job.id).titled("Nearest passing")),
    ]
    return [command for applies, command in offered if applies] + resume


def can_be_saved(job: Minimization) -> bool:
    path = job.source.path
    semantics = semantics_at(path.name)
    # A second file would declare the same names again, or be in no build.
    is_a_module = semantics.tests_share_files and path.parent.name != "tests"
    return job.kind.is_an_input or not (semantics.compiles_tests_together or is_a_module)
