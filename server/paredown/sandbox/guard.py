"""The write guard: what the ways of confining a run have in common."""

import contextlib
import errno
import itertools
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from subprocess import Popen
from typing import ClassVar

from paredown.core.errors import ParedownError
from paredown.sandbox.attempts import Attempt, Verb, folder_of, refused_paths, within
from paredown.sandbox.confinement import Confinement, ProcessStart
from paredown.sandbox.policy import Policy, Rules, Ruling
from paredown.sandbox.snapshot import Snapshot
from paredown.sandbox.undo import UndoLog
from paredown.sandbox.views import Views
from paredown.sandbox.workspace import Workspace


@dataclass
class Cell:
    """The processes of one workspace, under one set of rules."""

    workspace: Workspace
    rules: Rules
    own: frozenset[str]
    """The workspace, as those processes see it."""
    undo: UndoLog
    views: Views
    is_passive: bool
    """Then the monitor only takes notes, and what is refused is refused by the mechanism."""
    refused: list[Attempt] = field(default_factory=list)
    changes: list[Attempt] = field(default_factory=list)
    """Of throwaway paths. Both lists are of the run that is going."""
    starter: ThreadPoolExecutor = field(default_factory=partial(ThreadPoolExecutor, 1))
    """One thread, which restricts itself and passes that on to the processes that it starts."""

    def is_as_before(self, path: str) -> bool:
        return self.undo.is_as_before(self.views.place_of(path))


