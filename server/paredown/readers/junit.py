"""JUnit XML, which has no standard: every runner writes a dialect of its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal
from xml.etree import ElementTree

from paredown.core.encoding import for_display

# Writers let these through from a test's output, but no XML parser does.
_ILLEGAL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]));"
)
_NO_TEST = ("", "initializationError", "classMethod", "executionError", "TestMain")
"""What Surefire, Gradle and gotestsum call the failure of a class or a package."""
_NOT_COLLECTED = ("collection failure", "collection skipped")
_NOT_LOADED = "Test suite failed to run"
_DEEPEST = 100
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")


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
    """Its `classname`, or else the name of its suite. Empty for `node --test`."""
    name: str
    """For `node --test` as for Vitest: `group > test`."""
    outcome: Literal["passed", "failed", "skipped"]
    problems: tuple[Problem, ...] = ()
    reason: str = ""
    """Why it was skipped."""
    file: str = ""
    suite: str = field(default="", compare=False)
    is_whole: bool = field(default=False, compare=False)
    """It is no test, but a file, package or class that did not load, build or set up."""
    is_flaky: bool = field(default=False, compare=False)
    """The runner tried it several times, and saw it both fail and pass."""

    @property
    def title(self) -> str:
        """jest-junit gives all of it twice."""
        return self.name if self.owner in ("", self.name) else f"{self.owner} {self.name}"


def read_cases(report: str | bytes) -> list[ReportedCase]:
    """In the report's order; a test may be there twice. No cases if the text is no such report."""
    try:
        text = report if isinstance(report, str) else for_display(report)
        root = ElementTree.fromstring(_ILLEGAL.sub("\ufffd", text.lstrip("\ufeff \t\r\n")))
    except (LookupError, ValueError, ElementTree.ParseError):  # perhaps still being written
        return []
    read = _case_of_node if _is_nodes(root, text) else _case
    cases = [read(case, suites) for case, suites in _with_suites(root)]
    is_gos = root.find(".//property[@name='go.version']") is not None
    return _with_reruns(cases) if is_gos else cases


def _with_suites(root: ElementTree.Element) -> Iterator[tuple[ElementTree.Element, list[str]]]:
    """Each case, with the names of the suites around it."""
    pending = [(root, list[str]())]
    while pending:
        element, suites = pending.pop()
        if element.tag == "testcase":
            yield element, suites
        elif element.tag == "testsuite":
            suites = [*suites[-_DEEPEST:], element.get("name", "")]
        pending += ((child, suites) for child in reversed(element))


def _case(case: ElementTree.Element, suites: list[str]) -> ReportedCase:
    problems = tuple(
        Problem(child.get("type", ""), child.get("message", ""), child.text or "")
        for child in case
        if child.tag in ("failure", "error")
    )
    reasons = [child.get("message") or child.text or "" for child in case.findall("skipped")]
    skipped = reasons or case.get("status") == "notrun"
    suite, name = "".join(suites[-1:]), case.get("name", "")
    owner = case.get("classname") or suite
    is_a_file = owner == _NOT_LOADED or bool(name == owner == suite and _SCRIPT.search(name))
    is_uncollected = any(child.get("message") in _NOT_COLLECTED for child in case)
    return ReportedCase(
        case.get("classname", "") if is_uncollected else owner,
        name,
        "failed" if problems else "skipped" if skipped else "passed",
        problems,
        next(iter(reasons), "").strip(),
        case.get("file", name if is_a_file else ""),
        suite,
        is_whole=is_a_file or is_uncollected or name in _NO_TEST,
        is_flaky=any(child.tag in ("flakyFailure", "flakyError") for child in case),
    )


def _is_nodes(root: ElementTree.Element, text: str) -> bool:
    """Its `classname` is "test", or in newer versions the groups, which the suites give too."""
    if re.search(r"<!-- duration_ms [\d.]+ -->\s*</testsuites>\s*$", text[-200:]):
        return True
    is_bare = root.tag == "testsuites" and root.find("testsuite[@name='pytest']") is None
    return is_bare and all(case.get("classname") == "test" for case in root.iter("testcase"))


def _case_of_node(element: ElementTree.Element, groups: list[str]) -> ReportedCase:
    case = _case(element, groups)
    name = " > ".join([*groups, case.name]).replace("&quot;", '"')  # Node 20 escapes it twice
    case = replace(case, owner="", name=name, is_whole=False)
    if element.find("skipped") is not None:  # a `todo` runs, and may fail
        return replace(case, outcome="skipped", problems=())
    if not groups and _SCRIPT.search(name) and any("exitCode:" in p.text for p in case.problems):
        return replace(case, file=case.file or name, is_whole=True)
    return case


def _with_reruns(cases: list[ReportedCase]) -> list[ReportedCase]:
    """gotestsum lists every attempt as a case. Go gives no two tests of a package one name."""
    passed = {case.title for case in cases if case.outcome == "passed"}
    return [replace(case, is_flaky=bool(case.problems) and case.title in passed) for case in cases]
