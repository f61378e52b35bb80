"""Runs in bubblewrap: the system as it is, but read-only, and with no network."""

import contextlib
import errno
import os
import re
import shutil
import subprocess
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import Popen

import psutil

from paredown.errors import bad_input
from paredown.sandbox import processes
from paredown.sandbox.confinement import Sandbox, Start, Wrapper
from paredown.sandbox.workspace import Workspace

_COMMAND = 2
"""Its process id inside. The first process there is bubblewrap's."""
_NOBODY = 2**22
"""No process on Linux has a higher id."""
_SYSTEM = (
    "--unshare-all --die-with-parent --cap-drop ALL --ro-bind / / --dev /dev --proc /proc "
    # A read-only socket can still be used, and the system's services have theirs in /run.
    "--tmpfs /run --ro-bind-try /run/current-system /run/current-system"
)
_RESOLVERS = ("/run/systemd/resolve", "/etc/resolv.conf")
"""The second is often a link into /run."""


class Bubblewrap(Sandbox):
    def __init__(self, project: Path, scratch: Path, network: bool) -> None:
        super().__init__(project, scratch, network)
        if not (program := shutil.which("bwrap")):
            message = "--sandbox bwrap needs `bwrap`, which is not on PATH. Install bubblewrap."
            raise bad_input("no-sandbox", message)
        self._common = [program, *_SYSTEM.split(), *(_network() if network else ())]
        # --die-with-parent goes by the thread that started it, so that must last as long as we do.
        self._starter = ThreadPoolExecutor(1)
        self._common += ["--bind", str(scratch), str(scratch), "--tmpfs", str(self.original.parent)]
        self._common += ["--ro-bind", str(project), str(self.original)]
        trial = subprocess.run(
            [*self._common, "true"], stdin=subprocess.DEVNULL, capture_output=True
        )
        if trial.returncode:
            raise bad_input(
                "no-sandbox",
                f"bubblewrap cannot start here: {trial.stderr.decode(errors='replace').strip()}. "
                "Allow user namespaces, or use --sandbox podman or docker.",
            )

    def start(self, workspace: Workspace, start: Start) -> "Popen[bytes]":
        self._check_program(workspace, start)
        place = ["--bind", str(workspace.root), str(self.project), "--chdir", str(start.cwd)]
        env = {**start.env, "XDG_CACHE_HOME": str(self.cache)}
        command = [*self._common, *place, "--", *start.command]
        arguments = command, workspace.home, env, workspace.log, start.fds, Wrapper
        return self._starter.submit(processes.start, *arguments).result()

    def pid_of(self, process: "Popen[bytes]", pid: int) -> int:
        if pid == _COMMAND:
            return process.pid
        return _by_their_own_pids(process.pid).get(pid, _NOBODY + pid)  # it may have ended

    def with_keepers(self, pids: Collection[int]) -> Collection[int]:
        inside = _by_their_own_pids(next(iter(pids))) if pids else {}
        return [*pids, *(ours for theirs, ours in inside.items() if theirs <= _COMMAND)]

    def _check_program(self, workspace: Workspace, start: Start) -> None:
        """Else bubblewrap's complaint would be taken for the command's failure."""
        name = start.command[0]
        if os.sep in name and (file := start.cwd / name).is_relative_to(self.project):
            name = str(workspace.root / file.relative_to(self.project))
        elif os.sep in name:
            name = str(file)
        if not shutil.which(name, path=start.env.get("PATH")):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), start.command[0])


def _network() -> list[str]:
    places = map(os.path.realpath, _RESOLVERS)
    return ["--share-net", *(word for place in places for word in ("--ro-bind-try", place, place))]


def _by_their_own_pids(wrapper: int) -> dict[int, int]:
    found = {}
    with contextlib.suppress(psutil.Error):
        for child in psutil.Process(wrapper).children(recursive=True):
            with contextlib.suppress(OSError):
                status = Path(f"/proc/{child.pid}/status").read_bytes()
                if pids := re.search(rb"(?m)^NSpid:\s+\d+\s+(\d+)", status):
                    found[int(pids[1])] = child.pid
    return found
