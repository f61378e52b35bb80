"""The first runs: which test is meant, how it fails, and what must run before it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from paredown.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.gate.outcome import Kind, Outcome
from paredown.gate.signature import UserMatch
from paredown.jobs.bench import Bench
from paredown.jobs.narrator import Narrator
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed
from paredown.runners.record import Record
from paredown.runners.runner import Order
from paredown.syntax.testcode import found_on_line
from paredown.syntax.version import Version

SUITE_SECONDS = 60
"""How long a test that passes alone is looked for in the suite, unless --timeout says."""
_HANG_SECONDS = 10
_MOST_TRIES = 15
_SECONDS_FOR_SEEDS, _SECONDS_FOR_TRIES = 5, 8


class WarmDisagrees(Exception):
    """A forked run and a plain one gave different results."""


@dataclass(frozen=True)
class Lesson:
    """A watched run of a version that fails."""

    version: Version
    record: Record
    seconds: float
    was_elusive: bool = False
    """The same run had passed before."""

    @property
    def outcome(self) -> Outcome:
        return self.record.outcome()


def requested_tests(project: Project, request: Aimed) -> tuple[str, ...]:
    return (_requested_test(project, request),) if project.file else ()


def _requested_test(project: Project, request: Aimed) -> str:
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


def set_first_limits(bench: Bench) -> None:
    """Nothing is known yet of how long a run takes."""
    options, limits = bench.project.options, bench.runner.limits
    limits.timeout = options.timeout
    if options.hang:
        limits.timeout = options.timeout or _HANG_SECONDS
        bench.runner.hang_after = limits.timeout / 2


def survey(bench: Bench, version: Version, by_name: bool = False, trace: bool = True) -> Lesson:
    started = time.monotonic() - bench.runner.untimed
    order = Order(by_name=by_name, survey=True, trace=trace, until_failure=True)
    record = bench.runner.run(version, order=order)
    check_environment(bench, record)
    seconds = time.monotonic() - bench.runner.untimed - started
    return Lesson(version, record, seconds + record.uses.spared)


def check_environment(bench: Bench, record: Record) -> None:
    bench.runner.check(record)
    if record.uses.leaks:
        raise nothing_to_reduce(
            "copy-not-used",
            f"The run loads {record.uses.leaks[0]} from your own tree instead of the private "
            "copy, so no result could be trusted. Load it by a relative path.",
        )


def learn(bench: Bench, version: Version, narrator: Narrator) -> Lesson:
    """Settles the runner's case. The lesson's version may list tests that must run first."""
    runner = bench.runner
    set_first_limits(bench)
    narrator.doing("running the test" if version.tests else "running the command")
    lesson = first = survey(bench, version, by_name=True)
    if runner.look_harder(first.record):
        bench.briefing.missed = first.record
        lesson = first = survey(bench, version, by_name=True)
    record: Record | None = first.record
    if not _shows_failure(bench, first.record, version):
        record, alone = _look_again(bench, first, narrator)
        lesson = first = alone or first
    runner.pin(runner.seed)
    if record is None:
        _check_against_a_plain_run(bench, first)
        raise _refusal(bench, first)
    if record.target is None or not version.tests:  # it takes no test to show this failure
        return lesson

    version = version.with_tests([record.target.function])
    if not runner.follow(version, first.record):
        lesson = survey(bench, version.with_tests([record.target.name]), by_name=True)
        if not runner.follow(version, lesson.record):
            raise unsteady(record.target.name)
    bench.briefing.followed = version, lesson.record
    wanted, seen = record.outcome().failure, lesson.outcome.failure
    alike = not (wanted and seen) or len(record.tests) == 1 or wanted.summary == seen.summary
    if alike and _shows_failure(bench, lesson.record, version):
        return replace(lesson, version=version, was_elusive=first.was_elusive)

    version = version.with_tests([*_company(record), record.target.function])
    for tries in range(_MOST_TRIES):
        if _shows_failure(bench, (lesson := survey(bench, version)).record, version):
            return replace(lesson, was_elusive=first.was_elusive or tries > 0)
    raise unsteady(record.target.name)


def unsteady(test: str) -> ParedownError:
    return nothing_to_reduce(
        "unsteady",
        f"{test or 'The command'} failed, but too seldom does so again for a smaller version to be "
        "judged. Fix its seeds, clocks and outside state, or allow more runs with --runs.",
    )


def _shows_failure(bench: Bench, record: Record, version: Version) -> bool:
    outcome = record.outcome()
    if match := user_match(bench.project):
        return match.objection(version, outcome) is None
    if bench.project.options.hang:
        return outcome.kind is Kind.KILLED and outcome.failure is not None
    return outcome.kind is Kind.FAILED


def _look_again(
    bench: Bench, first: Lesson, narrator: Narrator
) -> tuple[Record | None, Lesson | None]:
    """A run that shows the failure; and its lesson, if it needs no other tests to run first."""
    version, passed = first.version, any(test.passed for test in first.record.tests)
    if not passed and first.outcome.kind not in (Kind.PASSED, Kind.FAILED):
        return None, None
    has_company = passed and bool(version.tests)
    if has_company and version.tests[-1] != bench.project.file:
        narrator.doing("trying it after the earlier tests of its file")
        if record := _fails_in(bench, version, Order(company="file")):
            return record, None
    narrator.doing("trying it again")
    for is_shuffled in _tries(bench):
        if is_shuffled:
            if record := _fails_in(bench, version, Order(company="file", shuffled=True)):
                return record, None
        elif _shows_failure(bench, (lesson := survey(bench, version, True)).record, version):
            return lesson.record, replace(lesson, was_elusive=True)
    return _fails_in_the_suite(bench, version, narrator) if has_company else None, None


def _tries(bench: Bench) -> Iterator[bool]:
    """Each with a new seed while there is time for that; True if the seed shuffles the tests."""
    runner, asked, started = bench.runner, bench.project.options.runs or 0, time.monotonic()
    for number in range(1, max(_MOST_TRIES - 2, asked)):  # the runs before and after count too
        if (seconds := time.monotonic() - started) > _SECONDS_FOR_TRIES and number >= asked:
            break
        reseeded = (seconds < _SECONDS_FOR_SEEDS or not runner.warm) and runner.try_seed(number)
        yield reseeded and runner.shuffles
    runner.try_seed(0)


def _fails_in(bench: Bench, version: Version, company: Order) -> Record | None:
    record = bench.runner.run(version, order=replace(company, by_name=True, until_failure=True))
    return record if _shows_failure(bench, record, version) else None


def _fails_in_the_suite(bench: Bench, version: Version, narrator: Narrator) -> Record | None:
    runner = bench.runner
    if not runner.has_a_suite:
        return None
    seconds = bench.project.options.timeout or SUITE_SECONDS
    narrator.notice(
        f"It passes alone. Trying it after the tests that precede it, for up to {seconds:g} s."
    )
    narrator.doing("trying it after the earlier tests of the suite")
    usual, runner.limits.timeout = runner.limits.timeout, seconds
    record = runner.run(version, order=Order(by_name=True, until_failure=True, company="suite"))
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
        plain = bench.runner.run(
            warm.version, order=Order(by_name=True, until_failure=True, plain=True)
        )
        if _shows_failure(bench, plain, warm.version):
            raise WarmDisagrees


def _refusal(bench: Bench, first: Lesson) -> Exception:
    outcome, test = first.outcome, "".join(first.version.tests[-1:])
    if outcome.kind is Kind.FAILED:
        options = "--match or --exit-code" if user_match(bench.project) else "--hang"
        return nothing_to_reduce(
            "no-match",
            f"{outcome.test or 'The command'} fails with {outcome.summary}, which is not what "
            f"{options} describes. Correct that option, or leave it out to keep this failure.",
        )
    return bench.runner.refusal(first.record, test)
