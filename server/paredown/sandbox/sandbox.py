"""What the sandboxes of --sandbox have in common: the copy stands at the project's own path."""

import os
from pathlib import Path

from paredown.core.overlay import Overlay
from paredown.sandbox.guard import Guard
from paredown.sandbox.policy import Policy
from paredown.sandbox.scratch import SHARED
from paredown.sandbox.workspace import Workspace

_BORROWED_OBJECTS = ".git/objects/info/alternates"


class Sandbox(Guard):
    keeps_runs_apart = True

    def __init__(self, policy: Policy, scratch: Path, project: Path, network: bool) -> None:
        super().__init__(policy, scratch)
        self.project, self.network = project, network
        self.original = scratch / "view" / "original"
        """The user's own tree, for its dependency folders. Out here it is a link."""
        self.cache = scratch / SHARED / "cache"
        self.cache.mkdir(parents=True)
        self.original.parent.mkdir()
        self.original.symlink_to(project)

    def translated(self, overlay: Overlay) -> Overlay:
        if not isinstance(objects := overlay.get(_BORROWED_OBJECTS), bytes):
            return overlay
        hidden, seen = (os.fsencode(root / ".git") for root in (self.project, self.original))
        return {**overlay, _BORROWED_OBJECTS: objects.replace(hidden, seen)}

    def root_of(self, workspace: Workspace) -> Path:
        return self.project

    def own(self, workspace: Workspace) -> list[Path]:
        return [workspace.home, self.project]
