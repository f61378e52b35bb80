"""Makes Python import the private copy wherever it would have imported the user's tree.

An editable install points at the user's tree through a path entry or an import hook. Python
loads this file after both are in place, in the test's subprocesses too.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from os.path import dirname, exists, isabs, join, normpath, realpath, relpath

ORIGINAL = os.environ.get("PAREDOWN_ORIGINAL", "")
COPY = os.environ.get("PAREDOWN_COPY", "")
_WORKSPACE = os.environ.get("PAREDOWN_WORKSPACE", "")
_HERE = dirname(__file__)
_ELSEWHERE = tuple(
    join(folder, "")
    for folder in (COPY, _HERE, dirname(os.__file__), join(sys.prefix, "lib", ""))
    if not join(ORIGINAL, "").startswith(join(folder, ""))
)


def in_copy(path: str) -> str:
    """The same place in the copy, if the path leads into the user's own files."""
    if not isabs(path) or join(path, "").startswith(_ELSEWHERE):
        return path
    real = realpath(path)
    if not join(real, "").startswith(join(ORIGINAL, "")):
        return path
    moved = normpath(join(COPY, relpath(real, ORIGINAL)))
    is_shared = realpath(moved) == real  # a dependency folder, to which the copy links
    return path if is_shared or "site-packages" in real[len(ORIGINAL) :] else moved


class _Redirect:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            find = getattr(finder, "find_spec", None)
            spec: ModuleSpec | None = find(name, path, target) if find else None
            if spec:
                return _moved(spec)
        return None


class _OwnDatabases:
    def find_spec(
        self, name: str, path: list[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name != "django.db.backends.base.creation":
            return None
        import paredown_databases

        return paredown_databases.find_spec(name, path or [])


def _moved(spec: ModuleSpec) -> ModuleSpec:
    folders = list(spec.submodule_search_locations or ())
    if spec.origin and in_copy(spec.origin) != spec.origin:
        from importlib.util import spec_from_file_location

        origin = in_copy(spec.origin)
        moved = spec_from_file_location(spec.name, origin) if exists(origin) else None
        if moved is None:
            raise ModuleNotFoundError(f"No module named {spec.name!r}", name=spec.name)
        spec = moved
    if any(in_copy(folder) != folder for folder in folders):
        spec.submodule_search_locations = [in_copy(folder) for folder in folders]
    return spec


def _run_the_sitecustomize_that_this_one_hides() -> None:
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != _HERE])
    is_a_twin = spec and join("pytest", "inside") in str(spec.origin)  # paredown, nested
    if spec and spec.loader and not is_a_twin:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


if COPY:
    sys.meta_path.insert(0, _OwnDatabases())  # type: ignore[arg-type]
if ORIGINAL and COPY and ORIGINAL != COPY:  # in a sandbox, the copy stands in the project's place
    sys.path[:] = [in_copy(entry) for entry in sys.path]
    sys.meta_path.insert(0, _Redirect())
if COPY and _WORKSPACE and exists(join(_WORKSPACE, "packages")):
    import paredown_packages

    paredown_packages.watch(join(_WORKSPACE, "packages"))
_run_the_sitecustomize_that_this_one_hides()
