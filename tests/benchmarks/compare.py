"""Reduces the cases in several ways by turns, and compares each way with the first.

By default the ways are: unconfined, with bubblewrap, and with Landlock. That table goes into the
manual. With --other they are another checkout's paredown, and this one.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

from tests.benchmarks import markdown
from tests.benchmarks.build import build
from tests.benchmarks.cases import CASES
from tests.benchmarks.judge import Judge
from tests.benchmarks.project import working_copy
from tests.projects import REPOSITORY
from tests.systems import system_without


def ways_of(other, folder):
    """By name: the fields of the project, and further options."""
    if other:
        return {"the other": ({"paredown": other.resolve()}, []), "this one": ({}, [])}
    return {
        "`--no-write-guard`": ({}, ["--no-write-guard"]),
        "bubblewrap": ({}, []),
        "Landlock": ({"env": os.environ | system_without(folder, "bubblewrap")}, []),
    }


def measure(case, ways, given):
    """For each way: the median seconds, and the last result's row."""
    built, runs = build(case, given.work / "cases"), {name: [] for name in ways}
    baseline = ["--baseline", "none"] if given.no_baseline else []
    with working_copy(built) as project, Judge(built, given.work / "results") as judge:
        for _ in range(given.rounds):
            for name, (fields, options) in ways.items():
                runs[name].append(replace(project, **fields).reduce(*options, *baseline))
        return {
            name: (
                median(run.seconds for run in own),
                judge.row(name, own[-1], baseline=not baseline),
            )
            for name, own in runs.items()
        }


def table(measured):
    first, *_ = names = list(measured[0])

    def cells(name):
        rows = [each[name][1] for each in measured]
        yield name
        yield f"{geometric_mean(each[name][0] / each[first][0] for each in measured):.2f}"
        yield markdown.number(geometric_mean(max(1, row.candidates) for row in rows))
        yield markdown.number(geometric_mean(row.tokens for row in rows))
        yield f"{sum(row.shows_bug for row in rows)} of {len(rows)}"

    header = [f"{len(measured)} cases", "time", "candidates", "tokens left", "show the bug"]
    return markdown.table(header, (list(cells(name)) for name in names))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["original"], help="ids or groups")
    parser.add_argument("--other", type=Path, help="a `paredown` executable")
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--work", type=Path, default=REPOSITORY / ".tools/benchmark")
    given, measured = parser.parse_args(), []
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        ways = ways_of(given.other, Path(folder))
        for case in (c for c in CASES.values() if {c.id, c.group} & set(given.cases)):
            measured.append(each := measure(case, ways, given))
            said = (
                f"{s:.2f} s, {row.candidates} candidates, {row.tokens} tokens"
                for s, row in each.values()
            )
            print(case.id, *said, sep="; ", flush=True)
    print(text := table(measured))
    if not given.other and not given.no_baseline:
        markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"confinement": text})


if __name__ == "__main__":
    main()
