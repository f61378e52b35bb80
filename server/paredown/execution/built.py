"""Keeps what a project builds as it loads, such as a parser's tables, as a plain re-run finds it.

What a test leaves is never kept: a statement that made it would seem to be needless.
"""

import os
import threading
from dataclasses import dataclass

from paredown.adapters.launch import Launch
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.readers.record import Record
from paredown.sandbox.workspace import Workspace

_MOST_BUILDS = 6


@dataclass
class _Build:
    files: Overlay
    seconds: float
    """Of the run that made them, which a time limit must still allow for."""
    has_served: bool = False
    """Whether a run has loaded with them in place."""


class Built:
    """Each state of the code has its own. Only warm runs get them, so no confirmation does."""

    def __init__(self, launch: Launch) -> None:
        self._launch, self._lock = launch, threading.Lock()
        self._builds: dict[object, _Build] = {}
        self._outputs: set[str] = set()
        """What is no cache: a run writes it though it is there, or does not load beside it."""

    def files_for(self, plan: RunPlan) -> Overlay:
        with self._lock:
            build = self._builds.get(self._code_of(plan)) if plan.uses_worker else None
            files = build.files if build else {}
            return {path: file for path, file in files.items() if path not in self._outputs}

    def expect(self, plan: RunPlan, workspace: Workspace) -> None:
        """Before a run. The first of its code is asked when it has loaded."""
        code = self._code_of(plan)
        workspace.ask_when_loaded(code is not None and code not in self._builds)

    def holds(self, plan: RunPlan, workspace: Workspace, laid: Overlay, record: Record) -> bool:
        """After a run. False if it must be made again, without some of what was `laid`."""
        if (code := self._code_of(plan)) is None:
            return True
        with self._lock:
            build = self._builds.get(code)
            if outputs := {path for path in laid if not workspace.is_as_laid(path)}:
                self._outputs |= outputs
                return False
            if laid and not (record.target or (build and build.has_served)):
                self._outputs.update(laid)
                return False
            if build and laid:
                build.has_served = True
                record.uses.spared += build.seconds
            elif record.target and not (build or laid):
                self._builds[code] = _Build(_movable(workspace, plan), record.seconds)
                if len(self._builds) > _MOST_BUILDS:
                    del self._builds[next(iter(self._builds))]
            return True

    def _code_of(self, plan: RunPlan) -> object:
        """Equal for runs that differ only in the test's file. None where the code is being cut."""
        if not self._launch.file or self._launch.deletes_code or plan.undoes_changes:
            return None
        others = {p: source for p, source in plan.version.files.items() if p != self._launch.file}
        loaded = plan.preceded_by == "suite", *plan.version.test_files
        return plan.side, plan.base.name, plan.old_code.name, Version(others).key, loaded


def _movable(workspace: Workspace, plan: RunPlan) -> Overlay:
    """Nothing, if a file names its copy: it would lead the runs of other copies there."""
    files, place = workspace.built_while_loading(), os.fsencode(workspace.home)
    is_bound = any(place in file.text or path in plan.version.files for path, file in files.items())
    return {} if is_bound else files
