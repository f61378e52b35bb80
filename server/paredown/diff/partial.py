"""Versions between two others: each part of their difference is left as it is here, or undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, groupby
from pathlib import PurePosixPath

from paredown.core.version import INSERTED, Source, Version
from paredown.diff.files import File, FileDifference
from paredown.diff.hunks import TOKENS
from paredown.syntax.edit import Batch, Edit, Key, Odds

Part = tuple[int, int]
"""The number of a file's difference, and of a step in it."""
_MOST_ALONE, _MOST_PAIRED = 100, 6


@dataclass(frozen=True, eq=False)
class PartialPatch(Version):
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
    assert isinstance(version, PartialPatch)
    return (len(version.left),)


@dataclass(frozen=True)
class PartialRules:
    """How `start` may move toward the other end of its differences."""

    start: Version
    differences: Sequence[FileDifference]
    kept: frozenset[int] = frozenset()
    """The numbers of the differences that are never undone."""
    keeps_statements_whole: bool = False
    """Half of one that runs over several lines would be code that nobody wrote."""

    def __call__(self, version: Version) -> "PartialMoves":
        return PartialMoves(self, version, lambda moves: chain(moves.by_hunks(), moves.by_lines()))

    def by_hunks(self, version: Version) -> "PartialMoves":
        return PartialMoves(self, version, PartialMoves.by_hunks)

    def keeping_only(self, suspects: Set[Part]) -> Callable[[Version], "PartialMoves"]:
        return lambda version: PartialMoves(self, version, lambda moves: moves.only(suspects))

    def by_hunks_sparing(self, suspects: Set[Part]) -> Callable[[Version], "PartialMoves"]:
        """As `by_hunks`, after a try at undoing all the others."""

        def plan(moves: PartialMoves) -> Iterator[Batch]:
            return chain(moves.all_but(suspects), moves.by_hunks())

        return lambda version: PartialMoves(self, version, plan)

    @cached_property
    def here(self) -> PartialPatch:
        files = dict(self.start.files)
        for difference in self.differences:
            files |= _laid(difference, difference.here)
        parts = {(n, p) for n, d in enumerate(self.differences) for hunk in d.hunks for p in hunk}
        return PartialPatch(files, self.start.tests, frozenset(parts))

    def hunks(self, partial: PartialPatch) -> dict[str, set[Part]]:
        """What is left of each, under a name that lasts."""
        return {
            f"hunk {number}.{at}": parts
            for number, difference in enumerate(self.differences)
            if number not in self.kept and partial.left_in(number)
            for at, hunk in enumerate(difference.hunks)
            if (parts := {(number, part) for part in hunk} & partial.left)
        }

    def undoing(self, partial: PartialPatch, parts: Set[Part]) -> PartialPatch | None:
        files = dict(partial.files)
        after = PartialPatch(files, partial.tests, partial.left - parts)
        for number in {number for number, _ in parts}:
            difference, left = self.differences[number], after.left_in(number)
            if difference.cannot_work(file := difference.with_parts(left)):
                return None
            files |= _laid(difference, file)
        return None if any(files[a] and files[b] for a, b in self._clashes) else after

    @cached_property
    def _clashes(self) -> list[tuple[str, str]]:
        """A file, and one in the folder that has taken its name."""
        paths = self.here.files
        parents = ((str(parent), path) for path in paths for parent in PurePosixPath(path).parents)
        return [pair for pair in parents if pair[0] in paths]


def _laid(difference: FileDifference, file: File | None) -> Mapping[str, Source | None]:
    absent = {end.path: None for end in difference.ends if end}
    return absent | {file.path: file.source} if file else absent


def weight(differences: Sequence[FileDifference], partial: PartialPatch) -> int:
    """The bytes of what is left."""
    return sum(differences[number].weight(part) for number, part in partial.left)


