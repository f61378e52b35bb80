"""Tells whether any object has changed, without running code of its own.

Runs in the user's interpreter.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from gc import get_referents
from operator import is_
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

Names = tuple[str, ...]

# By the name of the built-in type from which an object's own derives:
_VALUES = re.compile(
    r"str|bytes|int|bool|float|complex|NoneType|ellipsis|NotImplementedType|range|slice|Decimal"
    r"|date|time|datetime|timedelta|timezone|tzinfo|ZoneInfo|Pattern|Match|Struct|code|frame"
    r"|traceback|weakref|ReferenceType|\w*ProxyType|lock|RLock|GenericAlias|UnionType|TypeVar"
    r"|\w+_descriptor|_tuplegetter|attrgetter|itemgetter|methodcaller|ContextVar|_abc_data|ufunc"
    r"|_lru_cache_wrapper"
)
_FIXED = re.compile(
    r"tuple|frozenset|function|method|method-wrapper|builtin_\w*method|partial|property"
    r"|(?:static|class)method|mappingproxy|o?dict_(?:keys|values|items)|map|filter|zip|enumerate"
)
"""They hold others, and always the same."""
_TRANSPARENT = re.compile(
    r"object|dict|list|set|deque|defaultdict|OrderedDict|SimpleNamespace|cell|AST"
    r"|_local|Element|Generic|chain|islice|repeat|\w*Error|\w*Exception|\w*Warning"
)
"""The garbage collector sees all of their state."""
_POSITIONS: dict[str, Callable[[Any, Any], object]] = {
    r"_?(?:list|tuple|range|str|set|dict|deque)_\w*iterator": lambda base, value: (
        base.__length_hint__(value)
    ),
    r"generator": lambda _, value: value.gi_frame and value.gi_frame.f_lasti,
    r"BytesIO|StringIO": lambda base, value: (
        value.closed or (base.tell(value), base.getvalue(value))
    ),
    r"count|bytearray": lambda base, value: base.__repr__(value),
}
"""What it does not see of these. Any other type of an extension is opaque."""
_OUTSIDE_THE_TEST = re.compile(r"(?:_pytest|pluggy)\b.*|logging|unittest\.(?:case|result)|typing")
"""A logger leads to all loggers, and a test's outcome to the whole runner."""
_HEAP_TYPE, _ONLY_IN_C = 1 << 9, 1 << 7 | 1 << 8
_END = (object(),)
_OBJECTS_IN_A_BLOCK = 200


class Change(NamedTuple):
    holder: object
    root: str
    """From which it was first reached."""
    replaced: dict[int, object]
    """What it held, by position; empty if it has grown, shrunk or moved on."""


class _Block(NamedTuple):
    """Objects that are looked at in one call, since few looks find any change."""

    watched: list[tuple[object, Names, str]]
    holders: list[object]
    """The same, with `_END` after each."""
    held: list[object]


class Region:
    """All the objects that can be reached from some roots, and what they held at the last look."""

    def __init__(self, room: int) -> None:
        self.opaque: set[str] = set()
        """The names under which it holds files, connections and the like."""
        self.room = room
        """For how many more objects."""
        self._known: dict[int, object] = {}
        self._blocks = [_Block([], [], [])]
        self._positions: list[list[Any]] = []

    def __len__(self) -> int:
        return sum(len(block.held) for block in self._blocks)

    def add(self, objects: Iterable[tuple[object, Names]], root: str = "") -> None:
        pending = list(objects)
        while pending and self.room > 0:
            value, names = pending.pop()
            nature, position = _nature_of(type(value))  # type: ignore[arg-type]
            if nature in ("opaque", "sealed"):
                self.opaque.update(names)
            if nature not in ("value", "sealed") and id(value) not in self._known:
                pending += _parts(value, names)
                if position:
                    self._positions.append([value, position, position(value), root])
                if nature == "fixed":
                    self._known[id(value)] = value
                self.add_alone(value, names, root)

    def add_alone(self, value: object, names: Names = (), root: str = "") -> None:
        """Without what it holds now."""
        if id(value) not in self._known:
            self.room -= 1
            self._known[id(value)] = value
            if len(self._blocks[-1].watched) == _OBJECTS_IN_A_BLOCK:
                self._blocks.append(_Block([], [], []))
            watched, holders, held = self._blocks[-1]
            watched.append((value, names, root))
            holders += value, _END
            held += get_referents(value, _END)

    def changes(self) -> list[Change]:
        """Since the last look. What the objects have gained is added."""
        changed = []
        for entry in self._positions:
            if (now := entry[1](entry[0])) != entry[2]:
                entry[2] = now
                changed.append(Change(entry[0], entry[3], {}))
        gained = []
        for watched, holders, held in self._blocks:
            if _is_same(held, now := get_referents(*holders)):
                continue
            for (value, names, root), old, new in zip(watched, _split(held), _split(now)):
                if not _is_same(old, new):
                    pairs = enumerate(zip(old, new)) if len(old) == len(new) else ()
                    changed.append(
                        Change(value, root, {at: a for at, (a, b) in pairs if a is not b})
                    )
                    had = set(map(id, old))
                    gained.append(([p for p in _parts(value, names) if id(p[0]) not in had], root))
            held[:] = now
        for parts, root in gained:
            self.add(parts, root)
        return changed


