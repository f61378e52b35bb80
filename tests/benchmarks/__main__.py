"""Measures paredown and its peers, and writes the figures into docs/dev/benchmarks.md."""

import argparse
import compileall
import os
import subprocess
from pathlib import Path

from tests.benchmarks import markdown, tables
from tests.benchmarks.build import PYTEST, build, environment
from tests.benchmarks.cases import CASES, Case
from tests.benchmarks.judge import Judge
from tests.benchmarks.measure_paredown import measure_paredown
from tests.benchmarks.measure_peers import measure_peer
from tests.benchmarks.peers import COMMANDS, Peers
from tests.benchmarks.race import PLOTTED, RACED, race
from tests.benchmarks.rows import PAREDOWN_ROWS, PEER_ROWS, RACE_ROWS, SCALING_ROWS
from tests.benchmarks.scaling import measure_scaling

ROOT = Path(__file__).parents[2]
PARTS = ("build", "paredown", "race", "scaling", "peers", "docs")


def main() -> None:
    arguments = parse_arguments()
    parts, work = arguments.parts or PARTS, arguments.work.resolve()
    # Bytecode is cached for everyone, as it is for an installed package and a test run twice.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(ROOT / "server", quiet=1)

    def selected(default: tuple[str, ...] = tuple(CASES)) -> list[Case]:
        names = arguments.cases or default
        return [case for case in CASES.values() if case.id in names or case.group in names]

    def judge_of(case: Case) -> Judge:
        return Judge(build(case, work / "cases"), work / "results")

    if "build" in parts:
        for case in selected():
            build(case, work / "cases")
    if "paredown" in parts:
        for case in selected():
            with judge_of(case) as judge:
                PAREDOWN_ROWS.save(measure_paredown(judge))
    if "race" in parts:
        peers = Peers(work / "peers")
        for case in selected(RACED):
            with judge_of(case) as judge:
                RACE_ROWS.save(race(judge, peers))
    if "scaling" in parts:
        SCALING_ROWS.save(measure_scaling(environment(work / "cases", [PYTEST]) / "bin/python"))
    if "peers" in parts:
        peers = Peers(work / "peers")
        for case in selected():
            with judge_of(case) as judge:
                for peer in arguments.peers:
                    PEER_ROWS.save(measure_peer(peer, peers, judge))
    write_docs(work)


def write_docs(work: Path) -> None:
    markdown.fill(ROOT / "docs/dev/benchmarks.md", tables.blocks())
    if any(row.case == PLOTTED for row in RACE_ROWS.read()):
        python = environment(work / "cases", ["matplotlib==3.10.0"]) / "bin/python"
        script, image = Path(__file__).with_name("plot.py"), ROOT / "docs/dev/performance.svg"
        subprocess.run([python, "-P", script, RACE_ROWS.file, PLOTTED, image], check=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (all)")
    parser.add_argument(
        "--cases",
        nargs="+",
        choices=["original", "added", *CASES],
        metavar="CASE",
        help="ids or groups from cases.toml",
    )
    parser.add_argument("--peers", nargs="+", choices=COMMANDS, default=COMMANDS)
    parser.add_argument(
        "--work",
        type=Path,
        default=ROOT / ".tools/benchmark",
        help="the folder for cases, peers and reduced files (.tools/benchmark)",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)} (choose from {', '.join(PARTS)})")
    return arguments


if __name__ == "__main__":
    main()
