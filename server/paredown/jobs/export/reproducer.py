"""The result of `paredown project`: a tree that fails by itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from msgspec import structs

from paredown.analysis.observations import Strictness
from paredown.core.outcome import Outcome
from paredown.core.version import Version
from paredown.jobs.export.selection import Selection
from paredown.jobs.installed import Installed, resolves_dependencies
from paredown.jobs.progress import ProgressView, line_count
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.storing.reporting import only_its_tests, reported_failure
from paredown.passes.project.tree import FileTree
from paredown.passes.rules import FileRules
from paredown.results.report import LeftOut, Report

_EXPLANATIONS = {
    Strictness.FULL: (
        "It would also fail with the code gone, so only code that it never reached was cut."
    ),
    Strictness.CRASH: "It fails in the same frames, and all that could feed them was kept.",
    Strictness.UNVERIFIED: (
        "It fails as you described. Nothing shows that it would pass on correct code."
    ),
}


@dataclass(frozen=True)
class ProjectReproducer(Reproducer):
    selection: Selection
    installed: Installed
    path_files: Mapping[str, bytes]
    """They make the runner find the project's own packages."""
    private: Sequence[LeftOut] = ()
    """What the failure needs, though it is left out."""
    test_rules: FileRules | None = None
    strictness: Strictness | None = None

    @cached_property
    def kept(self) -> set[str]:
        """Never changed."""
        return self.selection.kept | self.selection.history.keys()

    @cached_property
    def fixed(self) -> set[str]:
        """Never deleted."""
        return self.kept | (self.path_files.keys() - self.selection.withheld.keys())

    @cached_property
    def tree(self) -> FileTree:
        sizes = self.selection.sizes | {path: len(text) for path, text in self._added.items()}
        return FileTree(sizes, self.selection.links, self.original)

    def canaries(self, version: Version) -> Mapping[str, Version]:
        if self.session.project.file:
            return super().canaries(version)
        return {"with every file deleted": Version(dict.fromkeys(self.tree.sizes))}

    def files(self, version: Version) -> dict[str, bytes]:
        tests = (path for path in version.test_files if path in self.tree.sizes)
        paths = dict.fromkeys([*tests, *self.tree.paths(version)])
        return {path: self.tree.source(version, path).text for path in paths}

    def links(self, version: Version) -> dict[str, str]:
        return self.tree.links_in(version)

    def original(self, path: str) -> bytes:
        return self._added[path] if path in self._added else super().original(path)

    def saving(self, version: Version) -> int:
        return self._size(_WHOLE)[1] - self._size(version)[1]

    def view(self, version: Version) -> ProgressView:
        """Lines are those of the test's file: to count all would be to read all."""
        sources = {path: version.sources[path] for path in self.originals}
        lines = [line_count(text) for s in sources.values() for text in (s.text, s.unreduced)]
        now, before = lines or (0, 0)
        return ProgressView(self._size(version)[1], now, before, sources)

    def attachments(self, version: Version) -> dict[str, bytes]:
        """No originals: the folder is to be handed on."""
        return {}

    def describe(self, report: Report, version: Version, outcome: Outcome) -> Report:
        def is_needed(item: LeftOut) -> bool:
            return any(f"{item.path}/".startswith(f"{each.path}/") for each in self.private)

        strictness = None if report.baseline else self.strictness
        return structs.replace(
            report,
            failure=reported_failure(only_its_tests(version), outcome),
            explanation=_EXPLANATIONS[strictness] if strictness else report.explanation,
            files_before=len(self.tree.sizes) + len(self.tree.links),
            left_out=[structs.replace(i, needed=is_needed(i)) for i in self.selection.left_out],
            resolves_dependencies=resolves_dependencies(report.command),
        )

    @cached_property
    def _added(self) -> dict[str, bytes]:
        selection = self.selection
        added = {p: text for p, text in self.path_files.items() if p not in selection.withheld}
        return added | selection.history | selection.placeholders

    @cached_property
    def _size(self) -> Callable[[Version], tuple[int, int]]:
        return cache(self.tree.size)


_WHOLE = Version()
