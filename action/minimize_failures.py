"""Minimizes the failing tests of JUnit reports within a budget. Prints a summary in Markdown."""

import argparse
import glob
import io
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from paredown.adapters.registry import ADAPTERS
from paredown.analysis.model import FoundTest
from paredown.jobs.options import Options
from paredown.jobs.privacy.files import Privacy
from paredown.jobs.privacy.secrets import MODEL_TOKEN, MODEL_TOKEN_VARIABLE
from paredown.jobs.project import Project
from paredown.languages.tests import find_tests
from paredown.readers.junit import ReportedCase, read_cases
from paredown.readers.naming import source_of
from paredown.sandbox.git import Repository
from paredown.sandbox.snapshot import Snapshot, take_snapshot

_LARGEST_FILE = 2**20
_LONGEST_SUMMARY = 900_000  # GitHub drops one of more than 1 MiB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in {"junit": str, "out": Path, "max-seconds": float, "max-tests": int}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    parser.add_argument("--options", type=shlex.split, default=[])
    given = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows it has the locale's encoding
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    deadline = time.monotonic() + given.max_seconds
    reports = (
        [given.junit] if Path(given.junit).is_file() else glob.glob(given.junit, recursive=True)
    )
    cases = [case for report in sorted(reports) for case in read_cases(Path(report).read_bytes())]
    if not cases:
        parser.error(f"{given.junit} holds no JUnit report. Have the test step write one there.")

    failed = [case for case in cases if case.outcome == "failed"]
    if not failed:
        print("# paredown\n\nNo test failed.\n")
        return
    project = _project(given.options)
    snapshot = take_snapshot(project.root)
    privacy = Privacy(project, [*snapshot.files, *snapshot.links])
    tests = list(_tests_here(snapshot, privacy))
    found = {f"{case.owner} {case.name}": _target_of(case, tests) for case in failed}
    targets = list(dict.fromkeys(filter(None, found.values())))
    print("# paredown\n")
    for name in (name for name, target in found.items() if target is None):
        _say_why_not(privacy.secrets.conceal(name), "Its source was not found.")
    room = _LONGEST_SUMMARY // max(1, min(len(targets), given.max_tests))
    for number, target in enumerate(targets):
        left = min(len(targets), given.max_tests) - number
        if left <= 0 or (seconds := (deadline - time.monotonic()) / left) <= 0:
            _say_why_not(target, "The budget was spent.")
        else:
            _minimize(target, given.out / str(number + 1), seconds, given.options, room)


def _project(options: list[str]) -> Project:
    """As far as it takes to know its secrets."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--env", action="append", default=[])
    given, here = Options(env=parser.parse_known_args(options)[0].env), Path.cwd()
    repository = Repository.around(here)
    return Project(repository.root if repository else here, ".", given, repository, {})


def _tests_here(snapshot: Snapshot, privacy: Privacy) -> Iterator[tuple[str, FoundTest]]:
    """None in a private file, which would get into the result though nobody has named it."""
    suffixes, here = tuple(s for runner in ADAPTERS for s in runner.suffixes), Path.cwd()
    for path, stamp in snapshot.files.items():
        file = snapshot.root / path
        if path.endswith(suffixes) and stamp.size < _LARGEST_FILE and file.is_relative_to(here):
            text, name = file.read_bytes(), file.relative_to(here).as_posix()
            if re.search(rb"(?i)test|\bit\b", text) and not privacy.is_private(path, text):
                yield from ((name, test) for test in find_tests(name, text))


def _target_of(case: ReportedCase, tests: list[tuple[str, FoundTest]]) -> str | None:
    found = source_of(case, tests)
    return f"{found[0]}::{found[1].name}" if found else None


def _minimize(target: str, out: Path, seconds: float, options: list[str], room: int) -> None:
    command = [sys.executable, "-P", "-m", "paredown", "test", "--json", f"--out={out}", *options]
    command += [f"--max-seconds={seconds}", "--", target]
    env = {**os.environ, MODEL_TOKEN_VARIABLE: MODEL_TOKEN}
    answer = json.loads(
        subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False).stdout
    )
    if "error" in answer:
        _say_why_not(target, answer["error"]["message"])
    elif (out / "report.md").stat().st_size > room:
        print(f"The report on test {out.name} is too long to show. It is in the artifact.\n")
    else:
        print((out / "report.md").read_text(encoding="utf-8"))


def _say_why_not(test: str, reason: str) -> None:
    indented = "".join(f"    {line}\n" for line in f"{test}\n{reason}".splitlines())
    print(f"## Not minimized\n\n{indented}")


if __name__ == "__main__":
    main()
