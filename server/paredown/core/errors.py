"""Errors that a user can act on. Each message names the cause and the remedy."""

import errno

UNGUARDED = "no-write-guard"
"""The option with which a job runs unconfined, and the code of the error that asks for it."""


class ParedownError(Exception):
    """A job that could not be done. `code` is for programs, the message for people."""

    def __init__(self, code: str, message: str, exit_status: int) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.exit_status = exit_status


class Cancelled(Exception):
    """The run was ended from outside, and so says nothing about its candidate."""


def nothing_to_reduce(code: str, message: str) -> ParedownError:
    return ParedownError(code, message, 1)


def bad_input(code: str, message: str) -> ParedownError:
    return ParedownError(code, message, 2)


def not_confirmed(code: str, message: str) -> ParedownError:
    return ParedownError(code, message, 3)


def system_error(code: str, message: str) -> ParedownError:
    return ParedownError(code, message, 4)


def from_the_system(error: OSError) -> ParedownError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        remedy = "Free some space, or point TMPDIR or --out elsewhere. Then resume, or start again."
    else:
        remedy = "Put that right, and try again."
    return system_error("system", f"{error}. {remedy}")


def interrupted() -> ParedownError:
    return ParedownError("interrupted", "Stopped before there was a result.", 130)
