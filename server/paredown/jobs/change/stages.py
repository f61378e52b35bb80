"""The stages that undo as much of the change since the baseline as leaves the failure."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from paredown.core.errors import ParedownError, bad_input, nothing_to_reduce
from paredown.core.outcome import Kind, Side
from paredown.core.overlay import Layer
from paredown.core.phrases import listed
from paredown.core.version import Version
from paredown.diff.partial import Part, PartialPatch, PartialRules, distance
from paredown.gate.gate import Verdict
from paredown.gate.signature import Signature
from paredown.jobs.baseline import check_available
from paredown.jobs.change.commits import commits_of
from paredown.jobs.change.differences import differences, is_private
from paredown.jobs.change.packages import changed_packages
from paredown.jobs.change.places import TodaysSignature
from paredown.jobs.change.reproducer import Difference, PatchReproducer
from paredown.jobs.job import Job, JobKind
from paredown.jobs.project import Project
from paredown.jobs.requests import FindChange
from paredown.jobs.session import Session
from paredown.jobs.stages.confirmation import plain_plan
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.holdout import certify
from paredown.jobs.stages.searching import search
from paredown.jobs.state import Accepted, Start, State
from paredown.jobs.storing.reporting import reported_failure
from paredown.sandbox.snapshot import matcher

_MOST_NAMED = 5
_State = State[PatchReproducer]


def _project_of(request: FindChange) -> Project:
    project = Project.of(request)
    options = project.options
    if options.baseline_python is not None:
        return project
    if options.baseline == "none" or options.baseline_command:
        raise bad_input(
            "usage",
            remedy="`change` compares files with a baseline. Give --baseline a commit or folder.",
            in_editor="To find a change takes a baseline. Set paredown.baseline to auto, a "
            "commit or a folder.",
        )
    if options.baseline == "auto" and not project.repository:
        raise bad_input(
            "no-baseline",
            f"{project.root} is not in a git repository, so there is no change to look at.",
            "Give --baseline a folder with a version that works.",
        )
    return project


def _begin(session: Session, request: FindChange) -> Start[PatchReproducer]:
    return Start.of(session, request, partial(PatchReproducer, session), in_git=True)


def find_change(
    job: Job, state: _State, guess: Callable[[Job, _State, PartialRules], _State] | None = None
) -> _State:
    """`guess` may bring the search a better start than the whole change."""
    if state.baseline and state.baseline.python:
        return _compare_environments(job, state)
    baseline, today, gate = _public_baseline(job, state), state.best.version, state.best.gate
    plan = replace(state.plan, baseline=baseline)
    laid = job.session.adapter.overlay(plan.of(today, Side.BASELINE))
    out = job.project.path_of(job.options.out) if job.options.out else None
    paths = (path for path in baseline.files if not (out and path.startswith(f"{out}/")))
    found = differences(job.session, {path: laid[path] for path in paths})

    is_kept = matcher(job.options.keep)
    kept = frozenset(number for number, one in enumerate(found) if is_kept(one.path))
    rules, failure = PartialRules(today, found, kept, keeps_statements_whole=True), gate.failure
    if isinstance(failure, Signature):
        # Half of a harmless change can trip the same assertion, so the values must agree too.
        failure = TodaysSignature(replace(failure, strict=True), today, found)
    gate = replace(gate, failure=failure, has_baseline=False)
    seen = reported_failure(state.first.version, state.first.outcome)
    whole = Difference(found, rules.here, baseline, seen)
    reproducer = replace(state.reproducer, whole=whole)
    start = Accepted(rules.here, state.best.outcome, gate, tally=state.best.tally)
    job.progress.view = reproducer.view(rules.here)

    plan = replace(state.plan, undoes_changes=True)
    state = replace(state, plan=plan, reproducer=reproducer, history=(start,))
    state = guess(job, state, rules) if guess else state
    state = search(job, state, "hunks", rules.by_hunks, distance)
    suspects = frozenset() if state.is_stopped else _suspects(job, rules, state.best.version)
    state = _undo_what_only_alters_values(job, state, rules, suspects)
    if suspects and len(rules.hunks(_patch(state))) > 1:
        state = search(job, state, "lines", rules.keeping_only(suspects), distance)
    state = search(job, state, "lines", rules, distance)
    commits = commits_of(job.session, whole, _patch(state))
    return replace(state, reproducer=replace(state.reproducer, commits=commits))


def _patch(state: _State) -> PartialPatch:
    assert isinstance(state.best.version, PartialPatch)
    return state.best.version


def _undo_what_only_alters_values(
    job: Job, state: _State, rules: PartialRules, suspects: frozenset[Part]
) -> _State:
    """Each hunk that is left bears on the failure, so now its place alone may count."""
    gate = state.best.gate
    if not isinstance(failure := gate.failure, TodaysSignature):
        return state
    lenient = state.with_gate(replace(gate, failure=failure.with_any_values()))
    fewer = search(job, lenient, "hunks", rules.by_hunks_sparing(suspects), distance)
    if fewer.best is lenient.best:
        return replace(state, is_stopped=fewer.is_stopped)
    return fewer.with_gate(replace(gate, failure=failure.with_values_of(fewer.best.outcome)))


def _compare_environments(job: Job, state: _State) -> _State:
    job.progress.doing("listing the packages")
    plan, version = plain_plan(job, state.plan), state.best.version
    packages = changed_packages(job.session, plan.of(version, Side.BASELINE), plan.of(version))
    return replace(state, reproducer=replace(state.reproducer, packages=packages))


def _public_baseline(job: Job, state: _State) -> Layer:
    """Private files are today's in every run, and so are in neither the patch nor `files/`."""
    if not (baseline := state.baseline):
        check_available(job.session, state.baselines)
        raise _no_baseline(job)
    best, whole = state.best, baseline.files
    if not (private := sorted(p for p in whole if is_private(job.session, p, whole[p]))):
        return baseline
    public = {path: content for path, content in whole.items() if path not in private}
    layer = Layer(f"{baseline.name}, less private files", public, baseline.label)
    sampler, names = job.sampler(replace(state.plan, baseline=layer)), listed(private, _MOST_NAMED)
    if best.gate.ask_baseline(
        best.version, sampler, Verdict(best.outcome, None, best.tally)
    ).objection:
        keeps = " ".join(f"--keep {shlex.quote(path)}" for path in private[:_MOST_NAMED])
        raise nothing_to_reduce(
            "needs-left-out",
            f"The change in {names} is enough to make it fail, but no patch shows what git "
            "ignores, or what may hold a secret.",
            f"If others may see that, pass {keeps}.",
            in_editor="If others may see that, add it to paredown.keep.",
        )
    job.progress.notice(f"Left out of the change as private: {names}.")
    return layer


