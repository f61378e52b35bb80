"""Code that lies between two versions: the old one, with some of the differences taken."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from paredown.diff.hunks import LINES, TOKENS, DiffStep, hunks, split, taking

_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_VALUE = re.compile(rb"""[\d"'`]|\b(?i:true|false|none|null|nil)\b|\b[A-Z_]{2,}\b""")
_TOKENS_OF_A_SETTING = 8


@dataclass(frozen=True)
class Alteration:
    """Neighbouring lines that are taken together."""

    path: str
    steps: tuple[DiffStep, ...]
    is_of_a_value: bool
    """Whether it is one line, in which little but a value has changed."""
    words: frozenset[bytes]
    """Of a value, its own and the one before it. Otherwise all, old and new."""


class Blends:
    def __init__(self, texts: Mapping[str, tuple[bytes, bytes]]) -> None:
        """For each path, the old text and the new."""
        self._lines = {p: (split(old, LINES), split(new, LINES)) for p, (old, new) in texts.items()}
        self.differences = [each for path in sorted(texts) for each in self._differences_in(path)]

    def files(self, taken: Iterable[Alteration]) -> dict[str, bytes]:
        """Those that these differences change."""
        steps: dict[str, list[DiffStep]] = {}
        for difference in sorted(taken, key=self.differences.index):
            steps.setdefault(difference.path, []).extend(difference.steps)
        return {path: b"".join(taking(own, *self._lines[path])) for path, own in steps.items()}

    def _differences_in(self, path: str) -> Iterator[Alteration]:
        old, new = self._lines[path]

        def lines(step: DiffStep) -> tuple[bytes, bytes]:
            return b"".join(old[at] for at in step.old), b"".join(new[at] for at in step.new)

        for hunk in hunks(old, new):
            for setting, run in groupby(hunk, lambda step: _changed_value(*lines(step))):
                steps = tuple(run)
                text = setting or b"\n".join(line for step in steps for line in lines(step))
                yield Alteration(path, steps, bool(setting), words_in(text))


def is_one_spot(old: bytes, new: bytes) -> bool:
    """Whether they differ in one line alone: it has come or gone, or changed in one place."""
    before, after = split(old, LINES), split(new, LINES)
    steps = [step for hunk in hunks(before, after) for step in hunk]
    if len(steps) != 1 or not (steps[0].old and steps[0].new):
        return len(steps) == 1
    lines = before[steps[0].old.start], after[steps[0].new.start]
    return len(hunks(*(line.split() for line in lines))) == 1


def words_in(text: bytes) -> frozenset[bytes]:
    """So that `SHIPPING`, `setShipping` and `free_shipping` have one in common."""
    return frozenset(word.lower() for word in _WORD.findall(text))


def _changed_value(old: bytes, new: bytes) -> bytes:
    """The value as it was and is, after the word before it. Empty if more than that has changed."""
    before, after = split(old, TOKENS), split(new, TOKENS)
    steps = [step for hunk in hunks(before, after) for step in hunk] if old and new else []
    if not 0 < len(steps) <= _TOKENS_OF_A_SETTING:
        return b""
    gone, come = (
        [before[at] for s in steps for at in s.old],
        [after[at] for s in steps for at in s.new],
    )
    head, changed = b"".join(before[: steps[0].old.start]), b" ".join([*gone, *come])
    is_value = head.count(b'"') % 2 or head.count(b"'") % 2 or _VALUE.search(changed)
    return b" ".join([*re.findall(rb"\w+", head)[-1:], changed]) if is_value else b""
