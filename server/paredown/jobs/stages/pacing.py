"""How far a search may run ahead: beside the baseline, on idle cores, and in batches."""

import time
from dataclasses import replace

import psutil

from paredown.core.outcome import Side
from paredown.core.plan import RunPlan
from paredown.engine.engine import MOST_ROOM, Pace
from paredown.gate.gate import Gate
from paredown.jobs.job import Job


def pace_of(job: Job, plan: RunPlan, gate: Gate) -> Pace:
    """`plan` runs the version that the search starts from."""
    session = job.session
    pace = Pace(overlap=job.engine.jobs > 1 or session.runs_may_overlap(plan))
    if plan.may_batch:
        return replace(pace, family=lambda version: session.local.batches.family(plan.of(version)))
    # More load may change how often a flaky test fails, and a build of its own makes a copy dear.
    is_dear = gate.sampling or session.snapshot.build_folders or session.snapshot.is_large
    is_set = job.options.jobs or job.cluster or job.engine.budget.is_spent
    return pace if is_dear or is_set else replace(pace, room=_Room(job, plan))


class _Room:
    """Takes an idle core with a new copy, once the search has lasted as long as a copy costs."""

    def __init__(self, job: Job, plan: RunPlan) -> None:
        self._session, self._plan, self._since = job.session, plan, time.monotonic()
        self._asked = job.session.local.copies(Side.CURRENT)

    def __call__(self) -> int:
        session, local = self._session, self._session.local
        if not session.runs_may_overlap(self._plan):
            return 1
        copies = local.copies(Side.CURRENT)
        has_paid = time.monotonic() - self._since > local.first_seconds
        if has_paid and self._asked == copies < min(_cores(), MOST_ROOM):
            self._asked, self._since = copies + 1, time.monotonic()
            local.add_a_copy(self._plan, session.cancelled)
        return copies


def _cores() -> int:
    process = psutil.Process()
    return (
        len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    )
