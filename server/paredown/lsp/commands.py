"""The server's commands. Each is answered at once; whatever takes a run goes on afterwards."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from paredown.errors import ParedownError
from paredown.lsp import protocol
from paredown.lsp.checks import Checks
from paredown.lsp.editor import Editor
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.results import Results

_Command = TypeVar("_Command", bound=protocol.Command)
_Answer = dict[str, str] | None


def register_commands(
    server: LanguageServer, editor: Editor, minimizer: Minimizer, results: Results, checks: Checks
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

    async def minimize(command: protocol.MinimizeTest) -> _Answer:
        return {"job": (await minimizer.start(command)).id}

    async def find_failures(command: protocol.FindFailures) -> None:
        editor.in_background(checks.find_failures(command.uri))

    async def stop(command: protocol.Stop) -> None:
        minimizer.get(command.job).stop.set()

    async def apply(command: protocol.Apply) -> None:
        job = minimizer.get(command.job)
        adds = command.mode == "add"
        editor.in_background(results.add(job) if adds else results.replace(job, ask=command.ask))

    async def save(command: protocol.Save) -> None:
        editor.in_background(results.save(minimizer.get(command.job)))

    async def bug_report(command: protocol.BugReport) -> _Answer:
        return {"markdown": results.bug_report(minimizer.get(command.job))}

    async def run(command: protocol.Run) -> None:
        editor.in_background(checks.run(minimizer.get(command.job)))

    async def confirm_fix(command: protocol.ConfirmFix) -> None:
        editor.in_background(checks.confirm_fix(minimizer.get(command.job)))

    register(protocol.MinimizeTest, minimize)
    register(protocol.FindFailures, find_failures)
    register(protocol.Stop, stop)
    register(protocol.Apply, apply)
    register(protocol.Save, save)
    register(protocol.BugReport, bug_report)
    register(protocol.Run, run)
    register(protocol.ConfirmFix, confirm_fix)
