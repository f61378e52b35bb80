"""Confines runs with bubblewrap: the system as it is, but read-only."""

import contextlib
import itertools
import os
import re
import shutil
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from subprocess import Popen
from weakref import WeakValueDictionary

import psutil

from paredown.core.errors import NOT_STARTED, system_error
from paredown.sandbox import processes
from paredown.sandbox.confinement import ProcessStart, Wrapper
from paredown.sandbox.guard import Cell, Guard
from paredown.sandbox.landlock import keep_signals_in
from paredown.sandbox.policy import Policy
from paredown.sandbox.sandbox import Sandbox
from paredown.sandbox.workspace import Workspace

_COMMAND = 2
"""Its process id in the sandbox. The first process there is bubblewrap's."""
_NOBODY = 2**22
"""No process on Linux has a higher id."""
_RESOLVERS = ("/run/systemd/resolve", "/etc/resolv.conf")
"""The second is often a link into /run."""


class Bubblewrap(Guard):
    """Processes, devices and the network are the machine's, so build servers and GPUs work."""

    name = "bubblewrap"
    has_views = True

    def __init__(self, policy: Policy, scratch: Path) -> None:
        super().__init__(policy, scratch)
        self._program = os.path.realpath(found) if (found := shutil.which("bwrap")) else ""
        self._wrappers: WeakValueDictionary[int, _Wrapper] = WeakValueDictionary()

    def self_test(self) -> str | None:
        return super().self_test() if self._program else "`bwrap` is not on PATH"

    def restrict(self, cell: Cell) -> None:
        keep_signals_in()

    def spawn(self, cell: Cell, start: ProcessStart) -> "Popen[bytes]":
        workspace = cell.workspace
        self.check_program(workspace, start)
        mounts = [
            ["--ro-bind", "/", "/"],
            *(["--ro-bind-try", source, place] for place, source in cell.views.read_only.items()),
            *self._mounts(cell),
            *(["--bind", str(source), place] for place, source in cell.views.stand_ins.items()),
            *(["--bind-try", path, path] for path in (*cell.rules.writable, str(workspace.home))),
        ]
        mounts.sort(key=lambda mount: mount[-1])  # a folder before what is in it
        command = [self._program, *self._options(cell), *itertools.chain(*mounts)]
        command += ["--chdir", str(start.cwd), "--", *start.command]
        process = processes.start(
            command, workspace.home, start.env, workspace.log, start.fds, _Wrapper
        )
        assert isinstance(process, _Wrapper)
        process.workspace, self._wrappers[process.pid] = workspace, process
        return process

    def is_setting_up(self, thread: int) -> bool:
        try:
            return os.readlink(f"/proc/{thread}/exe") == self._program
        except OSError:
            return False

    def pid_of(self, process: "Popen[bytes]", pid: int) -> int:
        return process.pid if pid in self._started_by(process.pid) else pid

    def with_keepers(self, pids: Collection[int]) -> Collection[int]:
        return [*pids, *(command for pid in pids for command in self._started_by(pid))]

    def _options(self, cell: Cell) -> list[str]:
        """Root keeps its other rights, as in the user's own run."""
        network = ["--unshare-net"] if cell.rules.offline and not self.is_monitored else []
        return ["--cap-drop", "CAP_SYS_ADMIN", *network]

    def _mounts(self, cell: Cell) -> list[list[str]]:
        """The last word of each is its place."""
        kinds = {"/dev": "--dev-bind", "/dev/shm": "--ro-bind-try", "/proc": "--bind"}
        return [[kind, place, place] for place, kind in kinds.items()]

    def _started_by(self, pid: int) -> list[int]:
        return wrapper.children if (wrapper := self._wrappers.get(pid)) else []


class BubblewrapSandbox(Sandbox, Bubblewrap):
    """For --sandbox bwrap. Each run also has its own processes, devices, /run and network."""

    def spawn(self, cell: Cell, start: ProcessStart) -> "Popen[bytes]":
        env = {**start.env, "XDG_CACHE_HOME": str(self.cache)}
        return super().spawn(cell, ProcessStart(start.command, start.cwd, env, start.fds))

    def own(self, workspace: Workspace) -> list[Path]:
        return [*super().own(workspace), Path("/run"), Path("/dev")]

    def pid_of(self, process: "Popen[bytes]", pid: int) -> int:
        if pid == _COMMAND:
            return process.pid
        return _by_their_own_pids(process.pid).get(pid, _NOBODY + pid)  # it may have ended

    def with_keepers(self, pids: Collection[int]) -> Collection[int]:
        inside = _by_their_own_pids(next(iter(pids))) if pids else {}
        return [*pids, *(ours for theirs, ours in inside.items() if theirs <= _COMMAND)]

    def _options(self, cell: Cell) -> list[str]:
        # --die-with-parent goes by the thread that started it, which lasts as long as the cell.
        network = ["--share-net"] if self.network else []
        return ["--unshare-all", *network, "--die-with-parent", "--cap-drop", "ALL"]

    def _mounts(self, cell: Cell) -> list[list[str]]:
        resolvers = map(os.path.realpath, _RESOLVERS if self.network else ())
        return [
            ["--dev", "/dev"],
            ["--proc", "/proc"],
            # A read-only socket can still be used, and the system's services have theirs in /run.
            ["--tmpfs", "/run"],
            *(["--ro-bind-try", path, path] for path in ("/run/current-system", *resolvers)),
            ["--tmpfs", str(self.original.parent)],
            ["--ro-bind", str(self.project), str(self.original)],
            ["--bind", str(cell.workspace.root), str(self.project)],
        ]


class _Wrapper(Wrapper):
    workspace: Workspace | None = None

    @cached_property
    def children(self) -> list[int]:
        """The command's process. Ask only once that has been heard from."""
        return processes.children_of(self.pid)

    def meaning(self, status: int) -> int:
        """bubblewrap's own complaint must not be taken for the command's failure."""
        said = self.workspace.log_tail().strip() if self.workspace and status == 1 else ""
        if said.startswith("bwrap: execvp "):
            return 127
        if said.startswith("bwrap: "):
            self.workspace = None
            message = f"bubblewrap cannot start a run: {said}. Put that right, and try again."
            raise system_error(NOT_STARTED, message)
        return super().meaning(status)


def _by_their_own_pids(wrapper: int) -> dict[int, int]:
    found = {}
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(wrapper).children(recursive=True):
            with contextlib.suppress(OSError):
                status = Path(f"/proc/{child.pid}/status").read_bytes()
                if pids := re.search(rb"(?m)^NSpid:\s+\d+\s+(\d+)", status):
                    found[int(pids[1])] = child.pid
    return found
