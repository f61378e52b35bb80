"""Where one run at a time happens: a copy, an empty temporary folder and a place for output."""

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Collection, Mapping
from pathlib import Path

import psutil

from paredown.core.encoding import to_text
from paredown.core.errors import system_error
from paredown.core.overlay import Overlay, WithMode
from paredown.sandbox.bytecode import carry_bytecode
from paredown.sandbox.copy import Copy
from paredown.sandbox.git import without_git_variables
from paredown.sandbox.processes import MARKER, OUTPUT_LIMIT, Strays
from paredown.sandbox.scratch import remove
from paredown.sandbox.snapshot import Snapshot
from paredown.sandbox.surroundings import Surroundings

_LEAST_ROOM, _PLENTY_OF_ROOM = 64 * 2**10, 32 * 2**20
_END_OF_A_FLOOD, _MOST_BUILT = 2**20, 16 * 2**20


class Workspace:
    def __init__(
        self,
        snapshot: Snapshot,
        home: Path,
        elder: "Workspace | None",
        surroundings: Surroundings | None = None,
    ) -> None:
        self.snapshot, self.home = snapshot, home
        self._surroundings = surroundings or Surroundings(snapshot.root, are_shown=False)
        self.temp = home / "tmp"
        self.output = home / "out"
        self.log = self.output / "log"
        self._elder, self._loaded = elder, home / "loaded"
        self._shares_a_build = any(path.rpartition("/")[2] == "target" for path in snapshot.shared)
        self._strays = Strays(home, known=psutil.pids())
        root = home / "copy" / self._surroundings.way
        if elder:
            self._copy: Copy = Copy(snapshot, root, elder._copy)
        else:
            _check_that_it_fits(snapshot, home.parent)
            self._copy = Copy(snapshot, root, attic=home / "attic")
        self.root = self._copy.root
        carry_bytecode(snapshot.bytecode, snapshot.root, self.root)
        self.temp.mkdir()
        self.output.mkdir()

    def environment(self, base: Mapping[str, str]) -> dict[str, str]:
        temp = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.temp))
        # The user's `target` is linked to, so that what it holds can be run. Nothing builds there.
        if self._shares_a_build or "CARGO_TARGET_DIR" in os.environ:
            temp["CARGO_TARGET_DIR"] = str(self.home / "cargo-target")
        return {**without_git_variables(base), **temp, MARKER: str(self.home)}

    def reset(self, overlay: Overlay) -> None:
        above = self.root.parents[: len(self._surroundings.way.parts)]
        for folder in (self.home, self.temp, self.output, *reversed(above)):
            _reclaim(folder)
        self._copy.reset(overlay)
        self._surroundings.lay(self.root)
        for entry in list(self.temp.iterdir()):
            remove(entry)
        for entry in self.output.iterdir():
            if stat.S_ISREG(entry.lstat().st_mode):
                os.truncate(entry, 0)  # a warm worker holds these open
            else:
                remove(entry)

    def check_room(self) -> None:
        """A run on a full disk says nothing about its candidate, unless it filled that itself."""
        if _room_in(self.home.parent) < _LEAST_ROOM:
            self.reset({})
            if _room_in(self.home.parent) < _PLENTY_OF_ROOM:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.home.parent))

    def original(self, path: str) -> Path:
        """Where a file of the snapshot can be read as it was when the job began."""
        return Path(self._copy.original(path))

    def is_as_laid(self, path: str) -> bool:
        return self._copy.is_as_laid(path)

    def ask_when_loaded(self, is_asked: bool) -> None:
        """A probe that finds this file touches it between loading the tests and running them."""
        remove(self._loaded)
        if is_asked:
            self._loaded.touch()
            os.utime(self._loaded, ns=(0, 0))

    def built_while_loading(self) -> dict[str, WithMode]:
        """The files that the last run had finished by then, unless they are too much to keep."""
        with contextlib.suppress(OSError):
            if loaded := self._loaded.lstat().st_mtime_ns:
                written = self._copy.written()
                built = {p: s for p, s in written if max(s.st_ctime_ns, s.st_mtime_ns) < loaded}
                size = sum(status.st_size + 4096 for status in built.values())
                return {
                    path: WithMode((self.root / path).read_bytes(), status.st_mode)
                    for path, status in (built.items() if size <= _MOST_BUILT else ())
                }
        return {}

    def inherit_bytecode(self) -> None:
        """Take what the first copy has compiled by now."""
        if self._elder:
            elder = self._elder._copy
            carry_bytecode(elder.bytecode_folders(), elder.root, self.root)

    def kill_strays(self, spared: Collection[int] = ()) -> None:
        self._strays.kill(spared)

    def outputs(self) -> dict[str, str]:
        """The texts that a run has left, by name. Of a flood, only where they start and end."""
        sizes = {file: file.stat().st_size for file in self.output.iterdir() if file.is_file()}
        read = _ends_of if sum(sizes.values()) > OUTPUT_LIMIT else Path.read_bytes
        return {file.name: to_text(read(file)) for file, size in sizes.items() if size}

    def printed(self) -> bytes:
        """The log, likewise."""
        is_flood = self.log.stat().st_size > OUTPUT_LIMIT
        return _ends_of(self.log) if is_flood else self.log.read_bytes()

    def log_tail(self, size: int = 4000) -> str:
        try:
            with self.log.open("rb") as log:
                log.seek(max(0, self.log.stat().st_size - size))
                return to_text(log.read(size))
        except OSError:
            return ""


def _ends_of(file: Path) -> bytes:
    with file.open("rb") as reader:
        start = reader.read(_END_OF_A_FLOOD)
        reader.seek(max(len(start), file.stat().st_size - _END_OF_A_FLOOD))
        return start + reader.read(_END_OF_A_FLOOD)


def _reclaim(folder: Path) -> None:
    """A run may have deleted it, locked it, or put a link to somewhere else in its place."""
    if folder.is_symlink() or not folder.is_dir():
        remove(folder)
        folder.mkdir(parents=True)
    elif not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        folder.chmod(stat.S_IRWXU)


def _room_in(folder: Path) -> float:
    """Some file systems do not say."""
    usage = shutil.disk_usage(folder) if folder.exists() else None
    return usage.free if usage and usage.total else float("inf")


def _check_that_it_fits(snapshot: Snapshot, folder: Path) -> None:
    if (size := snapshot.size) > (room := _room_in(folder)):
        raise system_error(
            "no-room",
            f"A copy of the project takes {size / 2**20:,.1f} MiB, and {folder.parent} has "
            f"{room / 2**20:,.1f} MiB of space.",
            "Use --ignore, or point TMPDIR elsewhere.",
        )
