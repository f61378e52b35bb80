"""How a run's processes are started: unconfined here, and behind a guard by the subclasses."""

import contextlib
import os
import signal
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.sandbox import processes
from paredown.sandbox.attempts import Attempt
from paredown.sandbox.policy import Policy
from paredown.sandbox.turns import Turns
from paredown.sandbox.workspace import Workspace


@dataclass(frozen=True)
class ProcessStart:
    command: Sequence[str]
    cwd: Path
    env: Mapping[str, str]
    fds: Collection[int] = ()


class Confinement:
    name = "none"
    image: str | None = None
    """The id of the container's image."""
    policy: Policy | None = None
    is_monitored = False
    """Whether every attempt on a file or a service is seen."""
    most_growth: int | None = None
    """In bytes, of a workspace."""
    keeps_runs_apart = False
    """Whether each has its own ports and devices, so that none can claim another's."""

    def __init__(self) -> None:
        self.turns = Turns()

    def expect(self, plan: RunPlan) -> None:
        """Set the policy for a run. Runs that overlap must agree on it."""
        if self.policy:
            self.policy.is_learning = plan.shows_what_is_needed
            self.policy.set_network(plan.network, self.is_monitored)

    def translated(self, overlay: Overlay) -> Overlay:
        """With the paths that it mentions as a run sees them."""
        return overlay

    def start(self, workspace: Workspace, start: ProcessStart) -> "Popen[bytes]":
        return processes.start(start.command, start.cwd, start.env, workspace.log, start.fds)

    @contextlib.contextmanager
    def watching(self, workspace: Workspace) -> Iterator[list[Attempt]]:
        """Around one run. Afterwards the list holds what that run was refused."""
        yield []

    def widen(self, refused: list[Attempt], is_original: bool) -> None:
        """Make room for those of them that can do no harm. Workspaces may then be outdated."""

    def is_outdated(self, workspace: Workspace) -> bool:
        """Whether its processes must be started again, under new rules."""
        return False

    def release(self, workspace: Workspace) -> None:
        """Once its processes have ended."""

    def root_of(self, workspace: Workspace) -> Path:
        """Where the copy is, as a run sees it."""
        return workspace.root

    def pid_of(self, process: "Popen[bytes]", pid: int) -> int:
        """Our number for what `process` or one of its descendants calls `pid`."""
        return pid

    def with_keepers(self, pids: Collection[int]) -> Collection[int]:
        """These processes, and those without which they would end."""
        return pids


class Wrapper(Popen):  # type: ignore[type-arg]
    """A sandbox's own process, which passes on a signal as 128 and its number."""

    def poll(self) -> int | None:
        status = super().poll()
        return None if status is None else self.meaning(status)

    def wait(self, timeout: float | None = None) -> int:
        return self.meaning(super().wait(timeout))

    def meaning(self, status: int) -> int:
        return 128 - status if os.name == "posix" and 128 < status < 128 + signal.NSIG else status
