"""The stages of reducing one test: its own files, and then those that it leans on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from pathlib import Path

from paredown.core.outcome import Side
from paredown.core.plan import RunPlan
from paredown.core.version import Patch, Source, Version
from paredown.jobs.applying import apply_result
from paredown.jobs.job import Job, JobKind
from paredown.jobs.minimizing.early import cut_early, is_worth_cutting_early
from paredown.jobs.minimizing.pinning import pin_the_example
from paredown.jobs.minimizing.reproducer import ReducedFiles, TestReproducer
from paredown.jobs.minimizing.scope import rules_for, support_files
from paredown.jobs.minimizing.short import shorten
from paredown.jobs.requests import Minimize
from paredown.jobs.session import Session
from paredown.jobs.stages.confirmation import plain_plan
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.faithfulness import search_faithfully, settle_scruples
from paredown.jobs.stages.formatting import mended, mendings, with_best
from paredown.jobs.stages.holdout import certify
from paredown.jobs.stages.nearest import check_passing, find_nearest_passing
from paredown.jobs.stages.publishing import applying
from paredown.jobs.stages.surveying import for_failing_candidates, survey_best, watched
from paredown.jobs.stages.watching import watch_effects
from paredown.jobs.state import Restart, Start, State
from paredown.languages.registry import parse
from paredown.passes.rules import FileRules, size, unproven
from paredown.passes.support import SupportRules
from paredown.results.report import Needed
from paredown.search.search import Search
from paredown.syntax.lines import LineIndex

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


def _cut_early(job: Job, state: _State, is_run: bool) -> _State:
    if not is_worth_cutting_early(job, state):
        return state
    rules = rules_for(job.session, state, _test_files(job, state))
    if is_run:
        return cut_early(job, state, "test", rules)
    next(Search(state.best.version, rules, size).candidates(), None)
    return state


def _reduce_tests(job: Job, state: _State) -> _State:
    return _reduce(job, state, "test", _test_files(job, state))


def _reduce_support(job: Job, state: _State) -> _State | Restart:
    """It comes last, so that the reduced test also holds with the user's own support files."""
    originals = state.reproducer.originals
    if not _needs_a_survey(job, state):
        return state
    job.progress.doing("seeing what else it uses")
    surveyed = survey_best(job, state, trace=_may_use_more(state))
    if isinstance(surveyed, Restart) or surveyed.is_stopped:
        return surveyed
    used = support_files(job.session, surveyed.latest)
    if not (files := {path: text for path, text in originals.items() if path in used}):
        return surveyed
    state = surveyed.including(files)
    failure = state.latest.outcome.failure
    if failure and any(frame.path in files for frame in failure.frames[:1]):  # an inherited test
        state = watch_effects(job, state)
    return _reduce(job, state, "support", list(files), SupportRules)


def _may_use_more(state: _State) -> bool:
    return len(state.reproducer.originals) > len(state.best.version.files)


def _needs_a_survey(job: Job, state: _State) -> bool:
    made_the_rejections = state.plan.warm and not job.cluster
    is_proven = not made_the_rejections or len(state.history) > _ACCEPTANCES_THAT_PROVE_THE_WORKER
    return _may_use_more(state) or not is_proven


def _run_what_follows(job: Job, plan: RunPlan, rules: FileRules, state: _State) -> None:
    """Start the run that comes next if the search is over, as it is likely to be."""
    session, best = job.session, state.best.version
    if not session.runs_may_overlap(plan):
        return
    version = mended(best, dict(mendings(session, best, rules.paths)))
    if not isinstance(rules, SupportRules) and _needs_a_survey(job, state):
        session.local.run_ahead(watched(plan.of(version), _may_use_more(state)), session.cancelled)
        return
    for side in (Side.CURRENT, Side.BASELINE) if job.cluster else (Side.CURRENT,):
        session.local.run_ahead(plain_plan(job, plan).of(version, side), session.cancelled)


def _test_files(job: Job, state: _State) -> list[str]:
    """A preceding test may stand in a file that is the user's alone."""
    return list(filterfalse(job.session.privacy.is_private, state.best.version.test_files))


def _reduce(
    job: Job, state: _State, name: str, paths: list[str], kind: type[FileRules] = FileRules
) -> _State:
    rules = rules_for(job.session, state, paths, kind)
    if job.project.file in set(paths) - set(rules.paths):
        job.progress.notice(f"`keep` matches {job.project.file}, so it stays whole.")
    hasty = replace(state, plan=for_failing_candidates(job, state))
    meanwhile = partial(_run_what_follows, job, state.plan, rules)
    state = replace(search_faithfully(job, hasty, name, rules, meanwhile), plan=state.plan)
    patches = dict(mendings(job.session, state.best.version, rules.paths))
    needed = list(_needed(job, rules, state.best.version, patches))
    state = with_best(state, mended(state.best.version, patches))
    job.progress.show(state.reproducer.view((best := state.best).version))
    reduced = ReducedFiles(rules, best, needed, unproven(rules, best.version))
    reproducer = replace(state.reproducer, reduced=(*state.reproducer.reduced, reduced))
    return replace(state, reproducer=reproducer)


def _needed(
    job: Job, rules: FileRules, version: Version, patches: dict[str, list[Patch]]
) -> Iterator[Needed]:
    """Why each statement is still there, from the last lap. Lines count after the patches."""
    moves = rules(version)
    for file in (parse(path, version.sources[path]) for path in rules.paths):
        is_listed = file.path in version.test_files or file.text != file.source.unreduced
        final = Source.original(file.text).patched(patches.get(file.path, ()))
        lines = LineIndex(final.text)
        for statement in file.statements if is_listed else ():
            edit = file.removal(statement)
            without = moves.objection(edit)
            if without is None and (smaller := moves.after([edit], sweep=False)):
                verdict = job.engine.recall(smaller)
                without = verdict.objection if verdict else None
            if without:
                start, end = final.now(file.header(statement)) or (0, 1)
                yield Needed(file.path, lines.line_of(start), lines.line_of(end - 1), without)


def _apply(job: Job, state: _State, result: Path) -> str:
    return apply_result(job.session, replace(state.plan, case=None), result)


KIND = JobKind(
    "test",
    _begin,
    learn=[pin_the_example, check_passing],
    reduce=[
        _gather_files,
        partial(settle_evidence, early=_cut_early),
        settle_scruples,
        watch_effects,
        _reduce_tests,
        _reduce_support,
    ],
    finish=[shorten, find_nearest_passing, certify, applying(_apply)],
)
