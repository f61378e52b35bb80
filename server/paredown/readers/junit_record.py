"""A record of a run, from JUnit XML in no particular dialect."""

from collections.abc import Sequence

from paredown.analysis.model import FoundTest
from paredown.core.outcome import Failure
from paredown.core.test_id import TestId
from paredown.readers import junit
from paredown.readers.naming import declared_as
from paredown.readers.record import Capture, Collected, Record, Result, Test
from paredown.readers.traces import Site, plain, printed


def read_junit(capture: Capture, file: str, declared: Sequence[FoundTest], site: Site) -> Record:
    """Read the captured `*.xml`. Cases that the file does not declare are passed over."""
    record = Record(capture.ending, plain(capture.log_tail))
    reports = [text for name, text in sorted(capture.files.items()) if name.endswith(".xml")]
    for case in (case for report in reports for case in junit.read_cases(report)):
        if found := declared_as(case.title, declared):
            test, result = TestId.of(file, *found.parts[:-1], case.name), _result(case, site)
            record.tests.append(Test(test, TestId(file, found.name), results=[result]))
    if reports:
        record.collected = Collected([TestId(file, found.name) for found in declared], chosen=0)
    return record


def _result(case: junit.ReportedCase, site: Site) -> Result:
    if not case.problems:
        return Result(case.outcome, "call", case.reason)
    failure = failure_of_problem(case.problems[0], site)
    return Result.of(failure, f"{failure.type}: {failure.message}")


def failure_of_problem(problem: junit.Problem, site: Site) -> Failure:
    """From the stack in its text, in whatever language; else from its attributes."""
    as_pytest_prints_it = f"= FAILURES =\n_ test _\n{problem.text}\n"
    found = printed.read(plain(problem.text), site) or printed.read(as_pytest_prints_it, site)
    return found or Failure("call", problem.type or "error", site.normalize(problem.message))
