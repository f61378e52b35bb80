"""A workspace that one run at a time has to itself, and what stays alive there between runs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import Popen
from typing import Protocol, TypeVar, cast

from paredown.core import jsontext
from paredown.core.overlay import Overlay
from paredown.sandbox import processes
from paredown.sandbox.confinement import Confinement, ProcessStart
from paredown.sandbox.processes import Ending, Limits, Watch
from paredown.sandbox.workspace import Workspace

T = TypeVar("T")


class Server(Protocol):
    """A warm worker or a build server."""

    @property
    def pids(self) -> Collection[int]:
        """These are spared when a run's leftovers are ended."""

    def close(self) -> None: ...


class Memory:
    """One instance of each class that is asked for.

    Adapters hold no state, so what they learn to make later runs quicker is kept here.
    """

    def __init__(self) -> None:
        self._instances: dict[type, object] = {}

    def __getitem__(self, kind: type[T]) -> T:
        return cast(T, self._instances.get(kind) or self._instances.setdefault(kind, kind()))


@dataclass(eq=False)
class RunSlot:
    workspace: Workspace
    confinement: Confinement
    scratch: Path
    """A folder that lasts as long as the job."""
    shared: Memory
    """That of all the job's slots."""
    own: Memory = field(default_factory=Memory)
    server: Server | None = None
    runs: int = 0
    holds_resources: bool = False
    """Whether merely starting the runner has taken a port, a thread or a process."""

    # Those of the run that is going

    limits: Limits = field(default_factory=Limits)
    seeds: Mapping[str, str] = field(default_factory=dict)
    """Variables."""
    overlay: Overlay = field(default_factory=dict)
    build_seconds: float = 0
    """The time spent building, where the time limit leaves that out."""

    @property
    def root(self) -> Path:
        """Of the copy. In a sandbox that is also the project's own path, which this prefers."""
        return self.confinement.root_of(self.workspace)

    def lay(self, overlay: Overlay) -> None:
        """Make the copy hold just this over the project, and empty the other folders."""
        self.overlay = overlay
        self.workspace.reset(self.confinement.translated(overlay))

    def write_order(self, order: object) -> Path:
        """Leave instructions where a probe looks for them."""
        (file := self.workspace.home / "order.json").write_bytes(jsontext.encode(order))
        return file

    def start(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], fds: Collection[int] = ()
    ) -> "Popen[bytes]":
        """Start a process behind the write guard. It prints to the workspace's log."""
        variables = {**self.workspace.environment(env), **self.seeds, "PWD": str(cwd)}
        return self.confinement.start(self.workspace, ProcessStart(command, cwd, variables, fds))

    def watch(self, pid: int, grace: float = 0) -> Watch:
        """Hold a process to the run's limits. Its time starts after `grace` seconds."""
        watch = Watch(self.limits, self.workspace.output, pid)
        watch.restart(grace)
        return watch

    def call(
        self, command: Sequence[str], cwd: Path, env: Mapping[str, str], grace: float = 0
    ) -> Ending:
        """Run one process to its end."""
        process = self.start(command, cwd, env)
        return self.watch(process.pid, grace).until(lambda: processes.wait_briefly(process))

    def kill_strays(self) -> None:
        spared = self.confinement.with_keepers(self.server.pids) if self.server else ()
        self.workspace.kill_strays(spared)

    def close_server(self) -> None:
        if self.server:
            self.server.close()
            self.server = None

    def close(self) -> None:
        self.close_server()
        self.confinement.release(self.workspace)
