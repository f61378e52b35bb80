"""A refusal as an editor shows it: short, and with settings where a terminal has flags."""

import re
from typing import NamedTuple

from paredown.core.errors import Location, Words
from paredown.jobs.events import Failed
from paredown.jobs.options import OPTIONS

ROOM = 200
"""What a toast shows."""
_SHORTEST_CAUSE = 110
_SETTINGS = "|".join(name for name, option in OPTIONS.items() if option.about.is_a_setting)
_FLAG = re.compile(rf"(?:\b([Pp]ass|[Uu]se) )?(?<![\w=-])--({_SETTINGS})(?![\w-])")
_SETTING = re.compile(rf"\bparedown\.(?:{_SETTINGS})(?![\w-])")
_FOLDERS = re.compile(r"(?<![^\s(`'])(?:[A-Za-z]:)?[/\\]?(?:[\w.@+~-]+[/\\]){2,}(?=[\w.@+~-])")


class Explained(NamedTuple):
    text: str
    """One line: the cause, and then the remedy."""
    details: str
    """For the log: what `text` leaves out."""
    setting: str | None
    """The first that the remedy names, such as `paredown.python`."""
    place: Location | None


def explain(failed: Failed) -> Explained:
    words = failed.words or Words(failed.message)
    remedy = with_settings(words.remedy) if words.in_editor is None else words.in_editor
    cause = _within(words.cause, max(_SHORTEST_CAUSE, ROOM - len(remedy) - 1))
    details = [words.cause if cause != words.cause else "", words.details]
    setting = _SETTING.search(remedy)
    return Explained(
        " ".join(filter(None, (cause, remedy))),
        "\n".join(filter(None, details)),
        setting[0] if setting else None,
        failed.place,
    )


def with_settings(advice: str) -> str:
    """For paredown's own words, such as a notice: each flag that is a setting gets that name."""

    def setting(found: re.Match[str]) -> str:
        verb = "turn on " if OPTIONS[found[2]].type is bool else "set "
        verb = verb.capitalize() if found[0][0].isupper() else verb
        return f"{verb if found[1] else ''}paredown.{found[2]}"

    return _FLAG.sub(setting, advice)


def _within(cause: str, room: int) -> str:
    """Folders go first, and then the middle: a cause ends with what happened."""
    cause = re.sub(r"\s*\n\s*", " ", cause).strip()
    if len(cause) > room:
        cause = _FOLDERS.sub("…/", cause)
    elif (leading := _FOLDERS.match(cause)) and leading.end() > 30:
        cause = f"…/{cause[leading.end() :]}"
    ending = room // 3
    return cause if len(cause) <= room else f"{cause[: room - ending - 1]}…{cause[-ending:]}"
