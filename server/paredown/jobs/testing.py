"""The job that just runs tests, to see which of them fail and where."""

from dataclasses import replace
from pathlib import Path

from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.jobs.control import Control
from paredown.jobs.events import Tested, TestResult
from paredown.jobs.privacy.files import secrets_to_reveal
from paredown.jobs.project import Project
from paredown.jobs.requests import RunTests
from paredown.jobs.session import open_session
from paredown.jobs.storing.reporting import revealed
from paredown.readers.record import Record, Test
from paredown.results.folder import ResultFolder


def run_tests(request: RunTests, control: Control) -> Tested:
    project = Project.of(request)
    version = project.version(*(TestId(project.file, name) for name in request.names or [""]))
    if request.result:
        report, files = ResultFolder(Path(request.result)).read()
        report = revealed(report, secrets_to_reveal([*report.after, report.reduced_test], project))
        version = Version(
            {path: Source.original(text) for path, text in files.items()}, report.tests
        )
    with open_session(project, control.stop.is_set) as session:
        plan = replace(session.first_plan(version), by_name=True, plain=True, hang_after=None)
        record = session.run_checked(plan)
        if not record.tests or record.ending.exceeded:
            raise session.adapter.refusal(record, plan)
    own = (test for test in record.tests if test.id.file == project.file)
    return Tested([_result(record, test, project.file) for test in own])


def _result(record: Record, test: Test, file: str) -> TestResult:
    name = test.id.name
    crash = record.outcome().failure if test is record.tests[-1] else None
    if failure := test.failures[0].failure if test.failures else crash:
        lines = (frame.line for frame in failure.frames if frame.path == file)
        return TestResult(name, "failed", failure.summary, next(lines, None))
    return TestResult(name, "passed" if test.passed else "skipped")
