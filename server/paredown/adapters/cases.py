"""Finds the followed case of a test among those that a framework reports."""

import re
from collections.abc import Sequence

from paredown.core.plan import Case
from paredown.core.test_id import TestId
from paredown.core.version import Source
from paredown.languages.tests import case_index, case_rows, find_tests

_NUMBERED_TWIN = re.compile(r"#\d{2,}$")


def learn(
    source: Source, function: TestId, tests: Sequence[TestId], index: int, ordered: bool
) -> Case:
    """`tests` are the function's cases; `ordered` if they are in the order of their rows."""
    file, own, test, count = function.file, function.name, tests[index], len(tests)
    namesakes = [found for found in find_tests(file, source.text) if found.name == own]
    if len(namesakes) == count > 1:
        starts = (source.origins[found.name_start] for found in namesakes)
        return Case(test, function, (), index, count, True, tuple((s, s + 1) for s in starts))
    moves = _moves(tests, test)
    position = (index, count) if ordered or moves else None
    rows = case_rows(file, source, own, position=position, title=test.parts[-1])
    if moves and case_index(file, source, own, rows) != index:
        rows = ()
    return Case(test, function, rows, index, count, moves)


def index_of(case: Case, source: Source, tests: Sequence[TestId]) -> int | None:
    """Which of the function's cases it is in a run of this source, if any."""
    index: int | None
    if not case.moves:
        index = tests.index(case.test) if case.test in tests else None
    elif case.twins:
        alive = [source.now(twin) is not None for twin in case.twins]
        index = sum(alive[: case.number]) if alive[case.number] else None
    elif case.rows:
        index = case_index(case.function.file, source, case.function.name, case.rows)
    else:  # nothing tells which of the computed cases went, so none may
        index = case.number if len(tests) == case.among else None
    return index if index is not None and index < len(tests) else None


def _moves(tests: Sequence[TestId], test: TestId) -> bool:
    """Whether its name is shared, or the cases are numbered."""
    if tests.count(test) > 1 or _NUMBERED_TWIN.search(test.name):
        return True
    numbers = [{int(digits) for digits in re.findall(r"\d{1,9}", t.name)} for t in tests]
    return len(tests) > 1 and any(
        all(number in found for number, found in enumerate(numbers, first)) for first in (0, 1)
    )
