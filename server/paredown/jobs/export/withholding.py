"""Makes every run do without what the export will not have."""

import shlex
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.gate.signature import Signature
from paredown.jobs.export.reproducer import ProjectReproducer
from paredown.jobs.export.selection import Selection
from paredown.jobs.job import Job
from paredown.jobs.state import Accepted, State
from paredown.results.report import LeftOut
from paredown.search.items import fewest

T = TypeVar("T")

_PRIVATE = ("secret", "ignored")
_WHY = {
    "history": "holds the project's history",
    "built": "a build has made",
    "link": "is a link out of the project",
}


def withhold(job: Job, state: State[ProjectReproducer]) -> State[ProjectReproducer]:
    """Take what is left out from the runs, as far as the failure can do without it.

    Generated source that it needs is exported after all. A private file stays in the runs, and is
    named in the report.
    """
    export, version = state.reproducer, state.best.version
    selection, history = export.selection, job.session.adapter.unsaved
    present = sorted([*selection.withheld, *(path for path in history if path.startswith(".git/"))])
    covered = {item: paths for item in selection.left_out if (paths := _covered(item, present))}

    def plan_with(back: Collection[str]) -> RunPlan:
        gone = dict.fromkeys(sorted(set(present) - set(back)))
        files = {**export.path_files, **gone, **selection.history, **selection.placeholders}
        return replace(state.plan, base=Layer.of(files))

    def outcome_with(back: Collection[str]) -> Outcome:
        return job.session.run(plan_with(back).of(version)).outcome()

    needed, generated = _needs(state.best, covered, selection.generated, outcome_with)
    if generated:
        export = replace(export, selection=Selection(job.session, generated))
    plan = plan_with([*generated, *(path for item in needed for path in covered[item])])
    return replace(state, plan=plan, reproducer=replace(export, private=needed))


def _needs(
    first: Accepted,
    covered: Mapping[LeftOut, list[str]],
    sources: Sequence[str],
    outcome_with: Callable[[Collection[str]], Outcome],
) -> tuple[list[LeftOut], list[str]]:
    """Those of the items, and of the generated sources, without which it does not fail."""
    failure = first.gate.failure

    def holds(items: Iterable[LeftOut], generated: Iterable[str]) -> bool:
        back = [*generated, *(path for item in items for path in covered[item])]
        return failure.objection(first.version, outcome_with(back)) is None

    if not covered or holds([], []):
        return [], []
    repeat = outcome_with([path for paths in covered.values() for path in paths])
    if isinstance(failure, Signature) and repeat.failure:
        failure = failure.allowing_for(repeat.failure)
    if failure.objection(first.version, repeat) or holds([], []):  # noise, or a flaky failure
        return [], []
    needed = _fewest_of(list(covered), lambda some: holds(some, sources))
    if not holds(needed, sources):
        return [], []
    if refused := [item for item in needed if item.reason not in _PRIVATE]:
        raise _refusal(refused)
    return needed, _fewest_of(sources, lambda some: holds(needed, some))


def _fewest_of(items: Sequence[T], holds: Callable[[list[T]], bool]) -> list[T]:
    if not items or holds([]):
        return []
    return [items[n] for n in fewest(len(items), lambda some: holds([items[n] for n in some]))]


def _covered(item: LeftOut, paths: Sequence[str]) -> list[str]:
    """`paths` are in order."""
    start, end = (bisect_left(paths, item.path + last) for last in "/0")
    exact = bisect_left(paths, item.path)
    return [*(p for p in paths[exact : exact + 1] if p == item.path), *paths[start:end]]


def _refusal(needed: Sequence[LeftOut]) -> ParedownError:
    named = "; and ".join(f"{i.path}, which {_WHY.get(i.reason, 'cannot be read')}" for i in needed)
    keeps = " ".join(f"--keep {shlex.quote(item.path)}" for item in needed)
    cause = f"The failure needs what is not exported: {named}."
    if any(item.reason == "link" for item in needed):
        remedy = "Put a copy of what the link leads to in its place."
        return nothing_to_reduce("needs-left-out", cause, remedy)
    return nothing_to_reduce(
        "needs-left-out",
        cause,
        f"If others may see that, pass {keeps}.",
        in_editor="If others may see that, add it to paredown.keep.",
    )