class PartialMoves:
    def __init__(
        self,
        rules: PartialRules,
        partial: Version,
        plan: Callable[["PartialMoves"], Iterator[Batch]],
    ) -> None:
        assert isinstance(partial, PartialPatch)
        self._rules, self._partial, self._plan = rules, partial, plan
        self._hunks = rules.hunks(partial)
        self._left = sorted(part for parts in self._hunks.values() for part in parts)
        self._parts: dict[Key, Set[Part]] = {}

    def batches(self) -> Iterator[Batch]:
        return self._plan(self)

    def by_hunks(self) -> Iterator[Batch]:
        files = groupby(self._left, key=lambda part: part[0])
        yield self._batch("files", {f"file {number}": set(parts) for number, parts in files})
        yield self._batch("hunks", self._hunks)
        yield from self._together("hunks", self._hunks)

    def by_lines(self) -> Iterator[Batch]:
        steps = {f"step {first}": parts for first, parts in self._lines.items()}
        yield self._batch("lines", steps)
        yield from self._together("lines", steps)

    def only(self, suspects: Set[Part]) -> Iterator[Batch]:
        """All is undone but one of these lines; failing that, all but these."""
        left = set(self._left)
        lines = [
            first
            for first, parts in self._lines.items()
            if first in suspects and not all(map(self._is_layout, parts))
        ]
        lines.sort(key=self._is_an_edit)  # the last is tried first
        others = {f"all but {part}": left - self._lines[part] for part in lines[-_MOST_ALONE:]}
        yield self._batch("lines", {"all but the suspects": left - suspects, **others}, Odds.ALONE)

    def all_but(self, suspects: Set[Part]) -> Iterator[Batch]:
        if suspects and (others := set(self._left) - suspects):
            yield self._batch("hunks", {"all but the suspects": others})

    @cached_property
    def _lines(self) -> dict[Part, set[Part]]:
        """The smallest groups that may be undone, each under its first part."""
        rules, lines = self._rules, defaultdict(set)
        for number, part in self._left:
            whole = rules.keeps_statements_whole
            starts = rules.differences[number].statement_starts if whole else {}
            lines[number, starts.get(part, part)].add((number, part))
        return lines

    def after(self, edits: Sequence[Edit], sweep: bool) -> PartialPatch | None:
        parts = {part for edit in edits for part in self._parts[edit.key]}
        return self._rules.undoing(self._partial, parts)

    def _together(self, label: str, groups: Mapping[str, set[Part]]) -> Iterator[Batch]:
        """Batches that undo several groups at once, such as a definition and its uses."""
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
        sets = dict.fromkeys(tuple(among) for _, among in shared if len(among) > 1)
        linked = {" and ".join(among): joined(among) for among in sets}
        yield self._batch(label, linked, Odds.ALONE)
        layout = {group for group, parts in groups.items() if all(map(self._is_layout, parts))}
        if len(layout) > 1:
            yield self._batch(label, {f"{label} of layout": joined(layout)})
        if len(suspects := [group for group in groups if group not in layout]) <= _MOST_ALONE:
            others = {f"all but {group}": joined(groups.keys() - {group}) for group in suspects}
            yield self._batch(label, others, Odds.ALONE)
        if len(groups) <= _MOST_PAIRED:
            pairs = {" and ".join(pair): joined(pair) for pair in combinations(groups, 2)}
            yield self._batch(label, pairs, Odds.ALONE)

    def _is_an_edit(self, part: Part) -> bool:
        """Whether a line was changed. One that came or went rarely works on its own."""
        return part[1] >= 0 and all(self._rules.differences[part[0]].steps[part[1]])

    def _is_layout(self, part: Part) -> bool:
        return self._rules.differences[part[0]].is_layout(part[1])

    def _batch(
        self, label: str, groups: Mapping[str, set[Part]], odds: Odds = Odds.UNKNOWN
    ) -> Batch:
        named = {Key("", INSERTED, name): parts for name, parts in groups.items()}
        self._parts |= named
        return Batch(label, [Edit(key) for key in named], odds)


def toward(start: Version, goal: Version, unit: str) -> PartialRules:
    def file(version: Version, path: str) -> File | None:
        return File(path, version.sources[path]) if path in version.sources else None

    paths = (path for path in start.files if start.contents[path] != goal.contents.get(path))
    return PartialRules(start, [FileDifference(file(start, p), file(goal, p), unit) for p in paths])


def apart_by(one: Version, other: Version) -> int:
    """The bytes of the tokens in which they differ."""
    return sum(step_sizes(toward(one, other, TOKENS)))


def step_sizes(rules: PartialRules) -> Iterator[int]:
    for difference in rules.differences:
        here, there = difference.units
        for old, new in difference.steps:
            yield max(len(unit) for unit in [*(here[n] for n in old), *(there[n] for n in new)])
