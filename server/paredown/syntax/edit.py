"""Edits are data. Passes only list them; the search decides which to try, and which together."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from paredown.core.test_id import TestId
from paredown.core.version import Patch, Span


class Key(NamedTuple):
    """Names an edit across versions, by a byte of the original that it would take away."""

    path: str
    origin: int
    kind: str


class Nature(Enum):
    """What an edit does to the meaning of a test, which decides where the guards allow it."""

    CUT = "takes something away"
    SAME = "says the same in fewer words"
    DATA = "takes away one record from a list of them"
    COUPLED = "changes an input together with what is expected of it"


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one file, or the dropping of a test from the run."""

    key: Key
    removed: tuple[tuple[Span, str], ...] = ()
    """Nodes, by span and type. Commas, lines and emptied blocks are repaired around them."""
    patches: tuple[Patch, ...] = ()
    dropped_test: TestId | None = None
    weight: int = 1
    nature: Nature = Nature.CUT

    @property
    def path(self) -> str:
        return self.key.path

    @property
    def spans(self) -> list[Span]:
        """What it takes away."""
        return [span for span, _ in self.removed] + [(p.start, p.end) for p in self.patches]

    def joined(self, *others: "Edit", kind: str, nature: Nature) -> "Edit":
        """One edit that does all of these."""
        parts = (self, *others)
        return Edit(
            self.key._replace(kind=kind),
            removed=tuple(node for part in parts for node in part.removed),
            patches=tuple(patch for part in parts for patch in part.patches),
            weight=sum(part.weight for part in parts),
            nature=nature,
        )


class Odds(Enum):
    """How the edits of a batch are likely to fare, and so how to try them."""

    GUESS = "all at once, or not at all"
    LIKELY = "all at once, then by halves"
    UNKNOWN = "by halves when there are many"
    ALONE = "one at a time: they overlap, or mean nothing together"


@dataclass(frozen=True)
class Batch:
    label: str
    edits: Sequence[Edit]
    """In source order."""
    odds: Odds = Odds.UNKNOWN


def by_halves(label: str, edits: Sequence[Edit]) -> list[Batch]:
    """The later half, and then the earlier: so no candidate has all of these edits."""
    half = len(edits) // 2
    return [Batch(label, edits[half:], Odds.LIKELY), Batch(label, edits[:half], Odds.LIKELY)]
