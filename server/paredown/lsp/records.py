"""What the runner itself wrote down about a file's tests: pytest's cache, and JUnit XML."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from paredown.runners.junit import read_cases

_Content = TypeVar("_Content")

_CACHES = ("*/v/cache", ".cache/*/v/cache")
_REPORT_FOLDERS = (
    ".",
    "build",
    "build/test-results",
    "junit",
    "reports",
    "test-reports",
    "test-results",
)


@dataclass(frozen=True)
class Record:
    """One source's word on a file's tests, which are named without the file."""

    time: float
    failed: dict[str, bool]
    whole_file: bool = False
    """Whether a test that it does not name is gone."""


def read_records(file: Path, start: Path, top: Path) -> list[Record]:
    """Look in each folder from the file's own up to `top`. The runner is started in `start`."""
    records: list[Record] = []
    for folder in (parent for parent in file.parents if parent.is_relative_to(top)):
        records += _from_caches(folder, file.relative_to(folder).as_posix())
        # A report's names begin at the runner's folder, wherever the report is written.
        for base in {folder, start}:
            records += _from_reports(folder, ".".join(file.relative_to(base).with_suffix("").parts))
    return records


def _from_caches(folder: Path, file: str) -> Iterator[Record]:
    for cache in (found for pattern in _CACHES for found in folder.glob(pattern)):
        # `lastfailed` is only written when it changes; `nodeids` after every run.
        seen_at, seen = _node_ids(cache / "nodeids")
        failed_at, failed = _node_ids(cache / "lastfailed")
        verdicts = dict.fromkeys(seen.get(file, ()), False)
        verdicts |= dict.fromkeys(failed.get(file, ()), True)
        yield Record(max(seen_at, failed_at), verdicts)


def _from_reports(folder: Path, module: str) -> Iterator[Record]:
    for report in (found for name in _REPORT_FOLDERS for found in (folder / name).glob("*.xml")):
        time, by_owner = _test_cases(report)
        verdicts = {
            "::".join([*owner.removeprefix(module).split(".")[1:], name]): failed
            for owner, cases in by_owner.items()
            if f"{owner}.".startswith(f"{module}.")
            for name, failed in cases.items()
        }
        yield Record(time, verdicts)


def _read_when_changed(
    read: Callable[[Path], _Content],
) -> Callable[[Path], tuple[float, _Content]]:
    """Also gives the time at which the file was written."""
    known: dict[Path, tuple[float, _Content]] = {}

    def latest(path: Path) -> tuple[float, _Content]:
        try:
            written = path.stat().st_mtime
        except OSError:
            written = 0
        if path not in known or known[path][0] != written:
            known[path] = written, read(path)
        return known[path]

    return latest


@_read_when_changed
def _node_ids(path: Path) -> dict[str, list[str]]:
    """Test names by file."""
    names: dict[str, list[str]] = {}
    try:
        for node_id in json.loads(path.read_bytes()):
            file, _, name = str(node_id).partition("::")
            names.setdefault(file, []).append(name)
    except (OSError, TypeError, ValueError):  # absent, or still being written
        return {}
    return names


@_read_when_changed
def _test_cases(path: Path) -> dict[str, dict[str, bool]]:
    """Whether each test failed, by its dotted module and class, then by name."""
    cases: dict[str, dict[str, bool]] = {}
    try:
        with path.open("rb") as stream:
            if b"<testsuite" not in stream.read(1024):
                return {}
        report = path.read_bytes()
    except OSError:
        return {}
    for case in read_cases(report):
        owner = cases.setdefault(case.owner, {})
        # A test is listed twice when its teardown fails as well.
        owner[case.name] = owner.get(case.name, False) or case.outcome == "failed"
    return cases
