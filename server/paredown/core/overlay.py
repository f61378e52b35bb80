"""Files that are laid over a copy of the project."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class WithMode(NamedTuple):
    text: bytes
    """For a link, where it leads."""
    mode: int


Overlay = Mapping[str, bytes | WithMode | Path | None]
"""By path from the root: a file's text, a file to take it from, or None to delete it."""


@dataclass(frozen=True)
class Layer:
    """An overlay that many runs share. Its name stands for it in cache keys and messages."""

    name: str = ""
    files: Overlay = field(default_factory=dict, repr=False, compare=False)
    label: str = field(default="", repr=False, compare=False)
    """For people: "on HEAD (1a2b3c4)"."""
    python: Path | None = field(default=None, repr=False)
    """The interpreter that runs it, if not the project's."""
    import_roots: tuple[str, ...] = field(default=(), repr=False)
    """Where that is to find the project's modules, whether or not they are installed for it."""

    @classmethod
    def of(cls, files: Overlay) -> "Layer":
        """Name it by its content."""
        return cls(hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16], files)
