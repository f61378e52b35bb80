"""Watches which files and modules a test uses. Runs in the user's interpreter."""

from __future__ import annotations

import os
import re
import sys
from os import fsdecode, getcwd
from os.path import isabs, join
from traceback import walk_stack
from typing import Any

from paredown_failures import project_path

_ORIGINAL = os.path.join(os.environ.get("PAREDOWN_ORIGINAL", ""), "")


class OpenedFiles:
    """The project's files that the tests read, as they run or as their own files load."""

    def __init__(self, test_files: list[str]) -> None:
        self.tests_are_running = False
        self._test_files = test_files
        self._paths: set[str] = set()
        sys.addaudithook(self._on_event)

    def found(self) -> list[str]:
        return sorted(filter(None, map(project_path, list(self._paths))))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], (str, os.PathLike)):
            return
        path, writing = fsdecode(arguments[0]), arguments[2] & (os.O_WRONLY | os.O_RDWR)
        callers = (project_path(f.f_code.co_filename) for f, _ in walk_stack(sys._getframe()))
        if writing or path.endswith((".py", ".pyc")):
            return
        if self.tests_are_running or any(caller in self._test_files for caller in callers):
            self._paths.add(path if isabs(path) else join(getcwd(), path))


class Imports:
    """The modules that are imported, in the order in which they are first asked for."""

    def __init__(self) -> None:
        self._names: list[str] = []
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self._names.append(name)

    def found(self) -> dict[str, str | None]:
        """Each with its path in the project, if it has one."""
        files = {name: _file_of(sys.modules[name]) for name in self._names if name in sys.modules}
        return {name: project_path(file) for name, file in files.items() if file}


def patterns() -> list[tuple[str, int]]:
    """The regular expressions compiled so far, which a fork can as well find ready."""
    compiled = list(getattr(re, "_cache", {}))
    return [(key[1], int(key[2])) for key in compiled if key[0] is str and key[1].isascii()]


def loaded_files() -> list[str]:
    return [file for file in map(_file_of, list(sys.modules.values())) if file]


def leaks() -> list[str]:
    """Modules that came from the user's own tree, in spite of the redirection."""
    from sitecustomize import in_copy

    return [file for file in loaded_files() if file.startswith(_ORIGINAL) and in_copy(file) != file]


def _file_of(module: object) -> str | None:
    try:  # not `getattr`, which would wake a lazy module
        file = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return None
    return file if isinstance(file, str) else None
