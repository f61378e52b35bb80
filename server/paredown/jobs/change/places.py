"""Says of a part of the change, or of a frame of its failure, where that is in today's files."""

import dataclasses
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from paredown.core.outcome import Frame, Outcome
from paredown.core.version import Version
from paredown.diff.files import CONTENT, MODE, PLACE, FileDifference
from paredown.diff.partial import PartialPatch
from paredown.gate.signature import Signature
from paredown.results.report import Change, ChangeKind


@dataclass(frozen=True)
class TodaysSignature:
    """Undoing a part moves lines and files, and may rename a function. That is no other failure."""

    signature: Signature
    today: Version
    differences: Sequence[FileDifference]

    def objection(self, version: Version, outcome: Outcome) -> str | None:
        if isinstance(version, PartialPatch) and (failure := outcome.failure):
            causes = tuple(
                replace(c, frames=self._moved(c.frames, version)) for c in failure.causes
            )
            failure = replace(failure, frames=self._moved(failure.frames, version), causes=causes)
            outcome = replace(outcome, failure=failure)
        return self.signature.objection(self.today, outcome)

    def with_any_values(self) -> "TodaysSignature":
        return dataclasses.replace(
            self, signature=dataclasses.replace(self.signature, strict=False)
        )

    def with_values_of(self, outcome: Outcome) -> "TodaysSignature":
        seen, signature = outcome.failure, self.signature
        assert seen
        failure = replace(signature.failure, message=seen.message, values=seen.values)
        return dataclasses.replace(self, signature=dataclasses.replace(signature, failure=failure))

    def _moved(self, frames: tuple[Frame, ...], partial: PartialPatch) -> tuple[Frame, ...]:
        failure = self.signature.failure
        wanted = (failure.frames, *(cause.frames for cause in failure.causes))
        known = {(frame.path, frame.line): frame for chain in wanted for frame in chain}
        changed = {
            end.path: (n, d) for n, d in enumerate(self.differences) for end in d.ends if end
        }

        def moved(frame: Frame) -> Frame:
            if frame.path not in changed:
                return frame
            number, difference = changed[frame.path]
            place = difference.path, difference.line_here(frame.line, partial.left_in(number))
            return known.get(place) or Frame(*place, frame.function)

        return tuple(map(moved, frames))


def changes(difference: FileDifference, left: Set[int]) -> Iterator[Change]:
    """These parts of one file's difference. Neighbouring lines of one kind make one change."""
    path, there = difference.path, difference.there
    if not difference.here:
        yield Change(path, "file deleted")
    elif not there:
        yield Change(path, "file added")
    elif PLACE in left:
        yield Change(path, "file renamed", old_path=there.path)
    if MODE in left:
        yield Change(path, "mode changed")
    if CONTENT in left:
        yield Change(path, "file replaced")

    last_line = max(1, len(difference.units[0]))
    for hunk in difference.hunks:
        kinds = groupby(hunk, lambda part: _kind(difference, part) if part in left else None)
        for kind, parts in kinds:
            if kind:
                steps = [difference.steps[part].old for part in parts]
                first = min(steps[0].start + 1, last_line)
                yield Change(path, kind, first, max(first, steps[-1].stop))


def _kind(difference: FileDifference, part: int) -> ChangeKind | None:
    if part < 0:
        return None
    today, before = difference.steps[part]
    return "removed" if not today else "changed" if before else "added"
