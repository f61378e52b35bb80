"""What runners wrote down about a file's tests: pytest's cache, JUnit XML and CTest's log."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from paredown.core.test_id import TestId
from paredown.jobs.written import caches_in, cases_in, reports_in
from paredown.languages.registry import semantics_at
from paredown.lsp.outline import Function
from paredown.readers import rows
from paredown.readers.naming import may_be_in, source_of

_Content = TypeVar("_Content")


@dataclass(frozen=True)
class Verdicts:
    """One source's word on a file's tests, which are named without the file."""

    time: float
    failed: dict[str, bool]
    whole_file: bool = False
    """Whether a test that it does not name is gone."""
    ran: tuple[Callable[[str], object], ...] = ()
    """Each tells by a test's name that it ran, and so has passed unless it is named."""


def still_failing(sources: Iterable[Verdicts], functions: Mapping[str, str]) -> list[str]:
    """The newest word counts. A row, whose function is in `functions`, passes with that."""
    failing: dict[str, bool] = {}
    for source in sorted(sources, key=lambda each: each.time):
        stays = [
            name
            for name in failing
            if source.failed.get(functions.get(name, name), True)
            and not (source.whole_file or any(ran(name) for ran in source.ran))
        ]
        verdicts = dict.fromkeys(stays, True) | source.failed
        failing = {name: True for name, failed in verdicts.items() if failed}
    return list(failing)


def read_records(file: Path, start: Path, top: Path, functions: list[Function]) -> list[Verdicts]:
    """Look in each folder from the file's own up to `top`. The runner's names begin at `start`."""
    records: list[Verdicts] = []
    for folder in (parent for parent in file.parents if parent.is_relative_to(top)):
        reports = list(reports_in(folder, file))
        if semantics_at(file.name).has_exact_names:
            records += _from_caches(folder, file.relative_to(folder).as_posix())
            for base in {folder, start}:
                module = ".".join(file.relative_to(base).with_suffix("").parts)
                records += (_of_module(report, module) for report in reports)
        elif functions:
            path, tests = file.relative_to(start).as_posix(), tuple(functions)
            records += (
                _of_tests(report, _test_cases(report)[0], path, tests) for report in reports
            )
    return records


def _from_caches(folder: Path, file: str) -> Iterator[Verdicts]:
    for cache in caches_in(folder):
        # `lastfailed` is only written when it changes; `nodeids` after every run.
        seen_at, seen = _node_ids(cache / "nodeids")
        failed_at, failed = _node_ids(cache / "lastfailed")
        verdicts = dict.fromkeys(seen.get(file, ()), False)
        verdicts |= dict.fromkeys(failed.get(file, ()), True)
        yield Verdicts(max(seen_at, failed_at), verdicts)


def _of_module(report: Path, module: str) -> Verdicts:
    """Python's reports say exactly where a test is, and name its cases as a run does."""
    time, cases = _test_cases(report)
    verdicts: dict[str, bool] = {}
    for case in cases:
        if f"{case.owner}.".startswith(f"{module}."):
            name = "::".join([*case.owner.removeprefix(module).split(".")[1:], case.name])
            # A test is listed twice when its teardown fails as well.
            verdicts[name] = verdicts.get(name, False) or case.outcome == "failed"
    return Verdicts(time, verdicts)


@lru_cache(maxsize=4096)
def _of_tests(report: Path, time: float, path: str, functions: tuple[Function, ...]) -> Verdicts:
    """Each row has its own verdict. A report of several speaks for their function too."""
    verdicts: dict[str, bool] = {}
    outcomes: dict[str, list[str]] = {}
    tests, cases = [(path, function) for function in functions], _test_cases(report)[1]
    for case in rows.without_parents(cases, path):
        if may_be_in(case, path) and (found := source_of(case, tests)):
            outcomes.setdefault(found[1].name, []).append(case.outcome)
            if case.outcome != "skipped":
                name = rows.of_reported(case, found[1], path)
                verdicts[name] = verdicts.get(name, False) or case.outcome == "failed"
    fixed = (name for name, all_ in outcomes.items() if all_[1:] and set(all_) == {"passed"})
    return Verdicts(time, dict.fromkeys(fixed, False) | verdicts)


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
            test = TestId.parse(str(node_id))
            names.setdefault(test.file, []).append(test.name)
    except (OSError, TypeError, ValueError):  # absent, or still being written
        return {}
    return names


_test_cases = _read_when_changed(cases_in)
