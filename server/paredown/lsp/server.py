"""Builds the server, and connects each LSP message to the part that handles it."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from paredown.lsp.annotations import Annotations
from paredown.lsp.checks import Checks
from paredown.lsp.choices import Choices
from paredown.lsp.commands import register_commands
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.minimizer import Minimizer
from paredown.lsp.outline import Outliner
from paredown.lsp.results import Results
from paredown.lsp.running import Runner
from paredown.lsp.settings import Settings
from paredown.lsp.starting import Starter
from paredown.lsp.views import PreviewFileView, UpdatesView


def create_server(
    preview_folder: Path, on_ready: Callable[[LanguageServer], None]
) -> LanguageServer:
    # Incremental sync in pygls misplaces edits in a text that holds a form feed.
    server = LanguageServer("paredown", version("paredown"), types.TextDocumentSyncKind.Full)
    editor, documents, settings = Editor(server), Documents(server), Settings(server)
    outliner = Outliner()
    failures = Failures(editor, documents, outliner)
    runner = Runner(editor, documents, settings)
    updates = UpdatesView(editor, documents)
    previews = PreviewFileView(editor, documents, preview_folder)
    minimizer = Minimizer(
        editor,
        failures,
        runner,
        view=lambda: updates if editor.wants_updates else previews,
    )
    choices = Choices(documents, failures)
    starter = Starter(editor, documents, outliner, minimizer, choices)
    annotations = Annotations(editor, documents, settings, outliner, failures, minimizer)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        settings.initialize(params.initialization_options)
        editor.in_background(failures.watch())

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        on_ready(server)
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

    results = Results(editor, documents, outliner, runner)
    checks = Checks(editor, documents, failures, runner)
    register_commands(server, editor, documents, minimizer, starter, choices, results, checks)
    return server
