"""Tells the user's own results from those of others, which are resumed only when told to.

A journal's job bears a seal: its HMAC, with a random key that stays in the user's state folder.
Without the key a seal cannot be made, and says nothing of who made it.
"""

import contextlib
import hmac
import json
import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from paredown.core.encoding import to_text
from paredown.core.errors import bad_input
from paredown.engine.journal import read_job, unreadable
from paredown.jobs.events import Notice
from paredown.jobs.progress import Emit
from paredown.jobs.requests import ReduceFiles, Resumable, Resume, Triage
from paredown.jobs.storing.manifest import ResumeManifest
from paredown.results.folder import JOURNAL
from paredown.results.state import results_home, state_folder

_SEAL, _KEY_FILE, _KEY_BYTES = "seal", "key", 32
_MOST_TEXT_SHOWN = 2000


def sealed(manifest: ResumeManifest) -> dict[str, Any]:
    """The job, as its journal is to hold it."""
    job: dict[str, Any] = msgspec.to_builtins(manifest)
    return job | {_SEAL: _seal_of(job, _key() or _new_key())}


def check_consent(resume: Resume, folder: Path, manifest: ResumeManifest, emit: Emit) -> None:
    """Nothing that the journal names is opened yet: not even git is started in its directory."""
    if _is_own(folder):
        return
    try:
        job = "".join(f"\n  {line}" for line in _what_would_run(manifest))
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise unreadable(folder / JOURNAL, error) from None
    name = _shown(str(folder))
    if not resume.yes:
        raise bad_input(
            "needs-yes",
            f"Nothing shows that you made {name} on this machine. It would run this, as "
            f"you:{job}\n",
            "Read that, and the code and configuration in that directory. If you trust them, "
            f"run: paredown resume {name} --yes",
            in_editor="Start the job afresh.",
        )
    emit(Notice(f"Resuming a job from elsewhere:{job}"))


def _is_own(folder: Path) -> bool:
    # A job makes no link here. In a result that has been away, one could lead our writes anywhere.
    if any(entry.is_symlink() for entry in folder.iterdir()):
        return False
    job = read_job(folder / JOURNAL)
    if _SEAL not in job:  # from a release that had no seals
        return folder.parent == results_home().resolve()
    seal, key = job.pop(_SEAL), _key()
    return key is not None and seal == _seal_of(job, key)


def _seal_of(job: dict[str, Any], key: bytes) -> str:
    return hmac.digest(key, json.dumps(job, sort_keys=True).encode(), "sha256").hex()


def _key() -> bytes | None:
    with contextlib.suppress(OSError):
        if len(key := (state_folder() / _KEY_FILE).read_bytes()) == _KEY_BYTES:
            return key
    return None


def _new_key() -> bytes:
    """Where it cannot be kept, the job goes on, and resuming it costs a question."""
    key, folder = os.urandom(_KEY_BYTES), state_folder()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=folder)  # which only the user can read
        with os.fdopen(descriptor, "wb") as writer:
            writer.write(key)
        os.replace(draft, folder / _KEY_FILE)
    return _key() or key


def _what_would_run(manifest: ResumeManifest) -> Iterator[str]:
    """Every option is listed, and not only those that are known to run or reach something."""
    request: Resumable = msgspec.convert(manifest.request, Resumable)
    yield f"directory: {_shown(manifest.directory)}"
    if request.command:
        yield f"command: {_shown(*request.command)}"
    if request.file:
        test = f"::{request.name}" if request.name else f":{request.line}" if request.line else ""
        yield f"test: {_shown(request.file + test)}"
    if isinstance(request, Triage):
        yield f"tests: {_shown(*request.paths) or 'all'}"
    if isinstance(request, ReduceFiles):
        is_a_script = not (request.command or request.file)
        yield f"{'script' if is_a_script else 'inputs'}: {_shown(*request.inputs)}"
        if request.stdin is not None:
            yield f"standard input: {_start_of(to_text(request.stdin))}"
    for path, text in request.buffers.items():
        yield f"in place of {_shown(path)}: {_start_of(text)}"
    for name, value in (manifest.options | request.options).items():
        for each in value if isinstance(value, list) else [value]:
            yield _shown(f"--{name}") if each is True else _shown(f"--{name}", str(each))


def _start_of(text: str) -> str:
    more = len(text) - _MOST_TEXT_SHOWN
    start = _shown(text[:_MOST_TEXT_SHOWN])
    return f"{start} and {more} more characters in {JOURNAL}" if more > 0 else start


def _shown(*words: str) -> str:
    """No word may steer the terminal, begin a line of its own, or turn the text around."""
    return " ".join(shlex.quote(word) if word.isprintable() else ascii(word) for word in words)
