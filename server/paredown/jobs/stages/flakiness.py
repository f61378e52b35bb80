"""Whether a failure repeats, what in its message is noise, and how often to run each candidate."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Execute, Kind, Outcome, Side
from paredown.core.version import Version
from paredown.gate.gate import Criterion
from paredown.gate.sampling import LikeTheOriginal, Sampling, Tally
from paredown.gate.signature import Signature
from paredown.jobs.job import Job
from paredown.jobs.sampling import sampling_of
from paredown.jobs.state import R, Restart, State

_REPEATS = 3
_REPEATS_IN_DOUBT = 12
_FAILURES_FOR_A_RATE, _FAILURES_IF_SLOW = 30, 10
_SLOW_SECONDS = 5


@dataclass
class _Repeats:
    version: Version
    failure: Criterion
    draw: Execute
    failures: int = 0
    runs: int = 0
    passes_in_a_row: int = 0
    last: Outcome | None = None

    def add_at_once(self, runs: int) -> None:
        with ThreadPoolExecutor(runs) as pool:
            for outcome in pool.map(self.draw, [self.version] * runs, [Side.CURRENT] * runs):
                self._count(outcome)

    def add(self) -> None:
        self._count(self.draw(self.version, Side.CURRENT))

    def _count(self, outcome: Outcome) -> None:
        failure = self.failure
        if isinstance(failure, Signature) and outcome.failure:
            failure = failure.allowing_for(outcome.failure)
        self.runs, self.last = self.runs + 1, outcome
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


def settle_flakiness(job: Job, state: State[R]) -> State[R] | Restart:
    """Give the best version the gate that it calls for. The run that found it is no evidence."""
    best, plan = state.best, state.plan
    if best.gate.sampling:
        return state
    repeats = _Repeats(best.version, best.gate.failure, job.sampler(plan))
    if asked := sampling_of(job.options):
        return _as_asked(job, state, repeats, asked)
    wanted = _REPEATS - state.first.repeats
    if job.engine.jobs >= wanted > 1:
        repeats.add_at_once(wanted)
    while repeats.runs < wanted and repeats.failures == repeats.runs:
        repeats.add()
    if state.first.was_elusive or repeats.failures < repeats.runs:
        job.progress.doing("seeing how often it fails")
        is_slow = state.first.seconds > _SLOW_SECONDS
        if not repeats.go_on_until(_FAILURES_IF_SLOW if is_slow else _FAILURES_FOR_A_RATE):
            return _hopeless(state, repeats.last)
    gate = replace(best.gate, failure=repeats.failure)
    if repeats.failures == repeats.runs:
        if plan.seed and (pinned := job.session.adapter.pinned(plan)):
            pins = " and ".join(f"{name}={seed}" for name, seed in pinned.items())
            job.progress.notice(
                f"The failure comes and goes with the seed. It is pinned by {pins}."
            )
        return state.with_gate(gate)
    job.progress.notice(
        f"The failure is flaky: it comes and goes, and showed in {repeats.failures} of "
        f"{repeats.runs} runs. So each candidate is run repeatedly."
    )
    gate = replace(gate, sampling=LikeTheOriginal(repeats.failures / repeats.runs))
    return state.with_gate(gate, Tally(1, repeats.failures, repeats.runs))


def cause_of_contradiction(job: Job, state: State[R]) -> Restart | None:
    """A run has contradicted the best version. None if starting again would not help."""
    best = state.best
    if not best.gate.sampling and not state.first.was_elusive:
        repeats = _Repeats(best.version, best.gate.failure, job.sampler(state.plan))
        while repeats.runs < _REPEATS_IN_DOUBT and repeats.failures in (0, repeats.runs):
            repeats.add()
        if 0 < repeats.failures < repeats.runs:
            return Restart("flaky", state.plan.seed)
    if state.plan.may_batch and len(state.history) > 1:
        return Restart("batch", state.plan.seed)
    return Restart("worker", state.plan.seed) if state.plan.warm else None


def too_seldom(test: str, last: Outcome | None = None) -> ParedownError:
    ending = f" The last time, {last.summary}." if last and last.kind is Kind.KILLED else ""
    return nothing_to_reduce(
        "unsteady",
        f"{test or 'The command'} failed, but too seldom does so again for a smaller version to "
        f"be judged.{ending}",
        "Fix its seeds, clocks and outside state, or allow more runs with --runs.",
        in_editor="Fix its seeds, clocks and outside state, or raise paredown.runs.",
    )


def _as_asked(job: Job, state: State[R], repeats: _Repeats, asked: Sampling) -> State[R] | Restart:
    if not repeats.go_on_until(_REPEATS, job.options.runs or 0):
        return _hopeless(state, repeats.last)
    gate = replace(state.best.gate, failure=repeats.failure, sampling=asked)
    verdict = job.judge(state.plan, state.best.version, gate)
    if verdict.objection:
        raise nothing_to_reduce(
            "too-rare",
            f"The original itself does not fail as often as you ask: {verdict.objection}.",
            "Ask for less with --need or --min-rate, or allow more --runs.",
        )
    return state.with_gate(gate, verdict.tally)


def _hopeless(state: State[R], last: Outcome | None) -> Restart:
    """The worker may be to blame."""
    if state.plan.warm:
        return Restart("worker", state.plan.seed)
    raise too_seldom(state.best.outcome.test, last)
