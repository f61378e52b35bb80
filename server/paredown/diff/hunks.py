"""How one sequence differs from another, as steps that can be taken one by one."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby, product, takewhile
from typing import NamedTuple, TypeVar

from paredown.diff.matching import Matcher

T = TypeVar("T")
LINES = r"[^\n]*\n|[^\n]+"
TOKENS = r"(?:\w|[^\x00-\x7f])+|\r\n|(?<=\n)[ \t]+|(?s:.)"
CHARACTERS = r"\r\n|[\xc2-\xf4][\x80-\xbf]+|(?s:.)"
_WEIGHED_PAIRS = 2500
_ALIKE = 0.6


class DiffStep(NamedTuple):
    """At most one item of the old sequence gives way to at most one of the new."""

    old: range
    new: range


def split(text: bytes, unit: str) -> list[bytes]:
    return re.findall(unit.encode(), text)


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[list[DiffStep]]:
    """The steps in order, with neighbours in one list."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    gone, come = range(head, len(old) - tail), range(head, len(new) - tail)
    a, b = [_bare(old[at]) for at in gone], [_bare(new[at]) for at in come]
    steps = (
        step
        for tag, i, j, k, m in Matcher(a, b).get_opcodes()
        for step in (
            _in_order(gone[i:j], come[k:m])
            if tag == "equal"
            else _paired(old, new, gone[i:j], come[k:m])
        )
    )

    def differs(step: DiffStep) -> bool:
        return not (step.old and step.new and old[step.old.start] == new[step.new.start])

    return [list(hunk) for is_hunk, hunk in groupby(steps, differs) if is_hunk]


def taking(steps: Iterable[DiffStep], old: Sequence[T], new: Sequence[T]) -> list[T]:
    """`old` after some of its steps, which are in order."""
    result: list[T] = []
    done = 0
    for step in steps:
        result += [*old[done : step.old.start], *new[step.new.start : step.new.stop]]
        done = step.old.stop
    return [*result, *old[done:]]


def merged(base: bytes, one: bytes, other: bytes) -> bytes:
    """`base` with the edits of both, which must be in different lines."""
    lines = split(base, LINES)
    edits = [
        (step.old, new[step.new.start : step.new.stop])
        for new in (split(one, LINES), split(other, LINES))
        for hunk in hunks(lines, new)
        for step in hunk
    ]
    result, done = [], 0
    for old, new in sorted(edits, key=lambda edit: (edit[0].start, edit[0].stop)):
        result += [*lines[done : old.start], *new]
        done = old.stop
    return b"".join([*result, *lines[done:]])


def are_apart(base: bytes, one: bytes, other: bytes) -> bool:
    """Whether no line of `base` is edited by both."""
    lines = split(base, LINES)
    ours, theirs = (
        {at for hunk in hunks(lines, split(new, LINES)) for step in hunk for at in step.old}
        for new in (one, other)
    )
    return ours.isdisjoint(theirs)


def _bare(item: Hashable) -> Hashable:
    """A line without its indentation and its line end, which do not make it another."""
    return (item.strip() or b"\n" in item) if isinstance(item, bytes) else item


def _common(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(one, other, strict=False))))


def _paired(
    old: Sequence[Hashable], new: Sequence[Hashable], gone: range, come: range
) -> Iterator[DiffStep]:
    """The steps of a hunk, in which an edited line is paired with its new form."""
    if 1 < len(gone) * len(come) <= _WEIGHED_PAIRS:
        places = product(range(len(gone)), range(len(come)))
        likeness = {(i, j): _likeness(old[gone[i]], new[come[j]]) for i, j in places}
        i, j = max(likeness, key=likeness.__getitem__)
        if likeness[i, j] >= _ALIKE:
            yield from _paired(old, new, gone[:i], come[:j])
            yield DiffStep(gone[i : i + 1], come[j : j + 1])
            yield from _paired(old, new, gone[i + 1 :], come[j + 1 :])
            return
    yield from _in_order(gone, come)


def _in_order(gone: range, come: range) -> Iterator[DiffStep]:
    for at in range(max(len(gone), len(come))):
        yield DiffStep(gone[at : at + 1], come[at : at + 1])


def _likeness(one: Hashable, other: Hashable) -> float:
    """The share of their tokens that two lines have in common."""
    if not isinstance(one, bytes) or not isinstance(other, bytes):
        return 0
    a, b = ({token for token in split(line, TOKENS) if token.strip()} for line in (one, other))
    return 2 * len(a & b) / (len(a) + len(b) or 1)
