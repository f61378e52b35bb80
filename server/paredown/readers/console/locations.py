"""Where a runner says that a test is."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from paredown.readers import rows

_FOR_TESTS = re.compile(r"(?i)(?:test|spec)[^/]*$|(?:^|/)(?:__)?(?:test|spec)s?(?:__)?/")


@dataclass(frozen=True)
class SourceFile:
    path: Path
    text: str
    tests: Sequence[rows.Named]
    module: Path
    """The nearest folder with a manifest."""
    project: Path
    """The outermost."""
    read: Callable[[Path], str | None]
    """The text of another file, if there is one."""


@dataclass(frozen=True)
class Whereabouts:
    folder: Path
    """Where the runner was started."""

    def holds(self, file: SourceFile) -> bool:
        return file.path.is_relative_to(self.folder) or self.folder.is_relative_to(file.project)

    def name_in(self, file: SourceFile, title: str) -> str | None:
        """The test's name, if this file, which it holds, has the test."""
        return rows.of_title(title, file.tests, file.path.name)


@dataclass(frozen=True)
class Below(Whereabouts):
    suffixes: tuple[str, ...]

    def holds(self, file: SourceFile) -> bool:
        return file.path.suffix in self.suffixes and file.path.is_relative_to(self.folder)


@dataclass(frozen=True)
class Nearby(Whereabouts):
    """Only the test's name tells its file."""

    suffixes: tuple[str, ...]
    package: str = ""

    def holds(self, file: SourceFile) -> bool:
        if file.path.suffix not in self.suffixes:
            return False
        if _is_elsewhere(self.package, self.folder, file):
            return super().holds(file) and _package_at(file.module, file) == self.package
        top = file.module if self.suffixes == rows.SCRIPTS else file.project
        return file.path.is_relative_to(self.folder) or self.folder.is_relative_to(top)


@dataclass(frozen=True)
class InFile(Whereabouts):
    """A path that starts at the folder or, since a script may go elsewhere, above or below it."""

    path: str
    package: str = ""

    def holds(self, file: SourceFile) -> bool:
        printed = self.path.replace("\\", "/")
        if printed.startswith("file://"):
            printed = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(printed.removeprefix("file://")))
        if PurePosixPath(printed).name != file.path.name:
            return False
        end = re.sub(r"^(?:\.\.?/)+", "", printed)
        ends_so = file.path.as_posix().endswith(f"/{end}")
        if ends_so and _is_elsewhere(self.package, self.folder, file):
            start = file.path.parents[end.count("/")]
            return super().holds(file) and _package_at(start, file) == self.package
        for start in (self.folder, *self.folder.parents):
            if file.read(path := Path(os.path.normpath(start / printed))) is not None:
                return path == file.path
        return ends_so and (
            file.path.is_relative_to(self.folder) or self.folder.is_relative_to(file.module)
        )

    def name_in(self, file: SourceFile, title: str) -> str | None:
        """Its source may not show all its groups, or may only inherit it."""
        if file.path.suffix == ".py":
            return title
        is_script = file.path.suffix in rows.SCRIPTS
        as_printed = re.sub(" [>\u203a] ", "::", title) if is_script else None
        return super().name_in(file, title) or as_printed


def likeliest(stack: Sequence[str], otherwise: Nearby) -> list[Whereabouts]:
    """For a failure with these files in its stack, which need not reach the test's own."""
    own = [path for path in dict.fromkeys(stack) if "node_modules" not in path]
    files: list[Whereabouts] = [InFile(otherwise.folder, path, otherwise.package) for path in own]
    return files if any(_FOR_TESTS.search(path.replace("\\", "/")) for path in own) else [otherwise]


def _is_elsewhere(package: str, folder: Path, file: SourceFile) -> bool:
    """Whether npm ran the script of another package than the folder's."""
    return bool(package) and package != _package_at(folder, file)


def _package_at(folder: Path, file: SourceFile) -> str:
    manifests = (file.read(each / "package.json") for each in (folder, *folder.parents))
    found = re.search(r'"name"\s*:\s*"([^"]*)"', next(filter(None, manifests), ""))
    return found[1] if found else ""
