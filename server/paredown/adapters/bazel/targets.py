"""Between test files and labels, by reading BUILD files. Bazel is not asked, so none is started."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from paredown.core.encoding import for_display

WORKSPACES = ("MODULE.bazel", "REPO.bazel", "WORKSPACE", "WORKSPACE.bazel")
_BUILDS = ("BUILD.bazel", "BUILD")


@dataclass(frozen=True)
class BazelPackage:
    workspace: Path
    folder: Path

    @classmethod
    def around(cls, file: Path) -> "BazelPackage | None":
        workspace = _nearest(file, WORKSPACES)
        folder = _nearest(file, _BUILDS) if workspace else None
        if workspace and folder and folder.is_relative_to(workspace):
            return cls(workspace, folder)
        return None

    def mentions(self, file: Path) -> bool:
        return file in self._files(self._tree)

    def label_for(self, file: Path) -> str:
        """All of the package's tests, where a macro or a library stands between."""
        names = (
            name
            for name, kind, sources in self.rules()
            if kind.endswith("_test") and file in self._files(sources)
        )
        package = self.folder.relative_to(self.workspace).as_posix()
        return f"//{'' if package == '.' else package}:{next(names, 'all')}"

    def sources_of(self, target: str) -> list[Path]:
        """The likeliest test file first."""
        files = {f for name, _, srcs in self.rules() if name == target for f in self._files(srcs)}
        return sorted(files, key=lambda f: (f.stem != target, "test" not in f.name.lower(), f))

    def rules(self) -> Iterator[tuple[str, str, ast.AST]]:
        for call in (node for node in ast.walk(self._tree) if isinstance(node, ast.Call)):
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            if isinstance(name := given.get("name"), ast.Constant) and "srcs" in given:
                yield str(name.value), ast.unparse(call.func), given["srcs"]

    @cached_property
    def _tree(self) -> ast.AST:
        """Starlark is nearly a part of Python."""
        build = next(file for name in _BUILDS if (file := self.folder / name).is_file())
        try:
            return ast.parse(for_display(build.read_bytes()))
        except (SyntaxError, ValueError):
            return ast.parse("")

    def _files(self, node: ast.AST) -> set[Path]:
        if isinstance(node, ast.keyword) and node.arg in ("exclude", "name"):
            return set()
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            name = node.value.removeprefix(":")
            try:
                found = self.folder.glob(name) if "*" in name else [self.folder / name]
                return {file for file in found if file.is_file()}
            except (OSError, ValueError, NotImplementedError):  # it is no path
                return set()
        files = {file for child in ast.iter_child_nodes(node) for file in self._files(child)}
        keywords = node.keywords if isinstance(node, ast.Call) else []
        return files.difference(*(self._files(k.value) for k in keywords if k.arg == "exclude"))


def file_of(label: str, directory: Path) -> Path | None:
    """The test file of `//package:name` or `:name`."""
    package, _, name = label.removeprefix("@").partition(":")
    workspace = _nearest(directory / "BUILD", WORKSPACES)
    if workspace is None:
        return None
    folder = workspace / package.removeprefix("//") if package else directory
    is_package = any((folder / build).is_file() for build in _BUILDS)
    sources = BazelPackage(workspace, folder).sources_of(name or folder.name) if is_package else []
    return next(iter(sources), None)


def _nearest(file: Path, names: tuple[str, ...]) -> Path | None:
    return next((f for f in file.parents if any((f / name).is_file() for name in names)), None)