def members(value: object) -> dict[str, Any]:
    """Its very dictionary, not a copy or a view."""
    try:
        if issubclass(type(value), type):
            return get_referents(type.__getattribute__(value, "__dict__"))[0]  # type: ignore[no-any-return]
        found = object.__getattribute__(value, "__dict__")
    except (AttributeError, TypeError):
        return {}
    return found if type(found) is dict else {}


def _parts(value: Any, names: Names) -> Iterator[tuple[object, Names]]:
    """What it holds, each with the names by which code gets at it."""
    kind: Any = type(value)
    if kind is FunctionType:
        cells = zip(value.__closure__ or (), value.__code__.co_freevars)
        yield from ((cell, (name,)) for cell, name in cells)
        yield from ((default, value.__code__.co_varnames) for default in value.__defaults__ or ())
        return
    own = members(value)
    entries = list(dict.items(value)) if issubclass(kind, dict) else []
    yield from ((item, (*names[-3:], key) if type(key) is str else names) for key, item in entries)
    yield from ((item, (name,)) for name, item in list(own.items()))
    named = {*map(id, own.values()), *(id(item) for _, item in entries)}
    for part in get_referents(value):
        if id(part) not in named:
            yield part, () if part is own else (*names[-3:], *_slots_of(kind))


@cache
def _slots_of(kind: type) -> Names:
    return tuple(slot for base in kind.__mro__ for slot in members(base).get("__slots__", ()))


@cache
def _nature_of(kind: type) -> tuple[str, Callable[[object], object] | None]:
    """The members of a module or a class are watched by name, so it counts as a value."""
    base = next(each for each in kind.__mro__ if _is_built_in(each))
    is_outside = _OUTSIDE_THE_TEST.fullmatch(str(members(kind).get("__module__")))
    if is_outside:
        return "sealed" if kind.__name__ == "CaptureFixture" else "value", None
    if issubclass(kind, (type, ModuleType)) or (base is kind and _VALUES.fullmatch(base.__name__)):
        return "value", None
    for pattern, position in _POSITIONS.items():
        if re.fullmatch(pattern, base.__name__):
            return "transparent", partial(position, base)
    if base is kind and _FIXED.fullmatch(base.__name__):
        return "fixed", None
    is_known = any(known.fullmatch(base.__name__) for known in (_VALUES, _FIXED, _TRANSPARENT))
    return "transparent" if is_known else "opaque", None


def _is_built_in(kind: type) -> bool:
    has_own_new = type(members(kind).get("__new__")) is BuiltinFunctionType
    return has_own_new or not kind.__flags__ & _HEAP_TYPE or bool(kind.__flags__ & _ONLY_IN_C)


def _is_same(one: list[object], other: list[object]) -> bool:
    """By identity, since `==` could run any code."""
    return len(one) == len(other) and all(map(is_, one, other))


def _split(held: list[object]) -> Iterator[list[object]]:
    start = 0
    for end in [at for at, part in enumerate(held) if part is _END[0]]:
        yield held[start:end]
        start = end + 1
