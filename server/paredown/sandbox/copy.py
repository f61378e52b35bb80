"""A private copy of the project, which is put back in order before every run."""

import contextlib
import errno
import os
import shutil
import stat
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from itertools import chain
from operator import attrgetter
from pathlib import Path

from paredown.core.overlay import Overlay, WithMode
from paredown.sandbox.changes import Changes
from paredown.sandbox.links import Links
from paredown.sandbox.scratch import remove
from paredown.sandbox.snapshot import BYTECODE, Snapshot, Stamp
from paredown.sandbox.windows import is_link, make_link

_last_second: dict[str, int] = {}
_dating = threading.Lock()
_BINARY = getattr(os, "O_BINARY", 0)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
_UTIME_TAKES_FD = os.utime in os.supports_fd


class Copy:
    def __init__(
        self, snapshot: Snapshot, root: Path, elder: "Copy | None" = None, attic: Path | None = None
    ) -> None:
        """`elder` is the first copy, which still has what the user has changed since.

        The first moves the files that an overlay displaces to its `attic`.
        """
        self._attic, self._put_by = attic, dict[str, str]()
        self.root = root
        self._snapshot, self._elder = snapshot, elder
        self._overlay: Overlay = {}
        self._stamps: dict[str, tuple[int, ...]] = {}
        # Making a hard link moves a file's change time, so that tells nothing where they are used.
        changed = () if snapshot.shares_files else ("st_ctime_ns",)
        self._stamp_of: Callable[[os.stat_result], tuple[int, ...]] = attrgetter(
            "st_mtime_ns", "st_size", "st_mode", *changed
        )
        self._rewritten: set[str] = elder._rewritten if elder else set()
        self._links: Links = elder._links if elder else Links(snapshot)
        self._folders = {*snapshot.folders, *self._links.folders}
        self._emptied: set[str] = set()
        self._lender = elder if snapshot.shares_files else None
        self._changes: Changes = elder._changes if elder else Changes(is_wanted=snapshot.is_large)
        self._listing: Mapping[str, list[str]] = (
            elder._listing if elder else _by_folder(chain(snapshot.files, self._links.targets))
        )
        root.mkdir(parents=True)
        self._inode = root.stat().st_ino
        if elder:
            self._changes.inherit(root, elder.root)
        for folder in sorted(self._folders):
            os.mkdir(f"{root}/{folder}")
        for path in (*snapshot.files, *self._links.in_order):
            self._restore(path)
        for folder in ("", *self._folders):
            self._changes.watch(root, folder, is_in_order=not elder)

    def reset(self, overlay: Overlay) -> None:
        """Undo all that runs have done, and lay `overlay` in place of the last one."""
        changed = {
            path
            for path in {*self._overlay, *overlay}
            if self._overlay.get(path, ...) != overlay.get(path, ...)
        }
        damaged = self._damaged()
        for path in changed - damaged - self._overlay.keys():
            self._put_in_the_attic(path)
        gone, self._overlay = self._overlay.keys() - overlay.keys(), overlay
        self._rewritten |= damaged | changed
        emptied = self._emptied_folders()
        for folder in sorted(self._emptied - emptied):
            self._make_room_for(f"{folder}/.keep")
        for path in sorted(changed | damaged, key=self._links.rank):
            self._stamps.pop(path, None)
            if not self._is_absent(path):
                self._make_room_for(path)
                self._remove_folder(path)
                remove(self.root / path)
                self._restore(path)
                if path in changed and path not in overlay and path in self._snapshot.files:
                    self._date_restored(path)
            elif path not in self._folders and self._is_folder(path.rpartition("/")[0]):
                remove(self.root / path)
        for folder in sorted(emptied & self._folders):
            self._remove_folder(folder)
        self._emptied = emptied
        for folder in sorted(self._made_only_for(gone)):
            self._remove_folder(folder)

    def original(self, path: str) -> str:
        """A file with what the snapshot's had, even if the user has changed that since."""
        first, own = self._elder or self, f"{self._snapshot.root}/{path}"
        if self._snapshot.files[path].is_still_that_of(own):
            return own
        kept = f"{first.root}/{path}" if first._is_intact(path) else first._put_by.get(path, own)
        return kept if os.path.exists(kept) else own

    def is_as_laid(self, path: str) -> bool:
        """Whether no run has touched this file since the last reset."""
        try:
            return self._stamp_of(os.lstat(f"{self.root}/{path}")) == self._stamps.get(path)
        except OSError:
            return False

    def written(self) -> Iterator[tuple[str, os.stat_result]]:
        """The plain files that runs have made or changed since the last reset."""
        pending = self._changes.among(self.root, {"", *self._folders})
        for folder in pending:  # it grows
            place = self.root / folder
            if place.resolve() != self.root.resolve() / folder:
                continue
            with contextlib.suppress(OSError), os.scandir(place) as entries:
                for entry in entries:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    if entry.is_file(follow_symlinks=False):
                        if self._stamp_of(status := entry.stat()) != self._stamps.get(path):
                            yield path, status
                    elif not (path in self._folders or is_link(entry) or self._lasts(path)):
                        pending.append(path)

    def _put_in_the_attic(self, path: str) -> None:
        is_wanted = path in self._snapshot.files and path not in self._put_by
        if self._attic and is_wanted and path in self._stamps:
            self._attic.mkdir(exist_ok=True)
            os.replace(f"{self.root}/{path}", place := f"{self._attic}/{len(self._put_by)}")
            self._put_by[path] = place

    def bytecode_folders(self) -> list[str]:
        sources = (path for path in self._snapshot.files if path.endswith(".py"))
        return list({path[: path.rfind("/") + 1] + BYTECODE for path in sources})

    def _is_folder(self, path: str) -> bool:
        return not path or path in self._folders

    def _is_absent(self, path: str) -> bool:
        if path in self._overlay:
            return self._overlay[path] is None
        return path not in self._snapshot.files and path not in self._links.targets

    def _emptied_folders(self) -> set[str]:
        """A folder goes with its last file: to Python, even an empty one is a package."""
        emptied = _parents(path for path, content in self._overlay.items() if content is None)
        if emptied:
            paths = (*self._snapshot.files, *self._links.targets, *self._overlay)
            emptied -= _parents(path for path in paths if not self._is_absent(path))
        return emptied - self._stamps.keys() - self._overlay.keys()

    def _made_only_for(self, gone: Set[str]) -> set[str]:
        """The folders that the project lacks, and that held only these files of an overlay."""
        if made := _parents(gone):
            made -= _parents(path for path, content in self._overlay.items() if content is not None)
            made -= {*self._snapshot.folders, *self._links.folders, *self._links.targets}
        return {folder for folder in made if not self._lasts(folder)}

    def _remove_folder(self, folder: str) -> None:
        if folder in self._folders:
            remove(self.root / folder)
            self._folders -= {f for f in self._folders if f"{f}/".startswith(f"{folder}/")}

    def _damaged(self) -> set[str]:
        """Remove what runs have added, and list what they have changed or deleted."""
        if self.root.is_symlink() or not self.root.is_dir():
            remove(self.root)
            self.root.mkdir(parents=True)
            self._changes.forget(self.root)
        if self._inode != (inode := self.root.stat().st_ino):  # a folder above it was replaced
            self._inode = inode
            self._changes.forget(self.root)
        suspects = self._changes.among(self.root, {"", *self._folders})
        intact = {path for folder in suspects for path in self._tidy(folder)}
        listed = {folder: self._listing.get(folder, ()) for folder in suspects}
        laid = (path for path in self._overlay if path.rpartition("/")[0] in listed)
        return {path for path in chain(laid, *listed.values()) if path in self._stamps} - intact

    def _tidy(self, folder: str) -> list[str]:
        """Its intact files. Its parent must have been tidied."""
        stamps, stamp_of, intact = self._stamps, self._stamp_of, []
        place, prefix = f"{self.root}/{folder}", folder and f"{folder}/"
        if not os.access(place, os.R_OK | os.W_OK | os.X_OK):
            os.makedirs(place, exist_ok=True)
            if not os.access(place, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(place, stat.S_IRWXU)
        self._changes.watch(self.root, folder)
        with os.scandir(place) as entries:
            for entry in entries:
                path = prefix + entry.name
                if path in stamps:
                    if stamp_of(entry.stat(follow_symlinks=False)) == stamps[path]:
                        intact.append(path)
                elif path in self._folders:
                    if is_link(entry) or not entry.is_dir():
                        remove(entry.path)
                elif not self._lasts(path):
                    remove(entry.path)
        return intact

    def _lasts(self, path: str) -> bool:
        return path.rpartition("/")[2] == BYTECODE or self._snapshot.is_build_folder(path)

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
            if stamp := self._copy(path, target):
                self._stamps[path] = stamp
            return
        elif path in self._links.targets:
            make_link(self._links.targets[path], target)
        else:
            return
        with contextlib.suppress(FileNotFoundError):
            self._stamps[path] = self._stamp_of(os.lstat(target))

    def _write(self, path: str, content: bytes | WithMode | Path) -> None:
        target = self.root / path
        if isinstance(content, Path):
            shutil.copy(content, target, follow_symlinks=False)
        elif isinstance(content, WithMode) and stat.S_ISLNK(content.mode):
            make_link(self._links.retargeted(path, os.fsdecode(content.text)), str(target))
        elif isinstance(content, WithMode):
            target.write_bytes(content.text)
            target.chmod(stat.S_IMODE(content.mode))
        else:
            target.write_bytes(content)
            if stamp := self._snapshot.files.get(path):
                target.chmod(stat.S_IMODE(stamp.mode))
        if not target.is_symlink():
            self._date(path)

    def _date(self, path: str) -> None:
        """Build tools notice a file only if it is newer than their last build. Caches tell files
        apart by size and whole seconds, so no two writes of a path get the same second."""
        stamp = self._snapshot.files.get(path)
        with _dating:
            last = max(_last_second.get(path, 0), stamp.modified // 10**9 if stamp else 0)
            earliest = 0 if self._snapshot.is_dated_finely else (last + 1) * 10**9
            moment = max(time.time_ns(), earliest)
            _last_second[path] = moment // 10**9
        os.utime(self.root / path, ns=(moment, moment))

    def _date_restored(self, path: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            self._date(path)
            self._stamps[path] = self._stamp_of(os.lstat(self.root / path))

    def _copy(self, path: str, target: str) -> tuple[int, ...] | None:
        if self._lender and (stamp := self._lender._share(path, target)):
            return stamp
        is_first_copy = not self._elder and path not in self._put_by
        source = f"{self._snapshot.root}/{path}" if is_first_copy else self.original(path)
        try:
            return self._stamp_of(_copy_file(source, target, self._snapshot.files[path]))
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.EACCES, errno.EISDIR):
                raise
            return None

    def _share(self, path: str, target: str) -> tuple[int, ...] | None:
        """A hard link costs a fraction of a copy. No file is shared once a run has written it.

        Returns the stamp that it should have, by which the other copy's resets check it.
        """
        stamp = self._stamps.get(path)
        if stamp is None or path in self._rewritten:
            return None
        try:
            os.link(f"{self.root}/{path}", target)
        except OSError:
            return None
        return stamp

    def _is_intact(self, path: str) -> bool:
        return path not in self._overlay and self.is_as_laid(path)


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in paths:
        found[path.rpartition("/")[0]].append(path)
    return dict(found)


def _parents(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return found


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
            if _UTIME_TAKES_FD:
                os.utime(writer, ns=(stamp.modified, stamp.modified))
                return os.fstat(writer)
        finally:
            os.close(writer)
    finally:
        os.close(reader)
    os.utime(target, ns=(stamp.modified, stamp.modified))  # Windows dates a file as it is closed
    return os.lstat(target)
