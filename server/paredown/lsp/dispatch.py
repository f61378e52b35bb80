"""Carries out a command, whether the editor sent it or the user chose it in a dialogue."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from paredown.core.errors import ParedownError
from paredown.jobs.events import Failed
from paredown.lsp.editor import Editor
from paredown.lsp.protocol import Command

_Command = TypeVar("_Command", bound=Command)
Answer = dict[str, Any] | None


class Dispatcher:
    def __init__(self, server: LanguageServer, editor: Editor) -> None:
        self._server = server
        self._editor = editor
        self._handlers: dict[type[Command], Callable[[Any], Awaitable[Answer]]] = {}
        self._going_on: set[Command] = set()

    def at_once(
        self, kind: type[_Command], handle: Callable[[_Command], Awaitable[Answer]]
    ) -> None:
        """For a command whose answer is ready without a run or a question."""
        self._handlers[kind] = handle

        @self._server.command(kind.name)
        async def execute(*arguments: Any) -> Answer:
            try:
                (command,) = msgspec.convert(arguments, tuple[kind])  # type: ignore[valid-type]
            except msgspec.ValidationError as error:
                raise JsonRpcInvalidParams(f"{kind.name} takes one object: {error}") from error
            return await self.run(command)

    def later(
        self,
        kind: type[_Command],
        work: Callable[[_Command], Awaitable[object]],
        *,
        once: bool = False,
    ) -> None:
        """For one that goes on after its answer. With `once`, a double click counts as one."""

        async def do(command: _Command) -> None:
            try:
                await work(command)
            finally:
                self._going_on.discard(command)

        async def start(command: _Command) -> None:
            if command not in self._going_on:
                self._going_on.update([command] * once)
                self._editor.in_background(do(command))

        self.at_once(kind, start)

    async def run(self, command: Command) -> Answer:
        try:
            return await self._handlers[type(command)](command)
        except ParedownError as refusal:
            self._editor.refuse(Failed.of(refusal))
            return None
