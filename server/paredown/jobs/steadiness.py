"""Whether a failure repeats, what in its message is noise, and how often to run each candidate."""

from dataclasses import dataclass, replace

from paredown.engine.engine import Engine
from paredown.errors import nothing_to_reduce
from paredown.gate.gate import Criterion
from paredown.gate.outcome import Execute, Side
from paredown.gate.sampling import LikeTheOriginal, Sampling, Tally
from paredown.gate.signature import Signature
from paredown.jobs.bench import Bench
from paredown.jobs.learning import Lesson, WarmDisagrees, unsteady
from paredown.jobs.ledger import Accepted
from paredown.jobs.narrator import Narrator
from paredown.jobs.plans import sampling_of
from paredown.syntax.version import Version

_REPEATS = 3
_REPEATS_IN_DOUBT = 12
_FAILURES_FOR_A_RATE, _FAILURES_IF_SLOW = 30, 10
_SLOW_SECONDS = 5


class ComesAndGoes(Exception):
    """A failure that was taken for steady is not."""


@dataclass
class _Repeats:
    version: Version
    failure: Criterion
    draw: Execute
    failures: int = 0
    runs: int = 0
    passes_in_a_row: int = 0

    def add(self) -> None:
        outcome, failure = self.draw(self.version, Side.CURRENT), self.failure
        if isinstance(failure, Signature) and outcome.failure:
            failure = failure.allowing_for(outcome.failure)
        self.runs += 1
        self.passes_in_a_row += 1
        if failure.objection(self.version, outcome) is None:
            self.failure, self.failures, self.passes_in_a_row = failure, self.failures + 1, 0

    def go_on_until(self, failures: int, runs: int = 0) -> bool:
        """False if it is hopeless, after at least `runs`."""
        while self.failures < failures:
            if self.passes_in_a_row >= max(runs, min(25 + 10 * self.failures, 80)):
                return False
            self.add()
        return True


def steadied(
    bench: Bench, engine: Engine, narrator: Narrator, start: Accepted, lesson: Lesson
) -> Accepted:
    """The same version, with the gate that it calls for. The run that found it is no evidence."""
    repeats = _Repeats(start.version, start.gate.failure, engine.sampler())
    if asked := sampling_of(bench.project.options):
        return _as_asked(bench, engine, start, repeats, asked)
    while repeats.runs < _REPEATS and repeats.failures == repeats.runs:
        repeats.add()
    if lesson.was_elusive or repeats.failures < repeats.runs:
        narrator.doing("seeing how often it fails")
        is_slow = lesson.seconds > _SLOW_SECONDS
        if not repeats.go_on_until(_FAILURES_IF_SLOW if is_slow else _FAILURES_FOR_A_RATE):
            raise WarmDisagrees if bench.runner.warm else unsteady(start.outcome.test)

    gate = replace(start.gate, failure=repeats.failure)
    if repeats.failures == repeats.runs:
        if bench.runner.seed and bench.runner.pinned:
            pins = " and ".join(f"{name}={seed}" for name, seed in bench.runner.pinned.items())
            narrator.notice(f"The failure comes and goes with the seed. It is pinned by {pins}.")
        return replace(start, gate=gate)
    narrator.notice(
        f"The failure is flaky: it comes and goes, and showed in {repeats.failures} of "
        f"{repeats.runs} runs. So each candidate is run repeatedly."
    )
    gate = replace(gate, sampling=LikeTheOriginal(repeats.failures / repeats.runs))
    return replace(start, gate=gate, tally=Tally(1, repeats.failures, repeats.runs))


def comes_and_goes(engine: Engine, accepted: Accepted) -> bool:
    repeats = _Repeats(accepted.version, accepted.gate.failure, engine.sampler())
    while repeats.runs < _REPEATS_IN_DOUBT and repeats.failures in (0, repeats.runs):
        repeats.add()
    return 0 < repeats.failures < repeats.runs


def _as_asked(
    bench: Bench, engine: Engine, start: Accepted, repeats: _Repeats, sampling: Sampling
) -> Accepted:
    if not repeats.go_on_until(_REPEATS, bench.project.options.runs or 0):
        raise WarmDisagrees if bench.runner.warm else unsteady(start.outcome.test)
    gate = replace(start.gate, failure=repeats.failure, sampling=sampling)
    verdict = engine.judge(start.version, gate)
    if verdict.objection:
        raise nothing_to_reduce(
            "too-rare",
            f"The original itself does not fail as often as you ask: {verdict.objection}. "
            "Ask for less with --need or --min-rate, or allow more --runs.",
        )
    return replace(start, gate=gate, tally=verdict.tally)
