"""Puts back what a run has changed outside its copy, so that the next finds it as it was."""

import contextlib
import os
import shutil
import stat
import threading
from pathlib import Path

from paredown.sandbox.attempts import within
from paredown.sandbox.scratch import remove

_MOST_FILES, _MOST_BYTES = 2000, 256 * 2**20
_CHANGED, _MADE = ".changed", ".made"
"""Notes, which are links to a path. Beside that of a changed one stands the old file."""


class UndoLog:
    def __init__(self, folder: Path) -> None:
        """The old files are kept in `folder`, which no run can reach."""
        self._folder, self._lock = folder, threading.Lock()
        self._saved: dict[str, Path | None] = {}
        self._modes: dict[str, os.stat_result] = {}

    def covers(self, path: str) -> bool:
        return within(path, self._saved)

    def save(self, path: str) -> None:
        """Before it is made, changed or deleted."""
        with self._lock:
            if not self.covers(path):
                old = self._folder / str(len(self._saved))
                remove(old)  # an earlier copy may have failed halfway
                if exists := os.path.lexists(path):
                    copy(path, old)
                self._folder.mkdir(parents=True, exist_ok=True)
                old.with_suffix(_CHANGED if exists else _MADE).symlink_to(path)
                self._saved[path] = old if exists else None

    def save_attributes(self, path: str) -> None:
        self._modes.setdefault(path, os.lstat(path))

    def is_as_before(self, path: str) -> bool:
        """True also for a path that was not saved by itself."""
        return path not in self._saved or _is_same(path, self._saved[path])

    def roll_back(self) -> None:
        with self._lock:
            if self._saved:
                restore(self._folder)
                self._saved.clear()
            while self._modes:
                path, status = self._modes.popitem()
                with contextlib.suppress(OSError):
                    os.chmod(path, stat.S_IMODE(status.st_mode))
                    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def restore(folder: Path) -> None:
    """Undo what a log has noted in its folder, the last change first. Its job may have died.

    An error is raised only once all else has been put back.
    """
    notes = [*folder.glob(f"*{_CHANGED}"), *folder.glob(f"*{_MADE}")]
    with contextlib.ExitStack() as undoing:
        for note in sorted(notes, key=lambda note: int(note.stem)):
            undoing.callback(_undo, note)


def _undo(note: Path) -> None:
    path, old = os.readlink(note), note.with_suffix("")
    if note.suffix == _MADE:
        remove(path)
    elif os.path.lexists(old):
        remove(path)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        shutil.move(old, path)
    note.unlink()


def _is_same(path: str, old: Path | None) -> bool:
    if old is None or not os.path.lexists(path):
        return old is None and not os.path.lexists(path)
    if (mode := os.lstat(path).st_mode) != old.lstat().st_mode:
        return False
    if stat.S_ISDIR(mode):
        return all(_is_same(f"{path}/{entry.name}", entry) for entry in old.iterdir())
    if stat.S_ISLNK(mode):
        return os.readlink(path) == os.readlink(old)
    return Path(path).read_bytes() == old.read_bytes()


def can_be_copied(path: str) -> bool:
    """Whether it is missing, or is small and holds only files, folders and links."""
    pending, files, size = [path] if os.path.lexists(path) else [], 0, 0
    while pending:
        try:
            status = os.lstat(place := pending.pop())
            if stat.S_ISDIR(status.st_mode):
                pending += [os.path.join(place, name) for name in os.listdir(place)]
            elif not stat.S_ISLNK(status.st_mode) and not (
                stat.S_ISREG(status.st_mode) and os.access(place, os.R_OK)
            ):
                return False
        except OSError:
            return False
        files, size = files + 1, size + status.st_size
        if files + len(pending) > _MOST_FILES or size > _MOST_BYTES:
            return False
    return True


def copy(source: str, target: Path) -> None:
    """A file, a link or a folder."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if os.path.isdir(source) and not os.path.islink(source):
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)
