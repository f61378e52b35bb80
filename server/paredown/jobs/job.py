"""What the stages of a reduction work with, and what a kind of job consists of."""

import contextlib
import importlib.util
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from paredown.core.errors import bad_input
from paredown.core.outcome import Execute
from paredown.core.plan import Cancel, RunPlan
from paredown.core.version import Version
from paredown.engine.engine import Budget, Engine
from paredown.engine.outcomes import Outcomes
from paredown.gate.gate import Gate, Verdict
from paredown.jobs.control import Control
from paredown.jobs.options import Options
from paredown.jobs.progress import ProgressReporter
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed
from paredown.jobs.session import Session
from paredown.jobs.state import R, Restart, Start, State
from paredown.jobs.statistics import Statistics
from paredown.jobs.storing.archive import Archive
from paredown.results.report import KindName

if TYPE_CHECKING:  # Dask is optional
    from paredown.execution.cluster.executor import ClusterExecutor

Q = TypeVar("Q", bound=Aimed)


@dataclass(frozen=True)
class Job:
    """It lasts from the first run to the last. All that is learnt is in the state."""

    session: Session
    engine: Engine
    cluster: "ClusterExecutor | None"
    control: Control
    progress: ProgressReporter
    statistics: Statistics
    archive: Archive | None = None

    @property
    def project(self) -> Project:
        return self.session.project

    @property
    def options(self) -> Options:
        return self.session.project.options

    def until(self, cancelled: Cancel) -> "Job":
        """The same job, whose runs end when this says so."""
        return replace(self, session=replace(self.session, cancelled=cancelled))

    def also_until(self, event: threading.Event) -> "Job":
        """The same job, whose runs also end when this is set."""
        return self.until(lambda: event.is_set() or self.session.cancelled())

    def cached(self, plan: RunPlan) -> Execute:
        """Runs each version once, as `plan` says."""
        return self.engine.outcomes.cached(plan, self.session.cancelled)

    def sampler(self, plan: RunPlan) -> Execute:
        """Each call is a new run."""
        return self.engine.outcomes.series(plan, self.session.cancelled)

    def judge(self, plan: RunPlan, version: Version, gate: Gate) -> Verdict:
        """Outside any search, and so not counted as a candidate."""
        return gate.judge(version, self.sampler(plan) if gate.sampling else self.cached(plan))


Stage = Callable[[Job, State[R]], State[R] | Restart]


@dataclass(frozen=True)
class JobKind(Generic[Q, R]):
    """A kind's own stages. `pipeline.py` puts the shared ones around them."""

    name: KindName
    begin: Callable[[Session, Q], Start[R]]
    reduce: Sequence[Stage[R]]
    """They settle the evidence, and then search. The budget may end them at any time."""
    project_of: Callable[[Q], Project] = Project.of
    """The place to refuse bad input: nothing has been copied yet."""
    learn: Sequence[Stage[R]] = ()
    """They come once the failure has been seen, before there is a result folder."""
    finish: Sequence[Stage[R]] = ()
    """They come once the result has been confirmed, and publish what they add."""


@contextlib.contextmanager
def open_job(
    session: Session,
    control: Control,
    progress: ProgressReporter,
    budget: Budget,
    archive: Archive | None = None,
) -> Iterator[Job]:
    options = session.project.options
    with _open_cluster(session) as cluster:
        jobs = max(options.jobs or 1, cluster.size if cluster else 0)
        journal, earlier = (archive.journal, archive.earlier_runs) if archive else (None, 0)
        outcomes = Outcomes(cluster or session.local, jobs, journal, cache=not options.no_cache)
        engine = Engine(outcomes, jobs, budget)

        def counts() -> tuple[int, int]:
            return engine.candidates, earlier + session.local.runs + (
                cluster.runs if cluster else 0
            )

        progress.counts = counts
        yield Job(session, engine, cluster, control, progress, Statistics(), archive)


def _open_cluster(session: Session) -> AbstractContextManager["ClusterExecutor | None"]:
    if not (address := session.project.options.cluster):
        return contextlib.nullcontext()
    if not all(map(importlib.util.find_spec, ("distributed", "cryptography"))):
        raise bad_input(
            "no-dask",
            remedy="--cluster needs Dask. Install paredown with its extra: pip install "
            "'.[cluster]'.",
        )
    from paredown.execution.cluster.executor import open_cluster

    return open_cluster(address, session.local, session.cancelled)
