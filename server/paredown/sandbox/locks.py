"""Locks that end with the process that holds them, however it dies."""

import sys
from typing import IO, Any


def claim(file: IO[Any]) -> bool:
    """False if it is someone else's. On a file system without locks, it never is."""
    if sys.platform == "win32":
        import portalocker  # importing it takes 50 ms, which other systems need not spend

        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException as error:
            return not isinstance(error, portalocker.AlreadyLocked)
    else:
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True
