"""Decides whether a candidate still shows the bug."""

from dataclasses import dataclass, replace
from typing import Literal

from paredown.gate.outcome import Execute, Kind, Outcome, Side
from paredown.gate.signature import Signature, UserMatch
from paredown.syntax.version import Version


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    objection: str | None
    """Why the candidate is rejected; None if it is accepted."""


@dataclass(frozen=True)
class Gate:
    failure: Signature | UserMatch
    has_baseline: bool = False

    @property
    def evidence(self) -> Literal["baseline", "failure", "match"]:
        if self.has_baseline:
            return "baseline"
        return "match" if isinstance(self.failure, UserMatch) else "failure"

    def with_baseline(self) -> "Gate":
        """The baseline vouches for a candidate, so its values may change."""
        failure = self.failure
        return Gate(
            replace(failure, strict=False) if isinstance(failure, Signature) else failure, True
        )

    def following(self, version: Version, outcome: Outcome) -> "Gate":
        """The same gate, for a version that has more files under reduction."""
        if not isinstance(self.failure, Signature):
            return self
        learnt = Signature.learn(version, outcome)
        moved = replace(self.failure, failure=learnt.failure, statements=learnt.statements)
        return replace(self, failure=moved)

    def judge(self, version: Version, outcome_of: Execute) -> Verdict:
        """The baseline is asked only about a candidate that fails rightly."""
        outcome = outcome_of(version, Side.CURRENT)
        objection = self.failure.objection(version, outcome)
        if objection is None and self.has_baseline:
            objection = objection_to_baseline(outcome_of(version, Side.BASELINE))
        return Verdict(outcome, objection)


def objection_to_baseline(outcome: Outcome) -> str | None:
    if outcome.kind is not Kind.PASSED:
        return f"it does not pass on the baseline either: {outcome.summary}"
    if outcome.other_errors:
        return f"on the baseline there is an error: {outcome.other_errors[0]}"
    return None
