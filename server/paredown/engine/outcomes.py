"""The outcomes of a job's runs: each is run once, written to the journal, and kept."""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future

from paredown import __version__
from paredown.engine.journal import Journal, Slot
from paredown.gate.outcome import Execute, Outcome, Side
from paredown.sandbox.processes import Cancelled
from paredown.syntax.version import Version


class Outcomes:
    def __init__(
        self,
        execute: Execute,
        cancel: threading.Event,
        jobs: int,
        journal: Journal | None = None,
        conditions: Callable[[Side], str] = lambda side: "",
        cache: bool = True,
    ) -> None:
        """Setting `cancel` must end every `execute` that is going, with `Cancelled`.

        `conditions` names whatever else an outcome depends on, such as which baseline is in use.
        """
        self.cancel = cancel
        self.journal = journal or Journal()
        self._execute, self._conditions, self._cache = execute, conditions, cache
        self._known: dict[Slot, Future[Outcome]] = {}
        self._journaled = {s.version for s in (*self.journal.earlier, *self.journal.lost) if cache}
        self._lock = threading.Lock()
        # A single job's runs overlap only where the runner makes their tests take turns.
        self._turns = threading.Semaphore(max(jobs, 2))

    def of(self, version: Version, side: Side) -> Outcome:
        """No version is run twice, unless the cache is off."""
        if not self._cache:
            return self._run(self._slot(version, side), version)
        slot, mine = self._slot(version, side), Future[Outcome]()
        with self._lock:
            known = self._known.setdefault(slot, mine)
        if known is mine:
            try:
                mine.set_result(self._run(slot, version))
            except BaseException as error:
                del self._known[slot]
                mine.set_exception(error)
        return known.result()

    def series(self, number: int) -> Execute:
        """Each call is a run that nothing else uses."""
        drawn: Counter[Slot] = Counter()

        def draw(version: Version, side: Side) -> Outcome:
            drawn[slot := self._slot(version, side)] += 1
            return self._run(slot._replace(sample=drawn[slot], series=number), version)

        return draw

    def was_journaled(self, version: Version) -> bool:
        """Whether the job that this one resumes had run it."""
        return self._slot(version, Side.CURRENT).version in self._journaled

    def _slot(self, version: Version, side: Side) -> Slot:
        # Another release may read the same run differently, so its outcomes are not used.
        digest = hashlib.sha256(version.key + f"{__version__} {self._conditions(side)}".encode())
        return Slot(digest.hexdigest()[:32], side)

    def _run(self, slot: Slot, version: Version) -> Outcome:
        if self._cache and slot in self.journal.earlier:
            return self.journal.earlier[slot]
        with self._turns:
            if self.cancel.is_set():
                raise Cancelled
            outcome = self._execute(version, slot.side)
        self.journal.record(slot, outcome)
        return outcome
