"""unittest, absltest and pytest inside Bazel: selecting a test, and reading its result. Pure."""

import re
import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from paredown.core.outcome import Failure
from paredown.core.test_id import TestId
from paredown.readers.junit import ReportedCase
from paredown.readers.junit_record import failure_of_problem
from paredown.readers.record import Result, Test
from paredown.readers.traces import Site, python

_MAIN = re.compile(rb"\b(?:unittest|absltest|googletest|test)\.main\(")
_SECTION = re.compile(
    r"^={70}\n(?:FAIL|ERROR): (\w+) \((\S+)\).*\n((?s:.*?))(?=\n\n[=-]{70})", re.M
)
_RAN = re.compile(r"^Ran (\d+) tests? in .*\n\n(?:OK|FAILED)(.*)", re.MULTILINE)
_VERBOSE = re.compile(r"^(\w+) \((\S+)\)(?:\n.*)? \.\.\. ", re.MULTILINE)


def options(functions: Sequence[TestId], source: bytes) -> list[str]:
    """A plain py_test ignores --test_filter, and writes no report unless pytest is told to."""
    if _MAIN.search(source):
        return [f"--test_arg={word}" for word in ("-v", *(".".join(f.parts) for f in functions))]
    words = " or ".join(function.parts[-1] for function in functions)
    asked = ["--junitxml=$XML_OUTPUT_FILE", "--tb=short", *(["-k", words] if words else [])]
    return [f"--test_env=PYTEST_ADDOPTS={shlex.join(asked)}"]


def tests(file: str, cases: Sequence[ReportedCase], log: str, site: Site) -> list[Test]:
    own = [case for case in cases if "/" not in case.name]  # Bazel's stand-in is named by a path
    return [_reported(file, case, site) for case in own] if own else _logged(file, log, site)


def load_error(log: str, site: Site) -> str:
    failure = None if _RAN.search(log) else python.read(log, site)
    return _text(failure) if failure else ""


def _reported(file: str, case: ReportedCase, site: Site) -> Test:
    module = rf"^(?:.*\b{re.escape(PurePosixPath(file).stem)}|__main__)\b\.?"
    owners = filter(None, re.sub(module, "", case.owner).split("."))
    name = TestId.of(file, *owners, case.name)
    result = Result(case.outcome, "call", case.reason)
    for problem in case.problems[:1]:
        failure = failure_of_problem(problem, site)
        result = Result("failed", "call", _text(failure), failure)
    return Test(name, name.without_case, results=[result])


def _logged(file: str, log: str, site: Site) -> list[Test]:
    if not (ran := _RAN.search(log)):
        return []
    failures = {
        (method, owner): python.read(text, site)
        for method, owner, text in reversed(_SECTION.findall(log))
    }
    found = []
    for method, owner in dict.fromkeys(_VERBOSE.findall(log)):
        name = TestId.of(file, owner.removesuffix(f".{method}").rpartition(".")[2], method)
        if "_FailedTest" in owner:  # unittest's stand-in for a name that it does not know
            continue
        if failure := failures.get((method, owner)):
            result = Result("failed", "call", _text(failure), failure)
        elif re.search(rf"\({re.escape(owner)}\)(?:\n.*)? \.\.\. skipped", log):
            result = Result("skipped", "call", "by unittest")
        elif "unexpected success" in ran[2] or (method, owner) in failures:
            continue
        else:
            result = Result("passed", "call", "")
        found.append(Test(name, name, results=[result]))
    return found


def _text(failure: Failure) -> str:
    """Without source lines, which --match would find."""
    places = (f"{frame.path}:{frame.line}: in {frame.function}" for frame in failure.frames)
    return "\n".join([*places, f"{failure.type}: {failure.message}"])
