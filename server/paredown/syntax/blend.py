"""Versions between two others: each part of their difference is left as it is here, or undone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from paredown.syntax.edit import Batch, Edit, Key, Odds
from paredown.syntax.file_difference import File, FileDifference
from paredown.syntax.version import INSERTED, Source, Version

Part = tuple[int, int]
"""The number of a file's difference, and of a step in it."""
_MOST_ALONE, _MOST_PAIRED = 32, 6


@dataclass(frozen=True, eq=False)
class Blend(Version):
    left: frozenset[Part] = frozenset()
    """The parts that have not been undone."""

    def left_in(self, number: int) -> set[int]:
        return self._by_file.get(number, set())

    @cached_property
    def _by_file(self) -> dict[int, set[int]]:
        parts = defaultdict(set)
        for number, part in self.left:
            parts[number].add(part)
        return parts


def distance(version: Version) -> tuple[int]:
    assert isinstance(version, Blend)
    return (len(version.left),)


@dataclass(frozen=True)
class BlendRules:
    """How `start` may move toward the other end of its differences."""

    start: Version
    differences: Sequence[FileDifference]
    kept: frozenset[int] = frozenset()
    """The numbers of the differences that are never undone."""

    def __call__(self, version: Version) -> "BlendMoves":
        assert isinstance(version, Blend)
        return BlendMoves(self, version)

    @cached_property
    def here(self) -> Blend:
        files = dict(self.start.files)
        for difference in self.differences:
            files |= _laid(difference, difference.here)
        parts = {(n, p) for n, d in enumerate(self.differences) for hunk in d.hunks for p in hunk}
        return Blend(files, self.start.tests, frozenset(parts))

    def undoing(self, blend: Blend, parts: Set[Part]) -> Blend | None:
        files = dict(blend.files)
        after = Blend(files, blend.tests, blend.left - parts)
        for number in {number for number, _ in parts}:
            difference, left = self.differences[number], after.left_in(number)
            if difference.joins_lines(left):
                return None
            files |= _laid(difference, difference.blended(left))
        return after


def _laid(difference: FileDifference, file: File | None) -> Mapping[str, Source | None]:
    absent = {end.path: None for end in difference.ends if end}
    return absent | {file.path: file.source} if file else absent


class BlendMoves:
    def __init__(self, rules: BlendRules, blend: Blend) -> None:
        self._rules, self._blend = rules, blend
        self._parts: dict[Key, Set[Part]] = {}

    def batches(self) -> Iterator[Batch]:
        blend, rules = self._blend, self._rules
        numbered = [
            (n, d)
            for n, d in enumerate(rules.differences)
            if n not in rules.kept and blend.left_in(n)
        ]
        files = {f"file {n}": {(n, part) for part in blend.left_in(n)} for n, _ in numbered}
        yield self._batch("files", files)
        hunks = {
            f"hunk {n}.{at}": parts
            for n, difference in numbered
            for at, hunk in enumerate(difference.hunks)
            if (parts := {(n, part) for part in hunk} & blend.left)
        }
        yield self._batch("hunks", hunks)
        yield from self._together("hunks", hunks)
        steps = {
            f"step {n}.{part}": {(n, part)}
            for n, _ in numbered
            for part in sorted(blend.left_in(n))
        }
        yield self._batch("lines", steps)
        yield from self._together("lines", steps)

    def after(self, edits: Sequence[Edit], sweep: bool) -> Version | None:
        parts = {part for edit in edits for part in self._parts[edit.key]}
        return self._rules.undoing(self._blend, parts)

    def _together(self, label: str, groups: Mapping[str, set[Part]]) -> Iterator[Batch]:
        """A definition and its uses can only be undone at once, though neither is to blame."""
        if len(groups) < 3:
            return
        by_name: dict[bytes, list[str]] = defaultdict(list)
        for group, parts in groups.items():
            names = (self._rules.differences[number].names(part) for number, part in parts)
            for name in set().union(*names):
                by_name[name].append(group)

        def joined(members: Iterable[str]) -> set[Part]:
            return set().union(*(groups[member] for member in members))

        shared = sorted(by_name.items(), key=lambda entry: (len(entry[1]), entry[0]))
        linked = {f"{label} with {name!r}": joined(among) for name, among in shared if among[1:]}
        yield self._batch(label, linked, Odds.ALONE)
        if len(groups) <= _MOST_ALONE:
            others = {f"all but {group}": joined(groups.keys() - {group}) for group in groups}
            yield self._batch(label, others, Odds.ALONE)
        if len(groups) <= _MOST_PAIRED:
            pairs = {" and ".join(pair): joined(pair) for pair in combinations(groups, 2)}
            yield self._batch(label, pairs, Odds.ALONE)

    def _batch(
        self, label: str, groups: Mapping[str, set[Part]], odds: Odds = Odds.UNKNOWN
    ) -> Batch:
        named = {Key("", INSERTED, name): parts for name, parts in groups.items()}
        self._parts |= named
        return Batch(label, [Edit(key) for key in named], odds)
