"""Runs plans on this machine, in a pool of private copies, behind the write guard."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

from paredown.adapters.adapter import Adapter
from paredown.core.errors import NOT_STARTED, Cancelled, ParedownError
from paredown.core.outcome import Side
from paredown.core.overlay import Overlay
from paredown.core.plan import Cancel, RunPlan
from paredown.execution.batches import Batches
from paredown.execution.built import Built
from paredown.execution.isolation import confinement_for, needs_to_write
from paredown.execution.pool import Pool
from paredown.readers.record import Capture, Record
from paredown.sandbox.processes import Ending, Limits
from paredown.sandbox.sandbox import Sandbox
from paredown.sandbox.scratch import scratch_folder
from paredown.sandbox.slot import Memory, RunSlot
from paredown.sandbox.surroundings import Surroundings
from paredown.sandbox.turns import Turn
from paredown.sandbox.workspace import Workspace

Watcher = Callable[[RunSlot], AbstractContextManager[object]]
_MOST_WIDENINGS = 20
_FILES_REMOVED_AT_ONCE = 25
"""The copies of a larger project take longer to remove than a sweeper does to start."""


class LocalExecutor:
    def __init__(self, adapter: Adapter, scratch: Path) -> None:
        """`scratch` is a folder that lasts as long as the job."""
        self.adapter, self.scratch = adapter, scratch
        self.runs = 0
        self.first_seconds = 0.0
        """Of the first run, which is about what it takes to get a copy going."""
        self.confinement = confinement_for(adapter.launch, scratch)
        self._snapshot = snapshot = replace(
            adapter.snapshot,
            is_dated_finely=adapter.dates_finely,
            is_run_side_by_side=(adapter.launch.jobs or 1) > 1,
        )
        if isinstance(self.confinement, Sandbox):
            self._snapshot = replace(self._snapshot, shared_from=self.confinement.original)
        if adapter.launch.deletes_code:
            from paredown.adapters.jvm.maven import without_stale_builds  # start-up time counts

            folders = without_stale_builds(snapshot.build_folders)
            self._snapshot = replace(self._snapshot, build_folders=folders)
        launch = adapter.launch
        is_safe = self.confinement.policy is not None and not (launch.in_image or launch.users_root)
        self.surroundings = Surroundings(snapshot.root, are_shown=is_safe)
        growth = self.confinement.most_growth
        self._disk = growth and snapshot.size + growth
        self._pool = Pool(self._new_slot, most=(launch.jobs or 1) * 2 + 3)
        self._built, self.batches = Built(launch), Batches(adapter)
        self._memory, self._numbers = Memory(), itertools.count()
        self._ahead: dict[bytes, Future[Record]] = {}
        self._lock, self._closed = threading.Lock(), threading.Event()

    def run(self, plan: RunPlan, cancel: Cancel, watch: Watcher = contextlib.nullcontext) -> Record:
        """`watch` is entered once the copy is ready, and left before anything else touches it."""
        if ahead := self._ahead.pop(plan.key, None):
            with contextlib.suppress(Cancelled):
                return ahead.result()
        return self._run_in_turn(self.adapter.resolve(plan), cancel, watch)

    def run_ahead(self, plan: RunPlan, cancel: Cancel) -> None:
        """Make the run in the background. Whoever asks for it next gets that record."""
        if plan.key not in self._ahead:
            run = partial(self._run_in_turn, self.adapter.resolve(plan), cancel)
            self._ahead[plan.key] = self._pool.in_the_background(run)

    def may_overlap(self, plan: RunPlan) -> bool:
        """Whether such runs cannot meet, or else the monitor would see that in time."""
        launch, confinement = self.adapter.launch, self.confinement
        if launch.jobs:
            return launch.jobs > 1
        if plan.network or plan.shows_what_is_needed or launch.isolation.allow_write:
            return False
        is_seen = confinement.is_monitored or confinement.keeps_runs_apart
        return is_seen and not (confinement.turns.has_claims or self._snapshot.shares_files)

    def copies(self, side: Side) -> int:
        """How many are ready for its runs."""
        return self.confinement.turns.copies[side]

    def add_a_copy(self, plan: RunPlan, cancel: Cancel) -> None:
        """In the background. It counts once it has made this run, since its first is slow."""

        def add() -> None:
            self._run_in_turn(self.adapter.resolve(plan), cancel, is_extra=True)
            self.confinement.turns.copies[plan.side] += 1

        self._pool.in_the_background(add)

    def capture(self, slot: RunSlot, plan: RunPlan) -> Capture:
        """Make the run in a slot that is ready for it. A recording stands in for just this."""
        return self.batches.capture(slot, plan, self._start)

    def prepare(self, plan: RunPlan, cancel: Cancel) -> None:
        """Make a copy for runs like this one in the background, and start its worker."""

        def warm_up(slot: RunSlot) -> None:
            if plan.uses_worker:
                self._set_up(slot, plan, cancel)
                self.warm_up(slot, plan)

        self._pool.prepare(None if plan.plain else plan.side, warm_up)

    def warm_up(self, slot: RunSlot, plan: RunPlan) -> None:
        self.adapter.warm_up(slot, plan)

    def original(self, path: str) -> Path | None:
        """Where a file of the snapshot can be read as it first was. None before any copy."""
        return self._pool.slots[0].workspace.original(path) if self._pool.slots else None

    @property
    def holds_resources(self) -> bool:
        """Whether merely starting the runner has taken a port, a thread or a process."""
        return any(slot.holds_resources for slot in self._pool.slots)

    def close(self) -> None:
        self._closed.set()
        self._pool.close()

    def _run_in_turn(
        self,
        plan: RunPlan,
        cancel: Cancel,
        watch: Watcher = contextlib.nullcontext,
        is_extra: bool = False,
    ) -> Record:
        side = None if plan.plain and plan.side is Side.CURRENT else plan.side
        turn = Turn(None if is_extra else side, is_alone=not self.may_overlap(plan))

        def must_end() -> bool:
            return self._closed.is_set() or turn.is_lost or cancel()

        waiting = self.confinement.turns.taken(turn, must_end)
        with contextlib.nullcontext() if self._snapshot.is_run_side_by_side else waiting:
            started = time.monotonic()
            self.confinement.expect(plan)
            with self._pool.lend(side, is_extra) as slot:
                turn.workspace, slot.build_seconds = slot.workspace, 0
                try:
                    record = self._run_in(slot, plan, must_end, watch)
                except Cancelled:
                    if not turn.is_lost:
                        raise
                if not turn.is_lost:
                    record.seconds = time.monotonic() - started - slot.build_seconds
                    self.first_seconds = self.first_seconds or record.seconds
                    return record
                slot.close_server()  # it may live on with a refused claim
        return self._run_in_turn(plan, cancel, watch)

    def _run_in(self, slot: RunSlot, plan: RunPlan, cancel: Cancel, watch: Watcher) -> Record:
        try:
            record = self._run_confined(slot, plan, cancel, watch)
        except ParedownError as error:
            if error.code != NOT_STARTED:
                raise
            # A file may vanish just as it is being mounted, as those of a busy /tmp do.
            record = self._run_confined(slot, plan, cancel, watch)
        if slot.runs > 1 and self._snapshot.is_large:  # a reset has seen which files runs write
            self._pool.keep_a_spare()
        return record

    def _run_confined(self, slot: RunSlot, plan: RunPlan, cancel: Cancel, watch: Watcher) -> Record:
        """A run that was refused a write is made again, if the guard can make room for it."""
        for _ in range(_MOST_WIDENINGS):
            self._set_up(slot, plan, cancel)
            with self._lock:
                self.runs += 1
            built = self._built.files_for(plan)
            slot.lay({**self.batches.overlay(slot, plan), **built})
            self._built.expect(plan, slot.workspace)
            with self.confinement.watching(slot.workspace) as refused:
                try:
                    with watch(slot):
                        started = time.monotonic()
                        record = self._record(slot, plan, built)
                        record.seconds = time.monotonic() - started
                finally:
                    slot.runs += 1
                    slot.kill_strays()
            slot.workspace.check_room()
            if not (refused or self._built.holds(plan, slot.workspace, built, record)):
                slot.close_server()  # it may have read them
                return self._run_confined(slot, plan, cancel, watch)
            if not refused:
                return record
            slot.close_server()  # it may live on with the error
            self.confinement.widen(refused, plan.is_original)
            if not self.confinement.is_outdated(slot.workspace):
                break
        if plan.shows_what_is_needed:
            raise needs_to_write(refused[0], self.confinement.name)
        ending = Ending(None, f"it would {refused[0]}, outside its copy")
        return Record(ending, record.log, was_refused=True)

    def _start(self, slot: RunSlot, plan: RunPlan) -> Capture:
        ending, workspace = self.adapter.start(slot, plan), slot.workspace
        root = slot.root if self.adapter.runs_at_project_path else workspace.root
        return Capture(ending, workspace.outputs(), root, workspace.temp)

    def _record(self, slot: RunSlot, plan: RunPlan, built: Overlay) -> Record:
        adapter = self.adapter
        record = adapter.read(self.capture(slot, plan), plan)
        if version := adapter.fallback(plan, record):
            with self._lock:
                self.runs += 1
            smaller = replace(plan, version=version)
            slot.lay({**adapter.overlay(smaller), **built})
            record = adapter.read(self.capture(slot, replace(plan, batch=())), smaller)
        adapter.after_run(slot, plan, record)
        return record

    def _set_up(self, slot: RunSlot, plan: RunPlan, cancel: Cancel) -> None:
        """A worker that would not do for this plan is ended."""
        pinned = self.adapter.pinned(plan)
        seeds = {name: seed for name, seed in pinned.items() if name not in plan.seed_options}
        seeds["PAREDOWN_SEED"] = str(plan.seed)
        is_outdated = slot.seeds != seeds or self.confinement.is_outdated(slot.workspace)
        if is_outdated or not plan.uses_worker:
            slot.close_server()
        slot.seeds = seeds
        slot.limits = Limits(
            plan.timeout,
            lambda: self._closed.is_set() or cancel(),
            self._disk,
            when_heavy=partial(self.confinement.turns.claim, slot.workspace),
        )

    def _new_slot(self) -> RunSlot:
        elder = self._pool.slots[0].workspace if self._pool.slots else None
        home = self.scratch / str(next(self._numbers))
        workspace = Workspace(self._snapshot, home, elder, self.surroundings)
        return RunSlot(workspace, self.confinement, self.scratch, self._memory)


@contextlib.contextmanager
def open_local(adapter: Adapter) -> Iterator[LocalExecutor]:
    with (
        scratch_folder(is_bulky=len(adapter.snapshot.files) > _FILES_REMOVED_AT_ONCE) as scratch,
        contextlib.closing(LocalExecutor(adapter, scratch)) as local,
    ):
        yield local
