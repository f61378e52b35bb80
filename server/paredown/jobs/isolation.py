"""Puts a runner's runs behind the write guard, or in the sandbox that was asked for."""

import os
import sys
from collections.abc import Iterator

from paredown.errors import bad_input
from paredown.jobs.options import UNGUARDED
from paredown.jobs.project import Project
from paredown.runners.pytest.probes import bytecode_folder
from paredown.runners.runner import Runner
from paredown.sandbox.caches import tool_caches
from paredown.sandbox.guard import Guard
from paredown.sandbox.policy import Policy
from paredown.sandbox.sandbox import Sandbox
from paredown.sandbox.scratch import SHARED

_BORROWED_OBJECTS = ".git/objects/info/alternates"


def confine(runner: Runner, project: Project) -> None:
    """Before its first copy is made."""
    if project.options.sandbox:
        runner.confinement = sandbox = _sandbox(runner, project)
        runner.snapshot.shared_from = sandbox.original
        if isinstance(objects := runner.base.get(_BORROWED_OBJECTS), bytes):
            hidden, seen = (os.fsencode(root / ".git") for root in (project.root, sandbox.original))
            runner.base = {**runner.base, _BORROWED_OBJECTS: objects.replace(hidden, seen)}
    elif not project.options.no_write_guard:
        runner.confinement = _guard(runner, project)


def _guard(runner: Runner, project: Project) -> Guard:
    """The first that passes its self-test."""
    problems = []
    for kind in _mechanisms():
        policy = _policy(runner, project)
        if (problem := (guard := kind(policy, runner.scratch)).self_test()) is None:
            return guard
        problems.append(f"{kind.name}: {problem}")
    why = "; ".join(problems) or "this system has no means for that"
    remedy = "Install bubblewrap" if sys.platform == "linux" else "Use Linux or WSL"
    raise bad_input(
        UNGUARDED,
        f"Runs cannot be confined here ({why}), so an altered program could change or delete any "
        f"of your files. {remedy}, or accept that with --no-write-guard.",
    )


def _mechanisms() -> Iterator[type[Guard]]:
    if sys.platform == "linux":
        from paredown.sandbox.bubblewrap import Bubblewrap
        from paredown.sandbox.landlock import Landlock

        yield from (Bubblewrap, Landlock)
    elif sys.platform == "darwin":
        from paredown.sandbox.seatbelt import Seatbelt

        yield Seatbelt


def _sandbox(runner: Runner, project: Project) -> Sandbox:
    """There is no falling back."""
    from paredown.sandbox.containers import WORKSPACE_GROWTH, Containers  # start-up time counts

    options, limits = project.options, runner.limits
    place = _policy(runner, project), runner.scratch, project.root, options.network
    assert options.sandbox
    if options.image and options.sandbox != "bwrap":
        limits.disk = runner.snapshot.size + WORKSPACE_GROWTH
        given = [*options.variables, "PYTHONHASHSEED"]
        return Containers(*place, options.sandbox, options.image, limits.memory, given)
    problem: str | None = "it is for Linux"
    if sys.platform == "linux":
        from paredown.sandbox.bubblewrap import BubblewrapSandbox

        if (problem := (sandbox := BubblewrapSandbox(*place)).self_test()) is None:
            return sandbox
    raise bad_input(
        "no-sandbox",
        f"--sandbox bwrap cannot be used: {problem}. Install bubblewrap and allow user namespaces, "
        "or use --sandbox podman or docker.",
    )


def _policy(runner: Runner, project: Project) -> Policy:
    own = [runner.scratch / SHARED, *bytecode_folder()]
    writable = [*map(str, own), *project.options.allow_write]
    if project.options.sandbox:
        return Policy(project.root, runner.scratch, writable, shares_loopback=False)
    return Policy(project.root, runner.scratch, writable, tool_caches())
