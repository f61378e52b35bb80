"""The first runs: which test is meant, how it fails, and what must run before it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Failure, Kind
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.gate.gate import Criterion, Gate
from paredown.gate.signature import Signature, UserMatch
from paredown.jobs.job import Job
from paredown.jobs.stages.aiming import take_aim
from paredown.jobs.stages.fixing import does_not_catch
from paredown.jobs.stages.flakiness import too_seldom
from paredown.jobs.stages.missing import check_nothing_is_missing
from paredown.jobs.stages.suite import check_that_it_loads
from paredown.jobs.stages.surveying import limit_after, survey, with_timeout
from paredown.jobs.stages.warming import try_the_worker
from paredown.jobs.state import Accepted, R, Start, State, Survey
from paredown.readers.record import Record

SUITE_SECONDS = 60
"""How long a test that passes alone is looked for in the suite, unless --timeout says."""
_MOST_TRIES, _TRIES_AFTER_OTHERS = 15, 8
_SECONDS_FOR_SEEDS, _SECONDS_FOR_TRIES = 5, 8


class _Sighting(NamedTuple):
    """A run that showed the failure."""

    plan: RunPlan
    """With the seed that it took."""
    record: Record
    alone: Survey
    """A run of the test by itself. It is the same one, unless other tests must come first."""
    after: Sequence[TestId] = ()
    """The tests that it is known to need. The record is then of its run without them."""


def reproduce(job: Job, start: Start[R]) -> State[R]:
    """Find a run that shows the failure, and from it the plan of every candidate."""
    session, is_warm = job.session, start.plan.warm
    plan = session.for_reference(replace(start.plan, by_name=True, preceded_by=None))
    job.progress.doing("running the test" if plan.tests else "running the command")
    is_apart = session.warms_up_meanwhile(start.plan)
    first = survey(session, replace(plan, plain=is_apart))
    if not is_apart and session.adapter.may_find_more(first.record):
        first = survey(session, plan := replace(plan, broad=True))
    plan = replace(plan, seed_options=first.record.seed_options)
    if plan.tests:
        plan, first = take_aim(job, start.aim, plan, first)
    if plan.tests and not _user_match(job):
        check_nothing_is_missing(session, first.outcome)
    if _shows_failure(job, first.record, plan) and not start.plan.preceded_by:
        sighting = _Sighting(plan, first.record, first)
    elif start.after and first.record.target:
        sighting = _Sighting(plan, first.record, first, start.after)
    elif again := _look_again(job, plan, first, start):
        sighting = again
    else:
        raise _refusal(job, plan, first)

    plan, seen = _follow(job, sighting, is_warm)
    was_preceded = len({test.function for test in sighting.record.tests}) > 1
    seen = replace(
        seen,
        was_elusive=seen.was_elusive or start.is_in_doubt,
        repeats=max(seen.repeats, start.repeats if _is_steady(seen, first) else 0),
        was_preceded=was_preceded or bool(start.plan.preceded_by),
    )
    if job.cluster:
        job.cluster.expect(replace(plan, survey=True, until_failure=True), seen.outcome)
    history = (Accepted(seen.version, seen.outcome, Gate(_criterion(job, seen))),)
    _tell_of_cold_runs(job, plan)
    return with_timeout(job, State(plan, start.reproducer, start.baselines, seen, seen, history))


def _follow(job: Job, sighting: _Sighting, is_warm: bool) -> tuple[RunPlan, Survey]:
    """The plan that runs just the failing case, after the tests that it needs; and its survey."""
    (by_name, record, alone, after), session = sighting, job.session
    target = record.target if by_name.tests else None
    tests, warm = [target.id] if target and not by_name.case else by_name.tests, None
    records = [alone.record, record]
    function = by_name.version.with_tests([target.function]) if target else by_name.version
    case = by_name.case or (target and session.adapter.case_of(function, alone.record, records))
    if is_warm:
        is_sure = record is alone.record and not (alone.was_elusive or after)
        failure = _criterion(job, alone) if is_sure else None
        is_needed = bool(target and not case)  # else it is spared the trace, which is slow
        warm, broad = try_the_worker(job, by_name.with_tests(tests), alone, failure, is_needed)
        by_name = replace(by_name, broad=broad)
    by_itself = by_name.with_tests(tests)
    plan = replace(by_name, by_name=False, warm=warm is not None)
    seen = replace(alone, repeats=warm.repeats if warm else 0)
    if target is None:  # it takes no test to show this failure
        return plan, seen
    plan = replace(plan, version=function)
    if not case:
        seen = replace(
            warm or survey(session, replace(by_itself, warm=False)), repeats=seen.repeats
        )
        if not (case := session.adapter.case_of(plan.version, seen.record, records)):
            raise too_seldom(str(target.id))
    plan = replace(plan, case=case)
    wanted, got = record.outcome().failure, seen.outcome.failure
    alike = not (wanted and got) or len(record.tests) == 1 or _gist(wanted) == _gist(got)
    if alike and _shows_failure(job, seen.record, plan):
        return plan, replace(seen, version=plan.version, was_elusive=alone.was_elusive)

    plan = plan.with_tests([*(after or _preceding(record)), target.function])
    for tries in range(max(_MOST_TRIES, job.options.runs or 0)):
        seen = survey(session, session.for_reference(plan))
        if _shows_failure(job, seen.record, plan):
            return plan, replace(seen, was_elusive=alone.was_elusive or tries > 0)
    raise too_seldom(str(target.id))


def _is_steady(seen: Survey, first: Survey) -> bool:
    """Whether a second run has said the same, so that no word of the message is noise."""
    return seen.repeats > 0 or seen.version.tests[:-1] != first.version.tests[:-1]


def _gist(failure: Failure) -> object:
    return failure.summary, failure.frames[-1:]


def _criterion(job: Job, seen: Survey) -> Criterion:
    return _user_match(job) or Signature.learn(seen.version, seen.outcome)


def _user_match(job: Job) -> UserMatch | None:
    options = job.options
    given = options.match is not None or options.exit_code is not None
    return UserMatch(options.match, options.exit_code) if given else None


def _shows_failure(job: Job, record: Record, plan: RunPlan) -> bool:
    outcome = record.outcome()
    if match := _user_match(job):
        return match.objection(plan.version, outcome) is None
    if job.options.hang:
        return outcome.kind is Kind.KILLED and outcome.failure is not None
    return outcome.kind is Kind.FAILED


def _look_again(job: Job, plan: RunPlan, first: Survey, start: Start[R]) -> _Sighting | None:
    """After the other tests of its file, with other seeds, and after those of the suite."""
    session, passed = job.session, any(test.passed for test in first.record.tests)
    if not passed and first.outcome.kind not in (Kind.PASSED, Kind.FAILED):
        return None
    if plan.broken.name and not plan.broken.files:  # whatever made it fail would do so today too
        return None
    may_need_others = bool(plan.tests) and (passed or first.outcome.kind is Kind.FAILED)
    widest: RunPlan | None = None

    def after_others(run: RunPlan, plan: RunPlan) -> _Sighting | None:
        nonlocal widest
        record = session.run(replace(run, until_failure=True))
        if run.preceded_by == "suite":
            check_that_it_loads(session, plan, record)
            if record.ending.exceeded:
                job.progress.notice(
                    "The suite did not reach it in that time. Allow longer with --timeout."
                )
        if not run.shuffled and not record.ending.exceeded and _preceding(record):
            widest = run
        return _Sighting(plan, record, first) if _shows_failure(job, record, plan) else None

    if may_need_others and plan.tests[-1].name:
        job.progress.doing("trying it after the earlier tests of its file")
        if found := after_others(replace(plan, preceded_by="file"), plan):
            return found
    job.progress.doing("trying it again")
    has_seeds = not start.is_seed_pinned and bool(session.adapter.pinned(plan))
    quick = (
        replace(plan, warm=True, timeout=limit_after(job, first.seconds))
        if start.plan.warm
        else plan
    )
    for tried, is_new in _tries(job, quick, has_seeds):
        seeded = replace(plan, seed=tried.seed)
        if is_new and plan.seed_options:
            if found := after_others(replace(seeded, preceded_by="file", shuffled=True), seeded):
                return found
        elif _shows_failure(job, (again := survey(session, tried)).record, plan):
            return _Sighting(seeded, again.record, replace(again, was_elusive=True))
    began = time.monotonic()
    if may_need_others and session.adapter.has_a_suite:
        seconds = job.options.timeout or SUITE_SECONDS
        alone = "passes" if passed else "fails in another way"
        job.progress.notice(
            f"It {alone} alone. Trying it after the tests that precede it, for up to {seconds:g} s."
        )
        job.progress.doing("trying it after the earlier tests of the suite")
        if found := after_others(replace(plan, preceded_by="suite", timeout=seconds), plan):
            return found
    asked = job.options.runs or 0
    for number in range(1, max(_TRIES_AFTER_OTHERS, asked)):  # a polluter may act only at times
        if not widest or (time.monotonic() - began > _SECONDS_FOR_SEEDS and number >= asked):
            break
        if found := after_others(widest, plan):
            return found._replace(alone=replace(first, was_elusive=True))
    return None


def _tries(job: Job, plan: RunPlan, has_seeds: bool) -> Iterator[tuple[RunPlan, bool]]:
    """Plans to try, each with whether its seed is new. A new seed costs a new worker."""
    asked, started = job.options.runs or 0, time.monotonic()
    for number in range(1, max(_MOST_TRIES - 2, asked)):  # the runs before and after count too
        if (seconds := time.monotonic() - started) > _SECONDS_FOR_TRIES and number >= asked:
            break
        if is_new := has_seeds and (seconds < _SECONDS_FOR_SEEDS or not plan.warm):
            plan = replace(plan, seed=number)
        yield plan, is_new


def _preceding(record: Record) -> list[TestId]:
    """The tests that ran first; and the other files, since importing one may be the cause."""
    if not record.tests:
        return []
    collected, own = record.collected.names if record.collected else [], record.tests[-1].id.file
    files = [TestId(test.file) for test in collected if test.file != own]
    return list(dict.fromkeys([*files, *(test.function for test in record.tests[:-1])]))


def _refusal(job: Job, plan: RunPlan, first: Survey) -> ParedownError:
    outcome = first.outcome
    if outcome.kind is not Kind.FAILED:
        usual = job.session.adapter.refusal(first.record, plan)
        return does_not_catch(job, plan, outcome, usual) if plan.broken.name else usual
    options = "--match or --exit-code" if _user_match(job) else "--hang"
    setting = "paredown.match" if _user_match(job) else "paredown.hang"
    return nothing_to_reduce(
        "no-match",
        f"{outcome.test or 'The command'} fails with {outcome.summary},",
        f"which is not what {options} describes. Correct that option, or leave it out to keep "
        "this failure.",
        in_editor=f"which is not what {setting} describes. Correct that, or unset it to keep this "
        "failure.",
    )


def _tell_of_cold_runs(job: Job, plan: RunPlan) -> None:
    adapter = job.session.adapter
    if plan.warm and job.session.local.holds_resources:
        job.progress.notice(
            f"Starting {adapter.name} takes a thread, a port or a process, which a fork cannot "
            "share. So that part of every run is cold."
        )
    elif adapter.forks and not (adapter.can_be_warm or job.options.cold):
        job.progress.notice("This system cannot fork, so every run starts cold.")
