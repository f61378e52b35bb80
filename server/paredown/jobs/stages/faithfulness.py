"""Keeps a reduced test faithful to the original in more than its failure.

A baseline may differ from the failing code by more than the bug, such as by a wanted new default.
A test that has lost the line which pinned that default still passes there and fails here, but will
fail for ever. So a result must also pass on the nearest code on which the original is seen to pass.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from paredown.analysis.layout import layout_of
from paredown.analysis.semantics import has_scopes
from paredown.analysis.slice import Extent, unneeded
from paredown.core.encoding import is_binary
from paredown.core.errors import Cancelled
from paredown.core.outcome import Kind, Outcome, Side
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.diff.blends import Alteration, Blends, is_one_spot, words_in
from paredown.gate.scruples import FurtherRun, Scruples
from paredown.gate.signature import Signature
from paredown.jobs.job import Job
from paredown.jobs.stages.consulting import search_and_consult
from paredown.jobs.stages.publishing import publish_progress
from paredown.jobs.stages.surveying import for_tracing
from paredown.jobs.state import R, State
from paredown.passes.rules import FileRules, size
from paredown.syntax.parsed import all_but

_FEW, _MANY, _MOST_BLENDS = 4, 10, 8
_LARGEST_FILE = 2**20


def settle_scruples(job: Job, state: State[R]) -> State[R]:
    """Learn which errors the original has on each side, so that no candidate adds one."""
    gate, plan, version = state.best.gate, state.plan, state.best.version
    adapter, further = job.session.adapter, list[FurtherRun]()
    again = job.sampler(plan) if adapter.worker_prints_more and plan.warm else None
    own = again(version, Side.CURRENT) if again else state.best.outcome
    if gate.has_baseline and not gate.sampling:
        passing = (again or job.cached(plan))(version, Side.BASELINE)
        further.append(FurtherRun(plan.of(version, Side.BASELINE), passing.side_errors))
    if types := adapter.type_check(plan.of(version)):
        job.progress.doing("checking its types")
        if (checked := _run(job, types)).kind is Kind.PASSED:
            further.append(FurtherRun(types, checked.side_errors))
    failure = gate.failure
    is_steady = isinstance(failure, Signature) and failure.unsteady_words == frozenset()
    watches_values = gate.has_baseline and is_steady and not gate.sampling
    watches_values = watches_values and not _differs_in_one_spot(job, plan)
    scruples = Scruples(own.side_errors, watches_values, further=tuple(further))
    return state.with_gate(replace(gate, scruples=scruples))


def strictest_scruples(job: Job, state: State[R]) -> Scruples:
    """For a gate with a baseline on which the original has yet to run."""
    plan, best = state.plan, state.best
    further = FurtherRun(plan.of(best.version, Side.BASELINE), tolerated=())
    watches_values = not _differs_in_one_spot(job, plan)
    return Scruples(best.outcome.side_errors, watches_values, best.outcome.failure, (further,))


def search_faithfully(
    job: Job,
    start: State[R],
    name: str,
    rules: FileRules,
    meanwhile: Callable[[State[R]], None] = lambda _: None,
) -> State[R]:
    """Search. Runs that are too costly for every candidate are made of the result alone.

    If one objects, the search goes back to the last version that it allows, and on with it.
    Such runs are all on the baseline, so `meanwhile` may start its own for that result.
    """
    state = search_and_consult(job, start, name, rules, size)
    gate, unused = state.best.gate, [_with_caught_errors, _blend_that_tells_apart]
    while gate.has_baseline and not (gate.sampling or state.is_stopped):
        if state.best.version is start.best.version:
            break
        meanwhile(state)
        try:
            found = ((find, further) for find in unused if (further := find(job, state, rules)))
            if (objecting := next(found, None)) is None:
                break
            unused.remove(objecting[0])
            state = _back_to_what_it_allows(job, state, objecting[1], len(start.history))
        except Cancelled:
            return replace(state, is_stopped=True)
        state = search_and_consult(job, state, name, rules, size)
    return state


def _back_to_what_it_allows(job: Job, state: State[R], further: FurtherRun, least: int) -> State[R]:
    gate, history = state.best.gate, state.history
    length = bisect_left(
        history, True, least, key=lambda step: _objects(job, further, step.version)
    )
    scruples = replace(gate.scruples, further=(*gate.scruples.further, further))
    state = replace(state, history=history[:length]).with_gate(replace(gate, scruples=scruples))
    publish_progress(job, state)
    return state


def _objects(job: Job, further: FurtherRun, version: Version) -> bool:
    return further.objection(version, partial(_run, job)) is not None


def _with_caught_errors(job: Job, state: State[R], rules: FileRules) -> FurtherRun | None:
    """A run that also notes these, if the best has one that the original has not."""
    plan, best = replace(for_tracing(job, state), caught_errors=True), state.best.version
    if not job.session.adapter.sees_caught_errors:
        return None

    def run(version: Version) -> Outcome:
        if (outcome := _run(job, plan.of(version, Side.BASELINE))).kind is Kind.KILLED:
            job.progress.notice(
                f"The result was not checked for errors that are caught: {outcome.summary}. "
                "Raise --timeout to have that done."
            )
        return outcome

    if not run(best).side_errors:
        return None
    original = run(rules.original)
    further = FurtherRun(plan.of(rules.original, Side.BASELINE), original.side_errors)
    return further if original.kind is Kind.PASSED and _objects(job, further, best) else None


def _blend_that_tells_apart(job: Job, state: State[R], rules: FileRules) -> FurtherRun | None:
    """The baseline with some of the differences, if the original passes there and the best not."""
    blends, best = Blends(dict(_differing_texts(job, state.plan))), state.best.version
    suspects = _suspects(blends.differences, rules, best)

    def plan_for(version: Version, taken: Sequence[Alteration]) -> RunPlan:
        layer = _laid_over(job, state.plan.baseline, blends.files(taken))
        # A blend may have to build what either side has at hand.
        return replace(state.plan, baseline=layer, busy_limit=None).of(version, Side.BASELINE)

    def passes(version: Version, taken: Sequence[Alteration]) -> bool:
        is_all = len(taken) == len(blends.differences)
        return not is_all and _run(job, plan_for(version, taken)).kind is Kind.PASSED

    if not suspects or passes(best, suspects):
        return None
    harmless = _most_that_hold(suspects, lambda taken: passes(rules.original, taken))
    if not harmless or passes(best, harmless):
        return None
    return FurtherRun(plan_for(rules.original, harmless), None)


def _suspects(differences: list[Alteration], rules: FileRules, best: Version) -> list[Alteration]:
    """The more there are, the more it takes to be worth a run."""
    if len(differences) <= _FEW:
        return differences
    cut = words_in(b" ".join(_cut_text(rules, best)))
    named = [each for each in differences if each.words & cut]
    return named if len(differences) <= _MANY else [each for each in named if each.is_of_a_value]


def _most_that_hold(
    differences: list[Alteration], holds: Callable[[list[Alteration]], bool]
) -> list[Alteration]:
    """By halves, the larger groups first, for as long as runs can be spared."""
    taken, groups = list[Alteration](), [differences]
    for number, group in enumerate(groups):
        if number > _MOST_BLENDS:
            break
        if holds([*taken, *group]):
            taken += group
        elif half := len(group) // 2:
            groups += [group[:half], group[half:]]
    return taken


def _differs_in_one_spot(job: Job, plan: RunPlan) -> bool:
    """Then there is no other difference to slide to."""
    if len(plan.baseline.files) + len(plan.broken.files) != 1:
        return False
    return any(is_one_spot(*texts) for _, texts in _differing_texts(job, plan))


def _differing_texts(job: Job, plan: RunPlan) -> Iterator[tuple[str, tuple[bytes, bytes]]]:
    """For each file of text in which the two sides differ: the passing one's, and the other."""
    session, sides = job.session, (plan.baseline.files, plan.broken.files)
    for path in {*sides[0], *sides[1]}:
        today = session.project.unsaved.get(path, session.original(path))
        passing, failing = (_text_of(side.get(path, today)) for side in sides)
        # Part of what was generated anew makes no sense beside the rest.
        if passing is not None and failing and not session.privacy.is_generated(path):
            yield path, (passing, failing)


