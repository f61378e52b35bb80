"""Files of rules, written as .gitignore is. Each governs its own folder."""

import os
from collections.abc import Iterable, Mapping

import pathspec

from paredown.errors import bad_input
from paredown.jobs.project import Project
from paredown.syntax.encoding import decode


class Rules:
    def __init__(self, texts: Mapping[str, bytes]) -> None:
        """By folder, with its slash."""
        self._specs = {folder: _spec(text) for folder, text in texts.items()}
        self._folders: dict[str, bool] = {"": False}

    def exclude(self, path: str) -> bool:
        """As in git, the nearest file decides, and nothing comes back from an excluded folder."""
        if not self._specs:
            return False
        parent = path[: path.rstrip("/").rfind("/") + 1]
        if parent not in self._folders:
            self._folders[parent] = self.exclude(parent)
        if self._folders[parent]:
            return True
        above = (folder for folder in self._specs if parent.startswith(folder))
        for folder in sorted(above, reverse=True):
            if (verdict := self._specs[folder].check_file(path[len(folder) :]).include) is not None:
                return verdict
        return False


def git_rules(project: Project, paths: Iterable[str]) -> Rules:
    texts = _named(project, paths, ".gitignore")
    if project.repository and (own := project.repository.common_folder / "info/exclude").is_file():
        texts[""] = own.read_bytes() + b"\n" + decode(texts.get("", b"")).encode()
    return Rules(texts)


def further_rules(project: Project, paths: Iterable[str], given: str) -> Rules:
    """A bare name stands for every file of that name. One outside the project governs all of it."""
    texts = {} if os.path.dirname(given) else _named(project, paths, given)
    if (file := project.root / project.directory / given).is_file():
        path = project.path_of(given) or ""
        texts[path[: path.rfind("/") + 1]] = file.read_bytes()
    if not texts:
        raise bad_input("no-such-file", f"There is no file {given}. Correct --ignore-file.")
    return Rules(texts)


def _named(project: Project, paths: Iterable[str], name: str) -> dict[str, bytes]:
    found = (path for path in paths if path.rpartition("/")[2] == name)
    return {path.removesuffix(name): project.read(path) for path in found}


def _spec(text: bytes) -> pathspec.GitIgnoreSpec:
    return pathspec.GitIgnoreSpec.from_lines(filter(_is_valid, decode(text).splitlines()))


def _is_valid(line: str) -> bool:
    """Git passes over the others."""
    try:
        pathspec.GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
