"""Builds the server, and connects each LSP message to the part that handles it."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from paredown.lsp.acting import Acting
from paredown.lsp.annotations import Annotations
from paredown.lsp.board import Board
from paredown.lsp.checks import Checks
from paredown.lsp.commands import register_actions, register_starts
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.dispatch import Dispatcher
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.findings import Findings
from paredown.lsp.guilt import Guilt
from paredown.lsp.history import History
from paredown.lsp.inputs import Inputs
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.outline import Outliner
from paredown.lsp.protocol import ReadOutput
from paredown.lsp.results import Results
from paredown.lsp.running import Runner
from paredown.lsp.screen import Screen
from paredown.lsp.settings import Settings
from paredown.lsp.starting import Starter


def create_server(scratch: Path, on_ready: Callable[[LanguageServer], None]) -> LanguageServer:
    # Incremental sync in pygls misplaces edits in a text that holds a form feed.
    server = LanguageServer("paredown", version("paredown"), types.TextDocumentSyncKind.Full)
    editor, documents, settings = Editor(server), Documents(server), Settings(server)
    outliner, board, dispatcher = Outliner(), Board(), Dispatcher(server, editor)
    dialogs, screen = Dialogs(editor, dispatcher), Screen(editor, documents, board, scratch)
    failures, runner = Failures(editor, documents, outliner), Runner(editor, documents, settings)
    guilt = Guilt(editor, documents, failures, board)
    annotations = Annotations(editor, documents, settings, outliner, failures, board, guilt)
    findings = Findings(editor, documents, outliner, dialogs, screen)
    minimizer = Minimizer(editor, documents, dialogs, failures, runner, board, screen)
    starter = Starter(editor, documents, outliner, dialogs, board, minimizer, findings, scratch)
    inputs = Inputs(editor, documents, dialogs, failures, minimizer, starter.ended)
    acting = Acting(editor, documents, outliner, board, annotations, dialogs, dispatcher)
    results = Results(editor, documents, outliner, runner, screen)
    checks = Checks(editor, documents, dialogs, failures, runner, screen)
    register_starts(dispatcher, editor, documents, board, starter, inputs)
    register_actions(dispatcher, board, acting, findings, results, checks)
    dispatcher.at_once(ReadOutput, failures.hear)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        settings.initialize(params.initialization_options)
        editor.in_background(failures.watch())

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        on_ready(server)
        editor.in_background(guilt.watch())
        editor.in_background(History(documents, board, screen.refresh).watch())
        editor.in_background(starter.offer_to_resume())

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        settings.change(params.settings)
        editor.refresh_lenses.now()

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        return await annotations.lenses(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
            return []
        return await annotations.actions(params.text_document.uri, params.range.start.line)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        return annotations.hover(params.text_document.uri, params.position.line)

    return server
