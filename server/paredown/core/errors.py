"""Errors that a user can act on. Each message names the cause and the remedy."""

import errno
from collections.abc import Sequence
from typing import NamedTuple, TypedDict, Unpack

UNGUARDED = "no-write-guard"
"""The option with which a job runs unconfined, and the code of the error that asks for it."""
NOT_STARTED = "sandbox-failed"
"""The code of the error that a sandbox could not start a run."""


class Location(NamedTuple):
    path: str
    """Absolute."""
    line: int
    """From 1."""


class Words(NamedTuple):
    """A message in parts, so that an editor can speak of settings where a terminal has flags."""

    cause: str = ""
    """It may quote the user, and so is never reworded, and names no flag."""
    remedy: str = ""
    """A flag in it stands for the setting of that name."""
    in_editor: str | None = None
    """The remedy for an editor, if the other quotes the user or works only in a terminal."""
    details: str = ""
    """Such as a runner's output."""

    @property
    def message(self) -> str:
        gap = " " if self.remedy and self.cause[-1:].strip() else ""
        said = self.cause + gap + self.remedy
        return "\n".join(filter(None, (said, self.details)))


class ParedownError(Exception):
    """A job that could not be done. `code` is for programs, the message for people."""

    def __init__(
        self,
        code: str,
        message: str | Words,
        exit_status: int,
        place: Location | None = None,
        cases: Sequence[str] = (),
    ) -> None:
        self.words = Words(message) if isinstance(message, str) else message
        super().__init__(self.words.message)
        self.code = code
        self.message = self.words.message
        self.exit_status = exit_status
        self.place = place
        self.cases = cases


class Cancelled(Exception):
    """The run was ended from outside, and so says nothing about its candidate."""


class _More(TypedDict, total=False):
    in_editor: str | None
    details: str
    place: Location | None
    cases: Sequence[str]


def nothing_to_reduce(
    code: str, cause: str = "", remedy: str = "", **more: Unpack[_More]
) -> ParedownError:
    return _error(code, cause, remedy, 1, more)


def bad_input(code: str, cause: str = "", remedy: str = "", **more: Unpack[_More]) -> ParedownError:
    return _error(code, cause, remedy, 2, more)


def not_confirmed(code: str, cause: str, remedy: str = "", **more: Unpack[_More]) -> ParedownError:
    return _error(code, cause, remedy, 3, more)


def system_error(code: str, cause: str, remedy: str = "", **more: Unpack[_More]) -> ParedownError:
    return _error(code, cause, remedy, 4, more)


def _error(code: str, cause: str, remedy: str, status: int, more: _More) -> ParedownError:
    words = Words(cause, remedy, more.get("in_editor"), more.get("details", ""))
    return ParedownError(code, words, status, more.get("place"), more.get("cases", ()))


def from_the_system(error: OSError) -> ParedownError:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return system_error("system", f"{error}.", "Put that right, and try again.")
    return system_error(
        "system",
        f"{error}.",
        "Free some space, or point TMPDIR or --out elsewhere. Then resume, or start again.",
        in_editor="Free some space. Then resume, or start again.",
    )


def interrupted() -> ParedownError:
    return ParedownError("interrupted", "Stopped before there was a result.", 130)
