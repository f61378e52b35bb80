"""The job that just runs tests, to see which of them fail and where."""

from pathlib import Path

from paredown.jobs.bench import open_bench
from paredown.jobs.control import Control
from paredown.jobs.events import Tested, TestResult
from paredown.jobs.learning import check_environment
from paredown.jobs.privacy.files import secrets_to_reveal
from paredown.jobs.project import Project
from paredown.jobs.requests import RunTests
from paredown.results.folder import ResultFolder
from paredown.runners.record import Record, Test
from paredown.runners.runner import Order
from paredown.syntax.version import Source, Version


def run_tests(request: RunTests, control: Control) -> Tested:
    project = Project.of(request)
    names = [f"{project.file}::{name}" for name in request.names]
    version = project.version(*names or [project.file])
    if request.result:
        report, files = ResultFolder(Path(request.result)).read()
        sources = {path: Source.original(text) for path, text in files.items()}
        tests = [*report.after, report.reduced_test]
        version = Version(sources, tuple(secrets_to_reveal(tests, project).reveal(tests)))
    with open_bench(project) as bench:
        bench.runner.limits.give_up = control.stop.is_set
        record = bench.runner.run(version, order=Order(by_name=True, plain=True))
        check_environment(bench, record)
        if not record.tests or record.ending.exceeded:
            raise bench.runner.refusal(record, version.tests[-1])
    own = (test for test in record.tests if test.name.startswith(f"{project.file}::"))
    return Tested([_result(record, test, project.file) for test in own])


def _result(record: Record, test: Test, file: str) -> TestResult:
    name = test.name.partition("::")[2]
    crash = record.outcome().failure if test is record.tests[-1] else None
    if failure := test.failures[0].failure if test.failures else crash:
        lines = (frame.line for frame in failure.frames if frame.path == file)
        return TestResult(name, "failed", failure.summary, next(lines, None))
    return TestResult(name, "passed" if test.passed else "skipped")
