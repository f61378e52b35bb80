"""V8's stacks, and how Node prints an error that nothing caught."""

import re

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.traces.site import Site

_FRAME = re.compile(  # a folder's name may have brackets too
    r"^[ \t]+at (?:async )?(?:(?=.*\)(?: \{|,)?$)(.*?) \()?(.+?):(\d+):\d+\)?(?: \{|,)?$", re.M
)
_STACK = re.compile(r"^ +at .*(?:\n +(?:at |\.\.\. \d+ lines).*)*", re.M)
_TYPE = r"((?:[A-Z]\w*)?(?:Error|Exception)\w*)(?: ?\[[\w ]+\])?"
_THROWN = re.compile(rf"^(?:Uncaught |\[)?{_TYPE}(?::\s|$)", re.M)
_INNER = re.compile(rf"^ +(?:\[?\w+\]?: )?{_TYPE}(?::.*)?\n((?: +at .*\n?)+)", re.M)
_ARROW = re.compile(r"^(\S.*):(\d+)\n.*\n(?:[ \t]*\^+|[ \t]+|(?=\n\n))\n", re.M)
_FAREWELL = re.compile(r"^(?:\(Use `node --trace-uncaught|Node\.js v\d+)", re.M)


def frames(stack: str, site: Site) -> tuple[Frame, ...]:
    printed = _FRAME.findall(stack)[::-1]
    return site.frames((file.partition("?")[0], line, name) for name, file, line in printed)


def read(text: str, site: Site) -> Failure | None:
    farewell = _FAREWELL.search(text)
    arrows = list(_ARROW.finditer(text, 0, farewell.start())) if farewell else []
    thrown_at = site.frames([(arrows[-1][1], arrows[-1][2], "")]) if arrows else ()
    if farewell:
        text = text[arrows[-1].end() if arrows else 0 : farewell.start()]
    thrown, stack = _THROWN.search(text), _STACK.search(text)
    if thrown and stack and stack.start() < thrown.start():
        stack = _STACK.search(text, thrown.end())
    if not (thrown and stack and _FRAME.search(stack[0])):
        return Failure("call", "thrown", site.normalize(text), thrown_at) if arrows else None
    causes = _INNER.findall(text, stack.end())
    own = frames(stack[0], site)
    return Failure(
        "call",
        thrown[1],
        site.normalize(text[thrown.end() : stack.start()]),
        own or thrown_at,  # a file that does not compile is in no stack
        tuple(Chained(name, frames(lines, site)) for name, lines in causes),
        is_assertion=thrown[1] == "AssertionError",
    )
