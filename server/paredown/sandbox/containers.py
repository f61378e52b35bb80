"""Runs in a container of Docker or Podman, a new one for each process."""

import itertools
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from subprocess import Popen

from paredown.core.errors import NOT_STARTED, bad_input, system_error
from paredown.sandbox import processes
from paredown.sandbox.attempts import Attempt
from paredown.sandbox.confinement import ProcessStart, Wrapper
from paredown.sandbox.engines import ask, label_of, note_engine
from paredown.sandbox.guard import Cell
from paredown.sandbox.policy import Policy
from paredown.sandbox.processes import MARKER, memory_limit
from paredown.sandbox.sandbox import Sandbox
from paredown.sandbox.workspace import Workspace

WORKSPACE_GROWTH = 2 * 2**30
_PROCESSES, _OPEN_FILES, _CORES = 512, 4096, 2
_ENGINE_FAILED = (125, 126)
_OURS = Path(__file__).parents[1] / "runners"
"""It holds the code that runs inside a test's process."""
_OF_THIS_MACHINE = frozenset({"PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT"})
_NO_SECRETS = re.compile(
    rf"{MARKER}|HOME|PATH|PWD|TMPDIR|TE?MP|(?:XDG|LD)_\w+|(?:DOCKER|CONTAINER)_(?:HOST|CON\w+)"
)
"""These would mislead the engine's own program, so they are not passed through its environment."""
_ENGINES_ERROR = re.compile(r"^(?:Error|docker): ", re.MULTILINE)
_NOT_FOUND = re.compile(r"catatonit.*failed to exec pid1")
"""Podman's first process says so, and exits with 1."""


class Containers(Sandbox):
    most_growth = WORKSPACE_GROWTH
    name = "a container"

    def __init__(
        self,
        policy: Policy,
        scratch: Path,
        project: Path,
        network: bool,
        engine: str,
        image: str,
        given: Collection[str],
    ) -> None:
        """Of this machine's environment, only the variables named in `given` go inside."""
        if os.name == "nt":
            message = "A container cannot have the project at a Windows path. Run paredown in WSL."
            raise bad_input("no-sandbox", message)
        super().__init__(policy, scratch, project, network)
        self.is_monitored = False
        if not (program := shutil.which(engine)):
            raise bad_input(
                "no-sandbox",
                remedy=f"--sandbox {engine} needs `{engine}`, which is not on PATH. Install it.",
            )
        found = ask(engine, "image", "inspect", "--format", "{{.Id}}", "--", image)
        if found.returncode:
            raise bad_input(
                "no-sandbox",
                f"{engine} does not answer, or has no image {image}: {found.stderr.strip()}\n"
                "Start it, and pull or build the image yourself.",
            )
        self.image, self._given = found.stdout.strip(), given
        self._engine, self._memory, self._numbers = engine, memory_limit(), itertools.count()
        self._program, self._dialect = program, _dialect_of(engine)
        note_engine(scratch, engine)

    def widen(self, refused: list[Attempt], is_original: bool) -> None:
        """Its paths are the image's, and not this machine's."""

    def spawn(self, cell: Cell, start: ProcessStart) -> "Popen[bytes]":
        workspace = cell.workspace
        name, (program, *arguments) = f"{self.scratch.name}-{next(self._numbers)}", start.command
        env = {"HOME": str(self.cache), "XDG_CACHE_HOME": str(self.cache)} | {
            key: value
            for key, value in start.env.items()
            if key in self._given or (value != os.environ.get(key) and key not in _OF_THIS_MACHINE)
        }
        command = [self._program, "run", "--rm", f"--name={name}", *self._restrictions()]
        secrets = {key: value for key, value in env.items() if not _NO_SECRETS.fullmatch(key)}
        command += [f"--env={k}" if k in secrets else f"--env={k}={v}" for k, v in env.items()]
        command += [*self._mounts(cell), f"--workdir={start.cwd}", f"--entrypoint={program}"]
        process = processes.start(
            [*command, str(self.image), *arguments],
            workspace.home,
            {**os.environ, **secrets},
            workspace.log,
            kind=_Client,
        )
        assert isinstance(process, _Client)
        process.container = self._engine, name, workspace
        return process

    def _restrictions(self) -> list[str]:
        return [
            f"--label={label_of(self.scratch)}",
            *("--pull=never", "--init", "--read-only", "--tmpfs=/tmp:rw,exec,size=256m"),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", f"--pids-limit={_PROCESSES}"),
            f"--memory={self._memory}",
            f"--memory-swap={self._memory}",  # the two together
            "--log-driver=none",  # else all output is kept a second time
            f"--cpus={min(_CORES, os.cpu_count() or 1)}",
            f"--ulimit=nofile={_OPEN_FILES}:{_OPEN_FILES}",
            f"--ulimit=fsize={WORKSPACE_GROWTH}:{WORKSPACE_GROWTH}",
            *(() if self.network else ("--network=none",)),
            *self._dialect,
        ]

    def _mounts(self, cell: Cell) -> list[str]:
        workspace = cell.workspace
        writable = (workspace.home, *map(Path, sorted(cell.rules.writable)))
        places = [(path, path, "") for path in writable if not path.is_relative_to(_OURS)]
        places += [(self.project, self.original, ",readonly"), (workspace.root, self.project, "")]
        places += [] if _OURS.is_relative_to(self.project) else [(_OURS, _OURS, ",readonly")]
        return [
            f"--mount=type=bind,{_field('source', source)},{_field('target', target)}{mode}"
            for source, target, mode in places
        ]


def _dialect_of(engine: str) -> list[str]:
    """The options in which the engines differ. `docker` may be Podman under that name."""
    user = f"--user={os.getuid()}:{os.getgid()}"
    if engine == "docker" and "podman" not in ask(engine, "--version").stdout.lower():
        is_rootless = "rootless" in ask(engine, "info", "--format", "{{.SecurityOptions}}").stdout
        return ["--user=0:0" if is_rootless else user]  # there, only root owns the user's files
    return [
        "--userns=keep-id" if os.getuid() else user,
        "--security-opt=label=disable",  # else SELinux would have the user's files relabelled
        "--http-proxy=false",  # else it passes on the proxy variables, passwords and all
        # Its default may be more than it is allowed to set. Docker's would count the whole user.
        f"--ulimit=nproc={_PROCESSES * 8}:{_PROCESSES * 8}",
    ]


class _Client(Wrapper):
    container: tuple[str, str, Workspace] | None = None

    def meaning(self, status: int) -> int:
        """A container outlives a client that is killed."""
        if self.container and (status < 0 or status in _ENGINE_FAILED):
            (engine, name, workspace), self.container = self.container, None
            ask(engine, "kill", name)
            ask(engine, "rm", "--force", name)
            said = workspace.log_tail().strip()
            if status in _ENGINE_FAILED and _ENGINES_ERROR.search(said):
                message = (
                    f"{engine} cannot start a container: {said}\nPut that right, and try again."
                )
                raise system_error(NOT_STARTED, message)
        if self.container and status == 1 and _NOT_FOUND.search(self.container[2].log_tail()):
            return 127
        return super().meaning(status)


def _field(name: str, path: Path) -> str:
    """The option is a line of CSV."""
    field = f"{name}={path}"
    return '"{}"'.format(field.replace('"', '""')) if {",", '"'} & set(field) else field
