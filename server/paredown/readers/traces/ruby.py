"""How Ruby prints an exception that nothing rescued, and then its causes."""

import re

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.traces.site import Site

_PLACE = r"(.+?):(\d+):in [`'](.+?)'"
_RAISED = re.compile(rf"^(?!\tfrom ){_PLACE}: (?:(.*) \(([A-Z][\w:]*)\)|([A-Z][\w:]*))$", re.M)
_FRAME = re.compile(rf"^(?:\tfrom )?{_PLACE}", re.M)


def frames(text: str, site: Site) -> tuple[Frame, ...]:
    return site.frames(_FRAME.findall(text)[::-1])


def read(text: str, site: Site) -> Failure | None:
    """Only the message's first line counts: Ruby goes on to quote the source, and to guess."""
    if not (raised := list(_RAISED.finditer(text))):
        return None
    ends = [*(found.start() for found in raised[1:]), len(text)]
    first, *causes = (
        Chained(found[5] or found[6], frames(text[found.start() : end], site))
        for found, end in zip(raised, ends, strict=True)
    )
    message = site.normalize(raised[0][4] or "")
    return Failure("call", first.type, message, first.frames, tuple(causes))
