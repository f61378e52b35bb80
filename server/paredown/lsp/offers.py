"""What the user can click: the commands for a test, and those for a job."""

from collections.abc import Sequence
from typing import NamedTuple

from lsprotocol import types

from paredown.languages.registry import semantics_at
from paredown.lsp import protocol, wording
from paredown.lsp.editor import as_text
from paredown.lsp.minimization import Minimization
from paredown.lsp.outline import Function

MINIMIZE, MORE = "Minimize failing test", "More…"
_CHANGES_LISTED, _LIKELY = 8, 2
_WIDEST_LENSES = 70
"""In letters. That many fit in half of a laptop's window, beside the side bar."""


class Offer(NamedTuple):
    title: str
    command: protocol.Command
    action: str = ""
    """Its name in `paredown.act`, if it is an action on a job."""
    icon: str = ""

    def as_command(self) -> types.Command:
        return self.command.titled(as_text(self.title))


def minimize(uri: str, line: int, test: str | None = None, title: str = MINIMIZE) -> Offer:
    return Offer(title, protocol.MinimizeTest(uri, protocol.Position(line, 0), test))


def investigations(uri: str, line: int) -> list[Offer]:
    position = protocol.Position(line, 0)
    return [
        Offer(protocol.REGRESSION, protocol.MinimizeRegression(uri, position)),
        Offer("Which change broke this?", protocol.FindChangeCommand(uri, position)),
        Offer("Export minimal project…", protocol.ExportProjectCommand(uri, position)),
        Offer("Find failing tests in this file", protocol.FindFailures(uri)),
    ]


def case_of(test: str, function: Function) -> str:
    """What sets it apart from the function: `[empty]`, or the whole name if it is inherited."""
    for start in (
        function.name,
        function.name.partition("::${")[0],
        function.name.rpartition("::")[0],
    ):
        if test.startswith((f"{start}[", f"{start}::")) or test == start:
            return wording.brief(test.removeprefix(start).removeprefix("::"))
    return wording.brief(test)


def for_job(job: Minimization, *, copies: bool) -> list[Offer]:
    """The likeliest first. `copies` says whether the editor can put text on the clipboard."""
    if job.running:
        stop = "Stopping…" if job.stop.is_set() else "Stop"
        return [Offer(f"{wording.figures(job)} · {stop}", protocol.Stop(job.id), "stop")]
    if (report := job.report) is None:
        return []
    resume = Offer("Resume", protocol.ResumeCommand(report.path), "resume", "debug-continue")
    title = "Copy bug report" if copies else "Open bug report"
    bug_report = Offer(title, protocol.BugReport(job.id), "report", "copy")
    others = _for_a_diff(job, bug_report) if job.has_a_diff else [*_findings(job), bug_report]
    return [resume, *others] if report.status == "stopped" else others


def showing(job: Minimization) -> Offer:
    packages = "Show the packages" if job.report and job.report.packages else None
    title = packages or job.kind.show or "Show the diff"
    return Offer(title, protocol.Open(job.id), "show", "diff" if job.has_a_diff else "book")


def short_version(job: Minimization) -> Offer:
    title = "Back to the full version" if job.is_short else "Take the short version"
    action = "full" if job.is_short else "short"
    return Offer(title, protocol.TakeShort(job.id, not job.is_short), action, "fold")


def likely(job: Minimization, *, copies: bool) -> list[Offer]:
    """Those that are worth a button, and then a way to the others."""
    offered = for_job(job, copies=copies)
    more = Offer(MORE, protocol.More(job.id), "more", "ellipsis")
    return [*offered[:_LIKELY], more] if len(offered) > _LIKELY + 1 else offered


def within_a_row(offered: Sequence[Offer], more: protocol.More, *, is_all: bool) -> list[Offer]:
    """An editor cuts off a row of lenses that is too wide."""

    def fits(row: Sequence[Offer]) -> bool:
        return len(" | ".join(each.title for each in row)) <= _WIDEST_LENSES

    if is_all and (len(offered) <= 1 or fits(offered)):
        return list(offered)
    rows = ([*offered[:count], Offer(MORE, more)] for count in range(len(offered), 1, -1))
    return next(filter(fits, rows), [*offered[:1], Offer(MORE, more)])


def can_be_saved(job: Minimization) -> bool:
    path = job.source.path
    semantics = semantics_at(path.name)
    # A second file would declare the same names again, or be in no build.
    is_a_module = semantics.tests_share_files and path.parent.name != "tests"
    return job.kind.name == "file" or not (semantics.compiles_tests_together or is_a_module)


def _for_a_diff(job: Minimization, bug_report: Offer) -> list[Offer]:
    report, is_a_test = job.result(), job.kind.name == "test"
    fails = is_a_test and not (job.is_for_a_fix or job.is_fixed)
    regression = protocol.RegressionFromFix(job.id)
    replace = protocol.Apply(job.id, "replace", ask=True)
    offered = [
        (
            job.is_fixed and not job.is_for_a_fix,
            Offer("Make the regression test", regression, "regression", "beaker"),
        ),
        (
            fails or job.is_for_a_fix,
            Offer("Add to file", protocol.Apply(job.id, "add"), "add", "add"),
        ),
        (
            is_a_test and not job.is_for_a_fix,
            Offer("Confirm the fix", protocol.ConfirmFix(job.id), "confirm", "check"),
        ),
        (is_a_test, Offer("Run it", protocol.Run(job.id), "run", "play")),
        (job.source.is_shown, Offer("Replace file", replace, "replace", "replace-all")),
        (can_be_saved(job), Offer("Save as new file", protocol.Save(job.id), "save", "save")),
        (True, bug_report),
        (bool(report.unverified), short_version(job)),
        (
            not report.difference,
            Offer("Nearest passing", protocol.NearestPassing(job.id), "nearest", "git-compare"),
        ),
    ]
    return [offer for applies, offer in offered if applies]


def _findings(job: Minimization) -> list[Offer]:
    changes = enumerate(job.result().changes[:_CHANGES_LISTED])
    places = [
        Offer(wording.place(change), protocol.Show(job.id, number), icon="go-to-file")
        for number, change in changes
    ]
    project = Offer("Open the project", protocol.OpenProject(job.id), "project", "empty-window")
    return [*places[:1], showing(job), *places[1:], *[project] * (job.kind.name == "project")]
