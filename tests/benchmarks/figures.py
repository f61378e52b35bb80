"""One reducer's rows, summed up as the cells of a table."""

from collections.abc import Iterable
from statistics import geometric_mean, mean
from typing import NamedTuple

from tests.benchmarks.markdown import number
from tests.benchmarks.rows import ParedownRow, RaceRow, Row, ScalingRow

QUIET_CORES = 0.1


class Figure(NamedTuple):
    value: float
    text: str


def average(values: Iterable[float], bound: str = "") -> Figure:
    value = geometric_mean(values)
    return Figure(value, bound + number(value))


def share(truths: Iterable[bool]) -> Figure:
    truths = list(truths)
    return Figure(mean(truths), f"{sum(truths)} of {len(truths)}")


def candidates(rows: list[Row]) -> Figure:
    return average((max(row.candidates, 1) for row in rows), _if_stopped(rows, "≥ "))


def candidates_to_90(rows: list[Row]) -> Figure:
    counts = [row.candidates_to_90 for row in rows if row.candidates_to_90 is not None]
    if not counts:
        return Figure(float("inf"), "never")
    value, text = average(counts)
    return Figure(value, text if len(counts) == len(rows) else f"{text} (in {len(counts)})")


def tokens(rows: list[Row]) -> Figure:
    return average((row.tokens for row in rows), _if_stopped(rows, "≤ "))


def visible_bytes(rows: list[Row]) -> Figure:
    return average((row.visible_bytes for row in rows), _if_stopped(rows, "≤ "))


def plain_runs(rows: list[ParedownRow] | list[RaceRow]) -> Figure:
    return average((row.seconds / row.plain_seconds for row in rows), _if_stopped(rows, "≥ "))


def conditions(rows: Iterable[ParedownRow | RaceRow | ScalingRow]) -> str:
    taken = [row.conditions for row in rows]
    machines = "; ".join(sorted({each.machine for each in taken}))
    busy = mean(each.busy_cores for each in taken)
    verdict = "The machine was quiet" if busy < QUIET_CORES else "**The machine was under load**"
    return f"Timed on {machines}. {verdict}: between runs, other work used {busy:.2f} cores."


def _if_stopped(rows: Iterable[Row], bound: str) -> str:
    return "" if all(row.finished for row in rows) else bound
