"""Makes the tests of two runs take turns, where they could meet at a port or a database.

Behind the write guard and with no service, what pure Python does without a socket or a process is
the run's own affair. The first run that does more leaves a mark, and from then on all take turns.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from io import FileIO
from typing import Any

_REACHING_OUT = frozenset(
    {
        *("socket.bind", "socket.connect", "socket.sendto", "socket.sendmsg", "subprocess.Popen"),
        *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.system"),
    }
)
_UNAUDITED = frozenset({"_ctypes", "_multiprocessing", "_posixshmem", "_tkinter"})
"""The standard library's ways out that raise no such event."""


class Turn:
    def __init__(self, lock: str | None, is_confined: bool) -> None:
        """With no lock, nothing waits."""
        self._file = FileIO(lock, "a") if lock else None
        self._is_confined, self._is_watching = is_confined, False
        if self._file and not os.fstat(self._file.fileno()).st_size:
            if any(_is_opaque(name, _file_of(each)) for name, each in list(sys.modules.items())):
                self._file.write(b".")
            else:
                self._is_watching = True
                sys.addaudithook(self._on_event)

    def take(self) -> None:
        """Wait for it, unless there is no need so far."""
        if self._file and not (self._is_confined and self._is_watching):
            import fcntl

            fcntl.flock(self._file, fcntl.LOCK_EX)

    def end(self) -> None:
        self._is_watching = False
        if self._file:
            self._file.close()

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_telling = event in _REACHING_OUT or (event == "import" and _is_opaque(*arguments[:2]))
        if is_telling and self._is_watching and self._file:
            self._is_watching = False
            self._file.write(b".")
            self.take()


def _file_of(module: object) -> object:
    """A lazy module must not be woken."""
    if not issubclass(type(module), type(sys)):
        return None
    return object.__getattribute__(module, "__dict__").get("__file__")


def _is_opaque(name: str, file: object) -> bool:
    """Native code can do anything unseen."""
    is_native = isinstance(file, str) and file.endswith(tuple(EXTENSION_SUFFIXES))
    return name in _UNAUDITED or (is_native and "lib-dynload" not in str(file))
