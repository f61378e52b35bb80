"""What a job rests on. It may be resumed only while its sources, options and tools are the same."""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paredown.core.encoding import to_bytes, to_text
from paredown.core.errors import bad_input
from paredown.core.phrases import listed
from paredown.core.plan import RunPlan
from paredown.engine.journal import read_job, unreadable
from paredown.jobs.options import Options
from paredown.jobs.privacy.files import secrets_to_reveal
from paredown.jobs.privacy.secrets import check_revealed, slow_digest
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed, ReduceFiles, Resumable, Resume
from paredown.jobs.session import Session
from paredown.results.folder import JOURNAL
from paredown.sandbox.snapshot import Snapshot, take_snapshot

_MAY_CHANGE = (
    *("jobs", "verbose", "max-seconds", "max-candidates", "cluster"),
    *("allow-write", "no-write-guard"),
)
_NEVER_KEPT = ("env", "out", "apply")
_MOST_BYTES_HASHED = 32 * 2**20
"""The smallest files are known by their content, and the rest by their size and time."""


class _Print(Struct, array_like=True):
    size: int
    modified: int
    digest: str
    """Of a link, that of its target. Format 1 has the target itself."""


class _Private(Struct):
    """The ignored files and the credentials together, so that none is named or can be guessed."""

    digest: str
    taken: int


class ResumeManifest(Struct):
    directory: str
    request: dict[str, Any]
    options: dict[str, Any]
    """With the project's configuration taken in."""
    env: dict[str, str]
    tools: dict[str, str]
    seed: int
    sources: dict[str, _Print]
    private: _Private | None = None
    """Format 1 has those files among the sources."""

    @classmethod
    def of(
        cls, request: Aimed, session: Session, tools: dict[str, str], plan: RunPlan
    ) -> "ResumeManifest":
        secrets, taken = session.privacy.secrets, time.time_ns()
        prints = {name: mark for name, mark, _ in _prints(session, private=False)}
        asked, options = _asked(request, session), secrets.conceal(_options(session.project))
        if plan.broken.name:  # HEAD moves when the fix is committed
            asked["options"]["broken"] = options["broken"] = secrets.conceal(plan.broken.name)
            options.pop("baseline", None)
            asked["options"].pop("baseline", None)
        private = _Private(_private_digest(session), taken)
        env, seed = secrets.digests, plan.seed
        return cls(request.directory, asked, options, env, tools, seed, prints, private)

    @classmethod
    def read(cls, folder: Path) -> "ResumeManifest":
        if not (journal := folder / JOURNAL).is_file():
            message = f"{folder} holds no journal. Name a result folder, or start the job afresh."
            raise bad_input("no-journal", message)
        try:
            return msgspec.convert(read_job(journal), cls)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise unreadable(journal, error) from None

    def request_for(self, resume: Resume, folder: Path) -> Resumable:
        if not os.path.isdir(self.directory):
            raise _refusal("sources", [f"{self.directory} is gone"], "Put it back")
        here = Project.of(Aimed(directory=self.directory, options=resume.options))
        if gone := [name for name in self.sources if not os.path.lexists(here.root / name)]:
            raise _refusal("sources", [f"{name} is gone" for name in sorted(gone)], "Put them back")
        secrets = secrets_to_reveal(self.request, here)
        if changes := _changes(self.env, secrets.digests, "--env {}", gone="is not given"):
            raise _refusal("environment", changes, "Pass the same --env NAME=VALUE as before")
        try:
            request: Resumable = msgspec.convert(secrets.reveal(self.request), Resumable)
        except (msgspec.ValidationError, ValueError, RecursionError) as error:
            raise unreadable(folder / JOURNAL, error) from None
        check_revealed([*request.command, request.name or "", *map(str, request.options.values())])
        if isinstance(request, ReduceFiles) and request.stdin:
            stdin = secrets_to_reveal(request.stdin, here).reveal(to_text(request.stdin))
            request = msgspec.structs.replace(request, stdin=to_bytes(stdin))
        options = _without(request.options, _NEVER_KEPT) | resume.options | {"out": str(folder)}
        return msgspec.structs.replace(request, directory=self.directory, options=options)

    def check(self, session: Session) -> None:
        options, earlier = _options(session.project), session.privacy.secrets.reveal(self.options)
        unset = dict.fromkeys([*earlier, *options])
        if changes := _changes(unset | earlier, unset | options, "`{}`"):
            raise _refusal("options", changes, "Put the configuration back")
        before, now = dict.fromkeys(self.sources, True), {}
        for name, mark, file in _prints(session, private=False if self.private else None, hashed=0):
            was = self.sources.get(name)
            as_unsaved = name in session.project.unsaved and _holds(
                file, session.project.unsaved[name]
            )
            now[name] = as_unsaved or (was is not None and _is_same(was, mark, file))
        before |= {name: True for name in session.project.unsaved if name in now}
        if changes := _changes(before, now, "{}") or self._private_changes(session):
            raise _refusal("sources", changes, "Put them back")

    def _private_changes(self, session: Session) -> list[str]:
        if not self.private or self.private.digest == _private_digest(session):
            return []
        prints = _prints(session, private=True, hashed=0)
        newer = sorted(name for name, mark, _ in prints if mark.modified > self.private.taken)
        vague = "a file that git ignores, or one of credentials, is gone or has changed"
        return [f"{name} has changed" for name in newer] or [vague]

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
    return _without(chosen, {*_NEVER_KEPT, *_MAY_CHANGE, *unset})


