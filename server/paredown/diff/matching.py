"""difflib's opcodes and groups, over rapidfuzz's alignment, which is fast on long sequences."""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher

_MOST_PAIRS = 10**9
"""Beyond this, the time must follow the number of differences, and not the square of the length."""


class Matcher(SequenceMatcher[Hashable]):
    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, (), ())
        # rapidfuzz compares hashes, which may collide. Numbers cannot.
        numbers: dict[Hashable, int] = {}
        self._old, self._new = (
            [numbers.setdefault(x, len(numbers)) for x in s] for s in (old, new)
        )

    def get_matching_blocks(self) -> list[Match]:
        from rapidfuzz.distance import (  # slow to import, and most jobs never diff
            Indel,
            Levenshtein,
        )

        old, new = self._old, self._new
        if len(old) * len(new) <= _MOST_PAIRS:
            edits = Indel.editops(old, new)
        else:
            edits = Levenshtein.editops(old, new, score_hint=abs(len(old) - len(new)))
        return [Match(block.a, block.b, block.size) for block in edits.as_matching_blocks()]
