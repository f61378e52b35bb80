"""Files as the user sees them: the editor's text if it has any, else what is on disk."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from paredown.core.encoding import for_display, is_unprintable
from paredown.core.errors import bad_input
from paredown.lsp.folders import start_folder

_LINE_END = re.compile(r"\r\n?|\n")
_LARGEST_READ = 8 * 2**20
_LARGEST_SHOWN = 2**20


@dataclass(frozen=True)
class Document:
    """A file at one moment."""

    uri: str
    """In the editor's own spelling."""
    path: Path
    """With linked folders resolved, so that it can be compared."""
    text: str
    version: int | None = None
    is_shown: bool = True
    """False for a binary or very large file, whose `text` only says what it is."""

    def with_text(self, text: str) -> "Document":
        return replace(self, text=text) if self.is_shown else self

    def uri_of(self, path: Path) -> str:
        """Another file's URI, reached through the same links as this one."""
        shown = Path(to_fs_path(self.uri) or self.path).parent
        if path.drive.lower() != self.path.drive.lower():  # no path leads from one to the other
            return path.as_uri()
        guess = Path(os.path.normpath(shown / os.path.relpath(path, self.path.parent)))
        return (guess if guess.parent.resolve() == path.parent else path).as_uri()


def path_of(uri: str) -> Path | None:
    """None for what is not a file, such as `untitled:`."""
    name = to_fs_path(uri)
    return Path(name).parent.resolve() / Path(name).name if name else None


def read_text(path: Path) -> str | None:
    """Decoded as a job would, with its own line ends. None if it is unreadable or very large."""
    try:
        return for_display(path.read_bytes()) if path.stat().st_size <= _LARGEST_READ else None
    except OSError:
        return None


def stand_in(path: Path) -> str | None:
    """What to show in place of a file that would choke an editor."""
    try:
        if (size := path.stat().st_size) > _LARGEST_SHOWN:
            return f"({size:,} bytes: too large to show)\n"
        return f"({size:,} bytes of binary data)\n" if is_unprintable(path.read_bytes()) else None
    except OSError:
        return None


def is_saved(document: Document) -> bool:
    """Editors even out line ends, and may not know the encoding. Neither is the user's edit."""
    try:
        content = document.path.read_bytes()
    except OSError:
        return False
    readings = (for_display(content), content.decode(errors="replace"))
    if document.text in readings:
        return True
    text = _LINE_END.sub("\n", document.text)
    return any(
        len(set(_LINE_END.findall(reading))) > 1 and _LINE_END.sub("\n", reading) == text
        for reading in readings
    )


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
        message = f"{uri} is not a readable file. Save it in your project and try again."
        raise bad_input("no-such-file", message)

    def any_file(self, uri: str) -> Document:
        if (path := path_of(uri)) and (words := stand_in(path)):
            return Document(uri, path, words, is_shown=False)
        return self.get(uri)

    def unsaved(self) -> dict[str, str]:
        """Text by path, for each document that differs from its file."""
        return {str(each.path): each.text for each in self.opened() if not is_saved(each)}

    def workspace_folders(self) -> set[Path]:
        return {folder.resolve() for folder in self._folders_as_spelled()}

    def uri_of(self, path: Path) -> str:
        """Through the link by which the workspace was opened, or the editor would open it twice."""
        for folder in self._folders_as_spelled():
            if path.is_relative_to(folder.resolve()):
                return (folder / path.relative_to(folder.resolve())).as_uri()
        return path.as_uri()

    def workspace_folder(self, path: Path) -> Path | None:
        """The innermost one that holds the file."""
        folders = self.workspace_folders()
        return next((folder for folder in (path, *path.parents) if folder in folders), None)

    def start_folder(self, path: Path) -> Path:
        return start_folder(path, self.workspace_folder(path))

    def _folders_as_spelled(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [folder.uri for folder in workspace.folders.values()] or [workspace.root_uri or ""]
        return [Path(name) for name in map(to_fs_path, uris) if name]
