"""What a run tries to do to a file or a service, and how a refusal of that reads in its output."""

import re
from collections.abc import Container, Iterator
from enum import Enum
from typing import NamedTuple

UNNAMED = "a file"
"""The target of a refusal whose message has no path."""


class Verb(Enum):
    CREATE = "create"
    OPEN = "open"
    """For writing in place, as a lock or a database is opened."""
    WRITE = "write to"
    """To overwrite, truncate or append."""
    ATTRIBUTES = "change the attributes of"
    REPLACE = "replace"
    DELETE = "delete"
    ABANDON = "not put back"
    """It has ended with a change that the original undoes."""
    CONNECT = "connect to"
    CLAIM = "claim"
    """What the machine has only one of, and is no file: a port, a device, a key of System V."""


class Attempt(NamedTuple):
    verb: Verb
    target: str
    """A path without links, as the run sees it; or HOST:PORT."""
    exists: bool = True

    def __str__(self) -> str:
        verb = Verb.WRITE if self.verb is Verb.OPEN else self.verb
        return f"{verb.value} {self.target}"

    @property
    def changes_its_folder(self) -> bool:
        return self.verb in (Verb.CREATE, Verb.REPLACE, Verb.DELETE)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "/"


def within(path: str, places: Container[str]) -> bool:
    """Whether it is one of the places, or lies below one."""
    while path not in places:
        if path == "/":
            return False
        path = folder_of(path)
    return True


def refused_paths(output: str, error: str) -> Iterator[str]:
    """The path before or after each mention of the system's `error`."""
    for found in re.finditer(re.escape(error), output, re.IGNORECASE):
        after = re.match(r"[:,] (?:\w+ )?'(/[^'\n]*)'", output[found.end() : found.end() + 1000])
        before = re.search(
            r"""(?<![\w.])(/[^\s:'"]*)['"]?(?:: | \()\Z""",
            output[max(0, found.start() - 1000) : found.start()],
        )
        yield named[1] if (named := after or before) else UNNAMED
