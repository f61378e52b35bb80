"""Counts the runs that `paredown file` and its peers need on real inputs, and writes the table."""

import argparse
import functools
import re
import sys
from pathlib import Path

import msgspec

from tests.benchmarks import markdown
from tests.benchmarks.inputs.cases import CASES, InputCase
from tests.benchmarks.peers import COMMANDS, Peers
from tests.benchmarks.rows import PAREDOWN, Store

ROOT = Path(__file__).parents[3]
MOST_RUNS, NEAR = 3000, 1.25
REDUCERS = {
    PAREDOWN: f"{sys.executable} -m paredown file {{file}} --exit-code 0 --timeout 60 --out out"
    " -- {check} {{}}",
    "Shrink Ray": COMMANDS["Shrink Ray"],
    "C-Vise": COMMANDS["C-Vise"],
}
_TOKEN = re.compile(
    rb"""(?s)(?P<comment>/\*.*?\*/|\#[^\n]*)|"{3}.*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    rb"|\w+|->|[-+*/|&<>=!]=|\+\+|--|&&|\|\||<<|>>|\S"
)


class InputRow(msgspec.Struct):
    case: str
    reducer: str
    finished: bool
    runs: int
    steps: list[tuple[int, int]]
    """Each new least number of tokens, after the run that showed it."""

    @property
    def key(self) -> tuple[object, ...]:
        return self.case, self.reducer


ROWS = Store("inputs", InputRow)


def tokens(source: bytes) -> int:
    return sum(not token["comment"] for token in _TOKEN.finditer(source))


def measure(case: InputCase, reducer: str, peers: Peers, work: Path) -> InputRow:
    original, holds = case.original(work / "inputs"), functools.cache(case.holds)
    assert holds(original), f"{case.name} does not show that {case.kept}"
    runs, steps = 0, [(0, tokens(original))]

    def counted(source: bytes) -> bool:
        nonlocal runs
        runs += 1
        if holds(source) and tokens(source) < steps[-1][1]:
            steps.append((runs, tokens(source)))
        return holds(source)

    command = REDUCERS[reducer]
    if case.name.endswith(".c"):
        command = command.replace(" --not-c", "")
    reduction = peers.race(command, case.name, original, counted, max_calls=MOST_RUNS)
    (work / "inputs" / f"{reducer} {case.name}").write_bytes(reduction.result)
    return InputRow(case.name, reducer, reduction.finished, runs, steps)


def table() -> str:
    rows, lines = {row.key: row for row in ROWS.read()}, []
    for case in CASES:
        measured = [rows.get((case.name, reducer)) for reducer in REDUCERS]
        if all(measured):
            goal = NEAR * min(row.steps[-1][1] for row in measured)
            cells = (_cell(row, goal) for row in measured)
            lines.append([f"`{case.name}`: {case.kept}", f"{measured[0].steps[0][1]:,}", *cells])
    return markdown.table(["input", "tokens", *REDUCERS], lines)


def _cell(row: InputRow, goal: float) -> str:
    near = next((f"**{runs:,}**" for runs, size in row.steps if size <= goal), "never")
    return f"{near} ({row.steps[-1][1]:,} in {row.runs:,}{'' if row.finished else '+'})"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.inputs", description=__doc__)
    names = [case.name for case in CASES]
    parser.add_argument("--cases", nargs="+", choices=names, default=names)
    parser.add_argument("--reducers", nargs="*", choices=REDUCERS, default=list(REDUCERS))
    parser.add_argument("--work", type=Path, default=ROOT / ".tools/benchmark")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    peers = Peers(work / "peers")
    for case in (case for case in CASES if case.name in arguments.cases):
        ROWS.save(measure(case, reducer, peers, work) for reducer in arguments.reducers)
    markdown.fill(ROOT / "docs/dev/benchmarks.md", {"inputs": table()})


if __name__ == "__main__":
    main()
