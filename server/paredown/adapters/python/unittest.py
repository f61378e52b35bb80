"""Runs unittest's tests where the project has no pytest."""

import os
import re
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from paredown.adapters.adapter import ImportRoots
from paredown.adapters.framework import Framework
from paredown.adapters.launch import Launch
from paredown.adapters.python.conventions import support_pattern
from paredown.adapters.python.interpreter import (
    environment,
    has_module,
    importing_from,
    interpreter_for,
)
from paredown.adapters.python.probing import PYTHON_PROBES, common_order, with_probes
from paredown.adapters.python.refusals import minding_xfail
from paredown.core.errors import ParedownError
from paredown.core.plan import RunPlan
from paredown.core.test_id import TestId
from paredown.readers.python_probe import ProbeRecord
from paredown.readers.record import Capture, Record
from paredown.sandbox.processes import Ending
from paredown.sandbox.slot import RunSlot
from paredown.sandbox.worker import call_worker

_DRIVER = PYTHON_PROBES / "paredown_unittest.py"


class Unittest(Framework):
    name = "unittest"
    suffixes = (".py",)
    is_seeded = True
    sees_caught_errors = True
    can_be_warm = os.name == "posix"

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """pytest runs these tests too, and a project that has it may lean on it."""
        return has_only_test_classes(text) and not has_module(interpreter_for(launch), "pytest")

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        return re.compile(support_pattern(self.snapshot.files, self.launch.file))

    def start(self, slot: RunSlot, plan: RunPlan) -> Ending:
        return self._start(slot, plan, [self], is_suite=False)

    @property
    def part(self) -> Hashable:
        return self._python, self._top, *self._script

    def start_suite(self, slot: RunSlot, plan: RunPlan, members: Sequence[Self]) -> Ending:
        return self._start(slot, plan, members, is_suite=True)

    def read_suite(
        self, capture: Capture, plan: RunPlan, members: Sequence[Self]
    ) -> dict[str, Record]:
        return ProbeRecord.of(capture).by_file([member.launch.file for member in members])

    def _start(
        self, slot: RunSlot, plan: RunPlan, members: Sequence[Self], is_suite: bool
    ) -> Ending:
        launch, workspace = self.launch, slot.workspace
        if not slot.runs:
            workspace.inherit_bytecode()
        cwd = workspace.root / launch.directory
        order = common_order(self, plan) | {
            "is_suite": is_suite,
            "files": [member.launch.file for member in members],
            "modules": [member._module for member in members],
            "path": list(dict.fromkeys(map(str, (workspace.root / self._top, cwd)))),
            "script": self._script,
        }
        slot.write_order(order)
        python = plan.old_code.python or self._python
        env = {**environment(python), **launch.variables}
        env = importing_from(env, workspace.root, plan.old_code.import_roots)
        env = with_probes(env, launch, workspace, workspace.root)
        return call_worker(
            slot, plan, [str(python), *self._flags, str(_DRIVER)], cwd, env, loaded={}
        )

    def read_report(self, capture: Capture, plan: RunPlan) -> Record:
        return ProbeRecord.of(capture)

    @property
    def interpreter(self) -> str:
        return str(self._python)

    def command(self, plan: RunPlan) -> list[str]:
        start, labels = (
            [str(self._python), *self._flags, "-m", "unittest"],
            self._labels(plan.tests),
        )
        folder = os.path.relpath(self._top, self.launch.directory)
        if folder == ".":
            return [*plan.prefix, *start, *labels]
        chosen = [word for name in labels if name != self._module for word in ("-k", f"*{name}")]
        return [
            *plan.prefix,
            *start,
            "discover",
            "-s",
            folder,
            "-p",
            Path(self.launch.file).name,
            *chosen,
        ]

    def import_roots(self, roots: Sequence[str]) -> ImportRoots:
        folders = [os.path.relpath(root, self.launch.directory) for root in roots]
        prefix = ("env", f"PYTHONPATH={os.pathsep.join(folders)}") if set(folders) - {"."} else ()
        return ImportRoots(prefix=prefix)

    def refusal(self, record: Record, plan: RunPlan) -> ParedownError:
        return minding_xfail(super().refusal(record, plan), record, plan.tests[-1])

    def _labels(self, tests: Sequence[TestId]) -> list[str]:
        return [".".join(filter(None, (self._module, *test.parts))) for test in tests]

    @cached_property
    def _python(self) -> Path:
        return interpreter_for(self.launch)

    @property
    def _flags(self) -> Sequence[str]:
        """Python's, such as `-Werror`. None of unittest's own bears on how a test ends."""
        return () if self._script else self.launch.runner_args

    @cached_property
    def _script(self) -> list[str]:
        """What starts Django's test runner, with its arguments."""
        return []

    @cached_property
    def _top(self) -> Path:
        """The folder from which the file is imported."""
        file, here = Path(self.launch.file), Path(self.launch.directory)
        top = file.parent
        while top != top.parent and (top / "__init__.py").as_posix() in self.snapshot.files:
            top = top.parent
        is_relative = re.search(rb"^from \.", self.source().text, re.MULTILINE)
        needs_no_init = is_relative and top == file.parent and file.is_relative_to(here)
        return here if needs_no_init else top

    @property
    def _module(self) -> str:
        return ".".join(Path(self.launch.file).relative_to(self._top).with_suffix("").parts)


def has_only_test_classes(text: bytes) -> bool:
    has_cases = re.search(rb"^[ \t]*class \w+\([^)]*(?:Test|Case|Base)", text, re.MULTILINE)
    return bool(has_cases) and not re.search(rb"^(?:import|from) pytest\b", text, re.MULTILINE)
