"""The one folder that holds all of a job's copies, and the sweeping up of those of dead jobs."""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from paredown.sandbox.engines import remove_containers
from paredown.sandbox.processes import Strays

_PREFIX = "paredown-"
_OWNER = "paredown-owner"


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    sweep()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    (folder / _OWNER).write_text(_identity(os.getpid()))
    strays = Strays(folder, known=psutil.pids())
    try:
        yield folder
    finally:
        remove_containers(folder)
        strays.kill()
        _remove_scratch(folder)


def sweep() -> None:
    """End the processes and remove the copies of jobs that were killed outright."""
    for folder in Path(tempfile.gettempdir()).resolve().glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError, ValueError):
            mine = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
            owner = (folder / _OWNER).read_text()
            if (
                mine
                and not folder.is_symlink()
                and owner != _identity(int(owner.partition(" ")[0]))
            ):
                remove_containers(folder)
                Strays(folder).kill()
                _remove_scratch(folder)


def is_scratch(folder: str) -> bool:
    name = os.path.basename(folder)
    return name.startswith(_PREFIX) and os.path.exists(os.path.join(folder, _OWNER))


def remove(path: str | Path) -> None:
    """Whatever it is, read-only or not. Links are not followed."""
    try:
        is_folder = stat.S_ISDIR(os.lstat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return
    if not is_folder:
        try:
            os.unlink(path)
        except PermissionError:  # read-only, on Windows
            os.chmod(path, stat.S_IWRITE)
            os.unlink(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)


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
            return f"{pid} {process.create_time() - psutil.boot_time():.0f}"
    except psutil.Error:
        pass
    return ""
