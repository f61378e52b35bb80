"""Picks the tests to run from those collected. Runs in the user's interpreter.

A case's id is no use across edits: `test[x1]` becomes `test[x0]` when an earlier case goes.
So a case is known by its row in each table that paredown can follow, and else by its values.
"""

from __future__ import annotations

import inspect
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from paredown_failures import digest, project_path, show


class Blinkers:
    """Keeps pytest from collecting other files and tests, which is half of what a run costs."""

    def __init__(self, files: list[str], tests: list[str]) -> None:
        self._files = [os.path.join(os.path.normpath(file), "") for file in files]
        self._names = {part for test in tests for part in test.partition("[")[0].split("::")[1:]}
        self._last_names = {test.partition("[")[0].rpartition("::")[2] for test in tests}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        prefix = os.path.join(collection_path, "")
        on_the_way = any(file.startswith(prefix) for file in self._files)
        return None if on_the_way or collection_path.name == "__init__.py" else True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector, name: str) -> list[Any] | None:
        wholly_wanted = any(node.name in self._last_names for node in collector.listchain())
        return None if not self._names or name in self._names or wholly_wanted else []


@cache  # as first seen: plugins rename items for display
def full_name(item: pytest.Item) -> str:
    """`FILE::NAME[CASE]`, with FILE from the project root."""
    chain = item.listchain()
    file = max(
        at for at, node in enumerate(chain) if isinstance(node, (pytest.File, pytest.Session))
    )
    return "::".join([str(project_path(str(item.path))), *(n.name for n in chain[file + 1 :])])


@cache
def function_name(item: pytest.Item) -> str:
    name = full_name(item)
    own = getattr(item, "originalname", item.name)
    return name[: -len(item.name)] + own if name.endswith(item.name) else name


def describe_case(item: pytest.Item, items: list[pytest.Item]) -> dict[str, Any]:
    """The rows and values of every case of the item's function, and which one it is."""
    siblings = [other for other in items if function_name(other) == function_name(item)]
    cases = [{"rows": _rows(other), "values": _values(other)} for other in siblings]
    return {"cases": cases, "number": siblings.index(item)}


def rows_by_name(items: list[pytest.Item]) -> dict[str, dict[str, int]]:
    return {full_name(item): _rows(item) for item in items}


def select(
    items: list[pytest.Item], order: dict[str, Any]
) -> tuple[list[pytest.Item], list[pytest.Item]]:
    """What runs, and which of that is the target: the one case, or all that the names mean."""
    *earlier, target = order["tests"]
    if order["case"] is None:
        targets = [item for item in items if any(_answers_to(item, n) for n in order["tests"])]
        targets = targets or [item for item in items if _inherits(item, target)]
        is_preceded = targets and order["preceded_by"]
        return items[: items.index(targets[-1]) + 1] if is_preceded else targets, targets
    chosen = _the_case([item for item in items if function_name(item) == target], order["case"])
    if chosen is None:
        return [], []
    rank = {name: number for number, name in enumerate(earlier)}
    at = items.index(chosen)  # a later test may have run first, in a shuffled order
    later = [item for item in items[at + 1 :] if function_name(item) != target]
    first = [item for item in (*items[:at], *later) if function_name(item) in rank]
    return [*sorted(first, key=lambda item: rank[function_name(item)]), chosen], [chosen]


def named(
    items: list[pytest.Item], usual: list[pytest.Item], names: list[str]
) -> list[pytest.Item]:
    """In the order of the names. That of a file stands only for its `usual` items."""
    by_name: dict[str, list[pytest.Item]] = {}
    for item in items:
        parts = full_name(item).split("::")
        around = ("::".join(parts[:end]) for end in range(2, len(parts) + 1))
        for name in {function_name(item), *around}:
            by_name.setdefault(name, []).append(item)
    for item in usual:
        by_name.setdefault(full_name(item).partition("::")[0], []).append(item)
    return list(dict.fromkeys(item for name in names for item in by_name.get(name, ())))


def parameters_of_fixtures(items: list[pytest.Item]) -> list[str]:
    """The parameters of these cases that their fixtures take too."""
    found: list[str] = []
    for item in items:
        closure = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        taken = {name for fixtures in closure.values() for name in fixtures[-1].argnames}
        found += taken & _values(item).keys()
    return found


def _answers_to(item: pytest.Item, name: str) -> bool:
    return name in (full_name(item), function_name(item)) or full_name(item).startswith(f"{name}::")


def _inherits(item: pytest.Item, name: str) -> bool:
    """The name may be that of a mixin's method, which is collected under other classes."""
    qualified = getattr(inspect.unwrap(getattr(item, "function", None)), "__qualname__", None)  # type: ignore[arg-type]
    return qualified == name.partition("::")[2].replace("::", ".")


def _the_case(items: list[pytest.Item], case: dict[str, Any]) -> pytest.Item | None:
    items = [item for item in items if case["rows"].items() <= _rows(item).items()]
    if case["values"] is not None:
        alike = [
            item
            for item in items
            if all(
                case["values"].get(name, value) == value for name, value in _values(item).items()
            )
        ]
        if len(alike) == 1:
            return alike[0]
    return items[case["number"]] if len(items) == case["among"] else None


def _values(item: pytest.Item) -> dict[str, str]:
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    return {name: digest(show(value)) for name, value in parameters.items()}


def _rows(item: pytest.Item) -> dict[str, int]:
    """The item's row in each `parametrize` table, by the table's columns."""
    spec, found = getattr(item, "callspec", None), {}
    for mark in item.iter_markers("parametrize") if spec else ():
        given = {**dict(zip(("argnames", "argvalues"), mark.args)), **mark.kwargs}
        names, rows = given.get("argnames", ()), given.get("argvalues")
        columns = re.findall(r"\w+", names) if isinstance(names, str) else list(names)
        if spec and columns and isinstance(rows, (list, tuple)):
            bare = isinstance(names, str) and len(columns) == 1
            values = [spec.params.get(column) for column in columns]
            # pytest's own index is right in some releases, and then it tells equal rows apart.
            for number in (spec.indices.get(columns[0], 0), *range(len(rows))):
                if number < len(rows) and _holds(rows[number], values, bare):
                    found[",".join(columns)] = number
                    break
    return found


def _holds(row: Any, values: list[object], bare: bool) -> bool:
    cells = row.values if type(row).__name__ == "ParameterSet" else [row] if bare else row
    return isinstance(cells, (list, tuple)) and all(a is b for a, b in zip(cells, values))
