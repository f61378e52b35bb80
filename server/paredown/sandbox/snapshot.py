"""What a project held when the job began: the list from which every private copy is made."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from paredown.core.errors import bad_input
from paredown.sandbox.scratch import is_scratch
from paredown.sandbox.windows import is_link

BYTECODE = "__pycache__"
_MANY_FILES, _MOST_FILES = 5000, 500_000
LEFT_OUT = frozenset({".git", ".hg", ".svn", ".mypy_cache", ".ruff_cache", ".pytest_cache"})
_DEPENDENCIES = frozenset({"node_modules", "__pypackages__", ".tox", ".nox", ".pixi", ".direnv"})
_SIGNS_OF_DEPENDENCIES = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})

BuildFolders = Mapping[str, Collection[str]]
"""Names, or patterns for them, each with the paths of which one must stand beside it."""


class Stamp(NamedTuple):
    """Changes whenever a file does."""

    modified: int
    changed: int
    size: int
    mode: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_mode)

    def is_still_that_of(self, file: str | Path) -> bool:
        try:
            return Stamp.of(os.lstat(file)) == self
        except OSError:
            return False


@dataclass
class Snapshot:
    """Paths are from the root, with forward slashes. Parents come before their children."""

    root: Path
    folders: list[str] = field(default_factory=list)
    files: dict[str, Stamp] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    shared: list[str] = field(default_factory=list)
    """Dependency folders, which are linked to rather than copied."""
    shared_from: Path | None = None
    """Where runs find those, if not below the root."""
    bytecode: list[str] = field(default_factory=list)
    """The folders that hold compiled Python."""
    special: list[str] = field(default_factory=list)
    """Sockets, pipes and devices, which are never copied."""
    skipped: list[str] = field(default_factory=list)
    """Version control, caches, build folders and what is ignored."""
    build_folders: BuildFolders = field(default_factory=dict)
    is_dated_finely: bool = False
    """Whether the project's tools tell apart two writes of a file within one second."""
    is_run_side_by_side: bool = False
    """Whether the user has asked for that. One run would see another's write to a shared file."""

    def is_build_folder(self, path: str) -> bool:
        parent, _, name = path.rpartition("/")
        return any(
            (self.root / parent / manifest).exists()
            for pattern, manifests in self.build_folders.items()
            if fnmatchcase(name, pattern)
            for manifest in manifests
        )

    @property
    def size(self) -> int:
        return sum(stamp.size for stamp in self.files.values())

    @property
    def is_large(self) -> bool:
        """Then making a copy costs more than a run."""
        return len(self.files) > _MANY_FILES

    @property
    def shares_files(self) -> bool:
        """Whether later copies are hard links to the first. Their runs must then take turns."""
        return self.is_large and not self.is_run_side_by_side


def take_snapshot(
    root: Path,
    ignore: Sequence[str] = (),
    needed: Sequence[str] = (),
    only: Sequence[str] | None = None,
    without: Collection[str] = (),
    build_folders: BuildFolders | None = None,
) -> Snapshot:
    """Everything, git-ignored files too: a test may need them.

    A `needed` path is never shared. `only` and `without` are paths of files or folders.
    """
    snapshot, is_ignored = Snapshot(root, build_folders=build_folders or {}), matcher(ignore)
    pending = [""]
    while pending:
        if len(snapshot.files) + len(snapshot.folders) > _MOST_FILES:
            raise bad_input(
                "too-large",
                f"{root} has more than {_MOST_FILES:,} files and folders, the limit.",
                "Run paredown in the project itself, or leave folders out with --ignore.",
                in_editor="Open the project's own folder, or leave folders out with "
                "paredown.ignore.",
            )
        folder = pending.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = list(listing)
        except OSError:
            continue
        if folder:
            names = {entry.name for entry in entries}
            is_dependency = (
                folder.rpartition("/")[2] in _DEPENDENCIES or names & _SIGNS_OF_DEPENDENCIES
            )
            if is_dependency and not any(path.startswith(f"{folder}/") for path in needed):
                snapshot.shared.append(folder)
                continue
            snapshot.folders.append(folder)
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            is_folder = entry.is_dir(follow_symlinks=False) and not is_link(entry)
            if (
                entry.name in LEFT_OUT
                or is_ignored(f"{path}/" if is_folder else path)
                or path in without
            ):
                if path not in without:
                    snapshot.skipped.append(path)
                continue
            if only is not None and not any(_on_one_branch(path, other) for other in only):
                continue
            if snapshot.build_folders and entry.is_dir() and snapshot.is_build_folder(path):
                snapshot.skipped.append(path)
                continue
            try:
                if entry.name == BYTECODE:
                    snapshot.bytecode.append(path)
                elif is_folder:
                    pending += [] if is_scratch(entry.path) else [path]
                elif is_link(entry):
                    snapshot.links[path] = os.readlink(entry.path)
                elif entry.is_file():
                    snapshot.files[path] = Stamp.of(entry.stat())
                else:
                    snapshot.special.append(path)
            except OSError:  # it went while we looked
                continue
    return snapshot


def _on_one_branch(path: str, other: str) -> bool:
    return f"{path}/".startswith(f"{other}/") or other.startswith(f"{path}/")


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Patterns are written as in .gitignore."""
    if not patterns:
        return lambda path: False
    import pathspec  # slow to import, and rarely needed

    return pathspec.GitIgnoreSpec.from_lines(p.removeprefix("./") for p in patterns).match_file
