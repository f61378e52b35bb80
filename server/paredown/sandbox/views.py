"""Throwaway views: a real folder as a run sees it, with private copies of some of its entries."""

import contextlib
import os
from collections.abc import Collection
from pathlib import Path

from paredown.sandbox import undo
from paredown.sandbox.attempts import folder_of, within
from paredown.sandbox.scratch import remove

_MOST_MOUNTS = 128
"""For one folder. Each slows a start, so the rest of a crowded one is shown by links."""


class Views:
    def __init__(self, home: Path, throwaway: Collection[str]) -> None:
        self._home, self._throwaway = home, throwaway
        folders = sorted({folder_of(path) for path in throwaway})
        self.stand_ins = {folder: home / str(number) for number, folder in enumerate(folders)}
        """By place: the private folders to be mounted there."""
        self.read_only: dict[str, str] = {}
        """Likewise the real entries to be mounted in those."""
        self._everything = home / "real"
        """Where runs see the whole system once more, for those links."""
        for folder, stand_in in self.stand_ins.items():
            self._fill(folder, stand_in)

    def place_of(self, path: str) -> str:
        """Where that which a run calls `path` is kept."""
        for folder, stand_in in reversed(self.stand_ins.items()):
            if path != folder and within(path, [folder]):
                return os.path.join(stand_in, os.path.relpath(path, folder))
        return str(self.stand_ins.get(path, path))

    def real(self, path: str) -> str:
        """For a path that a run has reached through one of the links."""
        return path.removeprefix(str(self._everything)) or "/"

    def remove(self) -> None:
        remove(self._home)

    def _fill(self, folder: str, stand_in: Path) -> None:
        stand_in.mkdir(parents=True)
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=self._rank)
        for rank, entry in enumerate(entries):
            if entry.path in self._throwaway or entry.is_symlink():
                with contextlib.suppress(FileNotFoundError):
                    undo.copy(entry.path, stand_in / entry.name)
            elif rank < _MOST_MOUNTS or self._leads_somewhere(entry.path):
                self.read_only[entry.path] = entry.path
            else:
                self._everything.mkdir(exist_ok=True)
                self.read_only[str(self._everything)] = "/"
                (stand_in / entry.name).symlink_to(f"{self._everything}{entry.path}")

    def _leads_somewhere(self, path: str) -> bool:
        """Nothing can be mounted behind a link."""
        places = (*self.stand_ins, str(self._home), os.getcwd(), os.path.realpath(Path.home()))
        return any(within(place, [path]) for place in places)

    @staticmethod
    def _rank(entry: os.DirEntry[str]) -> tuple[bool, float]:
        """Folders first, and the most recently changed of them."""
        with contextlib.suppress(OSError):
            return not entry.is_dir(), -entry.stat(follow_symlinks=False).st_mtime
        return True, 0
