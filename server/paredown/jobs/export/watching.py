"""Plain runs that show which files are read, and which functions are entered."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from paredown.gate.outcome import Side
from paredown.gate.sampling import patience
from paredown.jobs.bench import Bench
from paredown.jobs.ledger import Accepted
from paredown.runners.runner import Order
from paredown.sandbox.scratch import remove
from paredown.sandbox.workspace import Workspace
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.project.marking import entry_numbers, marked

_MOST_MARKED_RUNS = 8
_SLOWER = 10
"""Marks take time, and a fresh copy has to be built."""
_SECOND = 10**9


@dataclass
class Seen:
    touched: set[str] = field(default_factory=set)
    """Where the disk keeps no access times, this is every file."""
    entered: dict[str, set[int]] = field(default_factory=dict)
    """For each file that could be marked, the numbers of its regions that ran."""


def watch(
    bench: Bench, best: Accepted, paths: Sequence[str], code: Sequence[ParsedFile] = ()
) -> Seen:
    """Marks may break a file's build. Then it is found by halves, as far as a few runs allow."""
    if any(map(entry_numbers, code)) and (found := _watched(bench, best, paths, code, True)):
        return found  # else some code needs a plain dictionary
    seen, pending, runs = Seen(), [code], 0
    while pending and runs < _MOST_MARKED_RUNS:
        group, runs = pending.pop(0), runs + 1
        if found := _watched(bench, best, paths, group, False):
            seen = Seen(found.touched, seen.entered | found.entered)
        elif len(group) > 1:
            pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    return Seen(seen.touched or set(paths), seen.entered)


def _watched(
    bench: Bench, best: Accepted, paths: Sequence[str], code: Sequence[ParsedFile], tables: bool
) -> Seen | None:
    """None if it does not fail in the same way."""
    runner, gate, limits = bench.runner, best.gate, bench.runner.limits
    version, seen = best.version, Seen()

    @contextlib.contextmanager
    def watching(workspace: Workspace) -> Iterator[None]:
        nonlocal version
        remove(marks := workspace.home / "reached")  # a run that was refused is made again
        marks.mkdir()
        version = best.version.with_files(
            {f.path: marked(f, f"{marks.as_posix()}/{n}-", tables) for n, f in enumerate(code)}
        )
        workspace.reset(runner.overlay(version, Side.CURRENT))
        times = _unread(workspace, paths)
        yield
        seen.touched = {path for path in paths if _access_time(workspace, path) != times.get(path)}
        seen.entered = {file.path: set(() if tables else entry_numbers(file)) for file in code}
        for number, region in (map(int, name.split("-")) for name in os.listdir(marks)):
            seen.entered[code[number].path].add(region)

    usual = limits.timeout
    limits.timeout = usual if runner.hang_after or not usual else usual * _SLOWER
    try:
        for _ in range(patience(gate.sampling.least_rate) if gate.sampling else 1):
            record = runner.run(best.version, order=Order(plain=True), watch=watching)
            if gate.failure.objection(version, record.outcome()) is None:
                return seen
        return None
    finally:
        limits.timeout = usual


def _unread(workspace: Workspace, paths: Sequence[str]) -> Mapping[str, int]:
    """Linux notes a read where the last is no newer than the file. No cache knows the new times."""
    times = {}
    for path in paths:
        with contextlib.suppress(OSError):
            moment = (
                os.stat(file := f"{workspace.root}/{path}").st_mtime_ns // _SECOND + 2
            ) * _SECOND
            os.utime(file, ns=(moment - 3600 * _SECOND, moment))
            times[path] = os.stat(file).st_atime_ns
    return times


def _access_time(workspace: Workspace, path: str) -> int:
    try:
        return os.stat(f"{workspace.root}/{path}").st_atime_ns
    except OSError:
        return -1
