"""Trees of files, and what identifies them: paths, types and contents. Times do not."""

import hashlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

FileType = Literal["file", "executable", "link"]
MODES = {"file": stat.S_IFREG | 0o644, "executable": stat.S_IFREG | 0o755, "link": stat.S_IFLNK}
"""As git has them."""


class Mark(NamedTuple):
    type: str
    sha256: str
    size: int

    def fits(self, other: "Mark") -> bool:
        """Some file systems take every file for a program."""
        return self[1:] == other[1:] and (self.type == "link") == (other.type == "link")


class Content(NamedTuple):
    data: bytes
    """For a link, where it leads."""
    type: FileType = "file"

    @property
    def mark(self) -> Mark:
        return Mark(self.type, hashlib.sha256(self.data).hexdigest(), len(self.data))


def type_of(mode: int) -> FileType:
    return "link" if stat.S_ISLNK(mode) else "executable" if mode & stat.S_IXUSR else "file"


def fingerprint(marks: Mapping[str, Mark]) -> str:
    lines = (f"{mark.sha256} {mark.type} {path}\0" for path, mark in sorted(marks.items()))
    return hashlib.sha256("".join(lines).encode(errors="surrogatepass")).hexdigest()


def scan(folder: Path, name: str) -> dict[str, Mark]:
    """All that stands at or below `name`. No link is followed, and no pipe or device is opened."""
    marks, pending = {}, [name]
    while pending:
        file = folder / (path := pending.pop())
        try:
            status = file.lstat()
        except FileNotFoundError:
            continue
        if stat.S_ISDIR(status.st_mode):
            pending += (f"{path}/{child}" for child in os.listdir(file))
        elif stat.S_ISLNK(status.st_mode):
            marks[path] = Content(os.fsencode(os.readlink(file)), "link").mark
        elif stat.S_ISREG(status.st_mode):
            with file.open("rb") as reader:
                digest = hashlib.file_digest(reader, "sha256").hexdigest()
            marks[path] = Mark(type_of(status.st_mode), digest, status.st_size)
        else:
            marks[path] = Mark("special", "", 0)
    return marks


def write(folder: Path, tree: Mapping[str, Content]) -> None:
    for path, content in tree.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        if content.type == "link":
            os.symlink(content.data, file)
        else:
            file.write_bytes(content.data)
            if content.type == "executable":
                file.chmod(0o755)
