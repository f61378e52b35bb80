"""The server's commands. Each is answered at once; whatever takes a run goes on afterwards."""

from paredown.core.errors import bad_input
from paredown.lsp import memory, protocol
from paredown.lsp.acting import Acting
from paredown.lsp.board import Board
from paredown.lsp.checks import Checks
from paredown.lsp.dispatch import Answer, Dispatcher
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.findings import Findings
from paredown.lsp.inputs import Inputs
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.results import Results
from paredown.lsp.starting import Starter


def register_starts(
    on: Dispatcher,
    editor: Editor,
    documents: Documents,
    board: Board,
    starter: Starter,
    inputs: Inputs,
) -> None:
    """The commands that start a job. One that must ask the user first has no job to answer."""

    async def at_test(command: protocol.AtATest) -> Answer:
        return _named(await starter.at_test(command))

    async def minimize_regression(command: protocol.MinimizeRegression) -> Answer:
        if not command.broken:
            editor.in_background(starter.ask_for_the_bug(command))
            return None
        return _named(await starter.as_regression(command, command.broken))

    async def export(command: protocol.ExportProjectCommand) -> Answer:
        return _named(await starter.export(command))

    async def triage(command: protocol.TriageCommand) -> Answer:
        return _named(await starter.triage(command))

    async def minimize_file(command: protocol.MinimizeFile) -> Answer:
        if command.command is None and command.reader is None:
            editor.in_background(inputs.ask_about(command.uri))
            return None
        return _named(inputs.start(command))

    async def file_choices(command: protocol.FileChoices) -> Answer:
        file = documents.any_file(command.uri)
        ways = (await inputs.choices(file)).items()
        return {
            "choices": protocol.to_json([Offer(*way).as_command() for way in ways]),
            "command": memory.recall("commands", file.path),
        }

    async def nearest_passing(command: protocol.NearestPassing) -> Answer:
        return _named(starter.nearest_passing(board.get(command.job)))

    async def resume(command: protocol.ResumeCommand) -> Answer:
        return _named(await starter.resume(command.result))

    on.at_once(protocol.MinimizeTest, at_test)
    on.at_once(protocol.MinimizeRegression, minimize_regression)
    on.at_once(protocol.FindChangeCommand, at_test)
    on.at_once(protocol.ExportProjectCommand, export)
    on.at_once(protocol.TriageCommand, triage)
    on.at_once(protocol.MinimizeFile, minimize_file)
    on.at_once(protocol.FileChoices, file_choices)
    on.at_once(protocol.NearestPassing, nearest_passing)
    on.at_once(protocol.ResumeCommand, resume)
    on.later(
        protocol.RegressionFromFix,
        lambda command: starter.regression_from_fix(_a_test(board.get(command.job))),
        once=True,
    )


def register_actions(
    on: Dispatcher,
    board: Board,
    acting: Acting,
    findings: Findings,
    results: Results,
    checks: Checks,
) -> None:
    """The commands on a job or its result."""
    job = board.get

    async def stop(command: protocol.Stop) -> None:
        job(command.job).stop.set()

    async def take_short(command: protocol.TakeShort) -> None:
        results.take(job(command.job), short=command.short)

    async def apply(command: protocol.Apply) -> None:
        if command.mode == "add":
            await results.add(_a_test(job(command.job)))
        else:
            await results.replace(job(command.job), ask=command.ask)

    async def bug_report(command: protocol.BugReport) -> Answer:
        return {"markdown": results.bug_report(job(command.job))}

    on.at_once(protocol.Stop, stop)
    on.at_once(protocol.TakeShort, take_short)
    on.at_once(protocol.BugReport, bug_report)
    on.later(protocol.ActCommand, acting.act)
    on.later(protocol.More, acting.more)
    on.later(protocol.Open, lambda c: findings.open(job(c.job)))
    on.later(protocol.OpenCause, lambda c: findings.open_cause(job(c.job), c.cause))
    on.later(protocol.OpenProject, lambda c: findings.open_project(job(c.job)))
    on.later(protocol.Show, lambda c: findings.show(job(c.job), c.change, c.cause))
    on.later(protocol.ShowTest, lambda c: findings.show_test(job(c.job), c.test))
    on.later(protocol.Apply, apply, once=True)
    on.later(protocol.Save, lambda c: results.save(job(c.job)), once=True)
    on.later(protocol.FindFailures, lambda c: checks.find_failures(c.uri), once=True)
    on.later(protocol.Run, lambda c: checks.run(_a_test(job(c.job))), once=True)
    on.later(protocol.ConfirmFix, lambda c: checks.confirm_fix(_a_test(job(c.job))), once=True)


def _named(job: Minimization | None) -> Answer:
    return {"job": job.id} if job else None


def _a_test(job: Minimization) -> Minimization:
    if job.kind.name != "test":
        raise bad_input("usage", "That is only for a reduced test. Minimize a test first.")
    return job
