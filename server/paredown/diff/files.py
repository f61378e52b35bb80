"""How two forms of one file differ, in parts that can be undone one by one."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from paredown.core.encoding import to_bytes
from paredown.core.version import Patch, Source, Span
from paredown.diff.hunks import LINES, TOKENS, DiffStep, hunks, split
from paredown.languages.registry import parse
from paredown.syntax.parsed import ParsedFile

PLACE, MODE, CONTENT = -1, -2, -3
"""The parts that are not steps: a file's path or existence, its mode, and its text as a whole."""


class File(NamedTuple):
    path: str
    source: Source


@dataclass(frozen=True)
class FileDifference:
    here: File | None
    there: File | None
    unit: str | None
    """What one step replaces. None if the text goes only as a whole."""

    @property
    def path(self) -> str:
        file = self.here or self.there
        assert file
        return file.path

    @cached_property
    def units(self) -> tuple[list[bytes], list[bytes]]:
        """Here and there."""
        if not self.here or not self.unit:
            return [], []
        there = self.there.source.text if self.there else b""
        return split(self.here.source.text, self.unit), split(there, self.unit)

    @cached_property
    def steps(self) -> list[DiffStep]:
        return [step for hunk in self._hunks for step in hunk]

    @cached_property
    def hunks(self) -> list[Sequence[int]]:
        """All its parts, with neighbours together."""
        here, there = self.here, self.there
        if not here or not there:
            return [[PLACE, *range(len(self.steps))]]
        differs = {
            PLACE: here.path != there.path,
            MODE: bool(self.unit) and here.source.mode != there.source.mode,
            CONTENT: not self.unit and here.source.digest != there.source.digest,
        }
        ends = accumulate(map(len, self._hunks))
        steps = (range(end - len(hunk), end) for hunk, end in zip(self._hunks, ends, strict=True))
        return [*([part] for part in differs if differs[part]), *steps]

    @cached_property
    def statement_starts(self) -> dict[int, int]:
        """For each step that goes on with a statement, the step of its hunk that began that."""
        starts: dict[int, int] = {}
        for side, end in enumerate(self.ends if self.unit == LINES and self._ends_parse else ()):
            for hunk in self.hunks if end and (file := parse(*end)) else ():
                lines = ((part, at) for part in hunk if part >= 0 for at in self.steps[part][side])
                owners = [(part, _owner_of_line(file, at + 1)) for part, at in lines]
                for (first, one), (last, other) in pairwise(owners):
                    if one and one == other:
                        starts |= dict.fromkeys(range(first + 1, last + 1), first)
        for part in sorted(starts):
            starts[part] = starts.get(starts[part], starts[part])
        return starts

    def with_parts(self, left: Set[int]) -> File | None:
        """The file with only these parts as they are here. Its bytes keep their origins."""
        here, there = self.here, self.there
        if not here or (not there and not left):
            return here if left else there
        starts, source = [0, *accumulate(map(len, self.units[0]))], here.source
        source = source.patched(
            Patch(starts[old.start], starts[old.stop], tuple(self.units[1][new.start : new.stop]))
            for number, (old, new) in enumerate(self.steps)
            if number not in left
        )
        if not there:
            return File(here.path, source)
        if not self.unit and CONTENT not in left:
            source = there.source
        elif MODE not in left and self.unit:
            source = replace(source, mode=there.source.mode)
        return File(here.path if PLACE in left else there.path, source)

    def line_here(self, line: int, left: Set[int]) -> int:
        """The line here that a line of a partial patch stands for. The unit must be lines."""
        for number, (old, new) in enumerate(self.steps):
            if line <= old.start:
                break
            if number not in left:
                line = max(line + len(old) - len(new), old.start + 1)
        return line

    def names(self, part: int) -> set[bytes]:
        """The words that a part brings in or takes away."""
        if part < 0:
            sides = [to_bytes(file.path) if file else b"" for file in self.ends]
        else:
            sides = self._sides(part)
        one, other = (set(re.findall(rb"[A-Za-z_]\w*", side)) for side in sides)
        return one ^ other

    def weight(self, part: int) -> int:
        return sum(map(len, self._sides(part))) if part >= 0 else 1

    def is_layout(self, part: int) -> bool:
        """Whether it changes only white space."""
        return part >= 0 and len({b"".join(side.split()) for side in self._sides(part)}) == 1

    def cannot_work(self, file: File | None) -> bool:
        """Whether a partial patch needs no run: it has a syntax error, and neither end has one."""
        if not file:
            return False
        return self._joins_lines(file) or (self._ends_parse and not parse(*file).is_sound)

    def _joins_lines(self, file: File) -> bool:
        """Whether a last line that has no line end has had others put after it."""
        ends = [units[-1] for units in self.units if units]
        if self.unit != LINES or all(end.endswith(b"\n") for end in ends):
            return False
        return not {*self.units[0], *self.units[1]}.issuperset(split(file.source.text, LINES))

    def _sides(self, part: int) -> list[bytes]:
        both = zip(self.units, self.steps[part], strict=True)
        return [b"".join(units[side.start : side.stop]) for units, side in both]

    @cached_property
    def _ends_parse(self) -> bool:
        return bool(self.unit) and all(parse(*end).is_sound for end in self.ends if end)

    @property
    def ends(self) -> tuple[File | None, File | None]:
        return self.here, self.there

    @cached_property
    def _hunks(self) -> list[list[DiffStep]]:
        return hunks(*self.units)


def _owner_of_line(file: ParsedFile, line: int) -> Span | None:
    """The innermost statement or element. None inside a string, whose lines stand alone."""
    (start, end), language = file.line_span(line), file.language
    at = end - len(file.text[start:end].lstrip())
    node, owner = file.root.descendant_for_byte_range(at, at + 1) if at < end else None, None
    while node and (parent := node.parent):
        if node.type in language.strings and node.start_byte < start:
            return None
        is_item = parent.type in language.blocks or parent.type in language.collections
        if node.is_named and is_item and not owner:
            owner = node.byte_range
        node = parent
    return owner


def rewritten(source: Source, text: bytes) -> Source:
    """`text`, in which the tokens that it shares with `source` keep their origins."""
    lines = FileDifference(File("", source), File("", Source.original(text)), LINES)
    here, there = lines.units
    starts, patches = [0, *accumulate(map(len, here))], []
    for old, new in lines.steps:
        a, b = (
            split(b"".join(u[r.start : r.stop]), TOKENS) for u, r in ((here, old), (there, new))
        )
        at = list(accumulate(map(len, a), initial=starts[old.start]))
        for gone, come in (step for hunk in hunks(a, b) for step in hunk):
            patches.append(Patch(at[gone.start], at[gone.stop], tuple(b[come.start : come.stop])))
    return source.patched(patches)
