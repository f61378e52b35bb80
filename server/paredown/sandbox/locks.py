"""Locks that end with the process that holds them, however it dies."""

import sys
from typing import IO, Any


def claim(file: IO[Any]) -> bool:
    """False if it is someone else's. Where there are no locks, it never is."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True
