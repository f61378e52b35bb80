"""Lets any module keep what it has worked out on the immutable value that it is about."""

from collections.abc import Callable
from functools import cached_property
from typing import Self, TypeVar, cast

T = TypeVar("T")


class Facts:
    def fact(self, find: Callable[[Self], T]) -> T:
        """`find(self)`, worked out once."""
        if find not in self._facts:
            self._facts[find] = find(self)
        return cast(T, self._facts[find])

    @cached_property
    def _facts(self) -> dict[object, object]:
        return {}
