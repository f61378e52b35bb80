"""What every reader of a manifest gives."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile

Keys = tuple[str, ...]


class Item(NamedTuple):
    parent: Keys
    keys: Keys
    """From the top. There may be several after the parent's, as in `[tool.poetry]`."""
    edit: Edit
    """It removes the item."""
    value: str = ""
    """What the item names, where its key does not say."""


ItemReader = Callable[[ParsedFile], Iterator[Item]]
