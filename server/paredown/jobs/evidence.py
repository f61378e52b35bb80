"""What is settled before the first cut: what the gate looks for, and what vouches for it."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from paredown.engine.engine import Engine
from paredown.errors import nothing_to_reduce
from paredown.gate.gate import Gate, objection_to_baseline
from paredown.gate.outcome import Outcome, Side
from paredown.gate.sampling import Sampling, patience
from paredown.jobs.baseline import Baseline, Contender, find_baseline
from paredown.jobs.bench import Bench
from paredown.jobs.ledger import Accepted
from paredown.syntax.version import Version


def settle(
    bench: Bench,
    engine: Engine,
    version: Version,
    steadied: Callable[[], Accepted],
    canaries: Mapping[str, Version],
    contenders: list[Contender],
) -> tuple[Accepted, Baseline | None]:
    with ThreadPoolExecutor(1) as pool:
        look = pool.submit(find_baseline, bench, version, contenders, engine.outcomes.of)
        if not bench.runs_may_overlap:
            look.result()
        start = steadied()
        fooled = [words for words, canary in canaries.items() if _holds(engine, canary, start.gate)]
        baseline = look.result()
    if baseline and start.gate.sampling:
        baseline = _steady_baseline(bench, engine, version, contenders, start.gate.sampling)
    gate = start.gate.with_baseline() if baseline else start.gate
    for words in fooled:
        # An empty input may well fail, if the baseline is there to say no to it.
        if bench.project.file or _holds(engine, canaries[words], gate):
            raise nothing_to_reduce(
                "gate-cannot-say-no",
                f"The failure still shows {words}, so every candidate would be accepted. Describe "
                "it more narrowly with --match, or reduce the file that it comes from.",
            )
    return replace(start, gate=gate), baseline


def _steady_baseline(
    bench: Bench, engine: Engine, version: Version, contenders: list[Contender], sampling: Sampling
) -> Baseline | None:
    """One pass may have been luck."""
    draw = engine.sampler()

    def worst(version: Version, side: Side) -> Outcome:
        for _ in range(patience(sampling.least_rate, 0.01)):
            if objection_to_baseline(outcome := draw(version, side)):
                break
        return outcome

    return find_baseline(bench, version, contenders, worst)


def _holds(engine: Engine, version: Version, gate: Gate) -> bool:
    return engine.judge(version, gate).objection is None
