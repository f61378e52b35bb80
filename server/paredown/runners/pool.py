"""A job's stations: each side's are used again, and the fresh one of a plain run never is."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from paredown.gate.outcome import Side
from paredown.runners.station import Station
from paredown.sandbox.scratch import remove


class Pool:
    def __init__(self, make: Callable[[Side | None], Station], most: int) -> None:
        """Beyond `most` stations, the used fresh ones are deleted, lest they fill the disk."""
        self._make, self._most = make, most
        self.stations: list[Station] = []
        self._lock = threading.Lock()
        self._background = ThreadPoolExecutor(2)
        self._idle: dict[Side | None, list[Future[Station]]] = {s: [] for s in (*Side, None)}

    def prepare(self, side: Side | None, warm_up: Callable[[Station], None]) -> None:
        def prepared() -> Station:
            warm_up(station := self._add(side))
            return station

        self._idle[side].append(self._background.submit(prepared))

    @contextlib.contextmanager
    def lend(self, side: Side | None) -> Iterator[Station]:
        with self._lock:
            waiting = self._idle[side].pop() if self._idle[side] else None
        if waiting is None:
            waiting = Future()
            waiting.set_result(self._add(side))
        try:
            yield waiting.result()
        finally:
            if side:
                self._idle[side].append(waiting)
            else:
                self._retire(waiting.result())

    def close(self) -> None:
        self._background.shutdown(cancel_futures=True)
        for station in self.stations:
            station.retire()

    def _add(self, side: Side | None) -> Station:
        self.stations.append(station := self._make(side))
        return station

    def _retire(self, station: Station) -> None:
        if len(self.stations) > self._most and station is not self.stations[0]:
            station.retire()
            self.stations.remove(station)
            remove(station.workspace.home)
