"""Runs the doctests of a module or of a text, by pytest."""

import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from paredown.adapters.launch import Launch
from paredown.adapters.python.conventions import is_test_file, support_pattern
from paredown.adapters.python.pytest import Pytest
from paredown.core.overlay import Overlay, WithMode
from paredown.core.plan import RunPlan
from paredown.core.version import Source
from paredown.languages.python.docstrings import with_docstrings_of
from paredown.languages.registry import parse
from paredown.sandbox.snapshot import Snapshot

_EXAMPLE = re.compile(rb"""(?m)^[ \t]*(?:[rR]?(?:"{3}|'{3}))?>>> """)
_OTHER_TESTS = re.compile(rb"(?m)^(?:async )?def test|^class (?:Test|.*TestCase)")


class Doctest(Pytest):
    name = "doctest"
    suffixes = (".py", ".rst", ".md", ".txt")

    def __init__(self, launch: Launch, snapshot: Snapshot, unsaved: Overlay) -> None:
        suffix = PurePosixPath(launch.file).suffix
        option = "--doctest-modules" if suffix == ".py" else f"--doctest-glob=*{suffix}"
        arguments = [*launch.runner_args, *[option] * (option not in launch.runner_args)]
        super().__init__(replace(launch, runner_args=arguments), snapshot, unsaved)
        if suffix == ".py":  # it is code under test too
            self.support = re.compile(support_pattern(snapshot.files, "conftest.py"))

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        is_code = launch.file.endswith(".py")
        has_others = is_test_file(launch.file) or (is_code and _OTHER_TESTS.search(text))
        return not has_others and bool(_EXAMPLE.search(text))

    def overlay(self, plan: RunPlan) -> Overlay:
        """Old code gets today's examples."""
        file, laid = self.launch.file, super().overlay(plan)
        if file not in plan.old_code.files:
            return laid
        old = plan.old_code.files[file]
        old = old.text if isinstance(old, WithMode) else old
        if old is None:
            return {**laid, file: None}
        code = parse(file, Source.original(old.read_bytes() if isinstance(old, Path) else old))
        return {**laid, file: with_docstrings_of(parse(file, self.source(plan.version)), code)}
