"""What the name of a function says of it, in any style: `isEmpty`, `IsEmpty`, `is_empty`."""

import re

from paredown.core.encoding import to_text
from paredown.syntax.language import kinds

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*")
_ASKING = kinds("is has to as starts ends")
_REPORTS = kinds("startswith endswith index size count total keys values items exists join")
_COMMANDING = kinds(
    "set setenv register unregister deregister put push insert enable disable init initialize"
    " initialise configure use save store write update delete remove clear reset login start stop"
    " install define mock stub spy post send emit dispatch exec execute mkdir seed local options"
    " render extend lock pop take read next poll advance flush close open"
)
_JOINING = kinds("and or")


def is_query(name: bytes) -> bool:
    """Whether it is named as one that only reports on its receiver.

    That is good enough for a guess which a baseline checks, and for nothing else.
    """
    words = _words(name)
    if len(words) == 1:
        return words[0] in _REPORTS
    return bool(words) and words[0] in _ASKING and _JOINING.isdisjoint(words)


def is_command(name: bytes) -> bool:
    """Whether it is named as one that is called for an effect, even if its result is checked."""
    words = _words(name)
    if words[:1] in (["must"], ["try"], ["db"]):
        words = words[1:]
    adds_something = words[:1] == ["add"] and len(words) > 1
    return adds_something or words[:2] == ["log", "in"] or bool(_COMMANDING.intersection(words[:1]))


def _words(name: bytes) -> list[str]:
    return [word.lower() for word in _WORD.findall(to_text(name))]
