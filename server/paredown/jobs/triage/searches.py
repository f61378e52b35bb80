"""What brings one test's failure, by the searches that `change` and `test` make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from paredown.core.errors import Cancelled
from paredown.core.outcome import Kind, Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.diff.partial import Part, PartialPatch, PartialRules
from paredown.gate.gate import Gate, Verdict
from paredown.gate.signature import Signature
from paredown.jobs.change.reproducer import PatchReproducer
from paredown.jobs.change.stages import find_change
from paredown.jobs.job import Job
from paredown.jobs.progress import ProgressView
from paredown.jobs.stages.preceding import drop_preceding
from paredown.jobs.state import Accepted, State, Survey
from paredown.jobs.triage.running import SuiteRunner
from paredown.readers.record import Record
from paredown.results.folder import PATCH
from paredown.results.report import Change
from paredown.sandbox.processes import Ending


@dataclass(frozen=True)
class Culprit:
    """The fewest changed lines that break a test."""

    changes: list[Change]
    patch: bytes
    alone: PartialPatch
    """The baseline, with only them."""
    rules: PartialRules

    @property
    def undone(self) -> Version | None:
        """Today's code without them. None if it would not parse."""
        return self.rules.undoing(self.rules.here, self.alone.left)

    @property
    def hunks_undone(self) -> Version | None:
        """Likewise without the rest of their hunks, with which alone they may make sense."""
        rules, own = self.rules, self.alone.left
        hunks = {part for hunk in rules.hunks(rules.here).values() if hunk & own for part in hunk}
        return rules.undoing(rules.here, hunks)

    def pieces(self) -> Iterator[Version]:
        """If there are several hunks, the baseline with all but one of them."""
        hunks = self.rules.hunks(self.alone).values()
        return filter(None, (self.rules.undoing(self.alone, h) for h in hunks if len(hunks) > 1))


@dataclass(frozen=True)
class _Seen(Survey):
    """A run of which only the outcome is kept."""

    seen: Outcome | None = None

    @property
    def outcome(self) -> Outcome:
        assert self.seen
        return self.seen


def culprit_of(
    runner: SuiteRunner, test: TestId, outcomes: Sequence[Outcome], baseline: Layer
) -> Culprit:
    """`outcomes` are its failures on today's code; the first, that of a run by itself."""
    version = Version({test.file: Source.original(runner.job.session.read(test.file))}, (test,))
    state = _state(runner, replace(runner.edited, version=version), outcomes)
    state = _ended(find_change(runner.job, replace(state, baseline=baseline), _bisect))
    runner.job.progress.view = ProgressView()
    whole, patch = state.reproducer.whole, state.best.version
    assert whole and isinstance(patch, PartialPatch)
    changes, text = state.reproducer.changes(patch), state.reproducer.attachments(patch)[PATCH]
    return Culprit(changes, text, patch, PartialRules(version, whole.files))


def needed_first(runner: SuiteRunner, tests: Sequence[TestId], outcome: Outcome) -> list[TestId]:
    """Of the tests before the last, the fewest after which that still fails so."""
    state = _state(runner, runner.plan.with_tests(tests), [outcome])
    state = state.with_gate(state.best.gate.with_baseline())  # how many ran may show in its values
    state = state.with_gate(replace(state.best.gate, has_baseline=False))
    return list(_ended(drop_preceding(runner.job, state)).best.version.tests[:-1])


def _bisect(job: Job, state: State[PatchReproducer], rules: PartialRules) -> State[PatchReproducer]:
    """Most causes are one hunk. If the test passes with just half of them, it is in the other."""
    gate, hunks = state.best.gate, list(rules.hunks(rules.here).values())

    def try_only(kept: list[set[Part]]) -> Verdict | None:
        nonlocal state
        version = rules.undoing(rules.here, set().union(*hunks) - set().union(*kept))
        verdict = job.judge(state.plan, version, gate) if version else None
        if version and verdict and not verdict.objection:
            state = state.accepting(Accepted(version, verdict.outcome, gate))
        return verdict

    suspects = hunks
    while len(suspects) > 1:
        files = [min(hunk)[0] for hunk in suspects]  # those of one file may need each other
        cuts = [at for at in range(1, len(files)) if files[at - 1] != files[at]]
        middle = min(cuts or range(1, len(files)), key=lambda at: abs(2 * at - len(files)))
        verdict = try_only(suspects[:middle])
        if verdict and not verdict.objection:
            suspects = suspects[:middle]
        elif verdict and verdict.outcome.kind is Kind.PASSED:
            suspects = suspects[middle:]
        else:
            return state
    if len(hunks) > 1:
        try_only(suspects)
    return state


def _state(
    runner: SuiteRunner, plan: RunPlan, outcomes: Sequence[Outcome]
) -> State[PatchReproducer]:
    version, (first, *others) = plan.version, outcomes
    signature = Signature.learn(version, first)
    for failure in (other.failure for other in others):
        if failure and failure.frames == signature.failure.frames:
            signature = signature.allowing_for(failure)
    seen = _Seen(version, Record(Ending(None), ""), seen=first)
    history = (Accepted(version, first, Gate(signature)),)
    return State(plan, PatchReproducer(runner.job.session, {}), [], seen, seen, history)


def _ended(state: State[PatchReproducer]) -> State[PatchReproducer]:
    """Half a search names no cause."""
    if state.is_stopped:
        raise Cancelled
    return state
