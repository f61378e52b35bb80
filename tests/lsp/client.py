"""An editor for the tests: it starts the real server, and keeps all that the server says."""

import asyncio
import contextlib
import os
import sys
import time
from functools import partial

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from pygls.protocol.json_rpc import JsonRPCNotification, JsonRPCRequestMessage

from paredown.lsp import protocol
from paredown.lsp.positions import split_lines
from tests.editor.tools import PATIENCE

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def _converter():
    converter = default_converter()
    for own in JsonRPCNotification, JsonRPCRequestMessage:
        converter.register_structure_hook(own, lambda fields, kind: kind(**fields))
    return converter


async def until(observe, wanted=bool, *, meanwhile=None):
    """Return the first observation that is wanted. `observe` may be a coroutine function."""
    deadline = time.monotonic() + PATIENCE
    while True:
        seen = observe()
        seen = await seen if asyncio.iscoroutine(seen) else seen
        if wanted(seen):
            return seen
        assert time.monotonic() < deadline, f"Gave up waiting. Last seen: {seen!r}"
        if meanwhile:
            meanwhile()
        await asyncio.sleep(0.02)


class Client(LanguageClient):
    def __init__(self, encoding):
        super().__init__("tests", "0", converter_factory=_converter)
        self.encoding = encoding
        self.texts, self.versions, self.diagnostics, self.settings = {}, {}, {}, {}
        self.updates, self.messages, self.shown, self.edits, self.bars = [], [], [], [], []
        self.questions, self.answer, self.refreshes = [], None, []
        self.buttons, self.overviews, self.logged = [], [], []
        self.asked, self.replies = [], {}
        """What a window was asked, as pairs of method and fields; and its reply to each method."""
        handlers = {
            "paredown/update": self.updates.append,
            "paredown/overview": self.overviews.append,
            **{
                kind.method: partial(self._reply, kind.method.removeprefix("paredown/"))
                for kind in protocol.Message.__subclasses__()
                if kind not in (protocol.Update, protocol.JobsOverview)
            },
            types.WINDOW_LOG_MESSAGE: lambda p: self.logged.append(p.message),
            types.PROGRESS: self.bars.append,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: self._diagnose,
            types.WINDOW_SHOW_DOCUMENT: self._show,
            types.WINDOW_SHOW_MESSAGE: lambda p: self.messages.append(p.message),
            types.WINDOW_SHOW_MESSAGE_REQUEST: self._ask,
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda _: None,
            types.WORKSPACE_APPLY_EDIT: self._apply,
            types.WORKSPACE_CODE_LENS_REFRESH: self.refreshes.append,
            types.WORKSPACE_CONFIGURATION: lambda p: [self.settings for _ in p.items],
        }
        for method, handler in handlers.items():
            self.feature(method)(lambda params, handler=handler: handler(params))

    @property
    def pid(self):
        return self._server.pid

    def open(self, path, text=None):
        uri = path.as_uri()
        self.texts[uri] = path.read_bytes().decode("utf-8-sig") if text is None else text
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, "python", 1, self.texts[uri])
        self.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def change(self, uri, text):
        self.texts[uri] = text
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def offset(self, text, position):
        lines = [*split_lines(text), ""]
        codec, width = _UNITS[self.encoding]
        before = lines[position["line"]].encode(codec)[: position["character"] * width]
        return sum(map(len, lines[: position["line"]])) + len(before.decode(codec))

    def span(self, text, where):
        where = self.protocol._converter.unstructure(where)
        return slice(self.offset(text, where["start"]), self.offset(text, where["end"]))

    async def command(self, name, **argument):
        return await self.workspace_execute_command_async(
            types.ExecuteCommandParams(name, [argument])
        )

    async def minimize(self, uri, line, **more):
        position = {"line": line, "character": 0}
        return (await self.command("paredown.minimize", uri=uri, position=position, **more))["job"]

    def updates_of(self, job):
        return [update for update in self.updates if update["job"] == job]

    async def ending(self, job, state="finished"):
        updates = await until(
            lambda: self.updates_of(job)[-1:], lambda u: u and u[0]["state"] != "running"
        )
        assert updates[0]["state"] == state, updates[0].get("error")
        return updates[0]

    async def message(self, words):
        await until(lambda: self.messages, lambda all_: any(words in each for each in all_))
        return next(each for each in self.messages if words in each)

    async def lenses(self, uri):
        """Commands by line."""
        params = types.CodeLensParams(types.TextDocumentIdentifier(uri))
        lenses = {}
        for lens in await self.text_document_code_lens_async(params):
            lenses.setdefault(lens.range.start.line, []).append(lens.command)
        return lenses

    async def lens_titles(self, uri):
        return {line: [c.title for c in row] for line, row in (await self.lenses(uri)).items()}

    async def actions(self, uri, line):
        """Commands by title."""
        where = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(uri), where, types.CodeActionContext([])
        )
        return {
            action.title: action for action in await self.text_document_code_action_async(params)
        }

    async def click(self, command):
        return await self.command(command.command, **command.arguments[0])

    async def toast(self, words):
        """A window's message that has buttons, and their titles."""
        await until(lambda: any(words in each for each in self.questions))
        return next(
            pair for pair in zip(self.questions, self.buttons, strict=True) if words in pair[0]
        )

    async def request(self, method):
        """The fields of the latest request of that kind."""
        return (await until(lambda: [f for name, f in self.asked if name == method]))[-1]

    async def rows(self, wanted=bool):
        return await until(lambda: self.overviews[-1]["rows"] if self.overviews else [], wanted)

    async def choose(self, offer):
        """Click a command as updates and rows have it."""
        return await self.command(offer["command"], **offer["arguments"][0])

    def _reply(self, method, fields):
        self.asked.append((method, fields))
        reply = self.replies.get(method)
        if method == "pick" and reply:
            return next(n for n, each in enumerate(fields["choices"]) if reply in each["label"])
        return reply

    def _diagnose(self, params):
        self.diagnostics[params.uri] = params.diagnostics

    def _show(self, params):
        self.shown.append(params)
        return types.ShowDocumentResult(success=True)

    def _ask(self, params):
        self.questions.append(params.message)
        self.buttons.append([action.title for action in params.actions])
        return next((action for action in params.actions if action.title == self.answer), None)

    def _apply(self, params):
        (change,) = params.edit.document_changes
        uri, text = change.text_document.uri, self.texts[change.text_document.uri]
        if change.text_document.version != self.versions[uri]:
            return types.ApplyWorkspaceEditResult(applied=False)
        for edit in reversed(change.edits):
            span = self.span(self.texts[uri], edit.range)
            text = text[: span.start] + edit.new_text + text[span.stop :]
        self.change(uri, text)
        self.edits.append(params)
        return types.ApplyWorkspaceEditResult(applied=True)


@contextlib.asynccontextmanager
async def connect(
    *folders, updates=True, window=False, encoding="utf-16", options=None, editor_pid=None, env=None
):
    client = Client(encoding)
    await client.start_io(
        sys.executable, "-m", "paredown", "lsp", env={**os.environ, **(env or {})}
    )
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding]),
        window=types.WindowClientCapabilities(work_done_progress=True),
        workspace=types.WorkspaceClientCapabilities(
            apply_edit=True,
            code_lens=types.CodeLensWorkspaceClientCapabilities(refresh_support=True),
            configuration=True,
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True),
        ),
        experimental={"paredownUpdates": updates, "paredownWindow": window},
    )
    try:
        client.greeting = await client.initialize_async(
            types.InitializeParams(
                capabilities,
                process_id=editor_pid or os.getpid(),
                initialization_options=options,
                workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in folders],
            )
        )
        client.initialized(types.InitializedParams())
        yield client
    finally:
        if client._server.returncode is None:
            client._server.stdin.close()
        await asyncio.wait_for(client._server.wait(), PATIENCE)
        await asyncio.wait_for(client.stop(), PATIENCE)  # a job that lives on holds its stderr
