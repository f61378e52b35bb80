"""Removes the tests that a command runs beside the failing one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paredown.analysis.keep import pinned_spans
from paredown.core.version import Version
from paredown.languages.tests import find_tests
from paredown.passes.project.tree import FileTree
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile, overlap


@dataclass(frozen=True)
class OtherTests:
    tree: FileTree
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
    kept = pinned_spans(file)
    statements = dict.fromkeys(
        file.statement_at((test.name_start, test.name_end)) for test in found
    )
    return [file.removal(s) for s in statements if not any(overlap(s.byte_range, k) for k in kept)]
