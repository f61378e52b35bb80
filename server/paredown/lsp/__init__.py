"""The language server: protocol in, a job's events out to the editor."""


def serve() -> None:
    """Speak LSP on stdin and stdout until the editor exits or dies."""
    from paredown.lsp.stdio import serve_stdio  # slow to import

    serve_stdio()
