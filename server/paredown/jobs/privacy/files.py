"""The files of a project that are the user's alone, and the secrets that a run may print."""

import contextlib
import os
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from paredown.core.encoding import for_display
from paredown.jobs.privacy import credentials
from paredown.jobs.privacy.rules import PrivacyRules, git_rules
from paredown.jobs.privacy.secrets import Secrets
from paredown.jobs.project import Project
from paredown.sandbox.snapshot import matcher, take_snapshot

_MOST_SETTINGS_FILES = 200
_LARGEST_SEARCHED = 2**22
_GENERATED_NAME = re.compile(
    r"(?i)(?:^|[/._-])(?:version|revision|build[_-]?info|gen|generated|pb2?|parsetab)[/._-]"
)
_GENERATED_HEAD = re.compile(r"(?i)generated|do(?: not|n't) (?:edit|modify|change)")


class Privacy:
    def __init__(self, project: Project, paths: Collection[str]) -> None:
        """`paths` are those that a run can read. Nothing is looked at before it is asked about."""
        self._project, self._paths = project, paths
        self._is_kept = matcher(project.options.keep)
        self._kept_names = {p.rstrip("/").rpartition("/")[2] for p in project.options.keep}

    @cached_property
    def secrets(self) -> Secrets:
        """Those of the environment, and those of the files that settings are loaded from."""
        found = dict(self._secrets_in_files())
        committed = {path for path in found if path in self._tracked}
        return Secrets(self._project.options.variables, found, committed)

    def is_private(self, path: str, text: bytes | None = None) -> bool:
        """Whether no result may hold it. `text` stands for what the project has there."""
        return not self.is_named(path) and (self.is_ignored(path) or self.is_secret(path, text))

    def is_set_apart(self, path: str) -> bool:
        """Whether it is private for all that its path says."""
        is_private = self.is_ignored(path) or credentials.is_named_like_credentials(path)
        return is_private and not self.is_named(path)

    def is_named(self, path: str) -> bool:
        """By the user. A folder or a wildcard names no file."""
        if path == self._project.file or path in self._project.inputs:
            return True
        return path.rpartition("/")[2] in self._kept_names and self._is_kept(path)

    def is_ignored(self, path: str) -> bool:
        return path not in self._tracked and self._rules.exclude(path)

    def is_secret(self, path: str, text: bytes | None = None) -> bool:
        """Whether it is a file of credentials, or has a copy of a secret."""
        if credentials.is_named_like_credentials(path):
            return True
        if text is None:
            largest = _LARGEST_SEARCHED if self.secrets.unmistakable else credentials.LARGEST
            text = self._read(path, largest)
        return self.secrets.stand_in(text) or (
            len(text) <= credentials.LARGEST
            and credentials.holds_credentials(path, for_display(text), path in self._tracked)
        )

    def is_generated(self, path: str) -> bool:
        """Whether it is source code that a tool wrote, such as `_version.py`."""
        if not credentials.is_code(path):
            return False
        text = self._read(path, _LARGEST_SEARCHED)
        is_marked = _GENERATED_NAME.search(path) or _GENERATED_HEAD.search(for_display(text[:500]))
        is_package = path.endswith("/__init__.py") and not text.strip()
        return bool(is_marked or is_package) and not (
            self.is_secret(path, text) or credentials.secrets_of(path, for_display(text))
        )

    def _secrets_in_files(self) -> Iterator[tuple[str, Mapping[str, str]]]:
        """A build may leave any number of ignored files. Settings lie near the top."""
        ranked = sorted(
            (not is_credentials, path.count("/"), path)
            for path in self._paths
            for is_credentials in [credentials.is_named_like_credentials(path)]
            if is_credentials or path not in self._tracked
            if credentials.may_hold_settings(path) and not self.is_named(path)
        )
        for *_, path in ranked[:_MOST_SETTINGS_FILES]:
            text = for_display(self._read(path, credentials.LARGEST))
            if self.is_set_apart(path) or credentials.holds_credentials(path, text, False):
                yield path, credentials.secrets_of(path, text)

    def _read(self, path: str, largest: int) -> bytes:
        """Nothing, of a file that is larger."""
        if path in self._project.unsaved:
            return self._project.unsaved[path]
        with contextlib.suppress(OSError):
            if os.path.isfile(file := self._project.root / path) and file.stat().st_size <= largest:
                return file.read_bytes()
        return b""

    @cached_property
    def _tracked(self) -> set[str]:
        return self._project.repository.tracked() if self._project.repository else set()

    @cached_property
    def _rules(self) -> PrivacyRules:
        return git_rules(self._project)


def secrets_to_reveal(data: object, project: Project) -> Secrets:
    """Before there is a session. The project's files are looked at only if the data needs them."""
    paths: list[str] = []
    if "<file:" in repr(data):
        snapshot = take_snapshot(project.root, project.options.ignore)
        paths = [*snapshot.files, *snapshot.links]
    return Privacy(project, paths).secrets