class Guard(Confinement):
    """A mechanism of the kernel keeps writes in. On Linux a monitor also sees each attempt."""

    has_views: ClassVar[bool] = False
    """Whether a run can be shown a private copy in the place of a real path."""
    error: ClassVar[str] = "Read-only file system"
    """How a refusal reads. Without a monitor, that is all there is to go by."""
    policy: Policy

    def __init__(self, policy: Policy, scratch: Path) -> None:
        super().__init__()
        self.policy, self.scratch = policy, scratch
        self.is_monitored = sys.platform == "linux"
        self._cells: dict[Workspace, Cell] = {}
        self._numbers, self._turn = itertools.count(), threading.Lock()

    # What a mechanism supplies

    def restrict(self, cell: Cell) -> None:
        """Called once, in the cell's starter."""

    def spawn(self, cell: Cell, start: ProcessStart) -> "Popen[bytes]":
        """Called in the cell's starter."""
        return super().start(cell.workspace, start)

    def own(self, workspace: Workspace) -> list[Path]:
        return [workspace.home]

    def is_setting_up(self, thread: int) -> bool:
        """Whether the thread is the mechanism's own, and not the run's."""
        return False

    def check_program(self, workspace: Workspace, start: ProcessStart) -> None:
        """Raise as `Popen` would. Else a wrapper's complaint could be taken for the failure."""
        name, root = start.command[0], self.root_of(workspace)
        if os.sep in name:
            file = start.cwd / name
            name = str(
                workspace.root / file.relative_to(root) if file.is_relative_to(root) else file
            )
        if not shutil.which(name, path=start.env.get("PATH")):
            error = errno.EACCES if os.path.isabs(name) and os.path.exists(name) else errno.ENOENT
            raise OSError(error, os.strerror(error), start.command[0])

    # What a job calls

    def self_test(self) -> str | None:
        """Why it does not work here: a write inside must succeed, and one outside must not."""
        home = self.scratch / f"self-test-{self.name}"
        workspace = Workspace(Snapshot(home), home, None)
        outside, inside = self.scratch / f"{home.name}-outside", workspace.temp / "inside"
        command = [
            "/bin/sh",
            "-c",
            'echo >"$1"; echo >/dev/null >"$2"',
            "sh",
            str(outside),
            str(inside),
        ]
        try:
            cell = self._cell(workspace, is_passive=True)
            self.start(workspace, ProcessStart(command, self.root_of(workspace), os.environ)).wait()
        except OSError as error:
            return error.strerror
        except ParedownError:
            return workspace.log_tail().strip()
        finally:
            self.release(workspace)
        self.is_monitored = Attempt(Verb.CREATE, str(outside), exists=False) in cell.refused
        if outside.exists():
            return "a write outside was not refused"
        return None if inside.exists() else workspace.log_tail().strip() or "nothing was run"

    def start(self, workspace: Workspace, start: ProcessStart) -> "Popen[bytes]":
        cell = self._cell(workspace)
        return cell.starter.submit(self.spawn, cell, start).result()

    def is_outdated(self, workspace: Workspace) -> bool:
        return workspace in self._cells and self._cells[workspace].rules != self.policy.rules

    @contextlib.contextmanager
    def watching(self, workspace: Workspace) -> Iterator[list[Attempt]]:
        is_shared = not self.has_views and (
            self.policy.has_fixed_names if self.is_monitored else self.policy.rules.throwaway
        )
        with self._turn if is_shared else contextlib.nullcontext():
            if self.is_outdated(workspace):
                self.release(workspace)
            cell, refused = self._cell(workspace), list[Attempt]()
            for path in () if self.is_monitored else cell.rules.throwaway:
                cell.undo.save(cell.views.place_of(path))
            try:
                yield refused
                refused += cell.refused if self.is_monitored else self._printed_refusals(cell)
                refused += self.policy.abandoned(cell.changes, cell.is_as_before)
            finally:
                cell.refused, cell.changes = [], []
                cell.undo.roll_back()

    def widen(self, refused: list[Attempt], is_original: bool) -> None:
        for attempt in refused:
            self.policy.widen(attempt, self.has_views, is_original)

    def release(self, workspace: Workspace) -> None:
        if cell := self._cells.pop(workspace, None):
            cell.starter.shutdown()
            cell.undo.roll_back()
            cell.views.remove()

    def _cell(self, workspace: Workspace, is_passive: bool = False) -> Cell:
        if workspace not in self._cells:
            rules, folder = self.policy.rules, self.scratch / f"cell-{next(self._numbers)}"
            views = Views(folder / "views", rules.throwaway if self.has_views else ())
            own = frozenset(map(str, self.own(workspace)))
            cell = Cell(workspace, rules, own, UndoLog(folder), views, is_passive)
            cell.starter.submit(self.restrict, cell).result()
            if self.is_monitored:
                self._monitor(cell)
            self._cells[workspace] = cell
        return self._cells[workspace]

    def _monitor(self, cell: Cell) -> None:
        from paredown.sandbox import seccomp

        try:
            listener = cell.starter.submit(seccomp.listen).result()
        except OSError:
            if cell.is_passive:  # a process can have one listener, and this may run under another
                return
            raise
        arguments = listener, partial(self._allows, cell), self.is_setting_up
        threading.Thread(target=seccomp.serve, args=arguments, daemon=True).start()

    def _allows(self, cell: Cell, thread: int, attempt: Attempt) -> bool:
        if attempt.verb is Verb.CLAIM:
            return self.keeps_runs_apart or self.turns.claim(cell.workspace)
        path = attempt.target
        if within(folder_of(path) if attempt.changes_its_folder else path, cell.own):
            return True
        attempt = attempt._replace(target=cell.views.real(path))
        place = cell.views.place_of(attempt.target)
        if cell.undo.covers(place):
            cell.changes.append(attempt)
            return True
        ruling = self.policy.judge(attempt, cell.rules, self.has_views)
        if ruling is Ruling.ALLOW_AND_UNDO:
            cell.changes.append(attempt)
            try:
                is_a_folder = attempt.verb is Verb.ATTRIBUTES and os.path.isdir(place)
                (cell.undo.save_attributes if is_a_folder else cell.undo.save)(place)
            except OSError:
                ruling = Ruling.REFUSE
        if ruling is Ruling.REFUSE:
            cell.refused.append(attempt)
            if not self.policy.is_learning:  # its run no longer counts, and `rm -r /` would go on
                with contextlib.suppress(OSError):
                    os.kill(thread, signal.SIGKILL)
        return cell.is_passive or ruling in (Ruling.ALLOW, Ruling.ALLOW_AND_UNDO)

    def _printed_refusals(self, cell: Cell) -> Iterator[Attempt]:
        for text in cell.workspace.outputs().values():
            for path in refused_paths(text, self.error):
                path = os.path.realpath(path) if os.path.isabs(path) else path
                if not within(path, cell.own | cell.rules.writable):
                    exists = os.path.lexists(path)
                    yield Attempt(Verb.WRITE if exists else Verb.CREATE, path, exists)
