"""The job that just runs tests, to see which of them fail and where."""

from dataclasses import replace
from pathlib import Path

from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.diff.carrying import carried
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
    versions = [project.version(*(TestId(project.file, name) for name in request.names or [""]))]
    if request.result:
        versions = _of_the_result(ResultFolder(Path(request.result)), project)
    with open_session(project, control.stop.is_set) as session:
        for version in versions:
            plan = replace(session.first_plan(version), by_name=True, plain=True, hang_after=None)
            if (record := session.run_checked(plan)).tests:
                break
        if not record.tests or record.ending.exceeded:
            raise session.adapter.refusal(record, plan)
    own = (test for test in record.tests if test.id.file == project.file)
    return Tested([_result(record, test, project.file) for test in own])


def _of_the_result(folder: ResultFolder, project: Project) -> list[Version]:
    """The reduced tests with the user's edits since; and without, in case those do not build.

    A fix may be in any file. Support files are today's, since they were cut after the tests.
    """
    report, files = folder.read(short=project.options.short)
    report = revealed(report, secrets_to_reveal([*report.after, report.reduced_test], project))
    own = {test.file for test in report.tests}
    reduced, edited = dict(files), dict[str, bytes]()
    for path in files if report.kind == "test" else ():
        original = folder.home_of("original") / "original" / path
        if not (original.is_file() and (project.root / path).is_file()):
            continue
        if path in own:
            edited[path] = carried(original.read_bytes(), files[path], project.read(path))
        else:
            del reduced[path]
    choices = [reduced | edited, reduced] if reduced | edited != reduced else [reduced]
    return [Version({p: Source.original(t) for p, t in c.items()}, report.tests) for c in choices]


def _result(record: Record, test: Test, file: str) -> TestResult:
    name = test.id.name
    crash = record.outcome().failure if test is record.tests[-1] else None
    if failure := test.failures[0].failure if test.failures else crash:
        lines = (frame.line for frame in failure.frames if frame.path == file)
        return TestResult(name, "failed", failure.summary, next(lines, None))
    return TestResult(name, "passed" if test.passed else "skipped")
