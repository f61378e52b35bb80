"""Brings a failing and a passing sequence together, from both sides."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from paredown.diff.hunks import LINES, TOKENS, DiffStep, hunks, taking
from paredown.search.items import fewest

Items = Sequence[Any]
Holds = Callable[[Items], bool]


def closest_pair(
    failing: Items, passing: Items, fails: Holds, passes: Holds
) -> tuple[Items, Items]:
    """Text goes by lines and by tokens before it goes by characters."""
    if isinstance(failing, str | bytes):
        join = failing[:0].join
        for unit in LINES, TOKENS:
            cut = partial(re.findall, unit if isinstance(failing, str) else unit.encode())
            pair = _closing_in(cut(failing), cut(passing), _on(join, fails), _on(join, passes))
            failing, passing = map(join, pair)
    return _closing_in(failing, passing, fails, passes)


def differing(failing: Items, passing: Items) -> Items:
    """What `failing` has where they differ; where it has nothing, what `passing` has."""
    steps = _steps(failing, passing)
    return [failing[step.old[0]] if step.old else passing[step.new[0]] for step in steps]


def _on(join: Callable[[Items], Items], holds: Holds) -> Holds:
    return lambda parts: holds(join(parts))


def _closing_in(failing: Items, passing: Items, fails: Holds, passes: Holds) -> tuple[Items, Items]:
    distance = len(_steps(failing, passing))
    while distance > 1:
        failing = _toward(failing, passing, fails)
        passing = _toward(passing, failing, passes)
        before, distance = distance, len(_steps(failing, passing))
        if distance >= before:
            break
    return failing, passing


def _toward(start: Items, goal: Items, holds: Holds) -> Items:
    steps = _steps(start, goal)

    def without(left: list[int]) -> Items:
        untaken = set(left)
        return taking((step for at, step in enumerate(steps) if at not in untaken), start, goal)

    return without(fewest(len(steps), lambda left: bool(left) and holds(without(left))))


def _steps(old: Items, new: Items) -> list[DiffStep]:
    unhashable: list[Any] = []

    def name(item: Any) -> Hashable:
        try:
            hash(item)
        except TypeError:
            if item not in unhashable:
                unhashable.append(item)
            return _steps, unhashable.index(item)
        return item if isinstance(item, bytes) else (id(type(item)), item)  # 1 is not True

    return list(chain.from_iterable(hunks([*map(name, old)], [*map(name, new)])))
