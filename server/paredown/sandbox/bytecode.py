"""Compiled Python that a copy may safely start with, which spares it compiling the project."""

import contextlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path


def carry_bytecode(folders: Iterable[str], source: Path, target: Path) -> None:
    """Python checks only a source's size and whole seconds, so we check what it cannot.

    Bytecode is taken only if it was written after the last change of any kind to its source.
    pytest's own is left behind, since it holds the path of the tree that it was compiled in.
    """
    for folder in folders:
        with contextlib.suppress(OSError), os.scandir(source / folder) as entries:
            for entry in entries:
                module = (source / folder).parent / f"{entry.name.partition('.')[0]}.py"
                with contextlib.suppress(OSError):
                    status = module.stat()  # on Windows, its ctime is when it was made
                    changed = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
                    fresh = entry.stat().st_mtime_ns > changed
                    if fresh and entry.name.endswith(".pyc") and "-pytest-" not in entry.name:
                        _copy_whole(entry.path, target / folder / entry.name)


def _copy_whole(source: str, target: Path) -> None:
    if not target.exists():
        target.parent.mkdir(exist_ok=True)
        shutil.copyfile(source, partial := target.with_suffix(".partial"))
        partial.replace(target)
