"""Spares warm runs Django's migrations, on SQLite. Runs in the user's interpreter.

They often take many times longer than the test. A plain run still makes them all.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from time import monotonic
from typing import Any

from paredown_failures import digest

_HOME = Path(os.environ["PAREDOWN_WORKSPACE"])
spared: list[float] = []
"""The seconds that each reused database had taken to make."""


def reuse_migrated_databases(code: str | None) -> None:
    """`code` names the state of the project, apart from its tests."""
    if not code or "django" not in sys.modules:
        return
    try:
        creation = import_module("django.db.backends.sqlite3.creation").DatabaseCreation
        management: Any = import_module("django.core.management")
    except ImportError:
        return
    create = creation.create_test_db

    def create_test_db(self: Any, *arguments: object, **options: object) -> object:
        call_command = management.call_command

        def first_command(name: str, *arguments: object, **options: object) -> None:
            management.call_command = call_command
            command = partial(call_command, name, *arguments, **options)
            if name == "migrate":
                _migrate(self.connection, code, command)
            else:
                command()

        management.call_command = first_command
        try:
            return create(self, *arguments, **options)
        finally:
            management.call_command = call_command

    creation.create_test_db = create_test_db


def _schema() -> str:
    """A test's file may have models of its own, and a conftest.py may have the settings."""
    apps = import_module("django.apps").apps
    fields = [
        (field.model._meta.db_table, field.column, type(field).__name__, field.null, field.unique)
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.local_concrete_fields
    ]
    return repr((list(apps.app_configs), fields))


def _migrate(connection: Any, code: str, migrate: Callable[[], None]) -> None:
    saved = _HOME / f"migrated-{digest(connection.alias)}"
    label, state = saved.with_suffix(".label"), digest(code + _schema())
    known, _, seconds = (label.read_text("ascii") if label.exists() else "").partition(" ")
    if known == state:
        spared.append(float(seconds))
        _copy(connection, saved, restore=True)
    else:
        started, tracer = monotonic(), sys.gettrace()
        sys.settrace(None)  # being watched would double its time
        try:
            migrate()
        finally:
            sys.settrace(tracer)
        label.unlink(missing_ok=True)
        _copy(connection, saved, restore=False)
        label.write_text(f"{state} {monotonic() - started}", "ascii")


def _copy(connection: Any, file: Path, restore: bool) -> None:
    connection.ensure_connection()
    with closing(connection.Database.connect(str(file))) as ours:
        theirs = connection.connection
        source, target = (ours, theirs) if restore else (theirs, ours)
        source.backup(target)
