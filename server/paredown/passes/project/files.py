"""Deletes folders and files, from the top down."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from paredown.core.version import Version
from paredown.passes.project.tree import FileTree
from paredown.syntax.edit import Batch, Edit, Key, Odds

Spared = Callable[[Version, set[str]], set[str]]
"""Those of the files about to go whose loss no run would show, though the rest needs them."""


@dataclass(frozen=True)
class Deletions:
    tree: FileTree
    deletable: Collection[str]
    spared: Spared
    version: Version

    def batches(self) -> Iterator[Batch]:
        children: dict[str, set[str]] = defaultdict(set)
        for path in self._left():
            while path and path not in children[parent := path.rpartition("/")[0]]:
                children[parent].add(path)
                path = parent
        pending = deque([""])
        while pending:
            entries = sorted(children[folder := pending.popleft()])
            pending += (entry for entry in entries if entry in children)
            edits = [Edit(Key(entry, 0, "file")) for entry in entries]
            yield Batch(f"files in {folder}" if folder else "folders and files", edits, Odds.LIKELY)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        names = {edit.path for edit in edits}
        depth = edits[0].path.count("/") + 1
        going = {path for path in self._left() if "/".join(path.split("/")[:depth]) in names}
        going -= self.spared(self.version, going)
        return self.version.with_files(dict.fromkeys(sorted(going))) if going else None

    def _left(self) -> list[str]:
        paths = (*self.tree.paths(self.version), *self.tree.links_in(self.version))
        return [path for path in paths if path in self.deletable]
