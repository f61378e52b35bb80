"""Reachability, on which the slices and the search for orphans are built."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(seeds: Iterable[T], successors: Callable[[T], Iterable[T]]) -> dict[T, int]:
    """Each node that can be reached, with its distance from the nearest seed."""
    distances = dict.fromkeys(seeds, 0)
    for node in (queue := list(distances)):
        for successor in successors(node):
            if successor not in distances:
                distances[successor] = distances[node] + 1
                queue.append(successor)
    return distances


class BackwardSlice(Generic[T]):
    """Statements, with those around them and those that supply what they need.

    What a need is, is the caller's to say: a value, a shared object, or just a word.
    """

    def __init__(
        self, parent: Callable[[T], T | None], needs: Callable[[T], Iterable[Hashable]]
    ) -> None:
        self._parent, self._needs = parent, needs
        self._suppliers: dict[Hashable, list[T]] = defaultdict(list)
        self._implied: dict[Hashable, list[Hashable]] = defaultdict(list)
        self.kept: dict[T, None] = {}
        self.needed: set[Hashable] = set()

    def supply(self, statement: T, needs: Iterable[Hashable]) -> None:
        """To be called for all statements before any is kept."""
        for need in needs:
            self._suppliers[need].append(statement)

    def imply(self, needs: Iterable[Hashable], further: Collection[Hashable]) -> None:
        """Whoever has one of `needs` has all the further ones."""
        for need in needs:
            self._implied[need] += further

    def keep(self, statements: Iterable[T]) -> None:
        pending = list(statements)
        while pending:
            if (statement := pending.pop()) in self.kept:
                continue
            self.kept[statement] = None
            if (parent := self._parent(statement)) is not None:
                pending.append(parent)
            new = (need for need in self._needs(statement) if need not in self.needed)
            for need in reachable(new, lambda need: self._implied.pop(need, ())):
                self.needed.add(need)
                pending += self._suppliers.pop(need, ())
