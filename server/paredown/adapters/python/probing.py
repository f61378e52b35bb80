"""How the probes get into the user's interpreter, and what they are to watch there."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from paredown.adapters.adapter import Adapter
from paredown.adapters.launch import Launch
from paredown.adapters.python.conventions import is_test_file
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.probes import PROBES
from paredown.sandbox.snapshot import BYTECODE
from paredown.sandbox.workspace import Workspace

PYTHON_PROBES = PROBES / "python"


def with_probes(
    env: Mapping[str, str], launch: Launch, workspace: Workspace, root: Path
) -> dict[str, str]:
    """Python then imports the copy, even where an editable install points at the user's tree.

    `root` is where the run sees the copy.
    """
    return {
        **env,
        "PAREDOWN_ORIGINAL": str(launch.users_root or launch.root),
        "PAREDOWN_COPY": str(root),
        "PAREDOWN_LASTING": os.pathsep.join(launch.isolation.allow_write),
        "PAREDOWN_OUTPUT": str(workspace.output),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(PYTHON_PROBES), env.get("PYTHONPATH")))),
    }


def bytecode_folder() -> list[Path]:
    """Where the user's Python keeps them compiled, unless paredown is installed read-only."""
    with contextlib.suppress(OSError):
        (PYTHON_PROBES / BYTECODE).mkdir(exist_ok=True)
        return [PYTHON_PROBES.resolve() / BYTECODE]
    return []


def common_order(adapter: Adapter, plan: RunPlan) -> dict[str, object]:
    """What the probes of both pytest and unittest are told."""
    tests = adapter.support.pattern
    return {
        "tests": [str(test) for test in plan.tests],
        "is_suite": False,
        "preceded_by": plan.preceded_by,
        "until_failure": plan.until_failure,
        "survey": plan.survey,
        "caught_errors": plan.caught_errors and tests,
        "trace": plan.trace and tests,
        "effects": plan.trace == "effects",
        "dump_after": plan.hang_after,
        "code": _state_of_the_code(adapter, plan) if plan.uses_worker else None,
    }


def _state_of_the_code(adapter: Adapter, plan: RunPlan) -> str:
    """For paredown_django.py: equal for versions that differ only in their tests."""
    code = {
        path: source
        for path, source in plan.version.files.items()
        if not (is_test_file(path) or path.endswith("conftest.py") or path == adapter.launch.file)
    }
    return Version(code).key.hex() + plan.old_code.name
