"""The links in a private copy, and where each leads."""

import contextlib
import os
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from paredown.sandbox.snapshot import Snapshot
from paredown.sandbox.windows import is_link

_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
_LITERAL = "\\\\?\\"
"""Windows puts this before the path that a link holds."""


class Links:
    def __init__(self, snapshot: Snapshot) -> None:
        self._root, self._shared = snapshot.root, snapshot.shared_from or snapshot.root
        self.targets = {path: self.retargeted(path, text) for path, text in snapshot.links.items()}
        self.folders: list[str] = []
        """Those that hold only links."""
        for path, target in list(self.targets.items()):
            if path.rpartition("/")[2] == "node_modules" and os.path.isabs(target):
                self._link_each_entry(path, target)
        for path in snapshot.shared:
            if path.rpartition("/")[2] == "node_modules":
                self._link_each_package(path)
            else:
                self.targets[path] = str(self._shared / path)

    @cached_property
    def in_order(self) -> dict[str, int]:
        """Each after those that it leads through: Windows looks at a target to make its link."""
        order: dict[str, int] = {}
        seen: set[str] = set()
        pending = [(path, False) for path in self.targets]
        while pending:
            path, is_ready = pending.pop()
            if is_ready:
                order[path] = len(order)
            elif path not in seen:
                seen.add(path)
                pending += [(path, True), *((link, False) for link in self._passed_by(path))]
        return order

    def rank(self, path: str) -> tuple[int, str]:
        """Files come before links."""
        return self.in_order.get(path, -1), path

    def _passed_by(self, link: str) -> list[str]:
        if os.path.isabs(text := self.targets[link]):
            return []
        parts = os.path.normpath(os.path.join(os.path.dirname(link), text)).split(os.sep)
        return [path for path in accumulate(parts, "{}/{}".format) if path in self.targets]

    def _link_each_package(self, folder: str) -> None:
        """Then tools write their caches to the copy, and workspace packages lead into it."""
        self.folders.append(folder)
        with contextlib.suppress(OSError), os.scandir(self._root / folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if is_link(entry):
                    self.targets[path] = self.retargeted(path, os.readlink(entry.path))
                elif entry.is_dir() and (entry.name == ".bin" or entry.name.startswith("@")):
                    self._link_each_package(path)
                elif entry.name not in _CACHES:
                    self.targets[path] = str(self._shared / path)

    def _link_each_entry(self, link: str, elsewhere: str) -> None:
        """For packages that are installed outside the project, and for the same reason."""
        with contextlib.suppress(OSError):
            names = set(os.listdir(elsewhere)).difference(_CACHES)
            del self.targets[link]
            self.folders.append(link)
            self.targets |= {f"{link}/{name}": os.path.join(elsewhere, name) for name in names}

    def retargeted(self, path: str, text: str) -> str:
        """A link into the project leads into the copy. Any other leads where it did."""
        folder = (self._root / path).parent
        direct = Path(os.path.normpath(folder / text.removeprefix(_LITERAL)))
        for target in (direct, direct.parent.resolve() / direct.name):
            if target.is_relative_to(self._root):
                return os.path.relpath(target, folder)
        return str(direct)
