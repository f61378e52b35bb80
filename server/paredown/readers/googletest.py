"""GoogleTest: selecting a test, and reading what came of it."""

import re
from collections.abc import Sequence

from paredown.core.outcome import Failure
from paredown.core.test_id import TestId
from paredown.readers.junit import Problem, ReportedCase
from paredown.readers.record import CRASHES, Result, Test, signal_name
from paredown.readers.traces import Site, sanitizers

_PLACE = re.compile(r"(?:(.+):(\d+)|unknown file)\n")
_THROWN = re.compile(r'C\+\+ exception with description "(.*)" thrown in (.*)\.', re.DOTALL)
_COMPARED = re.compile(r"^  (?! )(.*)(?:\n    Which is: (.*))?", re.MULTILINE)
_STARTED = "[ RUN      ] "
_ENDED = re.compile(r"\[ +(?:OK|FAILED|SKIPPED) +\]")
_STATUS = re.compile(r"exited with error code (\d+)")


def filter_for(names: Sequence[TestId]) -> str:
    """`Suite::Name` also stands for `Prefix/Suite.Name/0` and `Suite/0.Name`."""
    patterns = []
    for name in names:
        suite, test, *_ = *name.parts, "*"
        patterns += [f"{suite}.{test}", f"*/{suite}.{test}/*", f"{suite}/*.{test}"]
    return ":".join(patterns) or "-*"


def tests(
    file: str, cases: Sequence[ReportedCase], log: str, site: Site, signal: int = 0
) -> list[Test]:
    """`signal` ended the program. Bazel says that in its report instead."""
    _, started, last = log.rpartition(_STARTED)
    if started and not _ENDED.search(last):  # it died, and so any report is Bazel's stand-in
        name, _, output = last.partition("\n")
        failure = sanitizers.read(output, site) or _crash(signal or _signal(cases), output, site)
        results = (
            [Result("failed", "call", f"{failure.summary}\n{output}", failure)] if failure else []
        )
        suite, _, test = name.partition(".")
        return [test_of(file, suite, test, results)]
    return [
        test_of(file, case.owner, case.name, [_result(case, site)])
        for case in cases
        if case.file in ("", file)
        or file.endswith(f"/{case.file}")
        or site.path(site.located(case.file)) == file
    ]


def test_of(file: str, suite: str, name: str, results: list[Result]) -> Test:
    """A parameter's prefix and number, or a type's number, follow in brackets."""
    (name, _, number), around = name.partition("/"), suite.split("/")
    own = around.pop(-1 if number or len(around) == 1 else -2)
    case = "/".join([*around, *filter(None, [number])])
    function = TestId.of(file, own, name)
    return Test(
        TestId.of(file, own, f"{name}[{case}]") if case else function, function, results=results
    )


def _result(case: ReportedCase, site: Site) -> Result:
    if not case.problems:
        return Result(case.outcome, "call", case.reason)
    text = "\n".join(problem.text for problem in case.problems)
    return Result("failed", "call", text, _failure(case.problems[0], site))


def _failure(problem: Problem, site: Site) -> Failure:
    place = _PLACE.match(problem.text)
    said = problem.text[place.end() if place else 0 :].partition("\nGoogle Test trace:")[0]
    if thrown := _THROWN.match(said):
        phase = "call" if thrown[2] == "the test body" else "setup"
        return Failure(phase, "exception", site.normalize(thrown[1]))
    if said.startswith("Expected equality"):  # it quotes the source, which inlining changes
        values = [value or text for text, value in _COMPARED.findall(said)[:2]]
        said = f"Expected equality of {' and '.join(values)}"
    frames = site.frames([(site.located(place[1]), place[2], "")]) if place and place[1] else ()
    return Failure("call", "Failure", site.normalize(said), frames, is_assertion=True)


def _signal(cases: Sequence[ReportedCase]) -> int:
    said = " ".join(problem.message for case in cases for problem in case.problems)
    return int(found[1]) - 128 if (found := _STATUS.search(said)) else 0


def _crash(signal: int, output: str, site: Site) -> Failure | None:
    name = signal_name(signal)
    if name not in CRASHES:
        return None
    asserted = re.search(r"(\S+):(\d+): (.*): (Assertion .* failed)", output)
    if asserted:
        frames = site.frames([(site.located(asserted[1]), asserted[2], asserted[3])])
        return Failure("call", name, asserted[4], frames)
    return Failure("call", name, "")
