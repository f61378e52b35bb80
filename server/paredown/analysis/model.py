"""The values that the analysis works out, and that a language's hooks take and give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.edit import Nature


class Role(Enum):
    """What a declaration makes of a name."""

    VALUE = "a variable, a constant or a field"
    PARAMETER = "a value that is handed in"
    DEFINITION = "a function, a type or a module"
    IMPORT = "something from another file"


class Variable(NamedTuple):
    scope: Node | None
    """None if the file does not declare it, and for a member."""
    text: bytes

    @classmethod
    def member(cls, name: bytes) -> "Variable":
        """One of `this`. It goes by name alone: which class supplies it is decided at run time."""
        return cls(None, b"." + name)

    @property
    def is_member(self) -> bool:
        return self.text.startswith(b".") and self.scope is None


@dataclass(frozen=True, eq=False)
class Binding:
    """A place where a name is declared."""

    text: bytes
    node: Node
    """The name; for an import without one, its path."""
    binder: Node
    role: Role
    scope: Node
    visible_from: int = 0
    is_member: bool = False

    @property
    def start(self) -> int:
        return self.node.start_byte

    @cached_property
    def variable(self) -> Variable:
        return Variable.member(self.text) if self.is_member else Variable(self.scope, self.text)


@dataclass(frozen=True, eq=False)
class Reference:
    """A place where a name is used."""

    node: Node
    variable: Variable
    bindings: tuple[Binding, ...] = ()
    """Those that it may refer to, in source order."""

    @property
    def start(self) -> int:
        return self.node.start_byte

    @property
    def text(self) -> bytes:
        return self.variable.text

    @property
    def role(self) -> Role | None:
        return self.bindings[-1].role if self.bindings else None

    @property
    def expression(self) -> Node:
        """`this.x` for a member; else the name."""
        parent = self.node.parent
        is_dotted = self.variable.is_member and parent and parent.end_byte == self.node.end_byte
        return parent if is_dotted and parent and self.node.prev_sibling else self.node


@dataclass(frozen=True, eq=False)
class Call:
    names: tuple[Node, ...]
    """Of `a.b().c(x)`: a, b and c."""
    path: bytes
    """Those names, joined by dots."""
    arguments: Node
    on_result: bool
    """Its receiver is what another call or a literal gave."""
    first: "Call | None" = None
    """The call with which its chain starts, if that is another."""

    @property
    def name(self) -> bytes:
        return self.path.rpartition(b".")[2]

    @property
    def span(self) -> Span:
        return (self.names[0] if self.names else self.arguments).start_byte, self.arguments.end_byte


class Reach(Enum):
    """What a call can change."""

    NOTHING = auto()
    OPERANDS = auto()
    """Its receiver and its arguments."""
    ANYTHING = auto()


@dataclass(frozen=True)
class FoundTest:
    parts: tuple[str, ...]
    """Its name after those around it. A name may itself hold `::`, so never split `name`."""
    patterns: tuple[str, ...]
    """For each part, an unanchored regular expression for the names that it may have in a run."""
    start: int
    """Byte offset, its decorators, attributes or annotations included."""
    end: int
    name_start: int
    name_end: int
    named_as_test: bool = True
    """False for a function that its runner collects only if it is configured to."""

    @property
    def name(self) -> str:
        """Without file or case: `TestCart::test_total`, `cart::adds %i`, `TestAdd::${tt.name}`."""
        return "::".join(self.parts)

    def runs_as(self, names: Sequence[str]) -> bool:
        """Whether a run could give it, and the groups around it, these names."""
        return len(names) == len(self.parts) and all(map(re.fullmatch, self.patterns, names))


@dataclass(frozen=True)
class Declaration:
    """A test, or a group of them."""

    node: Node
    name_node: Node
    found: FoundTest
    is_test: bool
    parent: "Declaration | None"


@dataclass(frozen=True)
class CaseTable:
    generator: Node
    """The loop, call or function that has a case for each row."""
    rows: tuple[Span, ...] = ()
    """Empty if they are computed."""
    items: tuple[Node, ...] = ()
    """The rows as nodes, unless they are lines of a string."""
    heading: tuple[Span, ...] = ()
    """The line that names the columns."""
    labels: tuple[Node, ...] = ()
    """What lists a name for each row, and so must leave with the other rows."""
    runs_every_row: bool = True
    """Else the runner picks the target's row, and it is no use to search for that."""

    @classmethod
    def of(cls, generator: Node, items: Sequence[Node]) -> "CaseTable":
        return cls(generator, tuple(item.byte_range for item in items), tuple(items))


@dataclass(frozen=True)
class Inlinable:
    """A value, and the places that could have it instead of its name."""

    value: Node
    uses: Sequence[Node]
    removed: Sequence[Node]
    """Its statement, and then whatever else goes with that."""
    nature: Nature = Nature.SAME
