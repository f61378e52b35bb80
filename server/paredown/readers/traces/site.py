"""Where a run took place: which printed paths are the project's, and what in a text is noise."""

import posixpath
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from paredown.core.outcome import Frame

_LONGEST_MESSAGE, _ENDING = 4000, 500
_DRIVE = re.compile(r"^(?://\?)?/?([A-Za-z]:/)")
_SLASH = r"(?:/|\\\\?)"
_NO_FILE = ("<", "node:")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_DEPENDENCY = re.compile(r"(?:^|/)(?:node_modules|site-packages|dist-packages)/")
_SOURCE = r"\.(?:py|[cm]?[jt]sx?|rs|go|java|kts?|scala|groovy|rb|[Rr]|c|cc|cpp|h|hpp|cs|php|sh)"
_VOLATILE = [
    (re.compile(r"(?<= at )0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{9,}"), "0x…"),
    (re.compile(r"(?<=[A-Za-z;]@)[0-9a-f]{6,8}\b"), "…"),  # Java's identity hashes
    (re.compile(rf"(\w{_SOURCE}\"?(?::|, line |: line ))\d+(?::\d+)?"), r"\1…"),
    (re.compile(r"(?i)(\b(?:pid|process|goroutine)[ =:]+|^==)\d+", re.MULTILINE), r"\1…"),
]


def plain(text: str) -> str:
    """Without colours, and with one kind of line end."""
    return _ESCAPE.sub("", text).replace("\r\n", "\n")


def _as_posix(path: object) -> str:
    """A drive becomes a top folder, whichever way it was spelled."""
    return _DRIVE.sub(lambda drive: f"/{drive[1].upper()}", str(path).replace("\\", "/"))


def _spellings(folder: Path) -> str:
    """On Windows, programs print either slash, and double a backslash in a quoted string."""
    if not folder.drive:
        return re.escape(str(folder))
    return f"(?i:{_SLASH.join(map(re.escape, folder.as_posix().split('/')))})"


@dataclass(frozen=True)
class Site:
    """It never looks at the disk, so it serves for a recorded run too."""

    root: Path
    """Of the copy."""
    temp: Path
    directory: str = "."
    """What relative paths start from."""
    files: Collection[str] | None = None
    """The project's. Without them, any path into the copy counts, and `named` finds nothing."""
    inputs: Collection[str] | None = None
    """A command's. If a stack has no other file of the project, its libraries' frames count."""
    original: Path | None = None
    """The user's own root, which a program that was built there still names."""

    def path(self, printed: str) -> str | None:
        """From the root, or None for a file that is not the project's."""
        if printed.startswith("file://"):
            printed = unquote(printed.removeprefix("file://"))
        root = _as_posix(self.root)
        full = posixpath.normpath(posixpath.join(root, self.directory, _as_posix(printed)))
        path = full.removeprefix(f"{root}/")
        if path == full and self.original:
            theirs = full.removeprefix(f"{_as_posix(self.original)}/")
            path = path if theirs in (self.inputs or ()) else theirs  # the user's is not the input
        if path == full or printed.startswith(_NO_FILE) or _DEPENDENCY.search(path):
            return None
        return path if self.files is None or path in self.files else None

    def named(self, tail: str) -> str | None:
        """The one file whose path ends so: Java and Go print only a part of it."""
        namesakes = self._by_name.get(posixpath.basename(tail), ())
        found = [path for path in namesakes if f"/{path}".endswith(f"/{tail}")]
        return found[0] if len(found) == 1 else None

    def located(self, printed: str) -> str:
        """For `frames`: a path that may be relative to some other folder of the project."""
        path = None if self.path(printed) else self.named(printed.removeprefix("./"))
        return f"{self.root.as_posix()}/{path}" if path else printed

    def frames(self, printed: Iterable[tuple[str, str | int, str]]) -> tuple[Frame, ...]:
        """The project's, among (path, line, function)s."""
        found = [(self.path(file), file, int(line), function) for file, line, function in printed]
        if self.inputs is None or any(path and path not in self.inputs for path, *_ in found):
            return tuple(Frame(path, line, function) for path, _, line, function in found if path)
        return tuple(
            Frame(path or f"…/{'/'.join(self.normalize(file).split('/')[-2:])}", line, function)
            for path, file, line, function in found
            if path or not file.startswith(_NO_FILE)
        )

    def normalize(self, text: str) -> str:
        """A message without addresses, temporary paths, and the line numbers of source files."""
        text = re.sub(
            f"{_spellings(self.root)}({_SLASH if self.root.drive else '/'})?",
            lambda m: "" if m[1] else ".",
            plain(text),
        )
        for up, folder in enumerate(self.root.parents, 1):
            if self.temp.parent in folder.parents[:-1]:  # it stands for one above the project
                text = re.sub(rf"{_spellings(folder)}(?![\w.-])", "/".join([".."] * up), text)
        text = re.sub(_spellings(self.temp) + r"""[^\s'":,)]*""", "<tmp>", text)
        if len(text := text.strip()) > _LONGEST_MESSAGE:  # a long quotation may precede the point
            text = f"{text[: _LONGEST_MESSAGE - _ENDING - 1]}…{text[-_ENDING:]}"
        for pattern, replacement in _VOLATILE:
            text = pattern.sub(replacement, text)
        return text

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files or ():
            found.setdefault(posixpath.basename(path), []).append(path)
        return found
