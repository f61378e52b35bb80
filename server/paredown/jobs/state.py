"""Where a reduction stands. A stage takes one state and returns the next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic, Literal, Self, TypeVar

from paredown.analysis.rows import Rows
from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.gate.gate import Gate
from paredown.gate.sampling import Tally
from paredown.jobs.baseline import (
    TODAY,
    BaselineCandidate,
    baseline_candidates,
    broken_code,
    other_environment,
)
from paredown.jobs.project import Project
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.requests import Aimed, Examine, ExportProject, Minimize
from paredown.jobs.session import Session
from paredown.readers.record import Record
from paredown.results.report import Certificate, ModelFigures, Report, Status
from paredown.sandbox.snapshot import matcher

R = TypeVar("R", bound=Reproducer)


@dataclass(frozen=True)
class Accepted:
    """A version that has passed a gate."""

    version: Version
    outcome: Outcome
    gate: Gate
    stage: str = ""
    """That which found it."""
    tally: Tally | None = None


@dataclass(frozen=True)
class Survey:
    """A watched run of a version that fails."""

    version: Version
    record: Record
    was_elusive: bool = False
    """The same run had passed before."""
    repeats: int = 0
    """How many runs since have failed in just the same way."""
    was_preceded: bool = False
    """The failure was found in a run that had the earlier tests too."""

    @property
    def outcome(self) -> Outcome:
        return self.record.outcome()

    @property
    def seconds(self) -> float:
        return self.record.most_seconds


@dataclass(frozen=True)
class Aim:
    """What a request says about the case that it means, beside the test's name."""

    line: int = 0
    rows: Rows | None = None
    choose: bool = False
    may_cut: bool = False
    """Whether the test's file is being reduced, so that the other rows can go at once."""

    @classmethod
    def of(cls, project: Project, request: Aimed) -> "Aim":
        is_kept = matcher(project.options.keep)(project.file)
        may_cut = isinstance(request, Minimize | ExportProject) and not is_kept
        return cls(request.line or 0, project.rows_for(request), request.choose, may_cut)


@dataclass(frozen=True)
class Start(Generic[R]):
    """What is known before anything has run."""

    plan: RunPlan
    reproducer: R
    baselines: Sequence[BaselineCandidate]
    is_seed_pinned: bool = False
    is_in_doubt: bool = False
    """The failure has been seen to come and go."""
    aim: Aim = field(default_factory=Aim)
    repeats: int = 0
    """How many runs of another job have shown it, with no run against."""
    after: Sequence[TestId] = ()
    """The tests that another job has found it to need."""

    @classmethod
    def of(
        cls, session: Session, request: Aimed, make: Callable[[dict[str, bytes]], R], in_git: bool
    ) -> "Start[R]":
        """`make` is given the originals. `in_git` says whether `--baseline auto` looks there."""
        project = session.project
        version = project.requested(request)
        originals = {path: version.sources[path].text for path in project.inputs or version.sources}
        plan, broken = session.first_plan(version), project.options.broken
        start = partial(cls, aim=Aim.of(project, request))
        if broken is not None and project.file and isinstance(request, Minimize | Examine):
            return start(
                replace(plan, broken=broken_code(session, broken)), make(originals), [TODAY]
            )
        if (other := project.options.baseline_python) is not None and not project.is_reduced_whole:
            return start(plan, make(originals), [other_environment(session, plan, other)])
        return start(plan, make(originals), baseline_candidates(project, in_git))


@dataclass(frozen=True)
class Context:
    """What a report says beside the result."""

    output: str = ""
    support: Mapping[str, bytes] = field(default_factory=dict)
    dependencies: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Restart:
    """In place of a state: the job has rested on something false, and must begin again."""

    cause: Literal["flaky", "worker", "batch", "order"]
    """A failure that was taken for steady is not; a warm run, or one from a batch, differs from a
    plain one; or the test needs those before it to show its real failure."""
    seed: int


@dataclass(frozen=True)
class State(Generic[R]):
    plan: RunPlan
    """How a candidate is run."""
    reproducer: R
    baselines: Sequence[BaselineCandidate]
    first: Survey
    latest: Survey
    history: tuple[Accepted, ...]
    """Each is smaller than those before it, and the last is the best."""
    needs_services: bool = False
    """Then a candidate that has lost a setting could reach another one than the original."""
    baseline: Layer | None = None
    seconds_to_pass: float = 0
    """What the original takes where it passes, if that has been measured."""
    early: Accepted | None = None
    """A cut that has been shown, and that the search has yet to come to."""
    is_stopped: bool = False
    """The budget ended before the searches did."""
    status: Status = "unconfirmed"
    plain_run: Record | None = None
    """That which confirmed the best version."""
    context: Context = field(default_factory=Context)
    passing: Version | None = None
    """The nearest version that passes, once plain runs have confirmed the pair."""
    certificate: Certificate | None = None
    model: ModelFigures | None = None
    report: Report | None = None
    """As it was last published."""

    @property
    def best(self) -> Accepted:
        return self.history[-1]

    def accepting(self, accepted: Accepted) -> Self:
        return replace(self, history=(*self.history, accepted), early=None)

    def stopped(self) -> Self:
        """What the user has seen is not lost."""
        return replace(self.accepting(self.early) if self.early else self, is_stopped=True)

    def on(self, baseline: Layer) -> "State[R]":
        """With a baseline to vouch for its candidates."""
        state = self.with_gate(self.best.gate.with_baseline())
        return replace(state, plan=replace(self.plan, baseline=baseline), baseline=baseline)

    def with_gate(self, gate: Gate, tally: Tally | None = None) -> Self:
        """The best version, judged by another gate."""
        return self.amended(replace(self.best, gate=gate, tally=tally or self.best.tally))

    def amended(self, best: Accepted) -> Self:
        """With this in the place of the best."""
        return replace(self, history=(*self.history[:-1], best))

    def including(self, files: Mapping[str, bytes]) -> Self:
        """With more files under reduction. The latest survey must be of the best version."""
        if not files:
            return self
        version = self.best.version.with_files({p: Source.original(t) for p, t in files.items()})
        latest = replace(self.latest, version=version)
        gate = self.best.gate.following(version, latest.outcome)
        return replace(self, latest=latest).accepting(Accepted(version, latest.outcome, gate))
