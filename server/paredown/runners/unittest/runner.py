"""Runs unittest's tests where the project has no pytest."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from paredown import jsontext
from paredown.errors import ParedownError
from paredown.runners.framework import Capture
from paredown.runners.pytest.conventions import support_pattern
from paredown.runners.pytest.interpreter import environment, find_interpreter, has_module
from paredown.runners.pytest.probes import state_of_the_code, what_to_watch, with_probes
from paredown.runners.pytest.record import PytestRecord
from paredown.runners.pytest.refusals import refusal
from paredown.runners.record import Record
from paredown.runners.runner import Launch, Order
from paredown.runners.served import Served
from paredown.runners.station import Station
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version

_DRIVER = Path(__file__).parent / "inside" / "paredown_unittest.py"


class Unittest(Served):
    name = "unittest"
    suffixes = (".py",)
    is_seeded = True
    keeps_the_project = False

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """pytest runs these tests too, and a project that has it may lean on it."""
        return has_only_test_classes(text) and not has_module(interpreter_for(launch), "pytest")

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        return re.compile(support_pattern(self.snapshot.files, self.launch.file))

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        launch, workspace = self.launch, station.workspace
        if not station.runs:
            workspace.inherit_bytecode()
        cwd = workspace.root / launch.directory
        instructions = what_to_watch(self, order) | {
            "files": [launch.file],
            "module": self._module,
            "path": list(dict.fromkeys(map(str, (workspace.root / self._top, cwd)))),
            "script": self._script,
            "code": self.is_served(order) and state_of_the_code(self, version, station.side),
            "tests": version.tests,
            "company": bool(order.company),
            "until_failure": order.until_failure,
        }
        (workspace.home / "order.json").write_bytes(jsontext.encode(instructions))
        env = with_probes(
            {**environment(self._python), **launch.variables}, launch, workspace, workspace.root
        )
        return self.call(station, version, order, [str(self._python), str(_DRIVER)], cwd, env)

    def read(self, capture: Capture, version: Version) -> Record:
        return PytestRecord.of(capture.files, capture.root, capture.ending, capture.log_tail)

    @property
    def interpreter(self) -> str:
        return str(self._python)

    def command(self, tests: Sequence[str]) -> list[str]:
        start, labels = [str(self._python), "-m", "unittest"], self._labels(tests)
        folder = os.path.relpath(self._top, self.launch.directory)
        if folder == ".":
            return [*start, *labels]
        chosen = [word for name in labels if name != self._module for word in ("-k", f"*{name}")]
        return [*start, "discover", "-s", folder, "-p", Path(self.launch.file).name, *chosen]

    def refusal(self, record: Record, test: str) -> ParedownError:
        return refusal(self.name, self._python, record, test)

    def _labels(self, tests: Sequence[str]) -> list[str]:
        return [t.replace(self.launch.file, self._module, 1).replace("::", ".") for t in tests]

    @cached_property
    def _python(self) -> Path:
        return interpreter_for(self.launch)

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
        is_relative = re.search(rb"^from \.", self.source(Version()).text, re.MULTILINE)
        needs_no_init = is_relative and top == file.parent and file.is_relative_to(here)
        return here if needs_no_init else top

    @property
    def _module(self) -> str:
        return ".".join(Path(self.launch.file).relative_to(self._top).with_suffix("").parts)


def has_only_test_classes(text: bytes) -> bool:
    has_cases = re.search(rb"^[ \t]*class \w+\([^)]*(?:Test|Case|Base)", text, re.MULTILINE)
    return bool(has_cases) and not re.search(rb"^(?:import|from) pytest\b", text, re.MULTILINE)


def interpreter_for(launch: Launch) -> Path:
    return find_interpreter(launch.python, (launch.root / launch.file).parent, launch.root)
