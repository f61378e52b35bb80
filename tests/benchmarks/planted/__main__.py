"""Measures how true and how short paredown's results are without a baseline."""

import argparse
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import get_args

from tests.benchmarks import markdown
from tests.benchmarks.build import build
from tests.benchmarks.cases import listed
from tests.benchmarks.planted.measuring import Method, PlantedRow, Subject
from tests.benchmarks.planted.packages import PACKAGES, Half
from tests.benchmarks.planted.planter import plant
from tests.benchmarks.planted.tables import line, tables
from tests.benchmarks.project import PAREDOWN
from tests.benchmarks.rows import Store

ROOT = Path(__file__).parents[3]
LONG_CASES = listed(Path(__file__).with_name("long.toml"))
SEEDS = {"Python": range(17), "JavaScript": range(6), "Go": range(6)}
ROWS = Store("planted", PlantedRow)


def main() -> None:
    given = parse_arguments()
    subjects = list(selected(given))
    if given.build:
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    paredown, name = (given.other.absolute(), "other") if given.other else (PAREDOWN, "none")
    method, rows = Method(paredown, name, not given.no_deeper, given.truth_only, given.renew), []
    pool = ThreadPoolExecutor(given.jobs)
    try:
        for done in as_completed([pool.submit(method.measure, each) for each in subjects]):
            rows.append(row := done.result())
            print(line(row), flush=True)
            if given.save:
                ROWS.put(row)
    finally:
        pool.shutdown(cancel_futures=True)
    print(f"\n{tables(rows)}")
    if given.save:
        markdown.fill(ROOT / "docs/dev/benchmarks.md", {"planted": tables(ROWS.read())})


def selected(given: argparse.Namespace) -> Iterator[Subject]:
    """Builds them, where that is still to do."""
    work = given.work.resolve()

    def wanted(language: str, half: str, *names: str) -> bool:
        named = not given.ids or not set(names).isdisjoint(given.ids)
        return named and given.half in (None, half) and given.language in (None, language.lower())

    for package in PACKAGES:
        kind, seeds = (package.language, package.half), given.seeds or SEEDS[package.language]
        chosen = {seed for seed in seeds if wanted(*kind, package.group, package.id)}
        named = (name.rpartition("-") for name in given.ids)
        chosen |= {int(seed) for name, _, seed in named if name == package.id and seed.isdigit()}
        for seed, bug in enumerate(plant(package, max(chosen, default=-1) + 1, work)):
            if seed in chosen:
                yield Subject(work / bug.id, bug.test, bug.runner, *kind, package.group)
    for case in LONG_CASES.values():
        if wanted("Python", "tuning", case.group, case.id):
            yield Subject(build(case, work).home, case.test, "pytest", "Python", "tuning", "long")


def parse_arguments() -> argparse.Namespace:
    def seeds(text: str) -> range:
        first, _, last = text.partition("-")
        return range(int(first), int(last or first) + 1)

    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.planted", description=__doc__)
    add = parser.add_argument
    add("ids", nargs="*", help="cases, packages, or the groups original, added and long (all)")
    add("--half", choices=get_args(Half))
    add("--language", choices=[language.lower() for language in SEEDS])
    add("--seeds", type=seeds, metavar="FIRST-LAST", help="each gives one bug in each package")
    add("--work", type=Path, default=ROOT / ".tools/benchmark/planted", help="the cases' folder")
    add("--jobs", type=int, default=1, help="how many cases at a time")
    add("--build", action="store_true", help="only build the cases")
    add("--no-deeper", action="store_true", help="ask for no short version")
    baseline = parser.add_mutually_exclusive_group().add_argument
    baseline("--truth-only", action="store_true", help="make no result with a baseline")
    baseline("--renew", action="store_true", help="make the results with a baseline again")
    whose = parser.add_mutually_exclusive_group().add_argument
    whose("--other", type=Path, metavar="EXECUTABLE", help="measure another build of paredown")
    whose("--save", action="store_true", help="store the rows, and write the manual's tables")
    given = parser.parse_args()
    packages = {package.id for package in PACKAGES}
    for name in set(given.ids) - {*packages, *LONG_CASES, "original", "added", "long"}:
        package, _, seed = name.rpartition("-")
        if package not in packages or not seed.isdigit():
            parser.error(f"no such case: {name} (see packages.toml and long.toml)")
    return given


if __name__ == "__main__":
    main()
