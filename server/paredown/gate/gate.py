"""Decides whether a candidate still shows the bug."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

from paredown.gate.outcome import Execute, Kind, Outcome, Side
from paredown.gate.signature import Signature, UserMatch
from paredown.syntax.version import Version


class Criterion(Protocol):
    """What a run must show."""

    def objection(self, version: Version, outcome: Outcome) -> str | None: ...


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    objection: str | None
    """Why the candidate is rejected; None if it is accepted."""


@dataclass(frozen=True)
class Gate:
    failure: Criterion
    has_baseline: bool = False

    @property
    def evidence(self) -> Literal["baseline", "failure", "match"]:
        if self.has_baseline:
            return "baseline"
        return "match" if isinstance(self.failure, UserMatch) else "failure"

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

    def ask_project(self, version: Version, outcome_of: Execute) -> Verdict:
        outcome = outcome_of(version, Side.CURRENT)
        return Verdict(outcome, self.failure.objection(version, outcome))

    def ask_baseline(self, version: Version, outcome_of: Execute, so_far: Verdict) -> Verdict:
        """It is asked only about a candidate that fails rightly."""
        if so_far.objection or not self.has_baseline:
            return so_far
        return replace(so_far, objection=objection_to_baseline(outcome_of(version, Side.BASELINE)))


def objection_to_baseline(outcome: Outcome) -> str | None:
    if outcome.kind is not Kind.PASSED:
        return f"it does not pass on the baseline either: {outcome.summary}"
    if outcome.other_errors:
        return f"on the baseline there is an error: {outcome.other_errors[0]}"
    return None
