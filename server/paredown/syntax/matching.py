"""difflib's matcher, in a time that follows the length of its sequences and not its square."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher

_EXACT_PAIRS = 1_000_000
"""With more pairs of items than this, an exact match could take minutes."""


class Matcher(SequenceMatcher[Hashable]):
    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        old, new = self._old, self._new
        anchors = _anchors(old, new) if len(old) * len(new) > _EXACT_PAIRS else []
        blocks: list[Match] = []
        i = j = 0
        for a, b in [*anchors, (len(old), len(new))]:
            is_large = (a - i) * (b - j) > _EXACT_PAIRS
            inner = SequenceMatcher(None, old[i:a], new[j:b], is_large).get_matching_blocks()
            found = [Match(i + m.a, j + m.b, m.size) for m in inner[:-1]]
            for match in found + [Match(a, b, 1)] * (a < len(old)):
                last = blocks[-1] if blocks else None
                if last and (last.a + last.size, last.b + last.size) == match[:2]:
                    blocks[-1] = last._replace(size=last.size + match.size)
                else:
                    blocks.append(match)
            i, j = a + 1, b + 1
        return [*blocks, Match(len(old), len(new), 0)]


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """As in a patience diff: the most items that stand once in each, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if in_old[item] == in_new[item] == 1}
    ends: list[int] = []
    earlier: dict[int, tuple[int, int]] = {}
    for a, b in ((a, places[item]) for a, item in enumerate(old) if item in places):
        length = bisect_left(ends, b)
        earlier[b] = a, ends[length - 1] if length else -1
        ends[length : length + 1] = [b]
    chain, b = [], ends[-1] if ends else -1
    while b >= 0:
        chain.append((earlier[b][0], b))
        b = earlier[b][1]
    return chain[::-1]
