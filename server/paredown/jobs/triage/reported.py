"""The failures of a run that the user has made, in place of a first run of our own."""

import contextlib
import json
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from paredown.core.errors import bad_input
from paredown.core.phrases import listed
from paredown.core.test_id import TestId
from paredown.jobs.job import Job
from paredown.jobs.written import caches_in, cases_in, reports_in
from paredown.readers.junit import ReportedCase, read_cases
from paredown.readers.junit_sources import Tracer

_MOST_NAMED = 3
_SECONDS_OF_ONE_RUN = 600
"""Reports that are older than the newest by more than this are from an earlier run."""


def cases_of_junit(path: Path) -> list[ReportedCase]:
    """Of a report, or of all those in a folder."""
    if not path.exists():
        raise bad_input(
            "no-report",
            f"{path} does not exist.",
            "Give --junit a JUnit XML report.",
            in_editor="Name a JUnit XML report.",
        )
    if path.is_dir():
        cases = [case for file in sorted(path.rglob("*.xml")) for case in cases_in(file)]
    else:
        cases = read_cases(path.read_bytes()) if path.is_file() else []
    if not cases:
        raise bad_input(
            "no-report",
            f"{path} has no test cases, or is cut short.",
            "Give --junit a JUnit XML report.",
            in_editor="Name a JUnit XML report.",
        )
    return cases


def failures_among(job: Job, cases: list[ReportedCase], files: Collection[str]) -> list[TestId]:
    """`files` are the test files that the user means, which count before their namesakes."""
    session, is_support = job.session, job.session.adapter.support.search
    paths = [p for p in session.snapshot.files if p in files or not is_support(p)]
    traced = Tracer(paths, job.project.read).failures(cases)
    if lost := [case for case, test in traced if test is None]:
        everywhere = Tracer(session.snapshot.files, job.project.read).failures(lost)
        traced = [*(each for each in traced if each.test), *everywhere]
    titles = [case.title for case, test in traced if test is None]
    if unknown := listed(session.privacy.secrets.conceal(titles), _MOST_NAMED):
        if not any(test for _, test in traced):
            message = f"The project has none of the tests that failed: {unknown}."
            raise bad_input("no-such-test", f"{message} Run paredown in the report's own project.")
        job.progress.notice(f"Passed over, since the project does not have them: {unknown}.")
    return list(dict.fromkeys(test for _, test in traced if test))


def last_failures(job: Job, files: Collection[str]) -> list[TestId]:
    """By pytest's cache, and for other runners by their newest reports."""
    root = job.project.root
    tests = [root / file for file in files]
    folders = sorted({f for test in tests for f in test.parents if f.is_relative_to(root)})
    caches = [(folder, cache) for folder in folders for cache in caches_in(folder)]
    failed = [test for folder, cache in caches for test in _in_cache(cache, folder, root)]

    reports = {report for folder in folders for report in reports_in(folder, *tests)}
    found = {report: cases for report in sorted(reports) if (cases := cases_in(report))}
    if not (found or caches):
        raise bad_input(
            "no-report",
            "No runner has left its results here: neither pytest's cache, nor a JUnit report in "
            "a usual place.",
            "Name one with --junit, or leave --last-failed out to run the suite.",
            in_editor="Run the tests first.",
        )
    newest = max(map(os.path.getmtime, found), default=0)
    recent = (r for r in found if os.path.getmtime(r) >= newest - _SECONDS_OF_ONE_RUN)
    reported = failures_among(job, [case for report in recent for case in found[report]], files)
    is_newer = any(_time_of(cache) > newest + 1 for _, cache in caches)
    suffixes = tuple({os.path.splitext(test.file)[1] for test in _seen(caches, root)})
    reported = [test for test in reported if not (is_newer and test.file.endswith(suffixes))]
    return list(dict.fromkeys([*failed, *reported]))


def _seen(caches: list[tuple[Path, Path]], root: Path) -> Iterator[TestId]:
    return (test for folder, cache in caches for test in _in_cache(cache, folder, root, "nodeids"))


def _time_of(cache: Path) -> float:
    return max(map(os.path.getmtime, cache.iterdir()), default=0)


def _in_cache(cache: Path, folder: Path, root: Path, name: str = "lastfailed") -> Iterator[TestId]:
    with contextlib.suppress(OSError, TypeError, ValueError):  # absent, or still being written
        for test in map(TestId.parse, map(str, json.loads((cache / name).read_bytes()))):
            file = Path(os.path.normpath(folder / test.file))
            if file.is_relative_to(root) and file.is_file():
                yield TestId(file.relative_to(root).as_posix(), test.name)
