"""The project that a request is about, with a runner ready in a private copy of it."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from paredown.errors import bad_input
from paredown.jobs.options import Options, load_options
from paredown.jobs.requests import Request
from paredown.runners.pytest.interpreter import activated, find_interpreter
from paredown.runners.pytest.runner import CAN_FORK, PytestRunner
from paredown.runners.pytest.station import Launch
from paredown.sandbox.git import Repository
from paredown.sandbox.processes import Limits
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.snapshot import Snapshot, take_snapshot
from paredown.syntax.encoding import encode_like
from paredown.syntax.version import Source, Version

_LARGEST_TEST_FILE = 8 * 2**20
_LARGE_PROJECT = 2**30


@dataclass(frozen=True)
class Project:
    """What can be known without copying or running anything."""

    root: Path
    directory: str
    file: str
    options: Options
    repository: Repository | None
    unsaved: dict[str, bytes]

    @classmethod
    def of(cls, request: Request) -> "Project":
        directory = Path(request.directory).resolve()
        given = directory / request.file
        file = given.parent.resolve() / given.name
        repository = Repository.around(directory)
        root = repository.root if repository else directory
        unsaved = {
            buffer.relative_to(root).as_posix(): encode_like(text, _saved(buffer))
            for name, text in request.buffers.items()
            if (buffer := Path(name).parent.resolve() / Path(name).name).is_relative_to(root)
        }
        path = file.relative_to(root).as_posix() if file.is_relative_to(root) else None
        if path not in unsaved:
            _check_test_file(file, request.file)
        if path is None:
            message = f"{file} is outside the project {root}. Run paredown from the test's project."
            raise bad_input("outside-project", message)
        options = load_options(request.options, directory, root)
        return cls(root, directory.relative_to(root).as_posix(), path, options, repository, unsaved)

    def read(self, path: str) -> bytes:
        return self.unsaved[path] if path in self.unsaved else (self.root / path).read_bytes()

    def version(self, *tests: str) -> Version:
        return Version({self.file: Source.original(self.read(self.file))}, tests)


@dataclass(frozen=True)
class Bench:
    """The project, and the means to run it."""

    project: Project
    snapshot: Snapshot
    runner: PytestRunner
    scratch: Path

    @property
    def runs_may_overlap(self) -> bool:
        """A run that waits for its turn uses up its time, so there must be time to spare."""
        options = self.project.options
        roomy = options.timeout is None and not options.hang
        return options.jobs > 1 or (self.runner.starts_harmlessly and roomy)


@contextlib.contextmanager
def open_bench(project: Project, notice: Callable[[str], None]) -> Iterator[Bench]:
    options, root = project.options, project.root
    python = find_interpreter(
        options.python or options.default_python, (root / project.file).parent, root
    )
    # One hash seed throughout keeps sets in one order. Bytecode is written only to the copies.
    env = {"PYTHONHASHSEED": "0", **activated(python, os.environ)}
    env = {name: value for name, value in env.items() if name != "PYTHONDONTWRITEBYTECODE"}
    launch = Launch(python, root, project.directory, project.file, env | options.variables)

    snapshot = take_snapshot(root, options.ignore, needed=project.file)
    if (size := sum(stamp.size for stamp in snapshot.files.values())) > _LARGE_PROJECT:
        notice(
            f"Copying {size / 2**30:.1f} GiB. Leave out what the test does not need with --ignore."
        )
    metadata = project.repository.private_metadata() if project.repository else {}
    with scratch_folder() as scratch:
        base = {**metadata, **project.unsaved}
        runner = PytestRunner(snapshot, base, launch, Limits(options.timeout), scratch)
        runner.warm = CAN_FORK and not options.cold
        runner.take_turns = CAN_FORK and options.jobs == 1
        try:
            yield Bench(project, snapshot, runner, scratch)
        finally:
            runner.close()


def _saved(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def _check_test_file(file: Path, given: str) -> None:
    if not file.is_file():
        problem = "is a folder" if file.is_dir() else "does not exist"
        message = f"{given} {problem}. Name a test as FILE::NAME, FILE:LINE or FILE."
        raise bad_input("no-such-file", message)
    if file.suffix != ".py":
        message = f"{given} is not a Python file. paredown reduces pytest tests: name one of those."
        raise bad_input("unsupported", message)
    if file.stat().st_size > _LARGEST_TEST_FILE:
        message = f"{given} is larger than 8 MiB, the limit. Move the test to a file of its own."
        raise bad_input("too-large", message)
