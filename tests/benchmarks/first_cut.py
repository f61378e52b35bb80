"""For each runner: how soon the first smaller version is shown, in the user's own re-runs."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks import markdown
from tests.benchmarks.runners import project_for, rerun_seconds
from tests.benchmarks.tallies import TALLIES
from tests.projects import PAREDOWN, REPOSITORY

MOST_RUNS = 3


def measure(runner):
    """Seconds and runs until then, and the seconds of a re-run."""
    tally, first, runs = TALLIES[runner], None, 0
    with tempfile.TemporaryDirectory() as folder:
        project = project_for(runner, Path(folder).resolve())
        target = f"{tally.test_file}::{tally.target}"
        command = [*PAREDOWN, "test", target, "--events", "--runner", runner]
        place, started = {"cwd": project.root, "env": project.env}, time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE, **place) as process:
            for event in map(json.loads, process.stdout):
                runs = event.get("runs", runs)
                if event["event"] == "improved":
                    first = first or (time.monotonic() - started, runs)
        return *first, rerun_seconds(project, tally, event["report"]["command"])


def row(runner):
    seconds, runs, rerun = measure(runner)
    figures = map(markdown.number, (seconds, rerun, seconds / rerun))
    print(cells := [runner, runs, *figures, markdown.yes_or_no(seconds <= MOST_RUNS * rerun)])
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runners", nargs="*", help=f"of {', '.join(TALLIES)}; by default all")
    runners = parser.parse_args().runners or TALLIES
    if unknown := set(runners) - TALLIES.keys():
        parser.error(f"there is no runner {min(unknown)}")
    header = ["runner", "runs until then", "first version, s", "re-run, s", "ratio"]
    table = markdown.table([*header, f"≤ {MOST_RUNS}"], list(map(row, runners)))
    markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"first-cut": table})


if __name__ == "__main__":
    main()
