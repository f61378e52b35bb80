"""The one seam between a job and its runs."""

from typing import Protocol

from paredown.core.plan import Cancel, RunPlan
from paredown.readers.record import Record


class Executor(Protocol):
    """Runs plans: here, on a cluster, or from a recording. Several threads may call it at once."""

    runs: int
    """How many it has made."""

    def run(self, plan: RunPlan, cancel: Cancel) -> Record: ...
