"""A job's slots: each side's are used again, and the fresh one of a plain run never is."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from paredown.core.outcome import Side
from paredown.sandbox.scratch import remove
from paredown.sandbox.slot import RunSlot

T = TypeVar("T")


class Pool:
    def __init__(self, make: Callable[[], RunSlot], most: int) -> None:
        """Beyond `most` slots, the used fresh ones are deleted, lest they fill the disk."""
        self._make, self._most = make, most
        self.slots: list[RunSlot] = []
        self._lock = threading.Lock()
        self._background = ThreadPoolExecutor(2)
        self._runs = ThreadPoolExecutor(3)  # apart, since a run may wait for its slot
        self._idle: dict[Side | None, list[Future[RunSlot]]] = {s: [] for s in (*Side, None)}
        self._keeps_a_spare = False
        self._spare: Future[RunSlot] | None = None

    def prepare(self, side: Side | None, warm_up: Callable[[RunSlot], None]) -> None:
        """The spare, if there is one, serves as the fresh slot."""

        def prepared() -> RunSlot:
            warm_up(slot := self._add())
            return slot

        if side or not self._spare:
            self._idle[side].append(self._background.submit(prepared))

    def in_the_background(self, work: Callable[[], T]) -> Future[T]:
        return self._runs.submit(work)

    def keep_a_spare(self) -> None:
        """From now on, make the next slot before it is wanted. For copies that take long."""
        with self._lock:
            if not self._keeps_a_spare:
                self._keeps_a_spare, self._spare = True, self._background.submit(self._unused)

    @contextlib.contextmanager
    def lend(self, side: Side | None, is_extra: bool = False) -> Iterator[RunSlot]:
        """An extra one is made though the side has some idle, and joins those afterwards."""
        with self._lock:
            waiting = self._idle[side].pop() if self._idle[side] and not is_extra else None
            if waiting is None and self._spare:
                waiting = self._spare  # a fresh one is likely to be the job's last
                self._spare = self._background.submit(self._unused) if side else None
        if waiting is None:
            waiting = Future()
            waiting.set_result(self._add())
        try:
            yield waiting.result()
        finally:
            if side:
                self._idle[side].append(waiting)
            else:
                self._retire(waiting.result())

    def close(self) -> None:
        self._runs.shutdown(cancel_futures=True)
        self._background.shutdown(cancel_futures=True)
        for slot in self.slots:
            slot.close()

    def _unused(self) -> RunSlot:
        (slot := self._add()).lay({})  # the first reset may look at every file
        return slot

    def _add(self) -> RunSlot:
        self.slots.append(slot := self._make())
        return slot

    def _retire(self, slot: RunSlot) -> None:
        if len(self.slots) > self._most and slot is not self.slots[0]:
            slot.close()
            self.slots.remove(slot)
            remove(slot.workspace.home)
