"""What brings one test's failure, by the searches that `change` and `test` make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from paredown.core.errors import Cancelled
from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.diff.partial import PartialPatch, PartialRules
from paredown.gate.gate import Gate
from paredown.gate.signature import Signature
from paredown.jobs.change.reproducer import PatchReproducer
from paredown.jobs.change.stages import find_change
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
        """Today's code without them; or without their hunks, if it would not parse."""
        rules, own = self.rules, self.alone.left
        hunks = {part for hunk in rules.hunks(rules.here).values() if hunk & own for part in hunk}
        return rules.undoing(rules.here, own) or rules.undoing(rules.here, hunks)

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
    state = _ended(find_change(runner.job, replace(state, baseline=baseline)))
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
