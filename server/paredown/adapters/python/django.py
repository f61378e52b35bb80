"""Runs Django's tests through the project's own manage.py or runtests.py."""

import os
import re
from functools import cached_property
from pathlib import Path

from paredown.adapters.launch import Launch
from paredown.adapters.python.interpreter import folders_up_to, has_module, interpreter_for, text_of
from paredown.adapters.python.unittest import Unittest, has_only_test_classes
from paredown.core.errors import bad_input
from paredown.core.plan import RunPlan

_SCRIPTS = {"manage.py": ["test"], "runtests.py": [], "run_tests.py": []}


class Django(Unittest):
    name = "django"

    @classmethod
    def claims(cls, launch: Launch, text: bytes) -> bool:
        """Unless pytest has the means to set Django up."""
        if not (has_only_test_classes(text) and _find_script(launch)):
            return False
        python = interpreter_for(launch)
        has_conftest = any((folder / "conftest.py").exists() for folder in _folders(launch))
        return not has_module(python, "pytest" if has_conftest else "pytest_django")

    def command(self, plan: RunPlan) -> list[str]:
        return [*plan.prefix, str(self._python), *self._script, *self._labels(plan.tests)]

    @cached_property
    def _script(self) -> list[str]:
        script = self._script_file
        arguments = [*_SCRIPTS[script.name], *self.launch.runner_args]
        return [os.path.relpath(script, self.launch.directory), *arguments]

    @cached_property
    def _script_file(self) -> Path:
        if script := _find_script(self.launch):
            return script.relative_to(self.launch.root)
        raise bad_input(
            "no-runner",
            "No manage.py or runtests.py that starts Django is in a folder above "
            f"{self.launch.file}.",
            "Add one, or install pytest-django and name pytest with --runner.",
        )

    @cached_property
    def _top(self) -> Path:
        """A folder of tests needs no __init__.py."""
        top = super()._top
        return self._script_file.parent if top == Path(self.launch.file).parent else top


def _folders(launch: Launch) -> list[Path]:
    return folders_up_to(launch.root, (launch.root / launch.file).parent)


def _find_script(launch: Launch) -> Path | None:
    for script in (folder / name for folder in _folders(launch) for name in _SCRIPTS):
        imports = re.findall(r"^\s*(?:from|import) (\w+)", text_of(script), re.MULTILINE)
        if "django" in imports and "pytest" not in imports:
            return script
    return None
