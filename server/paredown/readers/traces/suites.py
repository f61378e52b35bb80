"""The first failure in what pytest or Jest prints. Other suites print their language's traces."""

import re

from paredown.core.outcome import Failure
from paredown.readers.traces import node
from paredown.readers.traces.site import Site

_SECTION = re.compile(r"^_+ (?!_ )(.+?) _+\n((?s:.*?))(?=^_+ (?!_ ).+ _+$|^[=-]{3,} |\Z)", re.M)
_PLACE = re.compile(r"^([^\s>].*?):(\d+):(?: in (.+)| ([\w.]*))?$", re.M)
_SAID = re.compile(r"(?:^E(?: .*)?\n)+", re.M)
_RAISED = re.compile(r"([\w.]+)(?:: |$)", re.M)
_JEST = re.compile(
    r"^  ● (?!Console)(.+)\n\n((?s:.*?))\n\n(?: +>? *\d* \|.*\n)*\n?((?: +at .*\n?)+)", re.M
)


def pytest(text: str, site: Site) -> Failure | None:
    heading = re.search(r"^=+ (?:FAILURES|ERRORS) =+$", text, re.M)
    section = _SECTION.search(text, heading.end()) if heading else None
    if not section or not (said := _SAID.findall(section[2])):
        return None
    message = re.sub(r"(?m)^E *", "", said[-1])
    raised = _RAISED.match(message)
    name = raised[1].rpartition(".")[2] if raised else "AssertionError"
    message = message[raised.end() :] if raised else message
    if head := name == "AssertionError" and re.match(r"(?s)(?:.*?\n)??assert [^\n]*", message):
        message = head[0]
    frames = site.frames(place[:3] for place in _PLACE.findall(section[2]))
    is_assertion = name in ("AssertionError", "Failed")
    return Failure(
        "call",
        name,
        site.normalize(message),
        frames,
        subtest=_function(section[1]),
        is_assertion=is_assertion,
    )


def jest(text: str, site: Site) -> Failure | None:
    if not (found := _JEST.search(text)):
        return None
    message = re.sub(r"(?m)^    ", "", found[2])
    raised = re.match(r"(\w*Error): ", message)
    return Failure(
        "call",
        raised[1] if raised else "Error",
        site.normalize(message[raised.end() if raised else 0 :]),
        node.frames(found[3], site),
        subtest=found[1],
        is_assertion=message.startswith("expect("),
    )


def _function(test: str) -> str:
    """A case's name may come from the input."""
    return test.partition("[")[0]
