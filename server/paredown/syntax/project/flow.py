"""The statements that could bear on an exception, followed by name across all the files."""

import re
from collections import defaultdict
from collections.abc import Sequence

from paredown.syntax.project.outline import Piece

_TOO_COMMON = frozenset(
    b"self cls this super len str int list dict range isinstance String List err nil".split()
)
_ONLY_REPORTS = re.compile(
    rb"(?:print(?:ln|f)?!?|puts|cat|echo|console\.\w+|System\.(?:out|err)\.\w+|fmt\.Print\w*"
    rb"|(?:log|logger|logging|LOG)\.\w+)[ (]"
)
_YIELD_LAST = ("rust", "r", "ruby")
"""In these a function's last expression is its value."""
_LEAVES = re.compile(rb"(?:return|raise|throw|yield|break|continue)\b")


def bearing_on(failing: Sequence[Piece], reached: Sequence[Piece]) -> list[Piece]:
    """Those that share a name with the failing ones, or with one that does; and what they return.

    Without the statement that stores a value, its look-up raises the same error as with the bug.
    """
    by_word: dict[bytes, list[Piece]] = defaultdict(list)
    for piece in reached:
        if _ONLY_REPORTS.match(text := piece.text):
            continue
        words = set(piece.words)
        if function := _function_around(piece):
            is_last = piece is function.children[-1] and piece.file.language.name in _YIELD_LAST
            # What a function does to its parameters, it does to its caller's values.
            if is_last or _LEAVES.match(text) or words & function.words - _TOO_COMMON:
                words |= function.defines
        for word in words:
            by_word[word].append(piece)

    found, pending = dict[Piece, None](), list(failing)
    while pending:
        if (piece := pending.pop()) not in found:
            found[piece] = None
            pending += [piece.parent] if piece.parent else []
            is_definition = piece.defines and (piece.body or piece.is_class)
            for word in sorted((piece.defines if is_definition else piece.words) - _TOO_COMMON):
                pending += by_word.pop(word, ())
    return list(found)


def _function_around(piece: Piece) -> Piece | None:
    return next((outer for outer in piece.lineage() if outer.function != piece.function), None)
