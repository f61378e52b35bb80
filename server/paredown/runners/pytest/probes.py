"""How the code of inside/ gets into the user's interpreter, and what it is to watch there."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from paredown.gate.outcome import Side
from paredown.runners.pytest.conventions import is_test_file
from paredown.runners.runner import Launch, Order, Runner
from paredown.sandbox.snapshot import BYTECODE
from paredown.sandbox.workspace import Workspace
from paredown.syntax.version import Version

INSIDE = Path(__file__).parent / "inside"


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
        "PAREDOWN_OUTPUT": str(workspace.output),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(INSIDE), env.get("PYTHONPATH")))),
    }


def bytecode_folder() -> list[Path]:
    """Where the user's Python keeps them compiled, unless paredown is installed read-only."""
    with contextlib.suppress(OSError):
        (INSIDE / BYTECODE).mkdir(exist_ok=True)
        return [INSIDE.resolve() / BYTECODE]
    return []


def state_of_the_code(runner: Runner, version: Version, side: Side | None) -> str:
    """For inside/paredown_django.py: equal for versions that differ only in their tests."""
    code = {
        path: source
        for path, source in version.files.items()
        if not (is_test_file(path) or path.endswith("conftest.py") or path == runner.launch.file)
    }
    return Version(code).key.hex() + (runner.baseline_name if side is Side.BASELINE else "")


def what_to_watch(runner: Runner, order: Order) -> dict[str, object]:
    """For inside/paredown_watch.py."""
    tests = runner.support.pattern
    traced = f"^(?!.*?(?:{tests}))" if runner.trace_project else tests if order.trace else None
    return {"survey": order.survey, "trace": traced, "dump_after": runner.hang_after}
