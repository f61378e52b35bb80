"""What the server asks of the editor, within what that editor can do."""

import asyncio
import contextlib
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from paredown.core.errors import ParedownError, interrupted
from paredown.jobs.events import Failed
from paredown.lsp import protocol
from paredown.lsp.documents import Document
from paredown.lsp.lens_refresh import LensRefresh
from paredown.lsp.positions import edits_between, start_of
from paredown.lsp.refusals import explain, with_settings

# VS Code would draw `[text](command:...)` as a link that runs it, and `$(name)` as an icon.
_MARKUP = re.compile(r"(?<=\])(?=\((?:https?|command|file):)|(?<=\$)(?=\([\w~-]+\))", re.IGNORECASE)
_ERROR = types.MessageType.Error

Remedy = tuple[str, Callable[[], Awaitable[object]]]
"""A button's title, and what it does."""


def as_text(words: str) -> str:
    """Keep a test's name or message from being read as markup in a label or a message."""
    return _MARKUP.sub(" ", words)


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._tasks: set[asyncio.Task[object]] = set()
        self._diagnostics: dict[str, dict[str, list[types.Diagnostic]]] = {}
        self.refresh_lenses = LensRefresh(self._send_lens_refresh)

    @property
    def codec(self) -> PositionCodec:
        return self._server.workspace.position_codec

    @property
    def wants_updates(self) -> bool:
        return self._offers(protocol.UPDATES_CAPABILITY)

    @property
    def has_a_window(self) -> bool:
        """Whether it has the lists, boxes and views that LSP lacks."""
        return self._offers(protocol.WINDOW_CAPABILITY)

    def in_background(self, work: Coroutine[Any, Any, object]) -> None:
        """Do it after the command has been answered. If it is refused, the user is told why."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._report_error)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, as_text(message)))

    def notice(self, message: str) -> None:
        """A job's own words, which may name its options."""
        self.tell(with_settings(message))

    def refuse(self, refusal: Failed, *remedies: Remedy) -> None:
        """To stop is no error. A window also gets a button for each way on."""
        if refusal.code == interrupted().code:
            return
        explained = explain(refusal)
        if explained.details:
            self.log(explained.details)
        if not self.has_a_window:
            self.tell("\n".join(filter(None, (explained.text, explained.details))), _ERROR)
            return
        buttons = dict(remedies)
        if place := explained.place:
            uri, line = Path(place.path).as_uri(), start_of(place.line - 1)
            buttons[f"Go to line {place.line}"] = partial(
                self.show, uri, take_focus=True, selection=line
            )
        if name := explained.setting:
            buttons["Open the setting"] = partial(self.call, protocol.ShowSetting(name))
        if explained.details:
            buttons["Show the details"] = partial(self.call, protocol.ShowLog())

        async def offer() -> None:
            if answer := await self.choose(explained.text, list(buttons), _ERROR):
                await buttons[answer]()

        self.in_background(offer())

    async def agrees(self, warning: str, answer: str) -> bool:
        return await self.ask(warning, [answer, "Cancel"], types.MessageType.Warning) == answer

    async def ask(
        self, question: str, answers: list[str], kind: types.MessageType = types.MessageType.Info
    ) -> str | None:
        """Raises JsonRpcException if the editor cannot."""
        choices = [types.MessageActionItem(answer) for answer in answers]
        asked = types.ShowMessageRequestParams(kind, as_text(question), choices)
        choice = await self._server.window_show_message_request_async(asked)
        return choice.title if choice else None

    async def choose(
        self, question: str, answers: list[str], kind: types.MessageType = types.MessageType.Info
    ) -> str | None:
        with contextlib.suppress(JsonRpcException):
            return await self.ask(question, answers, kind)
        return None

    def log(self, message: str) -> None:
        self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    def notify(self, message: protocol.Message) -> None:
        self._server.protocol.notify(message.method, protocol.to_json(message))

    async def call(self, request: protocol.Message) -> object:
        """Only for an editor that has a window."""
        params = protocol.to_json(request)
        return await self._server.protocol.send_request_async(request.method, params)

    def diagnose(self, uri: str, diagnostics: list[types.Diagnostic], topic: str = "") -> None:
        """They take the place of the document's earlier ones on that topic."""
        topics = self._diagnostics.setdefault(uri, {})
        topics[topic] = diagnostics
        params = types.PublishDiagnosticsParams(uri, list(chain(*topics.values())))
        self._server.text_document_publish_diagnostics(params)

    def as_action(self, command: types.Command) -> types.CodeAction | types.Command:
        if not self._can("text_document.code_action.code_action_literal_support"):
            return command
        # A quick fix is what makes the light bulb appear.
        return types.CodeAction(command.title, types.CodeActionKind.QuickFix, command=command)

    async def show(
        self, uri: str, *, take_focus: bool, selection: types.Range | None = None
    ) -> None:
        params = types.ShowDocumentParams(uri, take_focus=take_focus, selection=selection)
        with contextlib.suppress(JsonRpcException):
            if (await self._server.window_show_document_async(params)).success:
                return
        self.tell(f"Open {uri} to see it.")

    async def rewrite(self, document: Document, text: str, label: str | None = None) -> bool:
        """One undoable edit, which the editor turns down if the document has moved on."""
        edits = edits_between(document.text, text, self.codec)
        if self._can("workspace.workspace_edit.document_changes"):
            target = types.OptionalVersionedTextDocumentIdentifier(document.uri, document.version)
            edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, edits)])
        else:
            edit = types.WorkspaceEdit(changes={document.uri: edits})
        params = types.ApplyWorkspaceEditParams(edit, label)
        return (await self._server.workspace_apply_edit_async(params)).applied

    @contextlib.asynccontextmanager
    async def progress(
        self, title: str, on_cancel: Callable[[], None]
    ) -> AsyncIterator[Callable[[str], None]]:
        """A cancellable progress bar. Yields the function that sets its message."""
        bars, token = self._server.work_done_progress, uuid4().hex
        if self._can("window.work_done_progress"):
            with contextlib.suppress(JsonRpcException):
                await bars.create_async(token)
        if token not in bars.tokens:
            yield lambda _: None
            return
        bars.tokens[token].add_done_callback(lambda _: on_cancel())
        bars.begin(token, types.WorkDoneProgressBegin(as_text(title), cancellable=True))
        try:
            yield lambda message: bars.report(
                token, types.WorkDoneProgressReport(cancellable=True, message=as_text(message))
            )
        finally:
            bars.end(token, types.WorkDoneProgressEnd())

    def _send_lens_refresh(self) -> None:
        if self._can("workspace.code_lens.refresh_support"):
            self._server.workspace_code_lens_refresh(None)

    def _offers(self, capability: str) -> bool:
        experimental = self._server.client_capabilities.experimental
        return isinstance(experimental, dict) and bool(experimental.get(capability))

    def _can(self, capability: str) -> bool:
        try:
            return bool(attrgetter(capability)(self._server.client_capabilities))
        except AttributeError:  # the editor left out the whole group
            return False

    def _report_error(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, ParedownError):
            self.refuse(Failed.of(error))
        elif error:
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
            message = f"paredown could not finish: {error}. The server's log has the details."
            self.tell(message, types.MessageType.Error)
