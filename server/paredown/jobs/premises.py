"""What a job rests on. It may be resumed only while its sources, options and tools are the same."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paredown.engine.journal import read_job, unreadable
from paredown.errors import bad_input
from paredown.jobs.bench import Bench
from paredown.jobs.options import Options
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed, Reducing, Resume
from paredown.jobs.secrets import Secrets
from paredown.phrases import listed
from paredown.results.folder import JOURNAL
from paredown.sandbox.snapshot import Snapshot, take_snapshot

_MAY_CHANGE = ("jobs", "verbose", "max-seconds", "max-candidates", "cluster")
_NEVER_KEPT = ("env", "out", "apply")
_MOST_BYTES_HASHED = 32 * 2**20
"""The smallest files are known by their content, and the rest by their size and time."""


class _Print(Struct, array_like=True):
    size: int
    modified: int
    digest: str


class Premises(Struct):
    directory: str
    request: dict[str, Any]
    options: dict[str, Any]
    """With the project's configuration taken in."""
    env: dict[str, str]
    tools: dict[str, str]
    seed: int
    sources: dict[str, _Print]

    @classmethod
    def of(cls, request: Reducing, bench: Bench, tools: dict[str, str]) -> "Premises":
        secrets = Secrets(bench.project.options.variables)
        asked = msgspec.to_builtins(request) | {"options": _without(request.options, _NEVER_KEPT)}
        prints = {name: mark for name, mark, _ in _prints(bench)}
        options = _options(bench.project)
        asked, seed = secrets.conceal(asked), bench.runner.seed
        return cls(request.directory, asked, options, secrets.digests, tools, seed, prints)

    @classmethod
    def read(cls, folder: Path) -> "Premises":
        if not (journal := folder / JOURNAL).is_file():
            message = f"{folder} holds no journal. Name a result folder, or start the job afresh."
            raise bad_input("no-journal", message)
        try:
            return msgspec.convert(read_job(journal), cls)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise unreadable(journal, error) from None

    def request_for(self, resume: Resume, folder: Path) -> Reducing:
        if not os.path.isdir(self.directory):
            raise _refusal("sources", [f"{self.directory} is gone"], "Put it back")
        here = Project.of(Aimed(directory=self.directory, options=resume.options))
        if gone := [name for name in self.sources if not os.path.lexists(here.root / name)]:
            raise _refusal("sources", [f"{name} is gone" for name in sorted(gone)], "Put them back")
        secrets = Secrets(here.options.variables)
        if changes := _changes(self.env, secrets.digests, "--env {}", gone="is not given"):
            raise _refusal("environment", changes, "Pass the same --env NAME=VALUE as before")
        try:
            request: Reducing = msgspec.convert(secrets.reveal(self.request), Reducing)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise unreadable(folder / JOURNAL, error) from None
        options = _without(request.options, _NEVER_KEPT) | resume.options | {"out": str(folder)}
        return msgspec.structs.replace(request, directory=self.directory, options=options)

    def check(self, bench: Bench) -> None:
        options = _options(bench.project)
        unset = dict.fromkeys([*self.options, *options])
        if changes := _changes(unset | self.options, unset | options, "`{}`"):
            raise _refusal("options", changes, "Put the configuration back")
        before, now = dict.fromkeys(self.sources, True), {}
        for name, mark, file in _prints(bench, hashed=0):
            was = self.sources.get(name)
            as_unsaved = name in bench.project.unsaved and _holds(file, bench.project.unsaved[name])
            now[name] = as_unsaved or (was is not None and _is_same(was, mark, file))
        before |= {name: True for name in bench.project.unsaved if name in now}
        if changes := _changes(before, now, "{}"):
            raise _refusal("sources", changes, "Put them back")

    def check_tools(self, tools: dict[str, str]) -> None:
        changed = [
            name for name in self.tools if tools.get(name, self.tools[name]) != self.tools[name]
        ]
        if changes := [f"{name} was {self.tools[name]}, and is {tools[name]}" for name in changed]:
            raise _refusal("environment", changes, "Resume it in the same environment")


def _options(project: Project) -> dict[str, Any]:
    """Only those that are set, since a later release may add options and change defaults."""
    chosen, usual = msgspec.to_builtins(project.options), msgspec.to_builtins(Options())
    unset = (name for name in usual if chosen[name] == usual[name])
    options = _without(chosen, {*_NEVER_KEPT, *_MAY_CHANGE, *unset})
    return dict(Secrets(project.options.variables).conceal(options))


def _without(table: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name not in names}


def _prints(bench: Bench, hashed: int = _MOST_BYTES_HASHED) -> Iterator[tuple[str, _Print, Path]]:
    snapshots: dict[str, Snapshot] = {"": bench.snapshot}
    options = bench.project.options
    if (baseline := Path(options.baseline)).is_absolute():
        snapshots[f"{baseline}/"] = take_snapshot(baseline, options.ignore)
    for prefix, snapshot in snapshots.items():
        for path, stamp in sorted(snapshot.files.items(), key=lambda item: item[1].size):
            hashed -= stamp.size + 4096  # opening a file costs as much
            is_hashed = hashed > 0 and stamp.is_still_that_of(snapshot.root / path)
            digest = _digest(snapshot.root / path) if is_hashed else ""
            yield prefix + path, _Print(stamp.size, stamp.modified, digest), snapshot.root / path
        for path, target in snapshot.links.items():
            yield prefix + path, _Print(-1, 0, target), snapshot.root / path


def _is_same(was: _Print, now: _Print, file: Path) -> bool:
    if was.size != now.size or was.size < 0:
        return was == now
    return was.digest == _digest(file) if was.digest else was.modified == now.modified


def _holds(file: Path, text: bytes) -> bool:
    return _digest(file) == hashlib.sha256(text).hexdigest()[:16]


def _digest(file: Path) -> str:
    with contextlib.suppress(OSError), open(file, "rb", buffering=0) as reader:
        return hashlib.sha256(reader.read()).hexdigest()[:16]
    return ""


def _changes(
    before: dict[str, Any], now: dict[str, Any], spelling: str, gone: str = "is gone"
) -> list[str]:
    return [
        f"{spelling.format(name)} "
        + (gone if name not in now else "is new" if name not in before else "has changed")
        for name in sorted(before.keys() | now.keys())
        if name not in before or name not in now or before[name] != now[name]
    ]


def _refusal(what: str, changes: list[str], remedy: str) -> Exception:
    message = f"The job cannot be resumed, for a change in its {what}: {listed(changes, 5, '; ')}."
    return bad_input(f"changed-{what}", f"{message} {remedy}, or start it afresh.")
