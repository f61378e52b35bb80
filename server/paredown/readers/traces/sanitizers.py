"""The reports of AddressSanitizer and its kin."""

import re

from paredown.core.outcome import Failure
from paredown.readers.traces.site import Site

_REPORT = re.compile(
    r"(?:ERROR|WARNING): (\w+Sanitizer): (.+?)(?: on | \(|: | in thread| 0x|$)", re.M
)
_ACCESS = re.compile(r"\b(READ|WRITE)\b(?: of size| memory access)")
_STACK = re.compile(r"(?:^ +#\d+ .*\n?)+", re.M)
_FRAME = re.compile(
    r"^ +#\d+ (?:0x\w+ +in )?(.+?) (?:([^\s(]+?):(\d+)(?::\d+)?(?: \(.*)?|\((\S+)\+0x.*)$", re.M
)
_RUNTIME = re.compile(
    r"__interceptor_|__[almt]san|__libc_|__sanitizer|_start$|operator (?:new|del)"
)
_UNDEFINED = re.compile(r"^(.+?):(\d+):\d+: runtime error: (.*)", re.M)


def read(text: str, site: Site) -> Failure | None:
    if not (report := _REPORT.search(text)):
        return None
    access, stack = _ACCESS.search(text, report.end()), _STACK.search(text, report.end())
    frames = site.frames(
        (site.located(file) if file else binary, line or 0, function)
        for function, file, line, binary in _FRAME.findall(stack[0] if stack else "")[::-1]
        if not _RUNTIME.match(function) and not re.search("libsanitizer|compiler-rt", file)
    )
    return Failure("call", report[1], report[2] + (f" ({access[1]})" if access else ""), frames)


def undefined_behaviour(text: str, site: Site) -> Failure | None:
    """A program may go on after this, and so any other report comes first."""
    if not (found := _UNDEFINED.search(text)):
        return None
    frames = site.frames([(site.located(found[1]), found[2], "")])
    return Failure("call", "UndefinedBehaviorSanitizer", site.normalize(found[3]), frames)