def _asked(request: Aimed, session: Session) -> dict[str, Any]:
    """Without its secrets, and without the unsaved text of files that are private or unused."""
    project, secrets = session.project, session.privacy.secrets
    inputs = request.inputs if isinstance(request, ReduceFiles) else ()
    buffers = {
        name: secrets.conceal_in_code(text)
        for name, text in request.buffers.items()
        if name in inputs
        or ((path := project.path_of(name)) and not session.privacy.is_private(path))
    }
    options = _without(request.options, _NEVER_KEPT)
    bare = msgspec.structs.replace(request, options=options, buffers={})
    asked = secrets.conceal(_without(msgspec.to_builtins(bare), ["stdin"])) | {"buffers": buffers}
    if isinstance(request, ReduceFiles) and request.stdin:
        stdin = to_bytes(secrets.conceal_in_code(to_text(request.stdin)))
        asked["stdin"] = msgspec.to_builtins(stdin)
    return dict(asked)


def _without(table: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name not in names}


def _prints(
    session: Session, private: bool | None, hashed: int = _MOST_BYTES_HASHED
) -> Iterator[tuple[str, _Print, str]]:
    """Of the private files, of the others, or with None of all."""

    def is_wanted(path: str) -> bool:
        return private is None or session.privacy.is_set_apart(path) == private

    snapshots: dict[str, Snapshot] = {"": session.snapshot}
    options = session.project.options
    for folder in filter(Path.is_absolute, map(Path, (options.baseline, options.broken or ""))):
        snapshots[f"{folder}/"] = take_snapshot(folder, options.ignore)
    for prefix, snapshot in snapshots.items():
        files = sorted(
            (stamp.size, p, stamp) for p, stamp in snapshot.files.items() if is_wanted(p)
        )
        for size, path, stamp in files:
            hashed -= size + 4096  # opening a file costs as much
            file = f"{snapshot.root}/{path}"
            digest = _digest(file) if hashed > 0 and stamp.is_still_that_of(file) else ""
            yield prefix + path, _Print(size, stamp.modified, digest), file
        for path in filter(is_wanted, snapshot.links):
            digest = _digest_of(os.fsencode(snapshot.links[path]))
            yield prefix + path, _Print(-1, 0, digest), f"{snapshot.root}/{path}"


def _private_digest(session: Session) -> str:
    unsaved = session.project.unsaved
    marks = {
        name: _digest_of(unsaved[name]) if name in unsaved else mark.digest or repr(mark)
        for name, mark, _ in _prints(session, private=True)
    }
    return slow_digest("private files", repr(sorted(marks.items()))) if marks else ""


def _is_same(was: _Print, now: _Print, file: str) -> bool:
    if was.size != now.size:
        return False
    if was.size < 0:
        return now.digest in (was.digest, _digest_of(was.digest.encode(errors="replace")))
    return was.digest == _digest(file) if was.digest else was.modified == now.modified


def _holds(file: str, text: bytes) -> bool:
    return _digest(file) == _digest_of(text)


def _digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _digest(file: str) -> str:
    with contextlib.suppress(OSError), open(file, "rb", buffering=0) as reader:
        return _digest_of(reader.read())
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
    return bad_input(f"changed-{what}", message, f"{remedy}, or start it afresh.")
