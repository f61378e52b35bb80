"""The one case of a test that a job follows, while the others come and go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from paredown.syntax.focus import Place
from paredown.syntax.testcode import case_index, case_rows, find_tests
from paredown.syntax.version import Source, Span

_NUMBERED_TWIN = re.compile(r"#\d{2,}$")


@dataclass(frozen=True)
class Case:
    name: str
    """`FILE::NAME` as the runner spelled it at first."""
    function: str
    rows: tuple[Place, ...]
    moves: bool
    """Whether the name could come to mean another case, so that only its place tells."""
    position: tuple[int, int]
    """Its index among the cases of the function at first, and their number."""
    twins: tuple[Span, ...] = ()
    """Where the names stood, if the cases are tests that were all given one name."""

    @classmethod
    def learn(
        cls, source: Source, function: str, names: Sequence[str], index: int, ordered: bool
    ) -> "Case":
        """`names` are those of the function's cases; `ordered` if in the order of their rows."""
        (file, _, own), name = function.partition("::"), names[index]
        moves, position = _moves(names, name), (index, len(names))
        namesakes = [test for test in find_tests(file, source.text) if test.name == own]
        if len(namesakes) == len(names) > 1:
            starts = (source.origins[test.name_start] for test in namesakes)
            return cls(name, function, (), True, position, tuple((s, s + 1) for s in starts))
        given = position if ordered or moves else None
        rows = case_rows(file, source, own, position=given, title=name.rpartition("::")[2])
        if moves and case_index(file, source, own, rows) != index:
            rows = ()
        return cls(name, function, rows, moves, position)

    def index_in(self, source: Source, names: Sequence[str]) -> int | None:
        """Which of the function's cases it is in a run of this source, if any."""
        (file, _, own), (first, count) = self.function.partition("::"), self.position
        index: int | None
        if not self.moves:
            index = names.index(self.name) if self.name in names else None
        elif self.twins:
            alive = [source.now(twin) is not None for twin in self.twins]
            index = sum(alive[:first]) if alive[first] else None
        elif self.rows:
            index = case_index(file, source, own, self.rows)
        else:  # nothing tells which of the computed cases went, so none may
            index = first if len(names) == count else None
        return index if index is not None and index < len(names) else None


def _moves(names: Sequence[str], name: str) -> bool:
    """It is shared, or the cases are numbered."""
    if names.count(name) > 1 or _NUMBERED_TWIN.search(name):
        return True
    numbers = [{int(digits) for digits in re.findall(r"\d{1,9}", n)} for n in names]
    return len(names) > 1 and any(
        all(number in found for number, found in enumerate(numbers, first)) for first in (0, 1)
    )