def _text_of(content: object) -> bytes | None:
    """Empty for a file that is not there; None for one that has no lines to compare."""
    if isinstance(content, Path):
        if content.is_symlink() or (content.is_file() and content.stat().st_size > _LARGEST_FILE):
            return None
        content = content.read_bytes() if content.is_file() else None
    if content is None:
        return b""
    return content if isinstance(content, bytes) and not is_binary(content) else None


def _cut_text(rules: FileRules, version: Version) -> Iterator[bytes]:
    """What the files have lost of the test, and of what it names."""
    for path in rules.paths:
        subject, source = rules.subject(rules.original, path), version.sources[path]
        is_known = has_scopes(subject.file) and layout_of(subject).is_known
        others = [n.byte_range for n in unneeded(subject, Extent.WHOLE_TEST)] if is_known else []
        left = [span for _, span in source.origins.inherited()]
        gone = all_but([*others, *left], (0, len(source.unreduced)))
        yield from (source.unreduced[start:end] for start, end in gone)


def _laid_over(job: Job, baseline: Layer, texts: dict[str, bytes]) -> Layer:
    """They are put on disk, as the baseline's own files are."""
    name = f"blend-{Layer.of(texts).name}"
    files = {path: job.session.local.scratch / name / path for path in texts}
    for path, file in files.items():
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(texts[path])
            if os.access(job.session.original(path), os.X_OK):
                file.chmod(0o755)
    return replace(baseline, name=f"{name} {baseline.name}", files={**baseline.files, **files})


def _run(job: Job, plan: RunPlan) -> Outcome:
    return job.engine.outcomes.of(plan, job.session.cancelled)
