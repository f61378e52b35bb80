"""The server's commands. Each is answered at once; whatever takes a run goes on afterwards."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from paredown.core.errors import ParedownError, bad_input
from paredown.lsp import memory, protocol
from paredown.lsp.checks import Checks
from paredown.lsp.choices import Choices
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor, as_text
from paredown.lsp.findings import show_finding
from paredown.lsp.minimization import Minimization
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.results import Results
from paredown.lsp.starting import Starter

_Command = TypeVar("_Command", bound=protocol.Command)
_Answer = dict[str, Any] | None


def register_commands(
    server: LanguageServer,
    editor: Editor,
    documents: Documents,
    minimizer: Minimizer,
    starter: Starter,
    choices: Choices,
    results: Results,
    checks: Checks,
) -> None:
    def register(kind: type[_Command], handle: Callable[[_Command], Awaitable[_Answer]]) -> None:
        @server.command(kind.name)
        async def execute(*arguments: Any) -> _Answer:
            try:
                (command,) = msgspec.convert(arguments, tuple[kind])  # type: ignore[valid-type]
                return await handle(command)
            except msgspec.ValidationError as error:
                raise JsonRpcInvalidParams(f"{kind.name} takes one object: {error}") from error
            except ParedownError as refusal:
                editor.refuse(refusal.message)
                return None

    def test_job(job: str) -> Minimization:
        if not (found := minimizer.get(job)).kind.is_a_test:
            raise bad_input("usage", "That is only for a reduced test. Minimize a test first.")
        return found

    async def at_test(command: protocol.AtATest) -> _Answer:
        return {"job": (await starter.at_test(command)).id}

    async def minimize_regression(command: protocol.MinimizeRegression) -> _Answer:
        if not command.broken:
            editor.in_background(starter.ask_for_the_bug(command))
            return None
        return {"job": (await starter.as_regression(command, command.broken)).id}

    async def minimize_file(command: protocol.MinimizeFile) -> _Answer:
        if command.command is None and command.reader is None:
            editor.in_background(starter.ask_about(command.uri))
            return None
        return {"job": starter.on_file(command).id}

    async def file_choices(command: protocol.FileChoices) -> _Answer:
        file = documents.any_file(command.uri)
        titled = [way.titled(as_text(title)) for title, way in (await choices.of(file)).items()]
        return {
            "choices": protocol.to_json(titled),
            "command": memory.recall("commands", file.path),
        }

    async def nearest_passing(command: protocol.NearestPassing) -> _Answer:
        return {"job": starter.nearest_passing(minimizer.get(command.job)).id}

    async def resume(command: protocol.ResumeCommand) -> _Answer:
        return {"job": (await starter.resume(command.result)).id}

    async def show(command: protocol.Show) -> None:
        job = minimizer.get(command.job)
        editor.in_background(show_finding(editor, job, command.change, take_focus=True))

    async def find_failures(command: protocol.FindFailures) -> None:
        editor.in_background(checks.find_failures(command.uri))

    async def stop(command: protocol.Stop) -> None:
        minimizer.get(command.job).stop.set()

    async def apply(command: protocol.Apply) -> None:
        adds = command.mode == "add"
        job = test_job(command.job) if adds else minimizer.get(command.job)
        editor.in_background(results.add(job) if adds else results.replace(job, ask=command.ask))

    async def save(command: protocol.Save) -> None:
        editor.in_background(results.save(minimizer.get(command.job)))

    async def bug_report(command: protocol.BugReport) -> _Answer:
        return {"markdown": results.bug_report(minimizer.get(command.job))}

    async def run(command: protocol.Run) -> None:
        editor.in_background(checks.run(test_job(command.job)))

    async def confirm_fix(command: protocol.ConfirmFix) -> None:
        async def confirm(job: Minimization) -> None:
            if await checks.confirm_fix(job) and not job.is_for_a_fix:
                await starter.offer_a_regression_test(job)

        editor.in_background(confirm(test_job(command.job)))

    register(protocol.MinimizeTest, at_test)
    register(protocol.MinimizeRegression, minimize_regression)
    register(protocol.FindChangeCommand, at_test)
    register(protocol.ExportProjectCommand, at_test)
    register(protocol.MinimizeFile, minimize_file)
    register(protocol.FileChoices, file_choices)
    register(protocol.NearestPassing, nearest_passing)
    register(protocol.ResumeCommand, resume)
    register(protocol.Show, show)
    register(protocol.FindFailures, find_failures)
    register(protocol.Stop, stop)
    register(protocol.Apply, apply)
    register(protocol.Save, save)
    register(protocol.BugReport, bug_report)
    register(protocol.Run, run)
    register(protocol.ConfirmFix, confirm_fix)
