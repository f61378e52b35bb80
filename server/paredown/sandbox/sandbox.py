"""What the sandboxes of --sandbox have in common: the copy stands at the project's own path."""

from pathlib import Path

from paredown.sandbox.guard import Guard
from paredown.sandbox.policy import Policy
from paredown.sandbox.scratch import SHARED
from paredown.sandbox.workspace import Workspace


class Sandbox(Guard):
    def __init__(self, policy: Policy, scratch: Path, project: Path, network: bool) -> None:
        super().__init__(policy, scratch)
        self.project, self.network = project, network
        self.original = scratch / "view" / "original"
        """The user's own tree, for its dependency folders. Out here it is a link."""
        self.cache = scratch / SHARED / "cache"
        self.cache.mkdir(parents=True)
        self.original.parent.mkdir()
        self.original.symlink_to(project)

    def root_of(self, workspace: Workspace) -> Path:
        return self.project

    def own(self, workspace: Workspace) -> list[Path]:
        return [workspace.home, self.project]
