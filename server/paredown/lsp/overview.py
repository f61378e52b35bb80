"""The rows of the paredown view: jobs and results, their evidence, and what can be done."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from paredown.core.phrases import counted
from paredown.core.test_id import TestId
from paredown.lsp import offers, protocol, wording
from paredown.lsp.board import Board
from paredown.lsp.editor import as_text
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.protocol import JobsOverview, Row
from paredown.lsp.views import preview_of
from paredown.results.report import Cause

_ICONS = {
    "test": "beaker",
    "file": "file",
    "change": "git-commit",
    "project": "package",
    "triage": "list-tree",
}
_VERDICT_ICONS = {
    "regression": "git-commit",
    "pre-existing": "bug",
    "order": "list-ordered",
    "flaky": "pulse",
}
_TESTS_LISTED = 50


def of(board: Board) -> JobsOverview:
    actions: dict[str, list[str]] = {}
    for job in board.current():
        for offer in [offers.showing(job), *offers.for_job(job, copies=True)]:
            actions.setdefault(offer.action, []).append(preview_of(job, job.source))
    actions.pop("", None)
    rows = [_job(job, is_newest=not rank) for rank, job in enumerate(board.listed())]
    return JobsOverview(rows, actions)


def _job(job: Minimization, *, is_newest: bool) -> Row:
    children = [*_facts(job), *(_cause(job, cause) for cause in job.causes), *_actions(job)]
    return Row(
        id=job.id,
        label=as_text(wording.title(job)),
        description=as_text(wording.outcome(job)),
        tooltip=as_text(wording.summary(job) if job.report else wording.doing(job)),
        icon="loading~spin" if job.running else "pass" if job.is_fixed else _ICONS[job.kind.name],
        command=offers.showing(job).as_command() if job.report or job.has_a_diff else None,
        children=_named(children),
        expanded=is_newest or job.running,
    )


def _facts(job: Minimization) -> Iterator[Row]:
    if job.report is None:
        yield _leaf(" · ".join(filter(None, (wording.effort(job), job.doing))), "watch")
        return
    if job.kind.name != "triage":
        yield _leaf(wording.standing(job), "pass" if job.is_fixed else "error")
        is_proven = job.is_fixed or (
            job.report.evidence in ("baseline", "fix") and not job.is_short
        )
        yield _leaf(wording.evidence(job), "verified" if is_proven else "unverified")
    if caveat := wording.caveat(job.report):
        yield _leaf(caveat, "warning")


def _actions(job: Minimization) -> Iterator[Row]:
    for offer in offers.likely(job, copies=True):
        if offer.action == "stop":  # its title would change all the time
            offer = offer._replace(title=offer.title.rpartition(" · ")[2], icon="debug-stop")
        yield _action(offer)


def _cause(triage: Minimization, cause: Cause) -> Row:
    reduced, test = triage.reduced.get(cause.result or ""), cause.tests[0]
    places = [
        Offer(wording.place(change), protocol.Show(triage.id, number, test), icon="go-to-file")
        for number, change in enumerate(cause.changes)
    ]
    children = [_leaf(wording.brief(f"{cause.failure.type}: {cause.failure.message}"), "error")]
    children += map(_action, places)
    children += [_leaf(f"after {each}", "debug-step-back") for each in cause.after]
    if reduced:
        row = _action(offers.showing(reduced)._replace(title=wording.title(reduced)))
        children.append(replace(row, description=wording.outcome(reduced)))
    tests = [
        _action(Offer(TestId.parse(each).name or each, protocol.ShowTest(triage.id, each)))
        for each in cause.tests[:_TESTS_LISTED]
    ]
    children.append(Row("", counted(len(cause.tests), "test"), children=_named(tests)))
    opens = protocol.OpenCause(triage.id, test).titled("Open")
    return Row(
        id=test,
        label=as_text(f"{counted(len(cause.tests), 'test')}: {wording.cause(cause)}"),
        description=cause.verdict + (", a guess" if cause.guess else ""),
        tooltip=as_text(cause.explanation),
        icon=_VERDICT_ICONS[cause.verdict],
        command=opens,
        children=_named(children),
    )


def _leaf(text: str, icon: str) -> Row:
    return Row("", as_text(text), tooltip=as_text(text), icon=icon)


def _action(offer: Offer) -> Row:
    return Row(offer.action, as_text(offer.title), icon=offer.icon, command=offer.as_command())


def _named(rows: Iterable[Row]) -> list[Row]:
    return [replace(row, id=row.id or str(number)) for number, row in enumerate(rows)]
