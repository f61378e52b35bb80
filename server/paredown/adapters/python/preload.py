"""Which modules a warm worker imports before it forks."""

import re
from pathlib import Path

from paredown.core.version import Version
from paredown.readers.python_probe import ProbeRecord

_COPY = "\0"


class Preload:
    """Libraries are taken from the first run, and the project from the first smaller failure.

    A preloaded module hides the loss of its import, whose effects the test may need. The first
    cut is where most imports go, so that cut is run with none of the project in memory.
    """

    def __init__(self) -> None:
        self.settled = False
        self._modules: list[str] = []
        self._path: list[str] = []
        self._patterns: list[tuple[str, int]] = []
        self._first: tuple[int, str] | None = None

    def order(self, root: Path) -> dict[str, object]:
        path = [entry.replace(_COPY, str(root)) for entry in self._path]
        return {"modules": self._modules, "path": path, "patterns": self._patterns}

    def learn(
        self, version: Version, record: ProbeRecord, root: Path, support: re.Pattern[str]
    ) -> None:
        imports = record.imports
        if self.settled or not imports or not (failure := record.outcome().failure):
            return
        size = sum(len(source.text) for source in version.sources.values())
        self._first = self._first or (size, failure.type)
        found = [name for name, path in imports.all.items() if path is None]
        if size < self._first[0] and failure.type == self._first[1]:
            self.settled = True
            if len(version.tests) == 1:  # else another file's imports may be the very cause
                found += [n for n, p in imports.early.items() if p and not support.search(p)]
        self._patterns = imports.patterns if self.settled else []
        self._path = [entry.replace(str(root), _COPY) for entry in imports.path]
        self._modules = list(dict.fromkeys(self._modules + found))
