"""Decides whether a candidate still shows the bug."""

from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from paredown.core.outcome import Execute, Kind, Outcome, Side
from paredown.core.version import Version
from paredown.gate.sampling import EveryTime, Quota, Sampling, Tally, patience
from paredown.gate.scruples import Scruples
from paredown.gate.signature import Signature, UserMatch
from paredown.gate.statistics import passes_to_tell_apart


class Criterion(Protocol):
    """What a run must show."""

    def objection(self, version: Version, outcome: Outcome) -> str | None: ...


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    objection: str | None
    """Why the candidate is rejected; None if it is accepted."""
    tally: Tally | None = None


@dataclass(frozen=True)
class Gate:
    failure: Criterion
    has_baseline: bool = False
    sampling: Sampling | None = None
    """Where one run proves nothing. Each call of an `Execute` must then be a new run."""
    scruples: Scruples = field(default_factory=Scruples)

    @property
    def evidence(self) -> Literal["baseline", "failure", "match"]:
        if self.has_baseline:
            return "baseline"
        return "match" if isinstance(self.failure, UserMatch) else "failure"

    @property
    def tries_to_fail(self) -> int:
        """After this many passes, a version that it has accepted is contradicted."""
        return patience(self.sampling.least_rate) if self.sampling else 1

    def with_baseline(self) -> "Gate":
        """The baseline vouches for a candidate, so its values may change."""
        failure = self.failure
        lenient = replace(failure, strict=False) if isinstance(failure, Signature) else failure
        return replace(self, failure=lenient, has_baseline=True)

    def following(self, version: Version, outcome: Outcome) -> "Gate":
        """The same gate, for a version that has more files under reduction."""
        if not isinstance(self.failure, Signature):
            return self
        learnt = Signature.learn(version, outcome)
        moved = replace(self.failure, failure=learnt.failure, statements=learnt.statements)
        return replace(self, failure=moved)

    def judge(self, version: Version, outcome_of: Execute) -> Verdict:
        return self.ask_baseline(version, outcome_of, self.ask_project(version, outcome_of))

    def for_confirmation(self) -> "Gate":
        """The rate has been seen. What is left to show is that a plain run can fail at all."""
        if self.sampling is None or isinstance(self.sampling, EveryTime):
            return self
        return replace(self, sampling=Quota(self.tries_to_fail, 1))

    def ask_project(self, version: Version, outcome_of: Execute, candidate: int = 1) -> Verdict:
        if self.sampling is None:
            outcome = outcome_of(version, Side.CURRENT)
            return Verdict(outcome, self.failure.objection(version, outcome))
        rule, failed, runs = self.sampling.rule(candidate), list[Outcome](), 0
        assert rule
        while (holds := rule.decision(len(failed), runs)) is None:
            outcome, runs = outcome_of(version, Side.CURRENT), runs + 1
            if (objection := self.failure.objection(version, outcome)) is None:
                failed.append(outcome)
            elif outcome.kind not in (Kind.PASSED, Kind.FAILED):
                return Verdict(outcome, objection)
        if holds:
            return Verdict(failed[0], None, rule.tally(candidate, len(failed), runs))
        too_few = f"it fails rightly in only {len(failed)} of {runs} runs"
        return Verdict(outcome, too_few if failed else objection)

    def ask_baseline(self, version: Version, outcome_of: Execute, so_far: Verdict) -> Verdict:
        """It is asked only about a candidate that fails rightly, and as often as that takes."""
        if so_far.objection or not self.has_baseline:
            return so_far
        runs = 1
        if (tally := so_far.tally) and self.sampling:
            # One that failed early may only have been lucky, so its own rate is not to be trusted.
            rate = min(self.sampling.least_rate, tally.failures / (tally.runs + 1))
            runs = passes_to_tell_apart(tally.failures, tally.runs, 0.01, patience(rate, 0.01))
        outcomes = (outcome_of(version, Side.BASELINE) for _ in range(runs))
        objection = next(filter(None, map(objection_to_baseline, outcomes)), None)
        return replace(so_far, objection=objection)


def objection_to_baseline(outcome: Outcome) -> str | None:
    if outcome.kind is not Kind.PASSED:
        return f"it does not pass on the baseline either: {outcome.summary}"
    if outcome.other_errors:
        return f"on the baseline there is an error: {outcome.other_errors[0]}"
    return None
