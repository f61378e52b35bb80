"""An engine for a job, whose runs happen here or on a cluster."""

import contextlib
import importlib.util
from collections.abc import Iterator

from paredown.engine.engine import Budget, Engine
from paredown.engine.journal import Journal
from paredown.engine.outcomes import Outcomes
from paredown.errors import bad_input
from paredown.gate.outcome import Execute
from paredown.jobs.bench import Bench


@contextlib.contextmanager
def open_engine(bench: Bench, budget: Budget, journal: Journal | None = None) -> Iterator[Engine]:
    runner, options = bench.runner, bench.project.options

    def engine(execute: Execute, jobs: int) -> Engine:
        cancel, cache = runner.limits.cancel, not options.no_cache
        return Engine(
            Outcomes(execute, cancel, jobs, journal, runner.conditions, cache), jobs, budget
        )

    if not options.cluster:
        yield engine(runner.execute, options.jobs)
        return
    if not all(map(importlib.util.find_spec, ("distributed", "cryptography"))):
        message = "--cluster needs Dask. Install paredown with its extra: pip install '.[cluster]'."
        raise bad_input("no-dask", message)
    from paredown.jobs.cluster.fleet import open_fleet

    with open_fleet(bench) as fleet:
        yield engine(fleet.execute, max(options.jobs, fleet.size))
