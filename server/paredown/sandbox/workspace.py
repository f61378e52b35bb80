"""Where one run at a time happens: a copy, an empty temporary folder and a place for output."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

import psutil

from paredown.sandbox.bytecode import carry_bytecode
from paredown.sandbox.copy import Copy, Overlay
from paredown.sandbox.git import without_git_variables
from paredown.sandbox.processes import MARKER, Strays
from paredown.sandbox.scratch import remove
from paredown.sandbox.snapshot import Snapshot


class Workspace:
    def __init__(self, snapshot: Snapshot, home: Path, elder: "Workspace | None") -> None:
        self.home = home
        self.temp = home / "tmp"
        self.output = home / "out"
        self.log = self.output / "log"
        self._elder = elder
        self._shares_a_build = any(path.rpartition("/")[2] == "target" for path in snapshot.shared)
        self._strays = Strays(home, known=psutil.pids())
        # It keeps the project's name, which some tests look for.
        root = home / "copy" / (snapshot.root.name or "root")
        self._copy: Copy = Copy(snapshot, root, elder._copy if elder else None)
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
        self._copy.reset(overlay)
        for folder in (self.temp, self.output, self.root.parent):
            folder.mkdir(exist_ok=True)
        for entry in (*self.temp.iterdir(), *self.root.parent.iterdir()):
            if entry != self.root:
                remove(entry)
        for entry in self.output.iterdir():
            os.truncate(entry, 0)  # a warm worker holds these open

    def inherit_bytecode(self) -> None:
        """Take what the first copy has compiled by now."""
        if self._elder:
            elder = self._elder._copy
            carry_bytecode(elder.bytecode_folders(), elder.root, self.root)

    def kill_strays(self, spared: Collection[int] = ()) -> None:
        self._strays.kill(spared)

    def log_tail(self, size: int = 4000) -> str:
        try:
            with self.log.open("rb") as log:
                log.seek(max(0, self.log.stat().st_size - size))
                return log.read(size).decode(errors="replace")
        except OSError:
            return ""
