"""How the user would start the failing test or command."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from paredown.sandbox.engines import ENGINES


@dataclass(frozen=True)
class Isolation:
    """The options that say how runs are confined."""

    sandbox: str | None = None
    image: str | None = None
    network: bool = False
    no_write_guard: bool = False
    allow_write: Sequence[str] = ()


@dataclass(frozen=True)
class Launch:
    """Paths are from `root`."""

    root: Path
    directory: str = "."
    file: str = ""
    """The test's. A command has none."""
    command: Sequence[str] = ()
    baseline_command: Sequence[str] = ()
    runner_args: Sequence[str] = ()
    """Those of --runner-arg, for every run and for the command that the user is shown."""
    python: str | None = None
    inputs: Sequence[str] = ()
    """The files that `paredown file` reduces. `{}` in a command stands for the first."""
    paths: Sequence[str] = ()
    """The folders and files to which the user has narrowed a suite."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Those of --env."""
    jobs: int | None = None
    """How many runs may go at once, on the user's word."""
    match: str | None = None
    exit_code: int | None = None
    outputs_differ: bool = False
    """These three are the user's own idea of the failure."""
    isolation: Isolation = field(default_factory=Isolation)
    deletes_code: bool = False
    """Then nothing that an earlier run has built or loaded may stand in for a source file."""
    lists_failures: bool = False
    """Then a test's first run goes on after a case has failed, to show which others do."""
    users_root: Path | None = None
    """Where the user has the project, if `root` is a copy of it on another machine."""

    @property
    def env(self) -> dict[str, str]:
        return {**os.environ, **self.variables}

    @property
    def in_image(self) -> bool:
        """Whether the toolchain is a container's, and so cannot be looked for here."""
        return self.isolation.sandbox in ENGINES

    def runner_args_around(self, *separators: str) -> tuple[list[str], list[str]]:
        """The runner's own, and the rest, from the first of these words on."""
        words = list(self.runner_args)
        at = next((at for at, word in enumerate(words) if word in separators), len(words))
        return words[:at], words[at:]

    def folder_with(self, *names: str) -> PurePosixPath | None:
        """The nearest one around the test's file that has a file of one of these names."""
        folders = PurePosixPath(self.file).parents
        return next((f for f in folders for n in names if (self.root / f / n).is_file()), None)
