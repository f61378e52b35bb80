"""What the first run taught about the failure, and how that looks in each later version."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TypeVar, cast

from tree_sitter import Node

from paredown.core.version import Place, Span
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.settings import settings

T = TypeVar("T")


class Trust(Enum):
    """How far a candidate that still fails can be believed, and so how much may be cut."""

    BASELINE = "a passing version vouches for it"
    FLOW = "nothing vouches for it, so all that could bear on the failure stays"
    CRASH = "as FLOW, but the failure is wrong whatever the data, so data may shrink"
    UNVERIFIED = "the user asked for a deeper cut, or gave their own idea of the failure"


class Deed(Enum):
    """What a line of a test was seen to do."""

    RUNS_PROJECT = "runs the project"
    MAY_STORE = "may store"
    """It ran more of the project than a comparison does: a property, a lookup, an iterator."""
    USES_HIDDEN_STATE = "uses hidden state"
    """Shared containers, global variables, the environment, files or connections."""


@dataclass(frozen=True)
class Focus:
    trust: Trust = Trust.BASELINE
    failing: tuple[Place, ...] = ()
    """The statements that were running at the failure, the outermost first."""
    case: tuple[Place, ...] = ()
    """The rows of parameter tables that make up the target."""
    ran: Mapping[str, frozenset[int]] | None = None
    """For each file, the original offset of the first word on each line that ran."""
    deeds: Mapping[tuple[str, Deed], frozenset[int]] = field(default_factory=dict)
    """Likewise, for each file and deed."""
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


@dataclass(frozen=True)
class Subject:
    """One file of one version, with the focus on it. This is all that a pass sees."""

    file: ParsedFile
    focus: Focus
    tests: tuple[str, ...] = ()
    """The names of its tests that run, in order."""
    wanted: frozenset[bytes] = frozenset()
    """The words that other files use, and so may be looking for in this one."""

    def fact(self, find: Callable[["Subject"], T]) -> T:
        """`find(self)`, worked out once."""
        if find not in self._facts:
            self._facts[find] = find(self)
        return cast(T, self._facts[find])

    @cached_property
    def _facts(self) -> dict[object, object]:
        return {}

    @cached_property
    def failing(self) -> list[Node]:
        """The failing statements that are in this file, the outermost first."""
        last_bytes = [(end - 1, end) for _, end in self._now(self.focus.failing)]
        return list(dict.fromkeys(map(self.file.statement_at, last_bytes)))

    @cached_property
    def case(self) -> list[Span]:
        return self._now(self.focus.case)

    @cached_property
    def settings(self) -> list[Node]:
        """Where runs can reach a service, all that could decide which one."""
        return [] if self.focus.setters is None else settings(self.file, self.focus.setters)

    def never_ran(self, statement: Node) -> bool:
        if self.focus.ran is None:
            return False
        ran = self.focus.ran.get(self.file.path, frozenset())
        start = self.file.line_start(statement.start_byte)
        return ran.isdisjoint(self.file.source.origins[start : statement.end_byte])

    def did(self, deed: Deed, span: Span) -> bool:
        lines = self.focus.deeds.get((self.file.path, deed), frozenset())
        return not lines.isdisjoint(
            self.file.source.origins[self.file.line_start(span[0]) : span[1]]
        )

    def _now(self, places: tuple[Place, ...]) -> list[Span]:
        spans = (self.file.source.now(p.span) for p in places if p.path == self.file.path)
        return [span for span in spans if span]
