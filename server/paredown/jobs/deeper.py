"""The deeper cut: past the guards that stand in for a baseline, and so unverified."""

from dataclasses import replace

from paredown.engine.engine import Engine
from paredown.gate.gate import Gate
from paredown.gate.outcome import Side
from paredown.gate.signature import Signature
from paredown.jobs.confirmation import holds_plainly
from paredown.jobs.narrator import Narrator
from paredown.jobs.project import Bench
from paredown.jobs.reduction import Stage
from paredown.search.search import Search
from paredown.syntax.focus import Trust
from paredown.syntax.moves import size
from paredown.syntax.version import Version


def cut_deeper(bench: Bench, engine: Engine, narrator: Narrator, stage: Stage) -> Version | None:
    """Cut all that leaves the failure, its values and the project's lines reached as they are."""
    start, failure = stage.result.version, stage.result.gate.failure
    if not isinstance(failure, Signature):
        return None
    rules = replace(stage.rules, focus=replace(stage.rules.focus, trust=Trust.UNVERIFIED))
    bench.runner.trace_project = True
    engine.forget()
    gate = Gate(replace(failure, must_reach=engine.outcome(start, Side.CURRENT).reached))
    found = engine.reduce(Search(start, rules, size), gate, narrator.trying).best
    bench.runner.trace_project = False
    smaller = found is not start and holds_plainly(bench, replace(stage.result, version=found))
    return found if smaller else None
