"""Notes what is installed, and which of it the project imports. Runs in the user's interpreter.

It writes as it goes, since the process may end in a crash.
"""

from __future__ import annotations

import builtins
import json
import os
import platform
import re
import sys
from importlib.metadata import Distribution, distributions
from os import write
from traceback import walk_stack
from typing import Any
from urllib.parse import unquote

_COPY = os.path.join(os.environ["PAREDOWN_COPY"], "")
_ORIGINAL = os.environ.get("PAREDOWN_ORIGINAL", "")
_IN_EVERY_TEST = "_pytest.assertion.rewrite"


class _Census:
    """Its file has one line for the versions, and then one for each package that is imported."""

    def __init__(self, folder: str) -> None:
        self._file = os.open(os.path.join(folder, os.urandom(8).hex()), os.O_WRONLY | os.O_CREAT)
        self._unseen: dict[str, list[str]] = {}
        versions: dict[str, str | None] = {}
        for package in distributions():
            about = package.metadata
            if about and "Name" in about and (name := about["Name"]) not in versions:
                versions[name] = None if _is_the_project(package) else about["Version"]
                for module in _modules_of(package, name):
                    self._unseen.setdefault(module, []).append(name)
        self._write({"Python": platform.python_version(), **versions})

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        module = name.partition(".")[0]
        if module in self._unseen and _is_for_the_project():
            for package in self._unseen.pop(module):
                self._write(package)

    def _write(self, entry: object) -> None:
        write(self._file, json.dumps(entry).encode() + b"\n")


def watch(folder: str) -> None:
    census, usual = _Census(folder), builtins.__import__

    def importing(name: str, *arguments: Any, **named: Any) -> Any:
        """No finder is asked for a module that the runner has loaded already."""
        if arguments[3:] in ((), (0,)) and name != _IN_EVERY_TEST:
            census.find_spec(name)
        return usual(name, *arguments, **named)

    sys.meta_path.insert(0, census)
    builtins.__import__ = importing


def _is_the_project(package: Distribution) -> bool:
    source = json.loads(package.read_text("direct_url.json") or "{}")
    folder = unquote(source.get("url", "")).removeprefix("file://")
    return "dir_info" in source and f"{folder}/".startswith(f"{_ORIGINAL}/")


def _modules_of(package: Distribution, name: str) -> set[str]:
    listed = (package.read_text(file) or "" for file in ("top_level.txt", "RECORD"))
    return set(re.findall(r"(?m)^\w+", "\n".join(listed))) or {name.lower().replace("-", "_")}


def _is_for_the_project() -> bool:
    files = [frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe())]
    is_own = (file.startswith(_COPY) and "site-packages" not in file for file in files)
    return files[-1] == "<string>" or any(is_own)
