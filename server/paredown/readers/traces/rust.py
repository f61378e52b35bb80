"""Rust's panics, with their backtrace if RUST_BACKTRACE asked for one."""

import re

from paredown.core.outcome import Failure, Frame
from paredown.readers.traces.site import Site

_THREAD = r"^thread '.*?'(?: \(\d+\))? "
_PANIC = re.compile(rf"{_THREAD}panicked at (?P<file>.+?):(?P<line>\d+):\d+:?$", re.M)
_END = re.compile(
    r"^(?:note: |stack backtrace:|thread '|failures:|---- |error: test |test .* \.\.\. )", re.M
)
_OVERFLOW = re.compile(rf"{_THREAD}has overflowed its stack", re.M)
_BACKTRACE = re.compile(r"^stack backtrace:\n((?: +.*\n?)+)", re.M)
_FRAME = re.compile(r"^ +\d+: +(?:0x\w+ - )?(.+?)(?:::h\w{16})?\n +at (.+?):(\d+)(?::\d+)?$", re.M)
CLOSURE = "::{{closure}}"
_NUMBERED_CLOSURE = re.compile(r"::\{closure#\d+\}")
"""As v0 mangling spells it. The number moves when an earlier closure is cut."""
_CRATE_HASH = re.compile(r"(?<=\w)\[[0-9a-f]{8,16}\]")
_STANDARD = re.compile(r"/rustc/|.*/rustlib/src/|library/")


def frames(text: str, site: Site) -> tuple[Frame, ...]:
    backtrace = _BACKTRACE.search(text)
    return site.frames(
        (site.located(file), line, _CRATE_HASH.sub("", _NUMBERED_CLOSURE.sub(CLOSURE, function)))
        for function, file, line in _FRAME.findall(backtrace[1] if backtrace else "")[::-1]
        if not _STANDARD.match(file)
    )


def read(text: str, site: Site) -> Failure | None:
    """The first: a later one is most often a thread that waited for it."""
    if not (panic := _PANIC.search(text)):
        return Failure("call", "stack overflow", "") if _OVERFLOW.search(text) else None
    rest = text[panic.end() + 1 :]
    end = _END.search(rest)
    message = rest[: end.start() if end else None]
    place = site.frames([(site.located(panic["file"]), panic["line"], "")])
    is_assertion = message.startswith("assertion")
    stack = frames(rest, site) or place
    return Failure("call", "panic", site.normalize(message), stack, is_assertion=is_assertion)
