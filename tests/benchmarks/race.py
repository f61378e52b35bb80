"""Wall time: paredown, then the peers with a fresh pytest for every call, one after the other."""

from statistics import median

from msgspec.structs import asdict

from tests.benchmarks import machine
from tests.benchmarks.judge import Judge
from tests.benchmarks.peers import COMMANDS, FASTEST, Peers
from tests.benchmarks.project import working_copy
from tests.benchmarks.reduction import Reduction, Step
from tests.benchmarks.rows import PAREDOWN, RaceRow
from tests.benchmarks.size import visible_bytes

RACED = ("pyflakes", "sqlparse")
PLOTTED = "pyflakes"
"""Only here do the slower peers run as well, for as long as the fastest took."""


def race(judge: Judge, peers: Peers) -> list[RaceRow]:
    built = judge.built
    with working_copy(built) as project:

        def row(reducer: str, reduction: Reduction) -> RaceRow:
            steps = [Step(0, 0, visible_bytes(built.original)), *reduction.steps]
            return RaceRow(
                conditions=machine.conditions(),
                plain_seconds=round(median(project.plain_seconds() for _ in range(3)), 3),
                seconds=round(reduction.seconds, 3),
                steps=[step._replace(seconds=round(step.seconds, 3)) for step in steps],
                **asdict(judge.row(reducer, reduction)),
            )

        ours = row(PAREDOWN, project.reduce())
        fastest = row(FASTEST, peers.reduce(FASTEST, built, judge.shows_bug))
        slower = [
            row(peer, peers.reduce(peer, built, judge.shows_bug, max_seconds=fastest.seconds))
            for peer in COMMANDS
            if peer != FASTEST and built.case.id == PLOTTED
        ]
    return [ours, fastest, *slower]
