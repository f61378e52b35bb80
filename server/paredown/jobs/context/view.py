"""The project's files as the confirming run had them."""

import contextlib
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from paredown.core.overlay import WithMode
from paredown.core.plan import RunPlan
from paredown.jobs.session import Session

_LARGEST = 2**20
_PATH = re.compile(r"[\w.@+/-]+")


class RunView:
    def __init__(self, session: Session, plan: RunPlan) -> None:
        self.session, self._overlay = session, session.adapter.overlay(plan)

    def has(self, path: str) -> bool:
        return self._overlay.get(path, path in self.session.snapshot.files or None) is not None

    def read(self, path: str) -> bytes:
        """Nothing, of a file that is absent or large."""
        content = self._overlay.get(path, self.session.original(path)) if self.has(path) else None
        if isinstance(content, Path):
            with contextlib.suppress(OSError):
                is_fit = not content.is_symlink() and content.stat().st_size <= _LARGEST
                return content.read_bytes() if is_fit else b""
        if isinstance(content, WithMode):
            return content.text
        return content if isinstance(content, bytes) else b""

    def is_private(self, path: str) -> bool:
        """Whatever --keep says, which is about what is cut."""
        project, privacy = self.session.project, self.session.privacy
        is_named = path in (project.file, *project.inputs)
        return not is_named and (
            privacy.is_ignored(path) or privacy.is_secret(path, self.read(path))
        )

    def named_in(self, text: str, beside: str = "") -> Iterator[str]:
        """The files whose paths it has, from the root, the run's folder, or that of `beside`."""
        folders = dict.fromkeys([posixpath.dirname(beside), self.session.project.directory, ""])
        for word in dict.fromkeys(_PATH.findall(text)):
            paths = (posixpath.normpath(posixpath.join(f, word.lstrip("/"))) for f in folders)
            if path := next(filter(self.has, paths), None):
                yield path
