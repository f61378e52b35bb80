"""Python packages of the project that are installed as well, and so would not be missed."""

from collections.abc import Collection
from dataclasses import dataclass

from paredown.core.encoding import for_display
from paredown.core.version import Version
from paredown.manifests.ecosystems import python_imports
from paredown.passes.project.tree import FileTree
from paredown.syntax.parsed import ParsedFile


@dataclass(frozen=True)
class Twins:
    tree: FileTree
    packages: Collection[str]
    """The path of each, without a suffix."""

    def spared(self, version: Version, going: set[str]) -> set[str]:
        """While anything imports from one, the file that makes Python stop at ours stays."""
        doomed = [p for p in self.packages if any(path.startswith(p) for path in going)]
        code = (p for p in self.tree.paths(version) if p.endswith(".py") and p not in going)
        files = (self.tree.file(version, path) for path in code) if doomed else ()
        spared = set()
        for name in {name for file in files for name in file.fact(_imports)}:
            top, *rest = name.split(".")
            for package in (p for p in doomed if p.rpartition("/")[2] == top):
                steps = ("/".join([package, *rest[:depth]]) for depth in range(len(rest) + 1))
                ways = (step + end for step in steps for end in ("/__init__.py", ".py"))
                spared.add(next((way for way in ways if way in self.tree.sizes), ""))
        return spared & going


def _imports(file: ParsedFile) -> set[str]:
    return python_imports(for_display(file.text))
