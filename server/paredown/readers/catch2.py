"""Catch2, versions 2 and 3: selecting a test, and reading its XML report."""

import contextlib
import io
import re
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from paredown.analysis.model import FoundTest
from paredown.core.outcome import Failure
from paredown.core.test_id import TestId
from paredown.readers.record import Result, Test
from paredown.readers.traces import Site, sanitizers

_SPECIAL = re.compile(r'[\\,\[\]"~*]|^-')
_PROBLEMS = ("Exception", "FatalErrorCondition", "Failure")
_NO_EXPRESSION = "{Unknown expression after the reported line}"


def specification(chosen: Sequence[FoundTest]) -> str:
    """A name also stands for its scenario, and for each type of a template."""
    names = (_SPECIAL.sub(r"\\\g<0>", found.name) for found in chosen)
    return ",".join(f"{n},Scenario: {n},{n} - *" for n in names) or "~*"


def tests(
    file: str, declared: Sequence[FoundTest], report: str, log: str, site: Site
) -> list[Test]:
    found = []
    for case in _cases(report):
        name = case.get("name", "")
        spelled = (name, name.removeprefix("Scenario: "))
        fits = [t for t in declared if t.name in spelled or name.startswith(f"{t.name} - ")]
        if fits and site.path(site.located(case.get("filename", ""))) == file:
            function = TestId(file, max((t.name for t in fits), key=len))
            test = function if function.name in spelled else TestId(file, name)
            found.append(Test(test, function, results=[*_results(case, log, site)]))
    return found


def _cases(report: str) -> list[Element]:
    """A report breaks off where the program died."""
    cases = []
    with contextlib.suppress(ElementTree.ParseError):
        for _, element in ElementTree.iterparse(io.StringIO(report), ["start"]):
            cases += [element] if element.tag == "TestCase" else []
    return cases


def _results(case: Element, log: str, site: Site) -> Iterator[Result]:
    verdict = case.find("OverallResult")
    if verdict is not None and verdict.get("success") == "true":
        skip = case.find(".//Skip")
        yield Result("passed" if skip is None else "skipped", "call", _words(skip))
    elif failure := next(_failures(case, site), None) or sanitizers.read(log, site):
        yield Result.of(failure, f"{failure.type}: {failure.message}")


def _failures(case: Element, site: Site) -> Iterator[Failure]:
    for each in case.iter():
        is_check = each.tag == "Expression" and each.get("success") == "false"
        if not (is_check or each.tag in _PROBLEMS) or each.get("type", "").endswith("_NOFAIL"):
            continue
        problem = next((inner for inner in each.iter() if inner.tag in _PROBLEMS), each)
        frames = site.frames([(site.located(each.get("filename", "")), each.get("line", 0), "")])
        if problem.tag == "FatalErrorCondition":  # its line is only that of the last check
            yield Failure("call", _words(problem).partition(" ")[0], "")
        elif problem.tag == "Exception":
            is_placed = is_check and _words(each.find("Original")) != _NO_EXPRESSION
            yield Failure("call", "exception", site.normalize(_words(problem)), frames * is_placed)
        else:
            said = site.normalize(_words(each.find("Expanded") if is_check else each))
            yield Failure("call", each.get("type", "FAIL"), said, frames, is_assertion=True)


def _words(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
