"""What is settled before the first cut: what the gate looks for, and what vouches for it."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from paredown.engine.engine import Engine
from paredown.errors import nothing_to_reduce
from paredown.gate.gate import Gate
from paredown.gate.outcome import Side
from paredown.gate.signature import Signature
from paredown.jobs.baseline import Baseline, Contender, find_baseline
from paredown.jobs.bench import Bench
from paredown.jobs.learning import WarmDisagrees, unsteady
from paredown.jobs.ledger import Accepted
from paredown.jobs.narrator import Narrator
from paredown.syntax.version import Version


def settle(
    bench: Bench,
    engine: Engine,
    narrator: Narrator,
    start: Accepted,
    canaries: Mapping[str, Version],
    contenders: list[Contender],
) -> tuple[Gate, Baseline | None]:
    narrator.doing("looking for a passing version" if contenders else "running it again")
    with ThreadPoolExecutor(1) as pool:
        look = pool.submit(find_baseline, bench, start.version, contenders, engine.outcomes.of)
        if not bench.runs_may_overlap:
            look.result()
        gate = steady_gate(bench, engine, start)
        fooled = [words for words, version in canaries.items() if _holds(engine, version, gate)]
        baseline = look.result()
    gate = gate.with_baseline() if baseline else gate
    for words in fooled:
        # An empty input may well fail, if the baseline is there to say no to it.
        if bench.project.file or _holds(engine, canaries[words], gate):
            raise nothing_to_reduce(
                "gate-cannot-say-no",
                f"The failure still shows {words}, so every candidate would be accepted. Describe "
                "it more narrowly with --match, or reduce the file that it comes from.",
            )
    return gate, baseline


def steady_gate(bench: Bench, engine: Engine, start: Accepted) -> Gate:
    """A second run shows what in the message is noise, and whether the failure repeats."""
    failure, repeat = start.gate.failure, engine.outcomes.of(start.version, Side.CURRENT)
    if isinstance(failure, Signature) and repeat.failure:
        failure = failure.allowing_for(repeat.failure)
    if failure.objection(start.version, repeat):
        raise WarmDisagrees if bench.runner.warm else unsteady(start.outcome.test)
    return replace(start.gate, failure=failure)


def _holds(engine: Engine, version: Version, gate: Gate) -> bool:
    return engine.judge(version, gate).objection is None
