"""Which case of a test is meant, where it has several."""

from collections.abc import Sequence

from paredown.analysis.observations import Observations
from paredown.analysis.rows import Rows
from paredown.core.errors import Location, ParedownError, nothing_to_reduce
from paredown.core.outcome import Failure, Kind
from paredown.core.phrases import listed
from paredown.core.plan import RunPlan
from paredown.jobs.events import Notice
from paredown.jobs.job import Job
from paredown.jobs.stages.surveying import survey
from paredown.jobs.state import Aim, Survey
from paredown.languages.registry import parse
from paredown.passes.rules import FileRules
from paredown.readers.record import Record

_MOST_NAMED = 3


def take_aim(job: Job, aim: Aim, plan: RunPlan, first: Survey) -> tuple[RunPlan, Survey]:
    """`first` is a run of the whole test. Gives the plan of the case that is meant, and its run."""
    target, record = first.record.target, first.record
    if not target:
        return plan, first
    if aim.rows:
        return _at_the_row(job, aim, aim.rows, plan, first)
    names = _failing(record)
    if not (plan.tests[-1].name and target.failures and len(plan.tests) == 1):
        return plan, first
    if aim.choose and len(names) > 1:
        raise _several_cases(f"{len(names)} cases of this test fail", record)
    if len(names) > 1 or record.stopped_early:
        taken = f"Taking {target.id.name}, the first case that fails."
        job.progress.emit(Notice(f"{taken} For another, give its name or the line of its row."))
    return plan, first


def _at_the_row(
    job: Job, aim: Aim, rows: Rows, plan: RunPlan, first: Survey
) -> tuple[RunPlan, Survey]:
    session, record = job.session, first.record
    if rows.are_cases and (own := session.adapter.aimed_at(rows.spans, plan, record)):
        run = first if own is plan else survey(session, own)
        if record.failing and run.outcome.kind is Kind.PASSED and not own.case:
            raise _passes(job, aim, "", record)
        return own, run
    if first.outcome.kind is Kind.PASSED and not record.failing:
        return plan, first  # it may yet fail at another try, or after other tests
    if not rows.are_cases and not _fails_in_the_loop(job, rows, first):
        return plan, first  # the rows are only data

    alone = _alone(job, rows, plan)
    seen = survey(session, alone) if alone else None
    if not (alone and seen and (target := seen.record.target)):
        raise _several_cases(f"The row on line {aim.line} cannot be run by itself", record)
    failure = seen.outcome.failure
    if rows.are_cases:
        alike = [t.id for t in record.failing if _said(t.failures[0].failure) == _said(failure)]
        was_cut_off = failure and target.id not in record.cases.get(target.function, [target.id])
        if alike or was_cut_off:
            named = plan.with_tests([target.id if target.id in alike or not alike else alike[0]])
            return named, survey(session, named)
    if seen.outcome.kind is Kind.PASSED or (failure and rows.are_cases):
        raise _passes(job, aim, "" if rows.are_cases else " by itself", record)
    if not failure:
        raise session.adapter.refusal(seen.record, alone)
    if _said(failure) == _said(first.outcome.failure):
        return plan, first
    # A row may count on those before it, so the whole test must have shown this failure too.
    if aim.may_cut and (failure.subtest or _has_shown(record, failure)):
        return alone, seen
    job.progress.notice(
        f"The row on line {aim.line} is no case of its own, so this is about the test's first "
        "failure."
    )
    return plan, first


def _alone(job: Job, rows: Rows, plan: RunPlan) -> RunPlan | None:
    path, version = job.project.file, plan.version
    edits = rows.without_the_others(parse(path, version.sources[path]))
    cut = FileRules(version, [path], Observations())(version).after(edits, sweep=True)
    return plan.of(cut) if cut else None


def _fails_in_the_loop(job: Job, rows: Rows, first: Survey) -> bool:
    loop, failure = rows.table.generator, first.outcome.failure
    lines = range(loop.start_point.row + 1, loop.end_point.row + 2)
    frames = failure.frames if failure else ()
    return any(frame.path == job.project.file and frame.line in lines for frame in frames)


def _said(failure: Failure | None) -> tuple[str, str | None] | None:
    return (failure.summary, failure.subtest) if failure else None


def _has_shown(record: Record, failure: Failure) -> bool:
    said = failure.message.partition("\n")[0]
    results = (result for test in record.tests for result in test.results)
    texts = [record.log, *(result.text + result.account for result in results)]
    return bool(said) and any(said in text for text in texts)


def _failing(record: Record) -> Sequence[str]:
    return list(dict.fromkeys(test.id.name for test in record.failing))


def _passes(job: Job, aim: Aim, how: str, record: Record) -> ParedownError:
    return nothing_to_reduce(
        "passes",
        f"The row on line {aim.line} passes{how}, so there is no failure to keep.",
        "Pick a row that fails, or the whole test.",
        place=Location(str(job.project.root / job.project.file), aim.line),
        cases=_failing(record),
    )


def _several_cases(cause: str, record: Record) -> ParedownError:
    names = _failing(record)
    return nothing_to_reduce(
        "several-cases",
        f"{cause}.",
        f"Name one: {listed(names, _MOST_NAMED)}.",
        in_editor="Choose one that fails.",
        cases=names,
    )
