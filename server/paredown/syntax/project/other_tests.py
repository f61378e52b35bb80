"""Removes the tests that a command runs beside the failing one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paredown.core.version import Version
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, overlap
from paredown.syntax.project.tree import Tree
from paredown.syntax.testcode import find_tests


@dataclass(frozen=True)
class OtherTests:
    tree: Tree
    paths: Sequence[str]
    version: Version

    def batches(self) -> Iterator[Batch]:
        for path in self.tree.paths(self.version, self.paths):
            edits = self.tree.file(self.version, path).fact(removals_of_tests)
            yield Batch("other tests", edits, Odds.LIKELY)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        return self.tree.edited(self.version, edits)


def removals_of_tests(file: ParsedFile) -> list[Edit]:
    found = (test for test in find_tests(file.path, file.text) if test.named_as_test)
    kept = kept_spans(file)
    statements = dict.fromkeys(
        file.statement_at((test.name_start, test.name_end)) for test in found
    )
    return [file.removal(s) for s in statements if not any(overlap(s.byte_range, k) for k in kept)]
