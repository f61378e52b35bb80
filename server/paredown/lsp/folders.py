"""The folder in which a developer would start a file's runner."""

from pathlib import Path

from paredown.adapters.python.rootdir import find_rootdir
from paredown.languages.registry import semantics_at


def start_folder(file: Path, boundary: Path | None) -> Path:
    modules = _modules(file, boundary)
    if not modules:
        return find_rootdir(file, boundary)
    # Outside git, only this folder is copied, and a module needs its siblings.
    in_git = any((folder / ".git").exists() for folder in file.parents)
    return modules[0] if in_git else modules[-1]


def module_folder(file: Path, boundary: Path | None) -> Path:
    """Where the names in its runner's reports begin."""
    return next(iter(_modules(file, boundary)), None) or find_rootdir(file, boundary)


def project_folder(file: Path, boundary: Path | None) -> Path:
    """The module that holds its own, and its siblings."""
    return next(reversed(_modules(file, boundary)), None) or find_rootdir(file, boundary)


def _modules(file: Path, boundary: Path | None) -> list[Path]:
    """The nearest first."""
    found = []
    for folder in file.parents:
        if folder == Path.home() and folder != boundary:
            break
        if any((folder / name).is_file() for name in semantics_at(file.name).module_files):
            found.append(folder)
        if (folder / ".git").exists() or (folder == boundary and found):
            break
    return found