def _suspects(job: Job, rules: PartialRules, partial: Version) -> frozenset[Part]:
    """The parts that are in every hunk whose undoing has made it pass.

    The other hunks only keep the code working, and one line of the cause may not need them.
    """
    assert isinstance(partial, PartialPatch)
    moves, suspects = rules.by_hunks(partial), partial.left
    for edit in (edit for batch in moves.batches() for edit in batch.edits):
        without = moves.after([edit], sweep=False)
        verdict = job.engine.recall(without) if without else None
        if without and verdict and verdict.outcome.kind is Kind.PASSED:
            suspects -= without.left
    return frozenset() if len(rules.hunks(partial)) == 1 else suspects


def _no_baseline(job: Job) -> ParedownError:
    support = (
        " Today's tests and their support files are used throughout; if the change may "
        "be in those, give the runner's command instead: paredown change -- COMMAND."
    )
    return nothing_to_reduce(
        "no-baseline",
        "It passes on none of the recent commits and releases that were tried.",
        "If it passed on another, name that with --baseline. If an upgrade may have broken it, "
        f"name the old environment with --baseline-python.{support if job.project.file else ''}",
        in_editor="Name one on which it passed in paredown.baseline; or, after an upgrade, the "
        "old environment in paredown.baseline-python.",
    )


KIND = JobKind(
    "change",
    _begin,
    project_of=_project_of,
    reduce=[settle_evidence, find_change],
    finish=[certify],
)
