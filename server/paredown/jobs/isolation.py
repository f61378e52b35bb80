"""Puts a runner's runs in the sandbox that was asked for. There is no falling back."""

import os

from paredown.jobs.project import Project
from paredown.runners.runner import Runner
from paredown.sandbox.confinement import Sandbox

_BORROWED_OBJECTS = ".git/objects/info/alternates"


def confine(runner: Runner, project: Project) -> None:
    """Before its first copy is made."""
    if not project.options.sandbox:
        return
    runner.confinement = sandbox = _sandbox(runner, project)
    runner.snapshot.shared_from = sandbox.original
    if isinstance(objects := runner.base.get(_BORROWED_OBJECTS), bytes):
        hidden, seen = (os.fsencode(folder / ".git") for folder in (project.root, sandbox.original))
        runner.base = {**runner.base, _BORROWED_OBJECTS: objects.replace(hidden, seen)}


def _sandbox(runner: Runner, project: Project) -> Sandbox:
    from paredown.sandbox.bubblewrap import Bubblewrap  # start-up time counts
    from paredown.sandbox.containers import WORKSPACE_GROWTH, Containers

    options, limits = project.options, runner.limits
    place = project.root, runner.scratch, options.network
    if options.sandbox == "bwrap":
        return Bubblewrap(*place)
    assert options.sandbox and options.image
    limits.disk = runner.snapshot.size + WORKSPACE_GROWTH
    given = [*options.variables, "PYTHONHASHSEED"]
    return Containers(*place, options.sandbox, options.image, limits.memory, given)
