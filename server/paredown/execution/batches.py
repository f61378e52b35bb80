"""Runs a candidate out of one build with the rest of its batch, and reads as if it were alone."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache

from paredown.adapters.adapter import Adapter
from paredown.adapters.batching import BatchFile, Family
from paredown.core.outcome import Side
from paredown.core.overlay import Overlay
from paredown.core.plan import RunPlan
from paredown.core.version import Version
from paredown.readers.record import Capture
from paredown.sandbox.slot import RunSlot

_CHOICE = "choice"
_BUILDS_TO_WASTE = 3
"""Beyond one for each run that a batch has served."""


class Batches:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter, self._file = adapter, adapter.launch.file
        self._split = lru_cache(maxsize=64)(self._split_anew)
        self._unfit: set[tuple[Side, bytes]] = set()
        """The versions that have spoilt a batch."""
        self._gains = Counter[Side]()

    def family(self, plan: RunPlan) -> Hashable:
        """Equal for plans that can be built together. None for one that cannot."""
        parts, version = self._parts(plan), plan.version
        others = {path: source for path, source in version.files.items() if path != self._file}
        return parts and (parts[0], Version(others).key, version.tests)

    def overlay(self, slot: RunSlot, plan: RunPlan) -> Overlay:
        """The same for a whole batch, so that the build tool finds nothing new."""
        members, own = self._members(plan), self._adapter.overlay(plan)
        return {**own, self._file: self._batch(slot, members).text} if members else own

    def capture(
        self, slot: RunSlot, plan: RunPlan, start: Callable[[RunSlot, RunPlan], Capture]
    ) -> Capture:
        """A batch that does not build is built again, without the members that are to blame."""
        while members := self._members(plan):
            batch, own = self._batch(slot, members), _index(plan.version, members)
            self._lay(slot, batch.text)
            (slot.workspace.home / _CHOICE).write_bytes(b"%d" % own)
            capture = start(slot, plan)
            alone = self._as_if_alone(capture, batch, own)
            is_built = not self._adapter.read(alone, plan).uncollected
            if is_built and not self._is_in_doubt(capture):
                self._gains[plan.side] += 1
                return alone
            self._gains[plan.side] -= 1
            blamed = [members[number] for number in self._blamed(capture, plan, batch)]
            self._unfit.update((plan.side, each.version.key) for each in blamed or members)
        if plan.batch:
            self._lay(slot, self._adapter.overlay(plan)[self._file])
        return start(slot, replace(plan, batch=()))

    def _members(self, plan: RunPlan) -> list[RunPlan]:
        """None at all, if it is to run alone."""
        if not plan.batch or self._gains[plan.side] < -_BUILDS_TO_WASTE:
            return []
        family = self.family(plan)
        fit = (each for each in plan.batch if (plan.side, each.key) not in self._unfit)
        plans = (replace(plan, version=version) for version in fit)
        members = [each for each in plans if family and self.family(each) == family]
        is_among_them = any(each.version.key == plan.version.key for each in members)
        return members if is_among_them and len(members) > 1 else []

    def _batch(self, slot: RunSlot, members: list[RunPlan]) -> BatchFile:
        assert self._adapter.batching
        families, bodies = zip(*filter(None, map(self._parts, members)), strict=True)
        return self._adapter.batching.batch(families[0], bodies, slot.workspace.home / _CHOICE)

    def _parts(self, plan: RunPlan) -> tuple[Family, bytes] | None:
        text = self._adapter.overlay(plan).get(self._file)
        is_a_test = isinstance(text, bytes) and plan.tests and plan.tests[-1].file == self._file
        return self._split(text, plan.tests[-1].name) if is_a_test else None

    def _split_anew(self, text: bytes, test: str) -> tuple[Family, bytes] | None:
        return self._adapter.batching.split(text, test) if self._adapter.batching else None

    def _lay(self, slot: RunSlot, text: object) -> None:
        if isinstance(text, bytes) and slot.overlay.get(self._file) != text:
            slot.lay({**slot.overlay, self._file: text})

    def _places(self, capture: Capture) -> re.Pattern[str]:
        assert self._adapter.batching
        return re.compile(rf"({self._adapter.batching.mention(capture.root)}):(\d+)")

    def _as_if_alone(self, capture: Capture, batch: BatchFile, member: int) -> Capture:
        def moved(place: re.Match[str]) -> str:
            return f"{place[1]}:{batch.line_alone(int(place[2]), member)}"

        places = self._places(capture)
        return replace(capture, files={n: places.sub(moved, t) for n, t in capture.files.items()})

    def _is_in_doubt(self, capture: Capture) -> bool:
        assert self._adapter.batching
        return any(map(self._adapter.batching.may_have_caused, capture.files.values()))

    def _blamed(self, capture: Capture, plan: RunPlan, batch: BatchFile) -> set[int]:
        errors = "\n".join(each.text for each in self._adapter.read(capture, plan).uncollected)
        members = (batch.member_at(int(n)) for _, n in self._places(capture).findall(errors))
        return {number for number in members if number is not None}


def _index(version: Version, members: list[RunPlan]) -> int:
    return [each.version.key for each in members].index(version.key)
