"""How a running job is told to stop."""

import threading
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Control:
    stop: threading.Event = field(default_factory=threading.Event)
    """Confirm the best version so far, and finish."""
    abort: threading.Event = field(default_factory=threading.Event)
    """Finish without confirming."""

    def ask_to_stop(self) -> None:
        (self.abort if self.stop.is_set() else self.stop).set()

    def ask_to_abort(self) -> None:
        self.stop.set()
        self.abort.set()
