"""Says what a job would use, and whether the failure is there to reduce.

It takes the first few stages of a reduction, and cuts nothing.
"""

import shlex
import shutil
from functools import partial

from paredown.adapters.python.interpreter import find_interpreter
from paredown.core.errors import ParedownError, bad_input
from paredown.engine.engine import Budget
from paredown.jobs.baseline import baseline_candidates
from paredown.jobs.control import Control
from paredown.jobs.events import Copied, Examined
from paredown.jobs.job import Job, open_job
from paredown.jobs.pipeline import restarting, through
from paredown.jobs.progress import Emit, ProgressReporter
from paredown.jobs.project import Project
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.requests import Examine
from paredown.jobs.session import open_session
from paredown.jobs.stages.confirmation import confirm
from paredown.jobs.stages.evidence import settle_evidence
from paredown.jobs.stages.fixing import see_it_pass
from paredown.jobs.stages.network import settle_network
from paredown.jobs.stages.preceding import DROP_PRECEDING_TESTS
from paredown.jobs.stages.reproducing import reproduce
from paredown.jobs.state import Restart, Start, State
from paredown.sandbox.git import Commit
from paredown.sandbox.snapshot import Snapshot, take_snapshot

_USUAL_CANDIDATES = {"test": 40, "command": 100}
_RUNS_PER_FAILURE_IF_FLAKY = 8
_State = State[Reproducer]


def examine(request: Examine, emit: Emit, control: Control) -> Examined:
    project = Project.of(request)
    options, here = project.options, project.root / project.directory
    folder = (project.root / project.file).parent if project.file else here
    python = find_interpreter(options.python, folder, project.root)
    if "broken" in request.options and not project.file:
        raise bad_input("usage", "--broken is for a test. Name one, or leave that option out.")
    choices = baseline_candidates(project, in_git=not (options.broken or options.baseline_python))
    commits = [choice.name for choice in choices if isinstance(choice, Commit)]
    if project.repository and commits and options.baseline == "auto":
        commits += [release.name for release in project.repository.releases()]
    found = Examined(root=str(project.root), interpreter=str(python), baselines_to_try=commits)
    if not (project.file or project.command):
        found.copied = _copied(take_snapshot(project.root, options.ignore))
        return found

    progress = ProgressReporter(emit)
    with (
        progress.heartbeat(),
        open_session(project, control.stop.is_set) as session,
        open_job(session, control, progress, Budget()) as job,
    ):
        start = Start.of(session, request, partial(Reproducer, session), bool(project.file))
        found.runner, found.copied = session.adapter.name, _copied(session.snapshot)
        found.broken = start.plan.broken.name or None
        found.write_guard = session.local.confinement.name
        found.command = command = session.adapter.command(start.plan)
        found.interpreter = session.adapter.interpreter or shutil.which(command[0]) or command[0]
        try:
            _note(job, restarting(job, start, _rehearse), found)
        except ParedownError as error:
            if error.exit_status != 1:
                raise
            found.ok, found.reproduces, found.problem = False, False, error.message
    conceal = session.privacy.secrets.conceal
    found.command, found.failure = conceal(found.command), conceal(found.failure)
    found.problem = conceal(found.problem)
    return found


def _rehearse(job: Job, start: Start[Reproducer]) -> _State | Restart:
    stages = see_it_pass, settle_network, *DROP_PRECEDING_TESTS, settle_evidence, confirm
    return through(job, reproduce(job, start), *stages)


def _note(job: Job, state: _State, found: Examined) -> None:
    plan, best = state.plan, state.best
    candidate = job.session.run(plan.of(best.version)).seconds
    if state.status != "minimal":
        found.ok, found.problem = False, f"`{shlex.join(found.command)}` fails only in a used copy."
    runs = _USUAL_CANDIDATES["test" if job.project.file else "command"] * (
        2 if state.baseline else 1
    )
    rate = tally.failures / tally.runs if (tally := state.history[0].tally) else 1
    runs *= round(_RUNS_PER_FAILURE_IF_FLAKY / rate) if rate < 1 else 1
    found.reproduces, found.repeats, found.warm = True, found.ok and rate == 1, plan.warm
    found.network = state.needs_services or job.session.local.confinement.policy is None
    found.failure_rate, found.pinned = round(rate, 2), job.session.adapter.pinned(plan)
    found.failure, found.versions = best.outcome.summary, state.first.record.versions
    found.baseline = (state.baseline and state.baseline.name) or None
    found.seconds_per_run = round(candidate, 3)
    found.estimated_seconds = round(job.progress.seconds + runs * candidate, 1)


def _copied(snapshot: Snapshot) -> Copied:
    linked, left_out = sorted(snapshot.shared), sorted(snapshot.special)
    return Copied(len(snapshot.files), snapshot.size, linked, left_out)
