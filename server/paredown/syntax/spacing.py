"""A formatter's work as patches, so that every other byte keeps its origin."""

import re

from paredown.core.version import Patch

_SPACE = re.compile(rb"\s*")


def respacing(text: bytes, formatted: bytes) -> list[Patch]:
    """None at all if it has done more than move white space and drop needless punctuation."""
    patches, at, there = [], 0, 0
    while at < len(text) or there < len(formatted):
        old, new = _SPACE.match(text, at), _SPACE.match(formatted, there)
        assert old and new
        if old[0] != new[0]:
            patches.append(Patch(*old.span(), (new[0],)))
        at, there = old.end(), new.end()
        if text[at : at + 1] == formatted[there : there + 1]:
            at, there = at + 1, there + 1
        elif text[at : at + 1] in (b"(", b")", b",", b";"):
            patches.append(Patch(at, at := at + 1))
        else:
            return []
    return patches
