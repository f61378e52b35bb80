"""Plain runs that show which files are read, and which functions are entered."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from paredown.analysis.project.marking import entry_numbers, marked
from paredown.jobs.session import Session
from paredown.jobs.state import R, State
from paredown.sandbox.scratch import remove
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.workspace import Workspace
from paredown.syntax.parsed import ParsedFile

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
    session: Session, state: State[R], paths: Sequence[str], code: Sequence[ParsedFile] = ()
) -> Seen:
    """Marks may break a file's build. Then it is found by halves, as far as a few runs allow."""
    if any(map(entry_numbers, code)) and (found := _watched(session, state, paths, code, True)):
        return found  # else some code needs a plain dictionary
    seen, pending, runs = Seen(), [code], 0
    while pending and runs < _MOST_MARKED_RUNS:
        group, runs = pending.pop(0), runs + 1
        if found := _watched(session, state, paths, group, False):
            seen = Seen(found.touched, seen.entered | found.entered)
        elif len(group) > 1:
            pending += [group[: len(group) // 2], group[len(group) // 2 :]]
    return Seen(seen.touched or set(paths), seen.entered)


def _watched(
    session: Session,
    state: State[R],
    paths: Sequence[str],
    code: Sequence[ParsedFile],
    tables: bool,
) -> Seen | None:
    """None if it does not fail in the same way."""
    best, seen = state.best, Seen()
    version, plan = best.version, replace(state.plan.of(best.version), plain=True)
    if plan.timeout and not plan.hang_after:
        plan = replace(plan, timeout=plan.timeout * _SLOWER)

    @contextlib.contextmanager
    def watching(slot: RunSlot) -> Iterator[None]:
        nonlocal version
        workspace = slot.workspace
        remove(marks := workspace.home / "reached")  # a run that was refused is made again
        marks.mkdir()
        version = best.version.with_files(
            {f.path: marked(f, f"{marks.as_posix()}/{n}-", tables) for n, f in enumerate(code)}
        )
        slot.lay(session.adapter.overlay(plan.of(version)))
        times = _unread(workspace, paths)
        yield
        seen.touched = {path for path in paths if _access_time(workspace, path) != times.get(path)}
        seen.entered = {file.path: set(() if tables else entry_numbers(file)) for file in code}
        for number, region in (map(int, name.split("-")) for name in os.listdir(marks)):
            seen.entered[code[number].path].add(region)

    for _ in range(best.gate.tries_to_fail):
        record = session.local.run(plan, session.cancelled, watching)
        if best.gate.failure.objection(version, record.outcome()) is None:
            return seen
    return None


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
