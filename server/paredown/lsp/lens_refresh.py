"""Tells the editor that lenses have changed, but no faster than it draws them."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

_SECONDS_FOR_A_HIDDEN_FILE = 4


class LensRefresh:
    def __init__(self, send: Callable[[], None]) -> None:
        self._send = send
        self._sent_at = 0.0
        self._asked_since: set[Path] = set()

    def asked_for(self, path: Path) -> None:
        self._asked_since.add(path)

    def now(self) -> None:
        self._sent_at = time.monotonic()
        self._asked_since.clear()
        self._send()

    def once_drawn(self, paths: Iterable[Path]) -> None:
        """For a lens that changes all the time. Does nothing if the last change is still due.

        VS Code waits for a pause in the refreshes, as long as its slowest recent answers took.
        At a fixed rate, it might never draw the lens.
        """
        overdue = time.monotonic() - self._sent_at > _SECONDS_FOR_A_HIDDEN_FILE
        if overdue or self._asked_since.issuperset(paths):
            self.now()
