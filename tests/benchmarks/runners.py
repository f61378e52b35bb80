"""For each runner: the candidates that a 300-line file takes, and what one of them costs."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import msgspec

from paredown.core.outcome import Kind
from paredown.core.version import Source
from paredown.sandbox.processes import MARKER, Strays
from tests.benchmarks import figures, markdown
from tests.benchmarks.machine import Conditions, conditions
from tests.benchmarks.tallies import EDITED, TALLIES
from tests.corpus.cases import all_cases
from tests.projects import PAREDOWN, REPOSITORY, Project
from tests.runners.sessions import runner_for
from tests.toolchains import need, need_file

MEASURED = Path(__file__).parent / "measured/runners.jsonl"
MOST_CANDIDATES, WARM_UPS, SAMPLES = 80, 3, 7
BATCHED = ("go", "cargo")


class Row(msgspec.Struct):
    runner: str
    lines_before: int
    lines_after: int
    candidates: int
    candidate_seconds: float | None = None
    rerun_seconds: float | None = None
    conditions: Conditions | None = None


def measure(runner, timed):
    tally = TALLIES[runner]
    with tempfile.TemporaryDirectory() as folder:
        project = project_for(runner, Path(folder).resolve())
        target = f"{tally.test_file}::{tally.target}"
        command = [*PAREDOWN, "test", target, "--json", "--runner", runner, "--timeout", "600"]
        output = subprocess.check_output(command, cwd=project.root, env=project.env)
        report = msgspec.json.decode(output)
        assert (report["status"], report["evidence"]) == ("minimal", "baseline")
        file = report["files"][0]
        row = Row(runner, file["lines_before"], file["lines_after"], report["candidates"])
        if timed:
            timer = _seconds_in_a_search if runner in BATCHED else _candidate_seconds
            row.candidate_seconds = timer(project, runner)
            row.rerun_seconds = rerun_seconds(project, tally, report["command"])
            row.conditions = conditions()
        return row


def project_for(runner, home):
    """The corpus has a configured project for each runner."""
    case, tally = next(c for c in all_cases() if c.runner == runner), TALLIES[runner]
    for program in case.contract.needs:
        os.environ["PATH"] += os.pathsep + str(need(program).parent)
    project = Project(home)
    files = {tally.code_file: tally.source(buggy=False), tally.test_file: tally.tests()}
    project.commit(case.files | files | dict(tally.more))
    for link, path in case.contract.links.items():
        (project.root / link).symlink_to(need_file(path).resolve())
    return project.write({tally.code_file: tally.source(buggy=True)})


def _candidate_seconds(project, runner):
    tally = TALLIES[runner]
    with runner_for(project, tally.test_file, runner=runner, python=sys.executable) as runs:
        plan = runs.plan(tally.target)
        runs.session.run(replace(plan, survey=True))

        def run(text):
            edited = plan.version.with_files({tally.test_file: Source.original(text.encode())})
            assert runs.session.run(plan.of(edited)).outcome().kind is Kind.FAILED

        return _after_edits(tally, run)


def _seconds_in_a_search(project, runner):
    """A batch is a guess at the search's next steps, so only a search shows what it saves."""
    tally = TALLIES[runner]
    project.write({tally.test_file: tally.tests().replace(EDITED, str(random.randrange(10**9)))})
    target = f"{tally.test_file}::{tally.target}"
    command = [*PAREDOWN, "test", target, "--events", "--verbose", "--jobs", "1"]
    output = subprocess.check_output(command, cwd=project.root, env=project.env)
    events = list(map(msgspec.json.decode, output.splitlines()))
    tried = [at for at, event in enumerate(events) if event["event"] == "tried"]
    first, last = (
        next(event for event in events[at:] if event["event"] == "progress")
        for at in (tried[0], tried[-1])
    )
    return round((last["seconds"] - first["seconds"]) / (last["runs"] - first["runs"]), 3)


def rerun_seconds(project, tally, command):
    env = project.env | {MARKER: str(project.home)}  # by which its daemons are found

    def call(words):
        return subprocess.run(words, cwd=project.root, env=env, capture_output=True)

    def run(text):
        project.write({tally.test_file: text})
        call(command)

    try:
        seconds = _after_edits(tally, run)
        project.write({tally.code_file: tally.source(buggy=False)})
        assert call(command).returncode == 0, f"{command} fails without the bug too"
        return seconds
    finally:
        if Path(command[0]).name == "bazel":
            call([command[0], "clean", "--expunge"])
        Strays(project.home).kill()


def _after_edits(tally, run):
    """Each edit is new, so that no cache has seen it."""
    seconds = []
    for _ in range(WARM_UPS + SAMPLES):
        text = tally.tests().replace(EDITED, str(random.randrange(10**4, 10**9)))
        started = time.monotonic()
        run(text)
        seconds.append(time.monotonic() - started)
    return round(median(seconds[WARM_UPS:]), 3)


def block(rows):
    def cells(row):
        counted = f"{row.lines_before} → {row.lines_after}", row.candidates
        yield from (row.runner, *counted, markdown.yes_or_no(row.candidates <= MOST_CANDIDATES))
        if row.conditions is None:
            yield from ["not timed"] * 5
        else:
            ratio = row.candidate_seconds / row.rerun_seconds
            yield from map(markdown.number, (row.candidate_seconds, row.rerun_seconds, ratio))
            yield f"≤ {(target := 0.5 if row.runner in BATCHED else 1)}"
            yield markdown.yes_or_no(ratio <= target)

    header = ["runner", "lines", "candidates", f"≤ {MOST_CANDIDATES}"]
    text = markdown.table(
        [*header, "candidate, s", "re-run, s", "ratio", "target", "met"],
        (list(cells(r)) for r in rows),
    )
    timed = [row for row in rows if row.conditions]
    return f"{text}\n\n{figures.conditions(timed)}" if timed else text


def save(row):
    saved = msgspec.json.Decoder(Row).decode_lines(MEASURED.read_bytes())
    rows = {each.runner: each for each in (*saved, row)}
    ordered = [rows[name] for name in TALLIES if name in rows]
    MEASURED.write_bytes(msgspec.json.Encoder().encode_lines(ordered))
    markdown.fill(REPOSITORY / "docs/dev/benchmarks.md", {"runners": block(ordered)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runners", nargs="*", help=f"of {', '.join(TALLIES)}; by default all")
    parser.add_argument("--counts", action="store_true", help="take no times, on a busy machine")
    given = parser.parse_args()
    if unknown := set(given.runners) - TALLIES.keys():
        parser.error(f"there is no runner {min(unknown)}")
    for runner in given.runners or TALLIES:
        print(row := measure(runner, timed=not given.counts), flush=True)
        save(row)


if __name__ == "__main__":
    main()
