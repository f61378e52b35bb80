"""What runs showed about a failure, and how far a candidate that still fails can be believed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from paredown.core.version import Place


class Strictness(Enum):
    """How much must stay, given what vouches for a candidate."""

    FULL = "nothing vouches for it, so all that could bear on the failure stays"
    CRASH = "as FULL, but the failure is wrong whatever the data, so data may shrink"
    BASELINE = "a passing version vouches for it"
    UNVERIFIED = "the user asked for a deeper cut, or gave their own idea of the failure"

    @property
    def keeps_the_slice(self) -> bool:
        return self in (Strictness.FULL, Strictness.CRASH)


class Effect(Enum):
    """What a line of a test was seen to do."""

    RUNS_PROJECT = "runs the project"
    MAY_STORE = "may store"
    """It ran more of the project than a comparison does: a property, a lookup, an iterator."""
    USES_HIDDEN_STATE = "uses hidden state"
    """Shared containers, global variables, the environment, files or connections."""


@dataclass(frozen=True)
class Observations:
    failing: tuple[Place, ...] = ()
    """The statements that were running at the failure, the outermost first."""
    case: tuple[Place, ...] = ()
    """The rows of parameter tables that make up the target."""
    ran: Mapping[str, frozenset[int]] | None = None
    """For each file, the original offset of the first word on each line that ran.

    None if the run was not traced.
    """
    effects: Mapping[tuple[str, Effect], frozenset[int]] = field(default_factory=dict)
    """Likewise, for each file and effect."""
    fixtures: frozenset[str] = frozenset()
    """Names that the runner looked up for the test."""
    looked_up: frozenset[bytes] = frozenset()
    """Names in a test's file that its fixtures reach for."""
    wanted: Mapping[str, frozenset[bytes]] = field(default_factory=dict)
    """For each file, its names that other files of its package use."""
    values: Mapping[str, str] = field(default_factory=dict)
    """The test's simple variables at the failure, as source text."""
    setters: frozenset[bytes] | None = None
    """Where runs can reach a service: the functions of other files that hold a setting."""
    cleanup_matters: bool = False
    """The run had further errors, which statements after the failing one may have prevented."""
