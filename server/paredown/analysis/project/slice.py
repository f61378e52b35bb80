"""The statements that could bear on an exception, followed by name across all the files."""

import re
from collections.abc import Sequence

from paredown.analysis.graph import BackwardSlice
from paredown.analysis.project.outline import Piece

_TOO_COMMON = frozenset(
    b"self cls this super len str int list dict range isinstance String List err nil".split()
)
_ONLY_REPORTS = re.compile(
    rb"(?:print(?:ln|f)?!?|puts|cat|echo|console\.\w+|System\.(?:out|err)\.\w+|fmt\.Print\w*"
    rb"|(?:log|logger|logging|LOG)\.\w+)[ (]"
)
_LEAVES = re.compile(rb"(?:return|raise|throw|yield|break|continue)\b")


def bearing_on(failing: Sequence[Piece], reached: Sequence[Piece]) -> list[Piece]:
    """Those that share a name with the failing ones, or with one that does; and what they return.

    Without the statement that stores a value, its look-up raises the same error as with the bug.
    """
    found = BackwardSlice[Piece](lambda piece: piece.parent, _needs)
    for piece in reached:
        if not _ONLY_REPORTS.match(piece.text):
            found.supply(piece, _supplies(piece))
    found.keep(failing)
    return list(found.kept)


def _needs(piece: Piece) -> list[bytes]:
    is_definition = piece.defines and (piece.body or piece.is_class)
    return sorted((piece.defines if is_definition else piece.words) - _TOO_COMMON)


def _supplies(piece: Piece) -> set[bytes]:
    """Its words; and its function's name, if it gives the result or touches a parameter."""
    if not (function := _function_around(piece)):
        return piece.words
    is_result = piece is function.children[-1] and piece.semantics.gives_last_value
    if is_result or _LEAVES.match(piece.text) or piece.words & function.words - _TOO_COMMON:
        return piece.words | function.defines
    return piece.words


def _function_around(piece: Piece) -> Piece | None:
    return next((outer for outer in piece.lineage() if outer.function != piece.function), None)
