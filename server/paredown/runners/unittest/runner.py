"""Runs unittest's tests where the project has no pytest."""

import contextlib
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from paredown import jsontext
from paredown.errors import ParedownError
from paredown.runners.framework import Capture
from paredown.runners.pytest.conventions import support_pattern
from paredown.runners.pytest.interpreter import environment, find_interpreter, has_pytest
from paredown.runners.pytest.runner import INSIDE as SHARED
from paredown.runners.record import Collected, Lines, Record, Result, Test, Uncollected, Uses
from paredown.runners.refusals import refusal
from paredown.runners.runner import Launch, Order
from paredown.runners.served import Served
from paredown.runners.station import Station
from paredown.runners.titled import Tools
from paredown.runners.traces import Site, python
from paredown.sandbox.processes import Ending
from paredown.syntax.version import Version

_DRIVER = Path(__file__).parent / "inside" / "paredown_unittest.py"
_AnyEntry = Tools | Uncollected | Collected | Test | Result | Lines | Uses


class Unittest(Served):
    name = "unittest"
    suffixes = (".py",)
    is_seeded = True
    keeps_the_project = False

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """pytest runs these tests too, and a project that has it may lean on it."""
        has_cases = re.search(rb"^[ \t]*class \w+\([^)]*(?:Test|Case|Base)", text, re.MULTILINE)
        if not has_cases or re.search(rb"^(?:import|from) pytest\b", text, re.MULTILINE):
            return False
        return not has_pytest(_interpreter(launch))

    @cached_property
    def support(self) -> re.Pattern[str]:  # type: ignore[override]
        return re.compile(support_pattern(self.snapshot.files, self.launch.file))

    def start(self, station: Station, version: Version, order: Order) -> Ending:
        launch, workspace = self.launch, station.workspace
        if not station.runs:
            workspace.inherit_bytecode()
        cwd, (top, module) = workspace.root / launch.directory, self._module
        traced = f"^(?!.*?(?:{self.support.pattern}))" if self.trace_project else None
        instructions = {
            "file": launch.file,
            "module": module,
            "path": list(dict.fromkeys(map(str, (workspace.root / top, cwd)))),
            "tests": version.tests,
            "company": bool(order.company),
            "survey": order.survey,
            "trace": traced or (self.support.pattern if order.trace else None),
            "dump_after": self.hang_after,
        }
        (workspace.home / "order.json").write_bytes(jsontext.encode(instructions))
        env = environment(self._python) | dict(launch.variables)
        env |= {
            "PAREDOWN_ORIGINAL": str(launch.users_root or launch.root),
            "PAREDOWN_COPY": str(workspace.root),
            "PAREDOWN_OUTPUT": str(workspace.output),
            "PYTHONPATH": os.pathsep.join(filter(None, (str(SHARED), env.get("PYTHONPATH")))),
        }
        return self.call(station, version, order, [str(self._python), str(_DRIVER)], cwd, env)

    def read(self, capture: Capture, version: Version) -> Record:
        stack = python.dumped(capture.files.get("stack", ""), Site(capture.root, capture.temp))
        record = Record(capture.ending, capture.log_tail, stack)
        with contextlib.suppress(msgspec.DecodeError):  # a run may die in mid-line
            for line in capture.files.get("record", "").split("\n"):
                match entry := jsontext.decode(line, _AnyEntry):
                    case Tools():
                        record.versions = entry.versions
                    case Uncollected():
                        record.uncollected.append(entry)
                    case Test():
                        record.tests.append(entry)
                    case Result():
                        for test in record.tests[-1:]:
                            test.results.append(entry)
                    case _:
                        setattr(record, type(entry).__name__.lower(), entry)
        return record

    @property
    def interpreter(self) -> str:
        return str(self._python)

    def command(self, tests: Sequence[str]) -> list[str]:
        (top, module), start = self._module, [str(self._python), "-m", "unittest"]
        names = [test.replace(self.launch.file, module, 1).replace("::", ".") for test in tests]
        folder = os.path.relpath(top, self.launch.directory)
        if folder == ".":
            return [*start, *names]
        chosen = [word for name in names if name != module for word in ("-k", f"*{name}")]
        return [*start, "discover", "-s", folder, "-p", Path(self.launch.file).name, *chosen]

    def refusal(self, record: Record, test: str) -> ParedownError:
        elsewhere = f"It ran with {self._python}. Pass another with --python, or use --env."
        return refusal(self.name, record, test, elsewhere)

    @cached_property
    def _python(self) -> Path:
        return _interpreter(self.launch)

    @cached_property
    def _module(self) -> tuple[Path, str]:
        """The folder from which the file is imported, and its name from there."""
        file, here = Path(self.launch.file), Path(self.launch.directory)
        top = file.parent
        while top != top.parent and (top / "__init__.py").as_posix() in self.snapshot.files:
            top = top.parent
        is_relative = re.search(rb"^from \.", self.source(Version()).text, re.MULTILINE)
        if is_relative and top == file.parent and file.is_relative_to(here):
            top = here  # a package needs no __init__.py
        return top, ".".join(file.relative_to(top).with_suffix("").parts)


def _interpreter(launch: Launch) -> Path:
    return find_interpreter(launch.python, (launch.root / launch.file).parent, launch.root)
