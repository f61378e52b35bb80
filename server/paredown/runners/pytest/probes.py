"""How the code of inside/ gets into the user's interpreter, and what it is to watch there."""

import os
from collections.abc import Mapping
from pathlib import Path

from paredown.runners.runner import Launch, Order, Runner
from paredown.sandbox.workspace import Workspace

INSIDE = Path(__file__).parent / "inside"


def with_probes(env: Mapping[str, str], launch: Launch, workspace: Workspace) -> dict[str, str]:
    """Python then imports the copy, even where an editable install points at the user's tree."""
    return {
        **env,
        "PAREDOWN_ORIGINAL": str(launch.users_root or launch.root),
        "PAREDOWN_COPY": str(workspace.root),
        "PAREDOWN_OUTPUT": str(workspace.output),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(INSIDE), env.get("PYTHONPATH")))),
    }


def what_to_watch(runner: Runner, order: Order) -> dict[str, object]:
    """For inside/paredown_watch.py."""
    tests = runner.support.pattern
    traced = f"^(?!.*?(?:{tests}))" if runner.trace_project else tests if order.trace else None
    return {"survey": order.survey, "trace": traced, "dump_after": runner.hang_after}
