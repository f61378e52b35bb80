"""The stages of reducing a whole project: its files, its tests, and then its source."""

from dataclasses import replace
from functools import partial

from paredown.analysis.observations import Strictness
from paredown.analysis.project.marking import regions
from paredown.analysis.project.protection import ProjectKeepSet, protect_project
from paredown.analysis.settings import FILE_OF_SETTINGS
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.jobs.export.cuts import Cut, Cuts
from paredown.jobs.export.reproducer import ProjectReproducer
from paredown.jobs.export.selection import Selection
from paredown.jobs.export.strictness import compares, consumed, frames_of, strictness_for
from paredown.jobs.export.watching import Seen, watch
from paredown.jobs.export.withholding import withhold
from paredown.jobs.installed import Installed
from paredown.jobs.job import Job, JobKind
from paredown.jobs.minimizing.scope import rules_for
from paredown.jobs.project import Project
from paredown.jobs.requests import ExportProject
from paredown.jobs.session import Session
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.formatting import mend_layout
from paredown.jobs.stages.holdout import certify
from paredown.jobs.stages.searching import search
from paredown.jobs.stages.watching import watch_effects
from paredown.jobs.state import Accepted, Start, State
from paredown.manifests.moves import EntryCuts
from paredown.passes.project.source import DeadCode, ParameterCuts, SourceCuts, SourceRules

_State = State[ProjectReproducer]


def _project_of(request: ExportProject) -> Project:
    return replace(Project.of(request), is_reduced_whole=True)


def _begin(session: Session, request: ExportProject) -> Start[ProjectReproducer]:
    project, selection = session.project, Selection(session)
    command = session.adapter.command(RunPlan(project.requested(request)))
    installed = Installed(project, list(selection.sizes), command)
    roots = session.adapter.import_roots(installed.roots)

    def make(originals: dict[str, bytes]) -> ProjectReproducer:
        return ProjectReproducer(session, originals, selection, installed, roots.files)

    # No baseline is looked for: the code that one would differ in is itself being cut.
    start = Start.of(session, request, make, in_git=False)
    return replace(start, plan=replace(start.plan, base=Layer.of(roots.files), prefix=roots.prefix))


def _include_test_files(job: Job, state: _State) -> _State:
    version = state.best.version
    paths = (path for path in version.test_files if path not in version.files)
    return state.including({path: state.reproducer.original(path) for path in paths})


def _delete_unread_files(job: Job, state: _State) -> _State:
    """Nearly all bytes go with the first candidate."""
    job.progress.doing("seeing which files it reads")
    cuts = Cuts(state)
    touched = watch(job.session, state, cuts.paths).touched
    return _cut(job, state, cuts.deleting(set(cuts.paths) - touched))


def _reduce_tests(job: Job, state: _State) -> _State:
    """What other tests reach must not count as reached, so they go before that is asked."""
    cuts = Cuts(state)
    if not job.project.file:
        return _cut(job, _following_frames(state), *cuts.of_other_tests())
    rules = rules_for(job.session, state, state.best.version.test_files)
    state = replace(state, reproducer=replace(state.reproducer, test_rules=rules))
    return _cut(job, _following_frames(state), Cut("test", rules), cuts.of_idle_support())


def _reduce_source(job: Job, state: _State) -> _State:
    job.progress.doing("seeing which code it reaches")
    cuts, export = Cuts(state), state.reproducer
    seen = watch(job.session, state, cuts.paths, cuts.code)
    kept = _protect(job, state, cuts, seen)
    frozen = _consumed(job, state, cuts, seen, kept)
    if state.needs_services:
        frozen |= set(filter(FILE_OF_SETTINGS.search, seen.touched))
    paths = [path for path in cuts.texts if path not in export.kept and path not in frozen]
    source, cuts = SourceRules(export.tree, paths, kept), Cuts(state, kept.anchors | frozen)

    state = replace(state, reproducer=replace(export, strictness=kept.strictness))
    state = _cut(job, state, cuts.deleting(set(cuts.paths) - seen.touched | kept.idle))
    return _cut_until_stuck(
        job,
        state,
        Cut("source", partial(DeadCode, source)),
        cuts.deleting([*export.tree.sizes, *export.tree.links]),
        Cut("manifests", partial(EntryCuts, cuts.manifests, export.kept)),
        Cut("parameters", partial(ParameterCuts, source)),
        Cut("source", partial(SourceCuts, source)),
        *([Cut("test", export.test_rules)] if export.test_rules else []),
    )


def _cut(job: Job, state: _State, *cuts: Cut) -> _State:
    for cut in cuts:
        state = search(job, state, cut.name, cut.moves, state.reproducer.tree.size)
    return state


def _cut_until_stuck(job: Job, state: _State, *cuts: Cut) -> _State:
    """The first go first each time, so that nothing is polished and then deleted."""
    ended_on: dict[int, bytes] = {}
    while not state.is_stopped:
        if not (due := [n for n in range(len(cuts)) if ended_on.get(n) != state.best.version.key]):
            break
        state = _cut(job, state, cuts[due[0]])
        ended_on[due[0]] = state.best.version.key
    return state


def _following_frames(state: _State) -> _State:
    """From now on the gate knows the failure's frames by identity, so that lines may move."""
    best, tree = state.best, state.reproducer.tree
    paths = {frame.path for frame in frames_of(best.outcome.failure)} & tree.sizes.keys()
    version = best.version.with_files({p: tree.source(best.version, p) for p in sorted(paths)})
    return state.accepting(
        Accepted(version, best.outcome, best.gate.following(version, best.outcome))
    )


def _protect(job: Job, state: _State, cuts: Cuts, seen: Seen) -> ProjectKeepSet:
    code, entered, failure = cuts.code, seen.entered, state.best.outcome.failure
    if compares(failure) and not any(entered.values()):
        entered = {}  # something must have run, so its marks could not be written
    if unknown := [file for file in code if file.path not in entered]:
        more = f" and {len(unknown) - 1} more files" if len(unknown) > 1 else ""
        job.progress.notice(
            f"Nothing shows which code of {unknown[0].path}{more} runs, so all of it counts as "
            "reached. With --match, any code may be cut."
        )
    entered = entered | {file.path: set(range(len(file.fact(regions)))) for file in unknown}
    own = {file.path for file in code if cuts.is_test_file(file.path)}
    frames = [(frame.path, frame.line) for frame in frames_of(failure)]
    return protect_project(
        code, entered, frames, own, strictness_for(state.best, own), state.needs_services
    )


def _consumed(job: Job, state: _State, cuts: Cuts, seen: Seen, kept: ProjectKeepSet) -> set[str]:
    if kept.strictness is not Strictness.FULL:
        return set()
    read = (path for path in cuts.paths if path in seen.touched and path not in kept.files)
    paths, gate = [path for path in read if not cuts.is_manifest(path)], state.best.gate
    return consumed(state.best, paths, lambda v: job.judge(state.plan, v, gate).objection is None)


KIND = JobKind(
    "project",
    _begin,
    project_of=_project_of,
    learn=[withhold],
    reduce=[
        _include_test_files,
        settle_evidence,
        watch_effects,
        _delete_unread_files,
        _reduce_tests,
        _reduce_source,
        mend_layout,
    ],
    finish=[certify],
)
