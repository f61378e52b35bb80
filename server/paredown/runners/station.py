"""A workspace that one run at a time has to itself, and what stays alive there between runs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from typing import Protocol

from paredown.gate.outcome import Side
from paredown.sandbox import processes
from paredown.sandbox.confinement import Confinement, Start
from paredown.sandbox.processes import Ending, Limits, Watch
from paredown.sandbox.workspace import Workspace


class Resident(Protocol):
    """A warm worker or a build server."""

    @property
    def pids(self) -> Collection[int]:
        """These are spared when a run's leftovers are ended."""

    def close(self) -> None: ...


@dataclass(eq=False)
class Station:
    workspace: Workspace
    limits: Limits
    side: Side | None
    """None for the fresh copy of a plain run."""
    seeds: dict[str, str]
    """Variables."""
    confinement: Confinement
    runs: int = 0
    resident: Resident | None = None

    @property
    def root(self) -> Path:
        """Of the copy. In a sandbox that is also the project's own path, which this prefers."""
        return self.confinement.root_of(self.workspace)

    def start(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], fds: Collection[int] = ()
    ) -> "Popen[bytes]":
        """Every process that runs the project starts here. It prints to the workspace's log."""
        variables = self.workspace.environment(env) | self.seeds | {"PWD": str(cwd)}
        return self.confinement.start(self.workspace, Start(command, cwd, variables, fds))

    def call(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], grace: float = 0
    ) -> Ending:
        """Run one process within the limits. Its time starts after `grace` seconds."""
        process = self.start(command, cwd, env)
        watch = Watch(self.limits, self.workspace.output, process.pid)
        watch.restart(grace)
        return watch.until(lambda: processes.wait_briefly(process))

    def kill_strays(self) -> None:
        spared = self.confinement.with_keepers(self.resident.pids) if self.resident else ()
        self.workspace.kill_strays(spared)

    def close(self) -> None:
        if self.resident:
            self.resident.close()
            self.resident = None

    def retire(self) -> None:
        """For good."""
        self.close()
        self.confinement.release(self.workspace)
