"""What a failed check said, as a failure holds it."""

import hashlib
import re

from paredown.readers.traces.site import Site

_SIDE = r"\n+ *((?:[eE]xpected|actual|Received|left|right)[\w ]*?) *: +(.*)"
_SIDES = re.compile(rf"\A(.*?)(?:: *| // .*)?{_SIDE}{_SIDE}")


def headed(text: str, site: Site) -> str:
    """The compared values join the first line, which is all that a summary shows."""
    return _SIDES.sub(r"\1: \2: \3, \4: \5", site.normalize(text))


def digest(text: str, site: Site) -> str:
    """Of all that a failure says, which its message may cut short."""
    steady = "\n".join(map(site.normalize, text.splitlines()))
    return hashlib.sha256(steady.encode(errors="replace")).hexdigest()[:16]
