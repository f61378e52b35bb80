"""Says what a job would use, and whether the failure is there to reduce. It reduces nothing."""

import shlex
import shutil
import time
from collections.abc import Mapping

from paredown.engine.engine import Budget, Engine
from paredown.errors import ParedownError
from paredown.gate.outcome import Side
from paredown.jobs.baseline import contenders
from paredown.jobs.bench import Bench, open_bench
from paredown.jobs.confirmation import holds_plainly
from paredown.jobs.control import Control
from paredown.jobs.engines import open_engine
from paredown.jobs.events import Copied, Examined
from paredown.jobs.learning import WarmDisagrees
from paredown.jobs.ledger import Ledger
from paredown.jobs.narrator import Emit, Narrator
from paredown.jobs.project import Project
from paredown.jobs.reduction import Reduction
from paredown.jobs.requests import Examine
from paredown.runners.pytest.interpreter import find_interpreter
from paredown.sandbox.git import Commit
from paredown.sandbox.snapshot import Snapshot, take_snapshot
from paredown.syntax.version import Version

_USUAL_CANDIDATES = {"test": 40, "command": 100}
_RUNS_PER_FAILURE_IF_FLAKY = 8


class _Rehearsal(Reduction[Examine]):
    kind = "test"

    def canaries(self) -> Mapping[str, Version]:
        return super().canaries() if self.originals else {}

    def reduce(self) -> bool:
        self.settle_evidence()
        return True


def examine(request: Examine, emit: Emit, control: Control) -> Examined:
    project = Project.of(request)
    options, here = project.options, project.root / project.directory
    python = find_interpreter(
        options.python, (project.root / project.file).parent if project.file else here, project.root
    )
    commits = [c.name for c in contenders(project, look=True) if isinstance(c, Commit)]
    found = Examined(root=str(project.root), interpreter=str(python), baselines_to_try=commits)
    if not (project.file or project.command):
        found.copied = _copied(take_snapshot(project.root, options.ignore))
        return found

    narrator = Narrator(emit)
    with narrator.heartbeat(), open_bench(project) as bench, open_engine(bench, Budget()) as engine:
        bench.runner.limits.give_up = control.stop.is_set
        found.runner, found.copied = bench.runner.name, _copied(bench.snapshot)
        found.write_guard = bench.runner.confinement.name
        try:
            try:
                _rehearse(request, bench, engine, narrator, found)
            except WarmDisagrees:
                bench.runner.warm = False
                _rehearse(request, bench, engine, narrator, found)
        except ParedownError as error:
            if error.exit_status != 1:
                raise
            found.ok, found.reproduces, found.problem = False, False, error.message
    conceal = bench.privacy.secrets.conceal
    found.command, found.failure = conceal(found.command), conceal(found.failure)
    found.problem = conceal(found.problem)
    return found


def _rehearse(
    request: Examine, bench: Bench, engine: Engine, narrator: Narrator, found: Examined
) -> None:
    runner = bench.runner
    job = _Rehearsal(request, bench, engine, narrator, Ledger())
    narrator.counts = lambda: (0, runner.runs)
    found.command = runner.command(job.start.tests)
    program = shutil.which(found.command[0]) or found.command[0]
    found.interpreter = runner.interpreter or program
    job.learn()
    found.network = runner.needs_services or runner.confinement.policy is None
    job.run()
    started = time.monotonic()
    runner.execute(job.best.version, Side.CURRENT)
    candidate = time.monotonic() - started
    if not holds_plainly(bench, job.best):
        if runner.warm:
            raise WarmDisagrees
        found.ok, found.problem = False, f"`{shlex.join(found.command)}` fails only in a used copy."
    runs = _USUAL_CANDIDATES["test" if bench.project.file else "command"] * (1 + bool(job.baseline))
    rate = tally.failures / tally.runs if (tally := job.history[0].tally) else 1
    runs *= round(_RUNS_PER_FAILURE_IF_FLAKY / rate) if rate < 1 else 1
    found.reproduces, found.repeats, found.warm = True, found.ok and rate == 1, runner.warm
    found.failure_rate, found.pinned = round(rate, 2), runner.pinned
    found.failure, found.versions = job.best.outcome.summary, job.first.record.versions
    found.baseline = job.baseline.identity if job.baseline else None
    found.seconds_per_run = round(candidate, 3)
    found.estimated_seconds = round(narrator.seconds + runs * candidate, 1)


def _copied(snapshot: Snapshot) -> Copied:
    linked, left_out = sorted(snapshot.shared), sorted(snapshot.special)
    return Copied(len(snapshot.files), snapshot.size, linked, left_out)
