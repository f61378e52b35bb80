"""The folder in which a developer would start pytest for a file."""

from pathlib import Path

_MARKERS = (
    "pytest.toml",
    ".pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
    "setup.py",
    "paredown.toml",
    ".git",
)


def find_rootdir(file: Path, boundary: Path | None) -> Path:
    """The nearest folder that looks like a project, else `boundary`, else the file's own."""
    for folder in file.parents:
        if folder == Path.home() and folder != boundary:
            break
        if folder == boundary or any((folder / marker).exists() for marker in _MARKERS):
            return folder
    return file.parent
