"""Python's tracebacks, with their chains and groups, and faulthandler's dumps."""

import re

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.traces.site import Site

_START = re.compile(r"^(?:  \+ Exception Group )?Traceback \(most recent call last\):$", re.M)
_LINK = re.compile(r"^(?:The above exception was the direct|During handling of the above).*", re.M)
_FRAME = re.compile(r'^  File "(.*)", line (\d+)(?:,? in (.*))?$', re.M)
_RAISED = re.compile(r"^(?!Traceback )([A-Za-z_][\w.<>]*)(?:: (.*))?$", re.M)
_UNCOMPILED = re.compile(r'^  File ".*", line \d+\n(?:    .*\n)*\w*(?:Syntax|Indent|Tab)', re.M)
_MARGIN = re.compile(r"^ +[|+](?: |$)", re.M)
_GROUP = re.compile(r"^  \+ Exception Group .*(?:\n .*)*", re.M)
_MEMBER = re.compile(r"^ +(?:\+-)?\+-+(?: \d+ -+| \.\.\. -+)?$", re.M)
_SEQUEL = re.compile(r"\n\n(?:-{70}\nRan |={70}\n|Traceback \(most|Exception ignored)")
"""What unittest or Python goes on to print. A message may have blank lines of its own."""
_ESCAPED = re.compile(r"\\(?:x([89a-f][\da-f])|u([\da-f]{4}))")
_DUMP = re.compile(r"^(.*)\(most recent call first\):\n((?:  .*\n?)*)", re.M)


def read(text: str, site: Site) -> Failure | None:
    """The last one, which is what ended the program."""
    starts = [found.start() for found in _START.finditer(text)]
    starts = starts or [found.start() for found in _UNCOMPILED.finditer(text)]
    if not starts:
        return None
    while len(starts) > 1 and _LINK.search(text[starts[-2] : starts[-1]].rstrip().split("\n")[-1]):
        starts.pop()
    *earlier, last = _LINK.split(text[starts[-1] :])
    if group := _GROUP.search(last):
        last = group[0]
    own, *members = _MEMBER.split(last)
    if (failure := _exception(own, site)) is None:
        return None
    blocks = [b for part in earlier + members for m in _MEMBER.split(part) for b in _unchained(m)]
    causes = filter(None, (_exception(block, site) for block in blocks))
    return Failure(
        "call",
        failure.type,
        failure.message,
        failure.frames,
        tuple(Chained(cause.type, cause.frames) for cause in causes),
        is_assertion=failure.type == "AssertionError",
    )


def dumped(text: str, site: Site) -> tuple[Frame, ...]:
    """Where it was when a signal came: in the thread that got it, else in the main one."""
    threads = sorted(_DUMP.findall(text), key=lambda thread: "Current" in thread[0])
    frames = _FRAME.findall(threads[-1][1])[::-1] if threads else []
    return site.frames((_ESCAPED.sub(_unescape, path), line, name) for path, line, name in frames)


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1] or match[2], 16))


def _unchained(block: str) -> list[str]:
    return _LINK.split(_MARGIN.sub("", block))


def _exception(block: str, site: Site) -> Failure | None:
    if "Exception Group Traceback" in block[:40]:
        block = _MARGIN.sub("", block)
    if (raised := _RAISED.search(block)) is None:
        return None
    message = _SEQUEL.split(block[raised.end(1) + 1 :])[0] if raised[2] is not None else ""
    frames = site.frames(_FRAME.findall(block[: raised.start()]))
    return Failure("call", raised[1].rpartition(".")[2], site.normalize(message), frames)
