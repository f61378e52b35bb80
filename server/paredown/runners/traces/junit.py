"""The XML reports of Surefire, Gradle and Bazel."""

from dataclasses import dataclass
from xml.etree import ElementTree

from paredown.gate.outcome import Failure
from paredown.runners.traces import java
from paredown.runners.traces.site import Site, plain


@dataclass(frozen=True)
class Case:
    classname: str
    name: str
    outcome: str
    """`passed`, `failed` or `skipped`."""
    text: str = ""
    """The stack trace, or why it was skipped."""
    failure: Failure | None = None


def cases(xml: str | bytes, site: Site) -> list[Case]:
    """None at all, if the report was cut short."""
    try:
        return [_case(case, site) for case in ElementTree.fromstring(xml).iter("testcase")]
    except ElementTree.ParseError:
        return []


def _case(case: ElementTree.Element, site: Site) -> Case:
    names = case.get("classname", ""), case.get("name", "")
    for child in case:
        message = child.get("message", "")
        text = plain(child.text or message)
        if child.tag == "skipped":
            return Case(*names, "skipped", message or text)
        if child.tag in ("failure", "error"):
            name = child.get("type", "").rpartition(".")[2] or child.tag
            bare = Failure("call", name, site.steady(message), is_assertion=child.tag == "failure")
            return Case(*names, "failed", text, java.read(text, site) or bare)
    return Case(*names, "passed")
