"""What runs showed about a failure, and how far a candidate that still fails can be believed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from paredown.core.version import Place
from paredown.syntax.parsed import ParsedFile

FilesWith = Callable[[bytes], Iterable[tuple[ParsedFile, bool]]]
"""The project's files that may define a name, and whether each is code of the tests."""


class Strictness(Enum):
    """How much must stay, given what vouches for a candidate."""

    FULL = "nothing vouches for it, so all that could bear on the failure stays"
    CRASH = "as FULL, but the failure is wrong whatever the data, so data may shrink"
    BASELINE = "a passing version vouches for it"
    SHORT = "nothing vouches for it, and only the best suspects stay"
    UNVERIFIED = "the user gave their own idea of the failure"

    @property
    def keeps_the_slice(self) -> bool:
        return self in (Strictness.FULL, Strictness.CRASH)


class Effect(Enum):
    """What a line of a test was seen to do, or what a function could."""

    WATCHED = "watched"
    """Then it did nothing but what the others say."""
    RUNS_CODE = "runs code"
    """That of the project or a library, other than the language's own."""
    CHECKS = "checks"
    READS_HIDDEN = "reads hidden"
    """A file, or the environment."""
    WRITES_OWN = "writes own"
    """Something that the test's variables lead to."""
    WRITES_GIVEN = "writes given"
    """Something that its fixtures or `self` lead to."""
    WRITES_HIDDEN = "writes hidden"
    """Something that modules, classes or closures hold, a file, or a connection."""
    UNKNOWN = "unknown"
    """It calls a function that could not be read."""


WRITES = frozenset({Effect.WRITES_OWN, Effect.WRITES_GIVEN, Effect.WRITES_HIDDEN})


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
    places: Mapping[tuple[str, int], frozenset[bytes]] = field(default_factory=dict)
    """For such a line: the writes that its effects leave out, since they may not matter.

    A name is that of the test's variable which first led to what was written. `#` starts the number
    of a hidden field that was given another value, and `+` that of one which had none.
    """
    files_with: FilesWith = lambda _: ()
    own_modules: frozenset[bytes] | None = None
    """The words in the names of the project's modules that were loaded."""
    lifetimes_matter: bool = False
    """The test or the code that it loads may notice when an object is freed."""
    is_assertion: bool = True
    message: str = ""
    """The failure's."""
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
