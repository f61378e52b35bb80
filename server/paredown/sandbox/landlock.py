"""Confines runs with Landlock, which Linux has built in: see landlock(7).

It does not cover modes, owners and times, nor truncation before its version 3, and it opens a
folder only as a whole. The monitor sees to all that, so it is not used without one.
"""

import contextlib
import errno
import os
import struct

from paredown.sandbox.attempts import folder_of
from paredown.sandbox.guard import Cell, Guard
from paredown.sandbox.seccomp import forgo_privileges
from paredown.sandbox.syscalls import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_THE_VERSION = _PATH_BENEATH = 1
_WRITE_FILE, _REMOVE_AND_MAKE, _REFER, _TRUNCATE = 1 << 1, 0b111111111 << 4, 1 << 13, 1 << 14
_SCOPE_SIGNAL = 1 << 1
_WITH_REFER, _WITH_TRUNCATE, _WITH_SCOPES = 2, 3, 6


class Landlock(Guard):
    name = "Landlock"

    def self_test(self) -> str | None:
        if problem := super().self_test():
            return problem
        return None if self.is_monitored else "seccomp cannot report to paredown here"

    def restrict(self, cell: Cell) -> None:
        if (version := _version()) < _WITH_REFER:  # before that, no file could change its folder
            raise OSError(errno.ENOSYS, "it takes Linux 5.19 or newer, with Landlock enabled")
        writing = _WRITE_FILE | (_TRUNCATE if version >= _WITH_TRUNCATE else 0)
        everything = writing | _REMOVE_AND_MAKE | _REFER
        places = cell.own | cell.rules.writable | cell.rules.folders
        rights = {path if os.path.isdir(path) else folder_of(path): everything for path in places}
        _restrict(version, everything, {"/dev": writing, "/proc": writing} | rights)


def keep_signals_in() -> None:
    """From Linux 6.12, what this thread starts can then end no process but its own."""
    if (version := _version()) >= _WITH_SCOPES:
        _restrict(version, 0, {})


def _version() -> int:
    with contextlib.suppress(OSError):
        return syscall(_CREATE_RULESET, None, 0, _ASK_FOR_THE_VERSION)
    return 0


def _restrict(version: int, handled: int, rights: dict[str, int]) -> None:
    """Of the `handled` kinds of access, this thread keeps only the `rights` below each folder."""
    attributes = struct.pack("QQQ", handled, 0, _SCOPE_SIGNAL if version >= _WITH_SCOPES else 0)
    with contextlib.ExitStack() as descriptors:
        ruleset = syscall(_CREATE_RULESET, attributes, len(attributes), 0)
        descriptors.callback(os.close, ruleset)
        for path, allowed in rights.items():
            descriptors.callback(os.close, folder := os.open(path, os.O_PATH))
            syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, folder), 0)
        forgo_privileges()
        syscall(_RESTRICT_SELF, ruleset, 0)
