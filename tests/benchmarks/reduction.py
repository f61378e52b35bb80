"""What is observed of one reducer on one case, in the same terms for all of them."""

from dataclasses import dataclass
from typing import NamedTuple


class Step(NamedTuple):
    """The best version so far became smaller."""

    candidates: int
    seconds: float
    visible_bytes: int


@dataclass(frozen=True)
class Reduction:
    result: bytes
    finished: bool
    """False if it was stopped at a cap, or gave up."""
    candidates: int
    seconds: float
    steps: list[Step]
    confirmed_seconds: float | None = None
    """When paredown's confirmed result was on disk. It may go on to look for a short version."""
