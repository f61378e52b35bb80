"""What a job can be asked to do."""

from typing import Any

from msgspec import Struct


class _Request(Struct, frozen=True, kw_only=True, tag_field="job"):
    file: str
    """The test file, absolute or relative to `directory`."""
    directory: str
    """Where the user would start the runner. The project root is found from it."""
    options: dict[str, Any] = {}
    """Options by their command-line names. They override the configuration file."""
    buffers: dict[str, str] = {}
    """Unsaved text by absolute path, used in place of what is on disk."""


class Minimize(_Request, frozen=True, kw_only=True, tag="minimize"):
    """Reduce the test `name`, else the one at `line`, else the file's first failing test."""

    name: str | None = None
    line: int | None = None


class RunTests(_Request, frozen=True, kw_only=True, tag="run"):
    """Run the named tests of the file, or all of them, in a private copy. Ends in `Tested`."""

    names: list[str] = []
    result: str | None = None
    """A result folder. Its files are laid over the project, and its test is what runs."""


class AddTest(_Request, frozen=True, kw_only=True, tag="add"):
    """Work out the file with a result's test added beside the original. Ends in `Added`.

    Nothing is written. It is refused unless the new test fails the same way there.
    """

    result: str


Request = Minimize | RunTests | AddTest
