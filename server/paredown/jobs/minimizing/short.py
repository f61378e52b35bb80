"""Without a baseline: the short version, which goes past the guards and so is kept apart."""

import contextlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from paredown.analysis.keep import Keep, KeepSet
from paredown.analysis.observations import Strictness
from paredown.analysis.semantics import has_scopes
from paredown.analysis.shortening import best_suspects, commands
from paredown.core.errors import Cancelled
from paredown.core.outcome import Kind, Outcome
from paredown.core.plan import RunPlan
from paredown.core.version import Place, Version
from paredown.gate.scruples import FurtherRun
from paredown.jobs.job import Job
from paredown.jobs.minimizing.reproducer import ReducedFiles, TestReproducer
from paredown.jobs.stages.confirmation import holds_plainly
from paredown.jobs.stages.formatting import mended, mendings
from paredown.jobs.stages.publishing import publish
from paredown.jobs.stages.searching import explore
from paredown.jobs.state import State
from paredown.languages.registry import parse
from paredown.passes.examples import ExampleRules
from paredown.passes.rules import FileMoves, FileRules, size
from paredown.search.search import Search
from paredown.syntax.edit import Edit
from paredown.syntax.repair import apply_edits

_MORE_SECONDS, _MOST_CONTROLS_TRIED = 10, 20


def shorten(job: Job, state: State[TestReproducer]) -> State[TestReproducer]:
    reproducer, options = state.reproducer, job.options
    guarded = [each for each in reproducer.reduced if _is_guarded(each.rules)]
    if not (options.deeper and guarded and state.status == "minimal"):
        return state
    seconds = options.deeper_seconds or job.progress.seconds + _MORE_SECONDS
    job.progress.doing("looking for a short version")
    with contextlib.suppress(Cancelled):
        short, is_whole = _shortest(job, state.plan, guarded[-1], time.monotonic() + seconds)
        if short and not is_whole:
            job.progress.notice("The short version ran out of time. See --deeper-seconds.")
        return publish(job, replace(state, reproducer=replace(reproducer, short=short)))
    return state


def _is_guarded(rules: FileRules) -> bool:
    """Whether they hold the failing test, and keep its slice."""
    subjects = (rules.subject(rules.original, path) for path in rules.paths)
    is_here = any(s.tests and s.failing and has_scopes(s.file) for s in subjects)
    return is_here and not isinstance(rules, ExampleRules) and rules.strictness.keeps_the_slice


def _shortest(
    job: Job, plan: RunPlan, reduced: ReducedFiles, deadline: float
) -> tuple[Version | None, bool]:
    """The short version if it differs, and whether its search came to an end."""
    start, true, found = reduced.result, reduced.rules, list[Version]()
    control = _control(job, plan, reduced, deadline)
    rules = _ShortRules(true.original, true.paths, true.seen, Strictness.SHORT, true, control)
    further = (_WithoutControl(plan, None, control),) if control else ()
    scruples = replace(start.gate.scruples, further=(*start.gate.scruples.further, *further))
    gate = replace(start.gate, scruples=scruples)
    search = Search(start.version, lambda version: _TimedMoves(rules, version, deadline), size)
    ended = explore(job, plan, "deeper", search, gate, lambda version, _: found.append(version))
    is_whole = ended and time.monotonic() < deadline
    if not found:
        return None, is_whole
    short = mended(found[-1], dict(mendings(job.session, found[-1], true.paths)))
    return short if holds_plainly(job, plan, replace(start, version=short)) else None, is_whole


def _control(job: Job, plan: RunPlan, reduced: ReducedFiles, deadline: float) -> Place | None:
    """A statement without which the test passes. It makes a baseline of the test itself."""
    rules, result = reduced.rules, reduced.result
    if result.gate.sampling or not rules.seen.is_assertion:
        return None
    subjects = (rules.subject(rules.original, path) for path in rules.paths)
    places = [
        Place(subject.file.path, step.node.byte_range)
        for subject in subjects
        if subject.tests and subject.failing
        for step in commands(subject)
    ]
    for place in places[::-1][:_MOST_CONTROLS_TRIED]:
        if time.monotonic() < deadline and (without := _without(result.version, place)):
            outcome = job.engine.outcomes.of(plan.of(without), job.session.cancelled)
            if outcome.kind is Kind.PASSED:
                return place
    return None


def _without(version: Version, statement: Place) -> Version | None:
    file = parse(statement.path, version.sources[statement.path])
    if (span := file.source.now(statement.span)) is None:
        return None
    node = file.statement_at(span)
    if node.byte_range != span:  # it has been inlined
        return None
    return version.with_files({file.path: apply_edits(file, [file.removal(node)])})


@dataclass(frozen=True)
class _WithoutControl(FurtherRun):
    control: Place

    def objection(self, version: Version, run: Callable[[RunPlan], Outcome]) -> str | None:
        without = _without(version, self.control)
        passes = without and run(self.plan.of(without)).kind is Kind.PASSED
        return None if passes else "it no longer passes without the statement that makes it fail"


@dataclass(frozen=True)
class _ShortRules(FileRules):
    true: FileRules | None = None
    control: Place | None = None

    @cached_property
    def keep_sets(self) -> Mapping[str, KeepSet]:
        assert self.true
        found = {}
        for path in self.paths:
            subject = self.true.subject(self.original, path)
            steps = best_suspects(subject, self.control is not None) if subject.tests else []
            spans = [span for step in steps for span in step.spans]
            spans += [self.control.span] if self.control and self.control.path == path else []
            found[path] = KeepSet(subject.file, [(Keep.SLICE, spans)])
        return found


class _TimedMoves(FileMoves):
    """Once the time is up there are none, and so the search ends."""

    def __init__(self, rules: FileRules, version: Version, deadline: float) -> None:
        super().__init__(rules, version)
        self._deadline = deadline

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return super().after(edits, sweep) if time.monotonic() < self._deadline else None
