"""A private copy of the project, which is put back in order before every run."""

import contextlib
import errno
import itertools
import os
import shutil
import stat
import time
from collections.abc import Callable, Mapping
from operator import attrgetter
from pathlib import Path

from paredown.sandbox.scratch import remove
from paredown.sandbox.snapshot import BYTECODE, Snapshot, Stamp

Overlay = Mapping[str, bytes | Path | None]
"""Files laid over the project: their text, a file to take it from, or None to delete them."""

# Caches tell files apart by size and whole seconds, so no two writes get the same second.
_clock = itertools.count(int(time.time()) + 1)
_BINARY = getattr(os, "O_BINARY", 0)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
_UTIME_TAKES_FD = os.utime in os.supports_fd


class Copy:
    def __init__(self, snapshot: Snapshot, root: Path, elder: "Copy | None" = None) -> None:
        """`elder` is an earlier copy, which still has what the user has changed since."""
        self.root = root
        self._snapshot, self._elder = snapshot, elder
        self._overlay: Overlay = {}
        self._stamps: dict[str, tuple[int, ...]] = {}
        # Making a hard link moves a file's change time, so that tells nothing where they are used.
        changed = () if snapshot.is_large else ("st_ctime_ns",)
        self._stamp_of: Callable[[os.stat_result], tuple[int, ...]] = attrgetter(
            "st_mtime_ns", "st_size", "st_mode", *changed
        )
        self._rewritten: set[str] = elder._rewritten if elder else set()
        self._folders = set(snapshot.folders)
        root.mkdir(parents=True)
        for folder in snapshot.folders:
            os.mkdir(f"{root}/{folder}")
        for path in (*snapshot.files, *snapshot.links, *snapshot.shared):
            self._restore(path)

    def reset(self, overlay: Overlay) -> None:
        """Undo all that runs have done, and lay `overlay` in place of the last one."""
        changed = {
            path
            for path in {*self._overlay, *overlay}
            if self._overlay.get(path, ...) != overlay.get(path, ...)
        }
        self._overlay = overlay
        damaged = self._damaged()
        self._rewritten |= damaged
        for path in sorted(changed | damaged):
            self._make_room_for(path)
            remove(self.root / path)
            self._stamps.pop(path, None)
            self._restore(path)

    def bytecode_folders(self) -> list[str]:
        sources = (path for path in self._snapshot.files if path.endswith(".py"))
        return list({path[: path.rfind("/") + 1] + BYTECODE for path in sources})

    def _damaged(self) -> set[str]:
        """Remove what runs have added, and list what they have changed or deleted."""
        stamps, folders, intact = self._stamps, self._folders, set()
        stamp_of, seen_folders, pending = self._stamp_of, set(), [""]
        if self.root.is_symlink() or not self.root.is_dir():
            remove(self.root)
            self.root.mkdir(parents=True)
        while pending:
            prefix = pending.pop()
            folder = f"{self.root}/{prefix}"
            if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(folder, stat.S_IRWXU)
            with os.scandir(folder) as entries:
                for entry in entries:
                    path = prefix + entry.name
                    if path in stamps:
                        if stamp_of(entry.stat(follow_symlinks=False)) == stamps[path]:
                            intact.add(path)
                    elif path in folders and entry.is_dir(follow_symlinks=False):
                        seen_folders.add(path)
                        pending.append(f"{path}/")
                    elif entry.name != BYTECODE:
                        remove(entry.path)
        for path in sorted(folders - seen_folders):
            os.makedirs(self.root / path, exist_ok=True)
        return stamps.keys() - intact

    def _make_room_for(self, path: str) -> None:
        """Its parents must be real folders: a write through a link could reach the user's files."""
        for parent in reversed(Path(path).parents[:-1]):
            if (name := parent.as_posix()) not in self._folders:
                remove(self.root / parent)
                self._stamps.pop(name, None)
                (self.root / parent).mkdir()
                self._folders.add(name)

    def _restore(self, path: str) -> None:
        snapshot, target = self._snapshot, f"{self.root}/{path}"
        if path in self._overlay:
            if (content := self._overlay[path]) is None:
                return
            self._write(path, content)
        elif path in snapshot.files:
            if status := self._copy(path, target):
                self._stamps[path] = self._stamp_of(status)
            return
        elif path in snapshot.links:
            _link(self._retargeted(path), target)
        elif path in snapshot.shared:
            _link(str(snapshot.root / path), target)
        else:
            return
        with contextlib.suppress(FileNotFoundError):
            self._stamps[path] = self._stamp_of(os.lstat(target))

    def _write(self, path: str, content: bytes | Path) -> None:
        target = self.root / path
        if isinstance(content, Path):
            shutil.copy(content, target, follow_symlinks=False)
        else:
            target.write_bytes(content)
            if stamp := self._snapshot.files.get(path):
                target.chmod(stat.S_IMODE(stamp.mode))
        if not target.is_symlink():
            second = next(_clock)
            os.utime(target, (second, second))

    def _copy(self, path: str, target: str) -> os.stat_result | None:
        stamp, source = self._snapshot.files[path], f"{self._snapshot.root}/{path}"
        if self._elder and self._snapshot.is_large and self._elder._share(path, target):
            return os.lstat(target)
        if self._elder and not _is_unchanged(source, stamp) and self._elder._is_intact(path):
            source = f"{self._elder.root}/{path}"
        try:
            return _copy_file(source, target, stamp)
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.EACCES, errno.EISDIR):
                raise
            return None

    def _share(self, path: str, target: str) -> bool:
        """A hard link costs a fraction of a copy. Files that runs write to are never shared."""
        if path in self._rewritten or not self._is_intact(path):
            return False
        try:
            os.link(f"{self.root}/{path}", target)
        except OSError:
            return False
        return True

    def _is_intact(self, path: str) -> bool:
        try:
            stamp = self._stamp_of(os.lstat(f"{self.root}/{path}"))
        except OSError:
            return False
        return path not in self._overlay and stamp == self._stamps.get(path)

    def _retargeted(self, path: str) -> str:
        """A link into the project leads into the copy. Any other leads where it did."""
        root, text = self._snapshot.root, self._snapshot.links[path]
        direct = Path(os.path.normpath((root / path).parent / text))
        for target in (direct, direct.parent.resolve() / direct.name):
            if target.is_relative_to(root):
                return os.path.relpath(target, (root / path).parent)
        return str(direct)


def _is_unchanged(path: str, stamp: Stamp) -> bool:
    try:
        return Stamp.of(os.lstat(path)) == stamp
    except OSError:
        return False


def _link(text: str, target: str) -> None:
    with contextlib.suppress(PermissionError):  # Windows, outside developer mode
        os.symlink(text, target)


def _copy_file(source: str, target: str, stamp: Stamp) -> os.stat_result:
    """As `shutil.copy2`, in a third of the system calls, which is what a large project costs."""
    reader = os.open(source, os.O_RDONLY | _BINARY)
    try:
        writer = os.open(target, _CREATE, stat.S_IMODE(stamp.mode))
        try:
            wanted = min(stamp.size + 1, 2**20)
            while block := os.read(reader, wanted):
                unwritten = block
                while unwritten:
                    unwritten = unwritten[os.write(writer, unwritten) :]
                if len(block) == stamp.size < wanted:
                    break
            os.utime(writer if _UTIME_TAKES_FD else target, ns=(stamp.modified, stamp.modified))
            return os.fstat(writer)
        finally:
            os.close(writer)
    finally:
        os.close(reader)
