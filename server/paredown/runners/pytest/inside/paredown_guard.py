"""Stops a candidate from writing or deleting outside its workspace where the original did not.

It is a seat belt, not a sandbox: it sees only what Python itself does. Every such deed is noted in
the output folder. While there is no list of allowed ones, nothing is stopped.
"""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from io import FileIO
from os import fsdecode, fsencode, getcwd, readlink
from os.path import dirname, join, lexists, realpath, split
from typing import Any

HOME = os.environ.get("PAREDOWN_WORKSPACE", "")
_OWN = tuple(join(folder, "") for folder in (HOME, os.environ.get("PAREDOWN_COPY") or HOME))
_HARMLESS = ("/dev/", "/proc/", "\\\\.\\", join(dirname(HOME), "turn"))
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# What each event does, and which arguments are the path and its folder's descriptor.
_EVENTS: dict[str, list[tuple[str, int, int | None]]] = {
    "open": [("write", 0, None)],
    "sqlite3.connect": [("write", 0, None)],
    "os.truncate": [("write", 0, None)],
    "os.chmod": [("write", 0, 2)],
    "os.chown": [("write", 0, 3)],
    "os.utime": [("write", 0, 3)],
    "os.mkdir": [("make", 0, 2)],
    "os.link": [("make", 1, 3)],
    "os.symlink": [("make", 1, 2)],
    "_winapi.CopyFile2": [("write", 1, None)],  # shutil.copy2, from Python 3.12
    "_winapi.CreateJunction": [("make", 1, None)],
    "os.rename": [("delete", 0, 2), ("replace", 1, 3)],
    "os.remove": [("delete", 0, 1)],
    "os.rmdir": [("delete", 0, 1)],
    "shutil.rmtree": [("delete", 0, 1)],
    "tempfile.mkstemp": [("invent", 0, None)],
    "tempfile.mkdtemp": [("invent", 0, None)],
}
_busy: set[int] = set()


def install() -> None:
    if HOME:
        sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or (event == "open" and not arguments[2] & _WRITING):
        return
    if (thread := get_ident()) in _busy:
        return
    _busy.add(thread)
    try:
        if event == "sqlite3.connect":
            arguments = (_database(arguments[0]),)
        for deed, at, folder_at in _EVENTS[event]:
            folder = arguments[folder_at] if folder_at and folder_at < len(arguments) else None
            if path := _outside(arguments[at], folder, follow=deed == "write"):
                _consider(deed, path)
    finally:
        _busy.discard(thread)


def _database(given: Any) -> str | None:
    """The file that SQLite may write to, for a path or a URI."""
    name = fsdecode(given) if isinstance(given, (str, bytes, os.PathLike)) else ""
    if name.startswith("file:"):
        from urllib.parse import unquote, urlsplit

        uri = urlsplit(name)
        name = unquote(uri.path)
        if {"mode=ro", "mode=memory", "immutable=1"} & set(uri.query.split("&")):
            return None
        if os.name == "nt" and name[2:3] == ":":
            name = name[1:]
    return None if name in ("", ":memory:") else name


def _outside(given: Any, descriptor: int | None, follow: bool) -> str | None:
    try:
        start = getcwd() if descriptor in (None, -1) else readlink(f"/proc/self/fd/{descriptor}")
        if (path := join(start, fsdecode(given))).startswith(_HARMLESS) and ".." not in path:
            return None
        folder, name = split(path)
        path = realpath(path) if follow or name in ("", ".", "..") else join(realpath(folder), name)
    except (OSError, TypeError, ValueError):  # an open file, or something that will fail anyway
        return None
    is_harmless = path.startswith(_OWN + _HARMLESS) or "__pycache__" in path.split(os.sep)[-2:]
    return None if is_harmless or join(path, "") == _OWN[1] else path


def _consider(deed: str, path: str) -> None:
    if deed != "invent":
        if lexists(path) == (deed == "make") and deed in ("make", "delete"):
            return  # it fails by itself
        deed = "make" if not lexists(path) else "write" if deed == "replace" else deed
    allowed, done = _read(join(HOME, "allowed")), _read(join(HOME, "out", "writes")) or set()
    if allowed is not None and not _is_allowed(deed, path, allowed, done):
        _note("stopped", f"{'delete' if deed == 'delete' else 'write to'} {path}")
        raise PermissionError(f"paredown stopped a change outside the private copy: {path}")
    if (deed, path) not in done:
        _note(deed, path)


def _is_allowed(
    deed: str, path: str, allowed: set[tuple[str, str]], done: set[tuple[str, str]]
) -> bool:
    if any(did == "make" and join(path, "").startswith(join(made, "")) for did, made in done):
        return True  # this run made it
    if deed == "delete":
        return ("delete", path) in allowed or ("make", path) in allowed
    is_new_in_a_known_place = deed != "write" and ("invent", dirname(path)) in allowed
    return is_new_in_a_known_place or bool({("write", path), ("make", path)} & allowed)


def _read(file: str) -> set[tuple[str, str]] | None:
    try:
        with FileIO(file) as reader:
            fields = fsdecode(reader.readall()).split("\0")
    except OSError:
        return None
    return set(zip(fields[::2], fields[1::2]))


def _note(deed: str, path: str) -> None:
    try:
        with FileIO(join(HOME, "out", "writes"), "a") as writer:
            writer.write(fsencode(f"{deed}\0{path}\0"))
    except OSError:
        pass
