"""Chooses how runs are confined: by the write guard, or in the sandbox that was asked for."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from paredown.adapters.launch import Launch
from paredown.adapters.python.probing import bytecode_folder
from paredown.core.errors import UNGUARDED, ParedownError, bad_input
from paredown.sandbox.attempts import UNNAMED, Attempt, folder_of
from paredown.sandbox.caches import tool_caches
from paredown.sandbox.confinement import Confinement
from paredown.sandbox.guard import Guard
from paredown.sandbox.policy import Policy
from paredown.sandbox.sandbox import Sandbox
from paredown.sandbox.scratch import SHARED


def confinement_for(launch: Launch, scratch: Path) -> Confinement:
    if launch.isolation.sandbox:
        return _sandbox(launch, scratch)
    return Confinement() if launch.isolation.no_write_guard else _guard(launch, scratch)


def needs_to_write(attempt: Attempt, guard: str) -> ParedownError:
    """For the user's own code, where it cannot be given a throwaway view."""
    path = folder_of(attempt.target) if attempt.changes_its_folder else attempt.target
    named = "PATH" if attempt.target == UNNAMED else shlex.quote(path)
    return bad_input(
        "needs-write",
        f"The original would {attempt}, outside its private copy, and {guard} cannot give it a "
        "throwaway one.",
        "Have it use a temporary folder; or, if altered versions of it may change that for good, "
        f"pass --allow-write {named}.",
        in_editor="Have it use a temporary folder; or, if runs may change that for good, add it "
        "to paredown.allow-write.",
    )


def _guard(launch: Launch, scratch: Path) -> Guard:
    """The first that passes its self-test."""
    problems = []
    for kind in _mechanisms():
        policy = _policy(launch, scratch)
        if (problem := (guard := kind(policy, scratch)).self_test()) is None:
            return guard
        problems.append(f"{kind.name}: {problem}")
    why = "; ".join(problems) or "this system has no means for that"
    remedy = "Install bubblewrap" if sys.platform == "linux" else "Use Linux or WSL"
    raise bad_input(
        UNGUARDED,
        f"Runs cannot be confined here ({why}), so an altered program could change or delete any "
        "of your files.",
        f"{remedy}, or accept that with --no-write-guard.",
    )


def _mechanisms() -> Iterator[type[Guard]]:
    if sys.platform == "linux":
        from paredown.sandbox.bubblewrap import Bubblewrap
        from paredown.sandbox.landlock import Landlock

        yield from (Bubblewrap, Landlock)
    elif sys.platform == "darwin":
        from paredown.sandbox.seatbelt import Seatbelt

        yield Seatbelt


def _sandbox(launch: Launch, scratch: Path) -> Sandbox:
    """There is no falling back."""
    from paredown.sandbox.containers import Containers  # start-up time counts

    options = launch.isolation
    place = _policy(launch, scratch), scratch, launch.root, options.network
    assert options.sandbox
    if options.image and options.sandbox != "bwrap":
        given = [*launch.variables, "PYTHONHASHSEED"]
        return Containers(*place, options.sandbox, options.image, given)
    problem: str | None = "it is for Linux"
    if sys.platform == "linux":
        from paredown.sandbox.bubblewrap import BubblewrapSandbox

        if (problem := (sandbox := BubblewrapSandbox(*place)).self_test()) is None:
            return sandbox
    raise bad_input(
        "no-sandbox",
        f"The sandbox bwrap cannot be used: {problem}.",
        "Install bubblewrap and allow user namespaces, or give --sandbox podman or docker.",
    )


def _policy(launch: Launch, scratch: Path) -> Policy:
    own = [scratch / SHARED, *bytecode_folder()]
    writable = [*map(str, own), *launch.isolation.allow_write]
    if launch.isolation.sandbox:
        return Policy(launch.root, scratch, writable, shares_loopback=False)
    return Policy(launch.root, scratch, writable, tool_caches())
