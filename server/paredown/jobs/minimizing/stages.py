"""The stages of reducing one test: its own files, and then those that it leans on."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from pathlib import Path

from paredown.analysis.observations import Strictness
from paredown.core.errors import Cancelled
from paredown.core.outcome import Side
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.gate.signature import Signature
from paredown.jobs.applying import apply_result
from paredown.jobs.job import Job, JobKind
from paredown.jobs.minimizing.reproducer import ReducedFiles, TestReproducer
from paredown.jobs.minimizing.scope import rules_for, support_files
from paredown.jobs.requests import Minimize
from paredown.jobs.session import Session
from paredown.jobs.stages.confirmation import holds_plainly
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.faithfulness import search_faithfully, settle_scruples
from paredown.jobs.stages.holdout import certify
from paredown.jobs.stages.nearest import check_passing, find_nearest_passing
from paredown.jobs.stages.publishing import applying, publish
from paredown.jobs.stages.searching import explore
from paredown.jobs.stages.surveying import survey_best
from paredown.jobs.stages.watching import watch_effects
from paredown.jobs.state import Restart, Start, State
from paredown.languages.registry import parse
from paredown.passes.rules import FileRules, size
from paredown.results.report import Needed
from paredown.search.search import Search

_ACCEPTANCES_THAT_PROVE_THE_WORKER = 3  # by the last of these it has preloaded all that it will
_State = State[TestReproducer]


def _begin(session: Session, request: Minimize) -> Start[TestReproducer]:
    return Start.of(session, request, partial(TestReproducer, session), in_git=True)


def _gather_files(job: Job, state: _State) -> _State:
    """Bring in the files of the preceding tests, and count those that may be cut later."""
    session = job.session
    others = {path: session.read(path) for path in _test_files(job, state)[1:]}
    state = state.including(others)
    originals = {**state.reproducer.originals, **others, **support_files(session, state.latest)}
    reproducer = replace(state.reproducer, originals=originals)
    job.progress.view = reproducer.view(state.best.version)
    return replace(state, reproducer=reproducer)


def _reduce_tests(job: Job, state: _State) -> _State:
    return _reduce(job, state, "test", _test_files(job, state))


def _reduce_support(job: Job, state: _State) -> _State | Restart:
    """It comes last, so that the reduced test also holds with the user's own support files."""
    originals = state.reproducer.originals
    may_use_more = len(originals) > len(state.best.version.files)
    is_proven = not state.plan.warm or len(state.history) > _ACCEPTANCES_THAT_PROVE_THE_WORKER
    if is_proven and not may_use_more:
        return state
    job.progress.doing("seeing what else it uses")
    surveyed = survey_best(job, state, trace=may_use_more)
    if isinstance(surveyed, Restart) or surveyed.is_stopped:
        return surveyed
    used = support_files(job.session, surveyed.latest)
    if not (files := {path: text for path, text in originals.items() if path in used}):
        return surveyed
    state = surveyed.including(files)
    failure = state.latest.outcome.failure
    if failure and any(frame.path in files for frame in failure.frames[:1]):  # an inherited test
        state = watch_effects(job, state)
    return _reduce(job, state, "support", list(files))


def _cut_deeper(job: Job, state: _State) -> _State:
    """With --deeper: cut all that leaves the failure, its values and the lines reached as they are.

    That goes past the guards which stand in for a baseline, so the result is kept apart.
    """
    if job.options.deeper and state.status == "minimal" and state.best.gate.evidence == "failure":
        with contextlib.suppress(Cancelled):
            if deeper := _deepest(job, state.plan, state.reproducer.reduced[0]):
                job.progress.notice(
                    "A deeper cut is in the result's `unverified` folder. It fails the same way, "
                    "but may fail on correct code too."
                )
                return publish(
                    job, replace(state, reproducer=replace(state.reproducer, deeper=deeper))
                )
    return state


def _deepest(job: Job, plan: RunPlan, reduced: ReducedFiles) -> Version | None:
    start, found = reduced.result, list[Version]()
    if not isinstance(failure := start.gate.failure, Signature):
        return None
    rules = replace(reduced.rules, strictness=Strictness.UNVERIFIED)
    traced = replace(plan, trace="project")
    reached = job.cached(traced)(start.version, Side.CURRENT).reached
    gate = replace(start.gate, failure=replace(failure, must_reach=reached))
    explore(
        job,
        traced,
        "deeper",
        Search(start.version, rules, size),
        gate,
        lambda v, _: found.append(v),
    )
    holds = found and holds_plainly(job, plan, replace(start, version=found[-1]))
    return found[-1] if holds else None


def _test_files(job: Job, state: _State) -> list[str]:
    """A preceding test may stand in a file that is the user's alone."""
    return list(filterfalse(job.session.privacy.is_private, state.best.version.test_files))


def _reduce(job: Job, state: _State, name: str, paths: list[str]) -> _State:
    rules = rules_for(job.session, state, paths)
    if job.project.file in set(paths) - set(rules.paths):
        job.progress.notice(f"`keep` matches {job.project.file}, so it stays whole.")
    state = search_faithfully(job, state, name, rules)
    reduced = ReducedFiles(rules, state.best, list(_needed(job, rules, state.best.version)))
    reproducer = replace(state.reproducer, reduced=(*state.reproducer.reduced, reduced))
    return replace(state, reproducer=reproducer)


def _needed(job: Job, rules: FileRules, version: Version) -> Iterator[Needed]:
    """Why each statement is still there, from the verdicts of the last lap."""
    moves = rules(version)
    for file in (parse(path, version.sources[path]) for path in rules.paths):
        is_listed = file.path in version.test_files or file.text != file.source.unreduced
        for statement in file.statements if is_listed else ():
            edit = file.removal(statement)
            without = moves.objection(edit)
            if without is None and (smaller := moves.after([edit], sweep=False)):
                verdict = job.engine.recall(smaller)
                without = verdict.objection if verdict else None
            if without:
                start, end = file.header(statement)
                yield Needed(file.path, file.line_of(start), file.line_of(end - 1), without)


def _apply(job: Job, state: _State, result: Path) -> str:
    return apply_result(job.session, replace(state.plan, case=None), result)


KIND = JobKind(
    "test",
    _begin,
    learn=[check_passing],
    reduce=[_gather_files, settle_evidence, settle_scruples, watch_effects, _reduce_tests, _reduce_support],
    finish=[_cut_deeper, find_nearest_passing, certify, applying(_apply)],
)
