"""Follows the target's case through edits, for the plugin to pick (see paredown_selection.py)."""

from dataclasses import dataclass

from paredown.runners.pytest.record import Cases
from paredown.syntax.focus import Focus, Place
from paredown.syntax.moves import subject_of
from paredown.syntax.python.cases import tables, target_rows
from paredown.syntax.version import Version


@dataclass(frozen=True)
class TargetCase:
    rows: tuple[Place, ...]
    """Its row in each table that is written out in the file."""
    values: dict[str, str] | None
    """Its other parameters; None if they do not tell it from the other cases."""
    number: int
    among: int
    """How many cases share its rows."""

    @classmethod
    def learn(cls, version: Version, path: str, found: Cases) -> "TargetCase":
        own = found.cases[found.number]
        followed = [
            table
            for table in (tables(subject_of(version, path, Focus())) if own.rows else ())
            if table.name in own.rows
            and len(table.rows) == 1 + max(case.rows.get(table.name, 0) for case in found.cases)
        ]
        rows = {table.name: own.rows[table.name] for table in followed}
        columns = {column for name in rows for column in name.split(",")}
        values = {name: value for name, value in own.values.items() if name not in columns}
        sharing = [n for n, case in enumerate(found.cases) if rows.items() <= case.rows.items()]
        twins = [n for n in sharing if values.items() <= found.cases[n].values.items()]
        places = (Place(path, table.rows[rows[table.name]].byte_range) for table in followed)
        unique = values if len(twins) == 1 else None
        return cls(tuple(places), unique, sharing.index(found.number), len(sharing))

    def selection(self, version: Version) -> dict[str, object]:
        path, rows = version.tests[-1].partition("::")[0], {}
        if self.rows and path in version.sources:
            found = target_rows(subject_of(version, path, Focus(case=self.rows)))
            rows = {name: number for name, (_, number) in found.items()}
        return {"rows": rows, "values": self.values, "number": self.number, "among": self.among}
