"""JUnit XML, in the dialects of Surefire, Gradle, Bazel, pytest and googletest."""

import re
from dataclasses import dataclass
from typing import Literal
from xml.etree import ElementTree

from paredown.core.encoding import for_display

# Writers let these through from a test's output, but no XML parser does.
_ILLEGAL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)


@dataclass(frozen=True)
class Problem:
    """A <failure> or an <error>."""

    type: str
    message: str
    text: str
    """Usually the stack."""


@dataclass(frozen=True)
class ReportedCase:
    owner: str
    """Its `classname`, or else the name of its suite."""
    name: str
    outcome: Literal["passed", "failed", "skipped"]
    problems: tuple[Problem, ...] = ()
    reason: str = ""
    """Why it was skipped."""
    file: str = ""


def read_cases(report: str | bytes) -> list[ReportedCase]:
    """In the report's order; a test may be there twice. No cases if the text is no such report."""
    try:
        text = report if isinstance(report, str) else for_display(report)
        root = ElementTree.fromstring(_ILLEGAL.sub("\ufffd", text.lstrip("\ufeff \t\r\n")))
    except (LookupError, ValueError, ElementTree.ParseError):  # perhaps still being written
        return []
    suites = {case: suite for suite in root.iter("testsuite") for case in suite}
    return [_case(case, suites.get(case, root).get("name", "")) for case in root.iter("testcase")]


def _case(case: ElementTree.Element, suite: str) -> ReportedCase:
    problems = tuple(
        Problem(child.get("type", ""), child.get("message", ""), child.text or "")
        for child in case
        if child.tag in ("failure", "error")
    )
    reasons = [child.get("message") or child.text or "" for child in case.findall("skipped")]
    skipped = reasons or case.get("status") == "notrun"
    return ReportedCase(
        case.get("classname") or suite,
        case.get("name", ""),
        "failed" if problems else "skipped" if skipped else "passed",
        problems,
        next(iter(reasons), "").strip(),
        case.get("file", ""),
    )
