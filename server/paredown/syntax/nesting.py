"""Tells input that must not reach a parser: some overrun a buffer when blocks nest deeply."""

import re
from itertools import accumulate

_MOST_INDENTS = 120
"""The weakest parser crashes at 256 levels, of which two can share a column."""
_MOST_BRACKETS = 256
"""Beyond this the depth is the point, and text finds it in far fewer runs."""
_MARGIN = re.compile(rb"(?:^|(?<=\r))([ \t\f]*+)((?:>[ \t]*+|(?:[-?:*+]|\d+[.)])[ \t]++)*+)", re.M)
_MARKER = re.compile(rb">|[^\s>]+")
_QUOTED = re.compile(rb'"(?:[^"\\\n]++|\\.)*+"')
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_STEPS = bytes.maketrans(b"([{}])", b"\x01\x01\x01\xff\xff\xff")


def is_too_deep(text: bytes, tracks_indents: bool) -> bool:
    if _brackets(text) > _MOST_BRACKETS and _brackets(_QUOTED.sub(b"", text)) > _MOST_BRACKETS:
        return True
    return tracks_indents and _indents(text) > _MOST_INDENTS


def _brackets(text: bytes) -> int:
    steps = memoryview(text.translate(_STEPS, _NOT_BRACKETS)).cast("b")
    return max(accumulate(steps), default=0)


def _indents(text: bytes) -> int:
    """The columns at which a line, or an entry after `- ` or `> `, starts. No block is deeper."""
    columns = set()
    for indent, markers in set(_MARGIN.findall(text.removeprefix(b"\xef\xbb\xbf"))):
        width = len(indent) + 7 * indent.count(b"\t")
        columns |= {width, *(width + marker.end() + 1 for marker in _MARKER.finditer(markers))}
    return len(columns)
