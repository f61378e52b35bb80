"""Files that the user has, and that a copy or an export would lack."""

import os
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from paredown.core.errors import bad_input
from paredown.core.outcome import Outcome
from paredown.gate.signature import Signature
from paredown.jobs.job import Job
from paredown.jobs.session import Session
from paredown.jobs.state import R, State
from paredown.sandbox.slot import RunSlot

_TRIES = 5
_MISSING = re.compile(
    r"(?im)^.*(?:no such file|not ?found|NoSuchFile|does not exist|cannot (?:find|open|load)).*"
)
_NAME = re.compile(r"""'([^']+)'|"([^"]+)"|([^\s:'"]*[/\\][^\s:'"]+)""")


def check_nothing_is_missing(session: Session, outcome: Outcome) -> None:
    project = session.project
    folders = {project.root / f for f in (project.directory, *map(str, Path(project.file).parents))}
    said = outcome.failure.message if outcome.failure else outcome.detail
    names = ("".join(name) for line in _MISSING.findall(said) for name in _NAME.findall(line))
    for name in (name for name in names if not os.path.isabs(name)):
        files = [Path(os.path.normpath(folder / name)) for folder in sorted(folders)]
        remedies = [_remedy(session, file) for file in files if os.path.exists(file)]
        if remedies and all(remedies):
            message = f"It fails for want of {name}, which you have and its private copy lacks."
            raise bad_input("not-copied", message, remedies[0] or "")


def tell_of_surroundings(job: Job, state: State[R]) -> State[R]:
    """An export is taken elsewhere, where nothing that is above the project will be."""
    local, best = job.session.local, state.best
    if not job.project.is_reduced_whole or state.first.was_elusive:
        return state

    def alone(slot: RunSlot) -> AbstractContextManager[object]:
        local.surroundings.hide(slot.workspace.root)
        return nullcontext()

    def holds() -> bool:
        outcome = local.run(state.plan.of(best.version), job.session.cancelled, alone).outcome()
        failure = best.gate.failure
        if isinstance(failure, Signature) and outcome.failure:
            failure = failure.allowing_for(outcome.failure)
        return failure.objection(best.version, outcome) is None

    if not any(holds() for _ in range(_TRIES)):
        job.progress.notice("It needs files above the project's root, which the export leaves out.")
    return state


def _remedy(session: Session, file: Path) -> str | None:
    """None if runs do have it."""
    root, snapshot = session.project.root, session.snapshot
    if not file.is_relative_to(root):
        is_there = root.is_relative_to(file) or session.local.surroundings.shows(file)
        return None if is_there else "Move it into the project, or link to it from there."
    for skipped in (path for path in snapshot.skipped if file.is_relative_to(root / path)):
        if snapshot.is_build_folder(skipped):
            return f"A copy builds its own {skipped}. Have the build make it, or keep it elsewhere."
        if skipped != ".git":
            return f"See that --ignore does not name {skipped}."
    return None
