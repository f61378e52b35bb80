"""The JVM's stack traces, with their causes."""

import re

from paredown.core.outcome import Chained, Failure, Frame
from paredown.readers.traces.site import Site

_FRAME = re.compile(r"^[ \t]+at (?:\S*/)?([\w$.]+)\.([^.(\n]+)\(([^:()\n]+):(\d+)\)", re.M)
_STACK = re.compile(r"^[ \t]+at \S[^(\n]*\(.*\).*(?:\n[ \t]+(?:at |\.\.\. \d+ ).*)*", re.M)
_THROWN = re.compile(
    r'^(?:Exception in thread ".*?" )?((?:[a-z_]\w*\.)+[A-Z][\w$]*|[\w$]*(?:Exception|Error)\w*'
    r'|(?<=" )[\w$.]+)(?::\s|$)',
    re.M,
)
_CAUSE = re.compile(r"\n[ \t]*(?:Caused by|Suppressed): ([\w$.]+)")
_PLATFORM = ("java.", "javax.", "jdk.", "sun.", "com.sun.tools.javac.launcher.", "org.junit.")
_ASSERTION = re.compile(r"Assertion|ComparisonFailure|MultipleFailures")


def frames(stack: str, site: Site) -> tuple[Frame, ...]:
    return site.frames(
        (_file(owner, file, site), line, re.sub(r"^lambda\$(.*)\$\d+$", r"\1", method))
        for owner, method, file, line in _FRAME.findall(stack)[::-1]
        if not owner.startswith(_PLATFORM)
    )


def read(text: str, site: Site) -> Failure | None:
    """The one that nothing caught, else the first. The type is without its package."""
    text = text[max(0, text.find('Exception in thread "')) :]
    stack = _STACK.search(text)
    if not stack or not re.search(r"\.(?:java|kt|scala|groovy|clj):|Native M|Unknown S", stack[0]):
        return None
    if not (thrown := _THROWN.search(text, 0, stack.start())):
        return None
    causes, end = [], stack.end()
    while (cause := _CAUSE.match(text, end)) and (inner := _STACK.search(text, cause.end())):
        causes.append(Chained(cause[1].rpartition(".")[2], frames(inner[0], site)))
        end = inner.end()
    name = thrown[1].rpartition(".")[2]
    return Failure(
        "call",
        name,
        site.normalize(text[thrown.end() : stack.start()]),
        frames(stack[0], site),
        tuple(causes),
        is_assertion=bool(_ASSERTION.search(name)),
    )


def _file(owner: str, file: str, site: Site) -> str:
    """A Kotlin file need not lie in its package's folder."""
    tail = "/".join([*owner.split(".")[:-1], file])
    path = site.named(tail) or (None if file.endswith(".java") else site.named(file))
    return f"{site.root.as_posix()}/{path}" if path else f"/{tail}"
