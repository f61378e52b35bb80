"""How far a search may run ahead: beside the baseline, on idle cores, and in batches."""

import os
import sys
import time
from dataclasses import replace

import psutil

from paredown.core.outcome import Side
from paredown.core.plan import RunPlan
from paredown.engine.engine import MOST_ROOM, Pace
from paredown.gate.gate import Gate
from paredown.jobs.job import Job

_IDLE_ENOUGH, _LEAST_SECONDS = 0.65, 0.3


def pace_of(job: Job, plan: RunPlan, gate: Gate) -> Pace:
    """`plan` runs the version that the search starts from."""
    session = job.session
    pace = Pace(overlap=job.engine.jobs > 1 or session.runs_may_overlap(plan))
    if plan.may_batch:
        return replace(pace, family=lambda version: session.local.batches.family(plan.of(version)))
    # More load may change how often a flaky test fails, and a build of its own makes a copy dear.
    is_dear = gate.sampling or session.snapshot.build_folders
    is_set = job.options.jobs or job.cluster or job.engine.budget.is_spent
    return pace if is_dear or is_set else replace(pace, room=_Room(job, plan))


class _Room:
    """Makes one more copy whenever a core has been idle for as long as a copy costs."""

    def __init__(self, job: Job, plan: RunPlan) -> None:
        self._session, self._plan = job.session, plan
        self._asked = job.session.local.copies(Side.CURRENT)
        self._since, self._idle = time.monotonic(), psutil.cpu_times().idle

    def __call__(self) -> int:
        session, local = self._session, self._session.local
        if not session.runs_may_overlap(self._plan):
            return 1
        copies, seconds = local.copies(Side.CURRENT), time.monotonic() - self._since
        if seconds > max(local.first_seconds, _LEAST_SECONDS):
            idle = psutil.cpu_times().idle
            if idle - self._idle > _IDLE_ENOUGH * seconds and self._asked == copies < _most():
                self._asked += 1
                local.add_a_copy(self._plan, session.cancelled)
            self._since, self._idle = time.monotonic(), idle
        return copies


def _most() -> int:
    """The idle cores may be ones that this process is not allowed."""
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else MOST_ROOM, MOST_ROOM)
