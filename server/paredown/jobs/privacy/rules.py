"""Files of rules, written as .gitignore is. Each governs its own folder."""

import contextlib
import os
import subprocess
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from paredown.core.encoding import for_display
from paredown.core.errors import bad_input
from paredown.jobs.project import Project
from paredown.sandbox.git import without_git_variables

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class PrivacyRules:
    def __init__(self, text_in: Callable[[str], str]) -> None:
        """`text_in` gives the rules of a folder, which is named with its slash."""
        self._spec_in = cache(lambda folder: _spec(text_in(folder)))
        self._folders: dict[str, bool] = {"": False}

    def exclude(self, path: str) -> bool:
        """As in git, the nearest file decides, and nothing comes back from an excluded folder."""
        parent = path[: path.rstrip("/").rfind("/") + 1]
        if parent not in self._folders:
            self._folders[parent] = self.exclude(parent)
        if self._folders[parent]:
            return True
        for end in reversed([0, *(at + 1 for at, letter in enumerate(parent) if letter == "/")]):
            spec = self._spec_in(path[:end])
            if spec and (verdict := spec.check_file(path[end:]).include) is not None:
                return verdict
        return False


def git_rules(project: Project) -> PrivacyRules:
    """They hold outside a repository too."""

    def text_in(folder: str) -> str:
        files = [] if folder else [_global_excludes(project.root)]
        if project.repository and not folder:
            files.append(project.repository.common_folder / "info/exclude")
        return "\n".join(map(_text, [*files, project.root / folder / ".gitignore"]))

    return PrivacyRules(text_in)


def further_rules(project: Project, paths: Iterable[str], given: str) -> PrivacyRules:
    """A bare name stands for every file of that name. One outside the project governs all of it."""
    named = [] if os.path.dirname(given) else [p for p in paths if p.rpartition("/")[2] == given]
    texts = {path.removesuffix(given): project.read(path) for path in named}
    if (file := project.root / project.directory / given).is_file():
        path = project.path_of(given) or ""
        texts[path[: path.rfind("/") + 1]] = file.read_bytes()
    if not texts:
        raise bad_input(
            "no-such-file",
            f"There is no file {given}.",
            "Correct --ignore-file.",
            in_editor="Correct ignore-file in the configuration.",
        )
    return PrivacyRules(lambda folder: for_display(texts.get(folder, b"")))


def _global_excludes(root: Path) -> Path:
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "config", "--null", "--path", "--get", "core.excludesFile"]
        env = without_git_variables(os.environ)
        said = subprocess.run(command, cwd=root, env=env, capture_output=True, check=True).stdout
        return root / os.fsdecode(said.rstrip(b"\0"))
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return Path(home, "git", "ignore")


def _text(file: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        if file.is_file():
            return for_display(file.read_bytes())
    return ""


def _spec(text: str) -> "GitIgnoreSpec | None":
    if not text.strip():
        return None
    from pathspec import GitIgnoreSpec  # slow to import

    def is_valid(line: str) -> bool:
        """Git passes over the others."""
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, text.splitlines()))
