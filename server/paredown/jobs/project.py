"""The project that a request is about: what can be known without copying or running anything."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from paredown.analysis.rows import Rows, rows_on_line
from paredown.core.encoding import encode_like
from paredown.core.errors import Location, bad_input
from paredown.core.test_id import TestId
from paredown.core.version import Source, Version
from paredown.jobs.configuration import load_options
from paredown.jobs.options import Options
from paredown.jobs.requests import Aimed
from paredown.languages.registry import parse
from paredown.languages.tests import found_on_line
from paredown.sandbox.git import Repository
from paredown.sandbox.windows import split_command
from paredown.syntax.faults import first_fault

_LARGEST_TEST_FILE = 8 * 2**20


@dataclass(frozen=True)
class Project:
    """Paths are from the root."""

    root: Path
    directory: str
    options: Options
    repository: Repository | None
    unsaved: dict[str, bytes]
    file: str = ""
    """The test's, unless it is a command that fails."""
    command: Sequence[str] = ()
    inputs: Sequence[str] = ()
    """The files that `paredown file` reduces."""
    is_reduced_whole: bool = False
    """Whether any file may be deleted, as by `paredown project`."""
    lists_failures: bool = False
    """Whether the first run must show all of the test's cases that fail."""

    @classmethod
    def of(cls, request: Aimed) -> "Project":
        directory = Path(request.directory).resolve()
        repository = Repository.around(directory)
        root = repository.root if repository else directory
        unsaved = {
            path: encode_like(text, _saved(root / path))
            for name, text in request.buffers.items()
            if (path := _from_root(root, Path(name)))
        }
        file = request.file and _from_root(root, directory / request.file)
        if request.file and file not in unsaved:
            _check_test_file(directory / request.file, request.file)
        if request.file and not file:
            raise bad_input(
                "outside-project",
                f"{request.file} is outside the project {root}.",
                "Run paredown from its own.",
                in_editor="Open its own project's folder.",
            )
        options = load_options(request.options, directory, root)
        here = directory.relative_to(root).as_posix()
        project = cls(root, here, options, repository, unsaved, file or "", request.command)
        return replace(project, lists_failures=request.choose)

    @property
    def baseline_command(self) -> list[str]:
        return split_command(self.options.baseline_command or "")

    def path_of(self, given: str) -> str | None:
        """From the root, for a path as the user gave it; None if it is outside."""
        return _from_root(self.root, self.root / self.directory / given)

    def read(self, path: str) -> bytes:
        return self.unsaved[path] if path in self.unsaved else (self.root / path).read_bytes()

    def requested(self, request: Aimed) -> Version:
        """The files as they are, with the test that is asked for. One with no name stands for the
        file's first that fails."""
        if not self.file:
            return self.version()
        if request.line is None:
            return self.version(TestId(self.file, request.name or ""))
        if found := found_on_line(self.file, self.read(self.file), request.line):
            return self.version(TestId(self.file, found.name))
        if rows := self.rows_for(request):  # of a table that stands apart
            name = rows.tests[0].found.name if len(rows.tests) == 1 else ""
            return self.version(TestId(self.file, name))
        cause = f"Line {request.line} of {self.file} is not inside a test."
        if fault := first_fault(parse(self.file, Source.original(self.read(self.file)))):
            raise bad_input(
                "no-such-test",
                f"{self.file} does not parse (line {fault.line}: {fault.what}), so no test is "
                f"found at line {request.line}.",
                "Correct that first.",
                place=Location(str(self.root / self.file), fault.line),
            )
        raise bad_input("no-such-test", cause, "Pick a line of one.")

    def rows_for(self, request: Aimed) -> Rows | None:
        if request.line is None or not self.file:
            return None
        return rows_on_line(parse(self.file, Source.original(self.read(self.file))), request.line)

    def version(self, *tests: TestId) -> Version:
        paths = filter(None, (self.file, *self.inputs))
        return Version({path: Source.original(self.read(path)) for path in paths}, tests)


def _from_root(root: Path, file: Path) -> str | None:
    """The last link is not followed: it is the file that the user means."""
    real = file.resolve() if file.name == ".." else file.parent.resolve() / file.name
    if not real.is_relative_to(root):
        return None
    found = root
    for name in real.relative_to(root).parts:
        found /= _as_on_disk(found, name)
    return found.relative_to(root).as_posix()


def _as_on_disk(folder: Path, name: str) -> str:
    """macOS and Windows find a file by other spellings too, but a snapshot does not."""
    try:
        status, names = os.lstat(folder / name), os.listdir(folder)
        same = (each for each in names if os.path.samestat(os.lstat(folder / each), status))
        return name if name in names else next(same, name)
    except (OSError, ValueError):
        return name


def _saved(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def _check_test_file(file: Path, given: str) -> None:
    if not file.is_file():
        problem = "is a folder" if file.is_dir() else "does not exist"
        raise bad_input(
            "no-such-file",
            f"{given} {problem}.",
            "Name a test as FILE::NAME, FILE:LINE or FILE."
            + f" To sort its failures by cause, run `paredown triage {given}`." * file.is_dir(),
            in_editor="Open the file that has the test.",
        )
    if file.stat().st_size > _LARGEST_TEST_FILE:
        message = f"{given} is larger than 8 MiB, the limit. Move the test to a file of its own."
        raise bad_input("too-large", message)
