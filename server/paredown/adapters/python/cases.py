"""Follows the target's case through edits, for the plugin to pick (see paredown_selection.py)."""

from collections.abc import Mapping, Sequence
from functools import cache

from paredown.analysis.observations import Observations
from paredown.core.plan import Case
from paredown.core.test_id import TestId
from paredown.core.version import Place, Span, Version
from paredown.languages.python.cases import parametrizations, target_rows
from paredown.passes.rules import subject_of
from paredown.readers.python_probe import Parameterized
from paredown.readers.record import Test


def learn(version: Version, target: Test, found: Parameterized) -> Case:
    path, own = target.id.file, found.cases[found.number]
    followed = [
        table
        for table in (parametrizations(subject_of(version, path)) if own.rows else ())
        if table.name in own.rows
        and len(table.rows) == 1 + max(case.rows.get(table.name, 0) for case in found.cases)
    ]
    rows = {table.name: own.rows[table.name] for table in followed}
    columns = {column for name in rows for column in name.split(",")}
    values = {name: value for name, value in own.values.items() if name not in columns}
    sharing = [n for n, case in enumerate(found.cases) if rows.items() <= case.rows.items()]
    twins = [n for n in sharing if values.items() <= found.cases[n].values.items()]
    places = tuple(Place(path, table.rows[rows[table.name]].byte_range) for table in followed)
    number, unique = sharing.index(found.number), values if len(twins) == 1 else None
    return Case(target.id, target.function, places, number, len(sharing), values=unique)


def in_rows(
    rows: Sequence[Span], version: Version, found: Mapping[str, Mapping[str, int]]
) -> list[TestId]:
    """`found` has each case's row in each of its tables, by the table's columns."""

    @cache
    def wanted(function: TestId) -> set[tuple[str, int]]:
        tables = parametrizations(subject_of(version.with_tests([function]), function.file))
        numbered = ((table, *row) for table in tables for row in enumerate(table.rows))
        return {(table.name, number) for table, number, row in numbered if row.byte_range in rows}

    tests = {TestId.parse(name): own for name, own in found.items()}
    return [test for test, own in tests.items() if wanted(test.without_case) & own.items()]


def selection(case: Case, version: Version) -> dict[str, object]:
    path, rows = case.function.file, {}
    if case.rows and path in version.sources:
        found = target_rows(subject_of(version, path, Observations(case=case.rows)))
        rows = {name: number for name, (_, number) in found.items()}
    return {"rows": rows, "values": case.values, "number": case.number, "among": case.among}
