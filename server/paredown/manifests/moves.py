"""Removes the entries that the remaining code does not need."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from paredown.analysis.keep import pinned_spans
from paredown.core.version import Version
from paredown.manifests.needs import Manifests, Needs
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import overlap


@dataclass(frozen=True)
class EntryCuts:
    manifests: Manifests
    kept: Collection[str]
    version: Version

    def batches(self) -> Iterator[Batch]:
        """The outermost entries of all the manifests, then those inside them, and so on."""
        tree, levels = self.manifests.tree, list[list[Edit]]()
        paths = tree.paths(self.version)
        needs = Needs(self.manifests, self.version, paths)
        for path in (p for p in paths if p in self.manifests.includers and p not in self.kept):
            protected, ends = pinned_spans(tree.file(self.version, path)), list[int]()
            for entry in needs.removable(path):
                span = entry.edit.spans[0]
                if not any(overlap(span, other) for other in protected):
                    ends = [end for end in ends if end >= span[1]]
                    if len(ends) == len(levels):
                        levels.append([])
                    levels[len(ends)].append(entry.edit)
                    ends.append(span[1])
        return (Batch("manifest entries", edits, Odds.LIKELY) for edits in levels)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self.manifests.tree.edited(self.version, edits)
