"""Files as the user sees them: the editor's text if it has any, else what is on disk."""

import io
import os
import tokenize
from dataclasses import dataclass
from pathlib import Path

from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from paredown.errors import bad_input
from paredown.runners.pytest.rootdir import find_rootdir


@dataclass(frozen=True)
class Document:
    """A file at one moment."""

    uri: str
    """In the editor's own spelling."""
    path: Path
    """With linked folders resolved, so that it can be compared."""
    text: str
    version: int | None = None

    def uri_of(self, path: Path) -> str:
        """Another file's URI, reached through the same links as this one."""
        shown = Path(to_fs_path(self.uri) or self.path).parent
        guess = Path(os.path.normpath(shown / os.path.relpath(path, self.path.parent)))
        return (guess if guess.parent.resolve() == path.parent else path).as_uri()


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as `untitled:`."""
    name = to_fs_path(uri)
    return Path(name).parent.resolve() / Path(name).name if name else None


def read_text(path: Path) -> str | None:
    """Decoded as Python would, but with its own line ends. None if it cannot be read."""
    try:
        content = path.read_bytes()
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        return content.decode(encoding)
    except (OSError, SyntaxError, UnicodeError):
        return None


class Documents:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server

    def opened(self) -> list[Document]:
        return [
            Document(document.uri, path, document.source, document.version)
            for document in self._server.workspace.text_documents.values()
            if (path := path_of(document.uri))
        ]

    def find(self, uri: str) -> Document | None:
        if (path := path_of(uri)) is None:
            return None
        same_file = [document for document in self.opened() if document.path == path]
        if same_file:
            return next((document for document in same_file if document.uri == uri), same_file[0])
        text = read_text(path)
        return None if text is None else Document(uri, path, text)

    def get(self, uri: str) -> Document:
        if document := self.find(uri):
            return document
        message = f"{uri} is not a readable file. Save the test in your project and try again."
        raise bad_input("no-such-file", message)

    def unsaved(self) -> dict[str, str]:
        """Text by path, for each document that differs from its file."""
        return {
            str(each.path): each.text for each in self.opened() if each.text != read_text(each.path)
        }

    def workspace_folder(self, path: Path) -> Path | None:
        """The innermost one that holds the file."""
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        folders = {Path(name).resolve() for name in map(to_fs_path, uris) if name}
        return next((folder for folder in path.parents if folder in folders), None)

    def start_folder(self, path: Path) -> Path:
        """Where the user would start the file's runner."""
        return find_rootdir(path, self.workspace_folder(path))
