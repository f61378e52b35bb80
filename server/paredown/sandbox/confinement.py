"""How a run's processes are started: plainly here, and in a sandbox by the subclasses."""

import os
import signal
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

from paredown.sandbox import processes
from paredown.sandbox.workspace import Workspace


@dataclass(frozen=True)
class Start:
    command: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    fds: Collection[int] = ()


class Confinement:
    image: str | None = None
    """The id of the container's image."""

    def start(self, workspace: Workspace, start: Start) -> "Popen[bytes]":
        return processes.start(start.command, start.cwd, start.env, workspace.log, start.fds)

    def root_of(self, workspace: Workspace) -> Path:
        """Where the copy is, as a run sees it."""
        return workspace.root

    def pid_of(self, process: "Popen[bytes]", pid: int) -> int:
        """Our number for what `process` or one of its descendants calls `pid`."""
        return pid

    def with_keepers(self, pids: Collection[int]) -> Collection[int]:
        """These processes, and those without which they would end."""
        return pids


class Sandbox(Confinement):
    """Only the job's scratch folder can be written, and the copy stands at the project's path."""

    def __init__(self, project: Path, scratch: Path, network: bool) -> None:
        self.project, self.scratch, self.network = project, scratch, network
        self.original = scratch / "view" / "original"
        """The user's own tree, for its dependency folders. Out here it is a link."""
        self.cache = scratch / "cache"
        self.cache.mkdir()
        self.original.parent.mkdir()
        self.original.symlink_to(project)

    def root_of(self, workspace: Workspace) -> Path:
        return self.project


class Wrapper(Popen):  # type: ignore[type-arg]
    """A sandbox's own process, which passes on a signal as 128 and its number."""

    def poll(self) -> int | None:
        status = super().poll()
        return None if status is None else self.meaning(status)

    def wait(self, timeout: float | None = None) -> int:
        return self.meaning(super().wait(timeout))

    def meaning(self, status: int) -> int:
        return 128 - status if os.name == "posix" and 128 < status < 128 + signal.NSIG else status
