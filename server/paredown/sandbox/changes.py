"""Which folders of a job's copies may have changed, so that a reset need not look at the others.

Linux tells: see inotify(7). Elsewhere, or beyond its limits, any folder may have.
"""

import contextlib
import ctypes
import os
import struct
import sys
import threading
import weakref
from collections.abc import Set
from pathlib import Path

_EVENT = struct.Struct("iIII")
_MODIFY, _ATTRIB, _CLOSE_WRITE = 0x2, 0x4, 0x8
_ENTRIES = 0x40 | 0x80 | 0x100 | 0x200
"""Moved out, moved in, created, deleted."""
_OVERFLOW, _ONLY_FOLDER, _DONT_FOLLOW, _IS_FOLDER = 0x4000, 0x1000000, 0x2000000, 0x40000000
_WANTED = _MODIFY | _ATTRIB | _CLOSE_WRITE | _ENTRIES | _ONLY_FOLDER | _DONT_FOLLOW


class Changes:
    """Copies share files, so a change in one's folder counts for that folder in all."""

    def __init__(self, is_wanted: bool) -> None:
        self._lock, self._handle = threading.Lock(), -1
        self._folders: dict[int, str] = {}
        self._watched: set[str] = set()
        self._quiet: dict[Path, set[str]] = {}
        if is_wanted and sys.platform == "linux":
            self._libc = ctypes.CDLL(None)
            self._handle = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            if self._handle >= 0:
                weakref.finalize(self, os.close, self._handle)

    def among(self, root: Path, folders: Set[str]) -> list[str]:
        """Those that may have changed since they were last watched, parents first."""
        with self._lock:
            self._listen()
            return sorted(folders - self._quiet.get(root, set()))

    def inherit(self, root: Path, elder: Path) -> None:
        """Call it before a new copy is filled. Its folders are then as sure as the elder's."""
        with self._lock:
            self._quiet[root] = set(self._quiet.get(elder, ()))

    def watch(self, root: Path, folder: str, is_in_order: bool = True) -> None:
        """With `is_in_order`, the caller is about to check the folder, or has just filled it."""
        with self._lock:
            if self._handle < 0:
                return
            place = os.fsencode(f"{root}/{folder}")
            if (number := self._libc.inotify_add_watch(self._handle, place, _WANTED)) < 0:
                self._handle = -1  # a shared file could change there unseen
                self._quiet.clear()
                return
            self._folders[number] = folder
            self._watched.add(folder)
            if is_in_order:
                self._quiet.setdefault(root, set()).add(folder)

    def forget(self, root: Path) -> None:
        with self._lock:
            self._quiet.pop(root, None)

    def _listen(self) -> None:
        changed: set[str] = set()
        replaced: set[str] = set()
        with contextlib.suppress(BlockingIOError):
            while self._handle >= 0:
                events, at = os.read(self._handle, 2**16), 0
                while at < len(events):
                    number, what, _, size = _EVENT.unpack_from(events, at)
                    at += _EVENT.size + size
                    if what & _OVERFLOW:
                        self._quiet.clear()
                        continue
                    changed.add(folder := self._folders[number])
                    if what & _IS_FOLDER and what & _ENTRIES:
                        name = os.fsdecode(events[at - size : at].rstrip(b"\0"))
                        replaced.add(f"{folder}/{name}" if folder else name)
        if tops := tuple(f"{top}/" for top in replaced & self._watched):
            changed.update(folder for folder in self._watched if f"{folder}/".startswith(tops))
        for quiet in self._quiet.values():
            quiet -= changed
