"""The first runs: which test is meant, how it fails, and what must run before it."""

import time
from dataclasses import dataclass

from paredown.errors import bad_input, nothing_to_reduce
from paredown.gate.outcome import Kind, Outcome
from paredown.gate.signature import UserMatch
from paredown.jobs.narrator import Narrator
from paredown.jobs.project import Bench, Project
from paredown.jobs.refusals import check_environment, refusal, unsteady
from paredown.jobs.requests import Minimize
from paredown.runners.pytest.conventions import is_test_file
from paredown.runners.pytest.record import Record
from paredown.runners.pytest.target import TargetCase
from paredown.syntax.testcode import found_on_line
from paredown.syntax.version import Version

SUITE_SECONDS = 60
"""How long a test that passes alone is looked for in the suite, unless --timeout says."""


class WarmDisagrees(Exception):
    """A forked run and a plain one gave different results."""


@dataclass(frozen=True)
class Lesson:
    """A watched run of a version that fails."""

    version: Version
    record: Record
    seconds: float

    @property
    def outcome(self) -> Outcome:
        return self.record.outcome()


def requested_test(project: Project, request: Minimize) -> str:
    """`FILE::NAME`, or FILE for its first failing test."""
    if request.line is None:
        return f"{project.file}::{request.name}" if request.name else project.file
    if found := found_on_line(project.file, project.read(project.file), request.line):
        return f"{project.file}::{found.name}"
    message = f"Line {request.line} of {project.file} is not inside a test. Pick a line of one."
    raise bad_input("no-such-test", message)


def user_match(project: Project) -> UserMatch | None:
    options = project.options
    given = options.match is not None or options.exit_code is not None
    return UserMatch(options.match, options.exit_code) if given else None


def survey(bench: Bench, version: Version, by_name: bool = False, trace: bool = True) -> Lesson:
    started = time.monotonic()
    record = bench.runner.run(
        version, by_name=by_name, survey=True, trace=trace, until_failure=True
    )
    check_environment(bench, record)
    return Lesson(version, record, time.monotonic() - started)


def learn(bench: Bench, version: Version, narrator: Narrator) -> Lesson:
    """Settles the runner's case. The lesson's version may list tests that must run first."""
    narrator.doing("running the test")
    lesson = first = survey(bench, version, by_name=True)
    if first.record.collected and not first.record.collected.chosen:
        bench.runner.narrow = False  # the name may be a mixin's, or a plugin's, or mistyped
        lesson = first = survey(bench, version, by_name=True)
    if not _shows_failure(bench, first.record, version):
        passed = any(test.passed for test in first.record.tests)
        record = _fails_in_company(bench, first, narrator) if passed else None
        if record is None:
            _check_against_a_plain_run(bench, first)
            raise _refusal(bench, first)
    else:
        record = first.record
    if record.target is None:  # the user's idea of the failure needs no test to run
        return lesson

    if first.record.cases is None:
        lesson = survey(bench, version.with_tests([record.target.name]), by_name=True)
    if lesson.record.cases is None:
        raise unsteady(record.target.name)
    version = version.with_tests([record.target.function])
    bench.runner.case = TargetCase.learn(version, bench.project.file, lesson.record.cases)
    wanted, alone = record.outcome().failure, lesson.outcome.failure
    alike = not (wanted and alone) or len(record.tests) == 1 or wanted.summary == alone.summary
    if alike and _shows_failure(bench, lesson.record, version):
        return Lesson(version, lesson.record, lesson.seconds)

    lesson = survey(bench, version.with_tests([*_company(record), record.target.function]))
    if not _shows_failure(bench, lesson.record, version):
        raise unsteady(record.target.name)
    return lesson


def _shows_failure(bench: Bench, record: Record, version: Version) -> bool:
    outcome = record.outcome()
    if match := user_match(bench.project):
        return match.objection(version, outcome) is None
    if bench.project.options.hang:
        return outcome.kind is Kind.KILLED and outcome.failure is not None
    return outcome.kind is Kind.FAILED


def _fails_in_company(bench: Bench, alone: Lesson, narrator: Narrator) -> Record | None:
    """Try the test after those that precede it: in its file, and then in the suite."""
    runner, version = bench.runner, alone.version
    if version.tests[-1] != bench.project.file:
        narrator.doing("trying it after the earlier tests of its file")
        record = runner.run(version, by_name=True, until_failure=True, company="file")
        if _shows_failure(bench, record, version):
            return record
    if not any(is_test_file(path) and path != bench.project.file for path in bench.snapshot.files):
        return None

    seconds = bench.project.options.timeout or SUITE_SECONDS
    narrator.notice(
        f"It passes alone. Trying it after the tests that precede it, for up to {seconds:g} s."
    )
    narrator.doing("trying it after the earlier tests of the suite")
    usual, runner.limits.timeout = runner.limits.timeout, seconds
    record = runner.run(version, by_name=True, until_failure=True, company="suite")
    runner.limits.timeout = usual
    if record.ending.exceeded:
        narrator.notice("The suite did not reach it in that time. Allow longer with --timeout.")
    return record if _shows_failure(bench, record, version) else None


def _company(record: Record) -> list[str]:
    """The tests that ran first; and the other files, since importing one may be the cause."""
    names = record.collected.names if record.collected else []
    own = record.tests[-1].name.partition("::")[0]
    files = [file for name in names if (file := name.partition("::")[0]) != own]
    return list(dict.fromkeys([*files, *(test.function for test in record.tests[:-1])]))


def _check_against_a_plain_run(bench: Bench, warm: Lesson) -> None:
    """A refusal, too, must not rest on the warm worker alone."""
    never_started = not warm.record.tests and warm.record.collected is not None
    if bench.runner.warm and not never_started:
        plain = bench.runner.run(warm.version, by_name=True, until_failure=True, plain=True)
        if _shows_failure(bench, plain, warm.version):
            raise WarmDisagrees


def _refusal(bench: Bench, first: Lesson) -> Exception:
    outcome, test = first.outcome, first.version.tests[-1]
    if outcome.kind is Kind.FAILED:
        options = "--match or --exit-code" if user_match(bench.project) else "--hang"
        return nothing_to_reduce(
            "no-match",
            f"{outcome.test} fails with {outcome.summary}, which is not what {options} "
            "describes. Correct that option, or leave it out to keep this failure.",
        )
    return refusal(bench, first.record, test)
