"""What the name of a function says of it, in any style: `isEmpty`, `IsEmpty`, `is_empty`."""

import re

from paredown.syntax.language import kinds

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*")
_ASKING = kinds(
    "is has to as can contains includes starts ends equal equals compare matches index len length"
    " size count total keys values entries string error hash join trim clone unwrap expect"
)
_NOUNS = kinds(
    "len length size count total name names text width height capacity remaining kind type status"
    " version path description message"
)
_CONSUMED = re.compile(r"[uif]\d+|byte|char|short|u?int|long|float|double|next|line|token|random")
_COMMANDING = kinds(
    "set setenv register unregister deregister put push insert enable disable init initialize"
    " initialise configure use save store write update delete remove clear reset login start stop"
    " install define mock stub spy post send emit dispatch exec execute mkdir seed local options"
    " render extend lock pop take read next poll advance flush close open"
)
_JOINING = kinds("and or")
_MAKING = kinds("new make create build builder default from of empty")


def asks(name: bytes, has_arguments: bool) -> bool:
    """It only reports on its receiver. `get(key)` may not: a cache notes what is asked for."""
    words = _words(name)
    if not words or _JOINING.intersection(words) or (commands(name) and words != ["options"]):
        return False
    if words[0] in _ASKING or has_arguments:
        return words[0] in _ASKING
    if words[0] == "get":
        return len(words) > 1 and not _CONSUMED.fullmatch(words[1])
    is_noun = re.fullmatch(r"[a-z]{2,}(?:[^e]ed|[^su]s)", words[0])
    return words[-1] in _NOUNS or (len(words) == 1 and bool(is_noun))


def commands(name: bytes) -> bool:
    """It is called for what it does, even where its result is checked."""
    words = _words(name)
    if words[:1] in (["must"], ["try"], ["db"]):
        words = words[1:]
    adds_something = words[:1] == ["add"] and len(words) > 1
    return adds_something or words[:2] == ["log", "in"] or bool(_COMMANDING.intersection(words[:1]))


def makes(name: bytes) -> bool:
    return bool(_MAKING.intersection(_words(name)[:1]))


def _words(name: bytes) -> list[str]:
    return [word.lower() for word in _WORD.findall(name.decode("latin-1"))]
