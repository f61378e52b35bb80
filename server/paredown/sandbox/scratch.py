"""The one folder that holds all of a job's copies, and the sweeping up of those of dead jobs."""

import contextlib
import itertools
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

import psutil

from paredown.sandbox.engines import remove_containers
from paredown.sandbox.locks import claim
from paredown.sandbox.processes import Strays
from paredown.sandbox.windows import is_real_folder

SHARED = "shared"
"""The folder in it that every run may write to."""
_PREFIX = "paredown-"
_OWNER = "paredown-owner"
_NAME = re.compile(rf"{_PREFIX}(\d{{1,9}})-\w{{8}}")
_put_off: ContextVar[list[Path] | None] = ContextVar("put_off", default=None)


@contextlib.contextmanager
def putting_off_removal() -> Iterator[list[Path]]:
    """The last bulky folder stays, for a sweep once this process has ended. The list has it."""
    token = _put_off.set(left := list[Path]())
    try:
        yield left
    finally:
        _put_off.reset(token)


@contextlib.contextmanager
def scratch_folder(is_bulky: bool = False) -> Iterator[Path]:
    left = _put_off.get()
    while left:
        _remove_scratch(left.pop())
    sweep()
    folder = Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-", dir=_temp())).resolve()
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(left.append if is_bulky and left is not None else _remove_scratch, folder)
        owner = cleanup.enter_context(open(folder / _OWNER, "wb", buffering=0))
        claim(owner)  # a process id means nothing to a container that shares this folder
        owner.write(_identity(os.getpid()).encode())
        (folder / SHARED).mkdir()
        cleanup.callback(Strays(folder, known=psutil.pids()).kill)
        cleanup.callback(remove_containers, folder)
        yield folder


def scratch_folders_of(pid: int) -> list[Path]:
    """Those that this process has left behind, if it has died."""
    return list(filter(_is_abandoned, _temp().glob(f"{_PREFIX}{pid}-*")))


def sweep() -> None:
    """End the processes and remove the copies of jobs that were killed outright."""
    for folder in _temp().glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError, ValueError):
            if _is_abandoned(folder):
                remove_containers(folder)
                Strays(folder).kill()
                with contextlib.suppress(OSError):  # so that the next job does not wait for it too
                    (folder / _OWNER).write_text(_identity(os.getpid()))
                _remove_scratch(folder)


def _temp() -> Path:
    """macOS's own is so deep that a run's sockets would have too long a name."""
    folder = Path(tempfile.gettempdir()).resolve()
    is_deep = folder.is_relative_to("/private/var/folders") and folder.name == "T"
    return Path("/private/tmp") if is_deep and os.access("/private/tmp", os.W_OK) else folder


def _is_abandoned(folder: Path) -> bool:
    if folder.is_symlink() or (hasattr(os, "getuid") and folder.lstat().st_uid != os.getuid()):
        return False
    with contextlib.suppress(FileNotFoundError), open(folder / _OWNER) as file:
        if not claim(file):
            return False
        if owner := file.read():
            return owner != _identity(int(owner.partition(" ")[0]))
    # Its job died before the mark was written, or after it was removed.
    named = _NAME.fullmatch(folder.name)
    return bool(named and set(os.listdir(folder)) <= {_OWNER} and not _identity(int(named[1])))


def is_scratch(folder: str) -> bool:
    name = os.path.basename(folder)
    return name.startswith(_PREFIX) and os.path.exists(os.path.join(folder, _OWNER))


def remove(path: str | Path) -> None:
    """Whatever it is, read-only or not. Links are not followed."""
    try:
        is_folder = is_real_folder(os.lstat(path))
    except (FileNotFoundError, NotADirectoryError):
        return
    if not is_folder:
        try:
            os.unlink(path)
        except PermissionError:  # read-only, on Windows
            os.chmod(path, stat.S_IWRITE)
            os.unlink(path)
        return
    with contextlib.suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        _dismantle(Path(path))


def _dismantle(top: Path) -> None:
    """Each folder is unlocked and moved up before it is emptied, so that no depth is too great."""
    top.chmod(stat.S_IRWXU)
    pending, names = [top], (top / f".going-{number}" for number in itertools.count())
    while pending:
        folder = pending.pop()
        for entry in list(folder.iterdir()):
            if is_real_folder(entry.lstat()):
                entry.chmod(stat.S_IRWXU)
                pending.append(entry.rename(next(n for n in names if not os.path.lexists(n))))
            else:
                remove(entry)
        if folder != top:
            folder.rmdir()
    top.rmdir()


def _remove_scratch(folder: Path) -> None:
    """The owner's mark goes last, so that a removal cut short is finished by the next sweep."""
    with contextlib.suppress(OSError):
        for entry in sorted(folder.iterdir(), key=lambda entry: entry.name == _OWNER):
            remove(entry)
        folder.rmdir()


def _identity(pid: int) -> str:
    """A process id with its start time, since ids are used again."""
    try:
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            # Only Linux counts from the boot. Elsewhere that time is an estimate, which wavers.
            boot = psutil.boot_time() if sys.platform == "linux" else 0
            return f"{pid} {process.create_time() - boot:.0f}"
    except psutil.Error:
        pass
    return ""
