"""The statements that could bear on an exception, followed by name across all the files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from paredown.analysis.graph import BackwardSlice
from paredown.analysis.model import Reach
from paredown.analysis.project.outline import Piece
from paredown.analysis.semantics import has_scopes
from paredown.analysis.tokens import tokens_of

_TOO_COMMON = frozenset(
    b"self cls this super len str int list dict range isinstance String List err nil".split()
)
_ONLY_REPORTS = re.compile(
    rb"(?:print(?:ln|f)?!?|puts|cat|echo|console\.\w+|System\.(?:out|err)\.\w+|fmt\.Print\w*"
    rb"|(?:log|logger|logging|LOG)\.\w+)[ (]"
)
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_DOES_MORE = re.compile(
    rb"\b(?:await|yield|next|delete)\b|<<-|\+\+|--|(?s:[^=!<>]=[^=>].*[^=!<>]=[^=>])"
)
"""Finds an effect that is no call, or a second assignment."""
_LEAVES = re.compile(rb"(?:return|raise|throw|yield|break|continue)\b")


def bearing_on(failing: Sequence[Piece], reached: Sequence[Piece]) -> list[Piece]:
    """Those that share a name with the failing ones, or with one that does; and what they return.

    Without the statement that stores a value, its look-up raises the same error as with the bug.
    """
    found = BackwardSlice[Piece](lambda piece: piece.parent, _needs)
    functions = {
        outer for piece in reached if piece.function and (outer := _outermost_function(piece))
    }
    dead = {piece for function in functions for piece in _dead_stores(function)}
    for piece in reached:
        if piece not in dead and not _ONLY_REPORTS.match(piece.text):
            found.supply(piece, _supplies(piece))
    found.keep(failing)
    return list(found.kept)


def _dead_stores(function: Piece) -> Iterator[Piece]:
    """Its statements that only give values to locals which nothing else reads, the last first."""
    pieces = list(function.family())
    mentions = Counter(word for piece in pieces for word in _WORD.findall(_own_text(piece)))
    for piece in sorted(pieces, key=lambda piece: -piece.node.start_byte):
        own = Counter(_WORD.findall(piece.text))
        is_unread = piece.defines and all(mentions[name] == own[name] for name in piece.defines)
        if piece.function and is_unread and _only_computes(piece):
            mentions -= own
            yield piece


def _own_text(piece: Piece) -> bytes:
    return b" ".join(piece.file.text[start:end] for start, end in piece.own_spans)


def _only_computes(piece: Piece) -> bool:
    file, semantics, node = piece.file, piece.semantics, piece.node
    is_result = semantics.gives_last_value and not node.next_named_sibling
    if not has_scopes(file) or piece.body or is_result or _DOES_MORE.search(piece.text):
        return False
    calls = tokens_of(file).calls(node.byte_range)
    return not file.blocks_of(node) and all(
        semantics.reach(file, c) is not Reach.ANYTHING for c in calls
    )


def _outermost_function(piece: Piece) -> Piece | None:
    return next((outer for outer in piece.lineage() if not outer.function), None)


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
