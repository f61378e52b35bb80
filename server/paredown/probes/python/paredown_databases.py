"""Gives Django test databases of paredown's own on a server. Runs in the user's interpreter.

Under its usual name, a run would drop or reuse the one that the user keeps with --keepdb.
"""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import IO, Any

_HOME = Path(os.environ["PAREDOWN_WORKSPACE"])
_SUFFIX = re.sub(r"\W", "_", f"_paredown_{_HOME.parent.name[-8:]}_{_HOME.name}")
_MARKS = _HOME.parent / "shared" / "databases"
"""A file for each database of the job, which is locked while a run uses that."""
_LONGEST_STEM = 32
_held: list[IO[str]] = []


def find_spec(name: str, path: Sequence[str]) -> ModuleSpec | None:
    """Of django.db.backends.base.creation, which is then patched as it loads."""
    spec = PathFinder.find_spec(name, path)
    if spec and spec.loader:
        load = spec.loader.exec_module

        def load_and_patch(module: ModuleType) -> None:
            load(module)
            _patch(module.BaseDatabaseCreation)

        spec.loader.exec_module = load_and_patch  # type: ignore[method-assign]
    return spec


def _patch(base: Any) -> None:
    """SQLite's is a file, which the write guard covers. Oracle's cannot be renamed here."""
    usual_name, create, destroy = base._get_test_db_name, base.create_test_db, base.destroy_test_db

    def own_name(self: Any) -> str:
        return f"{usual_name(self)[:_LONGEST_STEM]}{_SUFFIX}"

    def create_afresh(self: Any, *arguments: Any, **options: Any) -> Any:
        if self.connection.vendor == "sqlite":
            return create(self, *arguments, **options)
        if is_own := type(self)._get_test_db_name is own_name:
            _drop_leftovers(self)
        options = dict(zip(("verbosity", "autoclobber", "serialize"), arguments), **options)
        return create(self, **{**options, "autoclobber": is_own, "keepdb": False})

    def destroy_always(
        self: Any,
        old_database_name: Any = None,
        verbosity: int = 1,
        keepdb: bool = False,
        **rest: Any,
    ) -> Any:
        keepdb = keepdb and self.connection.vendor == "sqlite"
        return destroy(self, old_database_name, verbosity, keepdb, **rest)

    base._get_test_db_name, base.create_test_db = own_name, create_afresh
    base.destroy_test_db = destroy_always


def _drop_leftovers(creation: Any) -> None:
    """Those of the job's runs that were killed. Then this run's own is marked as in use."""
    if sys.platform != "win32":
        import fcntl

        connection = creation.connection
        (marks := _MARKS / connection.alias).mkdir(parents=True, exist_ok=True)
        for mark in marks.iterdir():
            with contextlib.suppress(Exception), mark.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                with creation._nodb_cursor() as cursor:
                    cursor.execute(
                        f"DROP DATABASE IF EXISTS {connection.ops.quote_name(mark.name)}"
                    )
        _held.append((marks / creation._get_test_db_name()).open("a"))
        fcntl.flock(_held[-1], fcntl.LOCK_SH)
