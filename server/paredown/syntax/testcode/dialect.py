"""What the slice and the guards need to know of a language, beyond its `Language` table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

Pattern = re.Pattern[bytes]
NEVER = re.compile(rb"(?!)")


class Role(Enum):
    """What a declaration makes of a name."""

    VALUE = "a variable, a constant or a field"
    PARAMETER = "a value that is handed in"
    DEFINITION = "a function, a type or a module"
    IMPORT = "something from another file"


@dataclass(frozen=True)
class Dialect:
    """Node types are the grammar's. A call's path is its names joined by dots: `t.Errorf`."""

    # Names
    binders: Mapping[str, tuple[tuple[str, Role], ...]]
    """For each node that declares names: the field or type of the children that hold them."""
    scopes: frozenset[str]
    functions: frozenset[str]
    assignments: Mapping[str, str]
    """With the field of what is written to."""
    imports: frozenset[str] = frozenset()
    hoists: bool = False
    """A local name is in scope before its declaration."""
    assigning_declares: bool = False
    gives_last_value: bool = False
    """A function's last expression is its result."""
    methods_apart: bool = False
    """A method and a variable may have the same name."""
    in_strings: Pattern = NEVER
    """Finds the names that a string may use."""
    extensions: Mapping[str, str] = field(default_factory=dict)
    """Definitions that add to a type, with the field that names it."""

    # Calls, by path
    checks: Pattern = NEVER
    inert: Pattern = NEVER
    """Calls of the standard library or the framework that change nothing that a test could see."""
    copies_arguments: bool = False
    expected_first: bool = False
    """In `equal(a, b)`, where neither looks more like it."""

    # Statements, by how their text starts
    set_up: Pattern = NEVER
    tear_down: Pattern = NEVER
    framework_uses: Pattern = NEVER
    """Other definitions that are in use though nothing names them."""

    compiled: bool = False
    """A compiler checks arguments and returns, and an import does nothing by itself."""
    refuses_unused: bool = False
    """An unused variable or import does not compile."""
    suffix: bytes = b"Minimal"
    """For the name of a test that is added beside its original."""
    declaration: bytes = b""
    """How the variable of a loop is declared without the loop."""


def binders(**roles: str) -> dict[str, tuple[tuple[str, Role], ...]]:
    """From `value="type.field type.field"` and the like."""
    found: dict[str, tuple[tuple[str, Role], ...]] = {}
    for role, places in roles.items():
        for kind, _, part in (place.partition(".") for place in places.split()):
            found[kind] = (*found.get(kind, ()), (part, Role[role.upper()]))
    return found


def fields(places: str) -> dict[str, str]:
    return {kind: part for kind, _, part in (place.partition(".") for place in places.split())}


def pattern(*alternatives: bytes) -> Pattern:
    return re.compile(b"|".join(alternatives), re.DOTALL)
