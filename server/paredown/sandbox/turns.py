"""Lets a job's runs go side by side, until one claims what two cannot share, such as a port."""

import contextlib
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from paredown.core.errors import Cancelled
from paredown.core.outcome import Side
from paredown.core.plan import Cancel
from paredown.sandbox.processes import POLL_SECONDS
from paredown.sandbox.workspace import Workspace


@dataclass(eq=False)
class Turn:
    side: Side | None = None
    """Whose copy it waits for. None if it gets a new one."""
    is_alone: bool = False
    workspace: Workspace | None = None
    is_lost: bool = False
    """Another run has made a claim, so this one must end, and be made again."""


class Turns:
    def __init__(self) -> None:
        self.has_claims = False
        self.copies = Counter(Side)
        """How many runs of each side may go at once."""
        self._going: list[Turn] = []
        self._waiting: list[Turn] = []
        self._change = threading.Condition()

    @contextlib.contextmanager
    def taken(self, turn: Turn, cancel: Cancel) -> Iterator[None]:
        """Wait for it. Runs that are in each other's way go in the order in which they came."""
        try:
            with self._change:
                self._waiting.append(turn)
                while not self._may_start(turn):
                    if cancel():
                        raise Cancelled
                    self._change.wait(POLL_SECONDS)
                self._waiting.remove(turn)
                self._going.append(turn)
            yield
        finally:
            with self._change:
                (self._going if turn in self._going else self._waiting).remove(turn)
                self._change.notify_all()

    def claim(self, workspace: Workspace) -> bool:
        """Whether its run may go on. The first to ask may, and those beside it lose their turn."""
        with self._change:
            self.has_claims = True
            own = next((turn for turn in self._going if turn.workspace is workspace), None)
            if own is None or own.is_lost:
                return own is None
            for turn in self._going:
                turn.is_lost = turn is not own
            return True

    def _may_start(self, turn: Turn) -> bool:
        ahead = [*self._going, *self._waiting[: self._waiting.index(turn)]]
        if self.has_claims or any(each.is_alone for each in (turn, *ahead)):
            return not ahead
        return not turn.side or sum(e.side is turn.side for e in ahead) < self.copies[turn.side]
