"""Watches what each statement of a test writes. Runs in the user's interpreter.

The effects are those of `analysis/observations.py`. A test's patches are in place while this runs,
so library functions are bound on import.
"""

from __future__ import annotations

import ast
import dis
import os
import re
import sys
import sysconfig
from collections import Counter
from collections.abc import Collection
from contextvars import copy_context
from io import FileIO
from threading import get_ident
from types import CodeType, FrameType, ModuleType
from typing import Any

from paredown_failures import project_path
from paredown_heap import Region, members
from paredown_tracing import Tracer

_MOST_OBJECTS, _MOST_LOOKS, _MOST_ROUNDS = 200_000, 500_000_000, 20
"""In one region; at references in all; and after one statement, before its rounds are lumped."""
_SET_UP = ("setUp", "asyncSetUp", "setup_method", "setup_function")
_STANDARD = sysconfig.get_path("stdlib")
_OF_THE_RUNNER = re.compile(r"^<frozen |[/\\](?:_pytest|pluggy|pytest_\w+|paredown_\w+\.py)\b")
_LOOKS_OUTSIDE = frozenset({"getenv", "exists", "is_file", "isfile", "is_dir", "isdir", "listdir"})
_WRITES_OUTSIDE = re.compile(
    r"os\.(?!listdir|scandir|walk)|shutil\.|sqlite3\.connect|socket\.(?:connect|send|bind)"
    r"|subprocess\."
)
_WAITS = ("sleep", "wait")
"""The clock is state too."""
_ASSERTS = {dis.opmap.get("LOAD_ASSERTION_ERROR"), dis.opmap.get("LOAD_COMMON_CONSTANT")}
Line = tuple[str, int]


class EffectTracer(Tracer):
    """Between two statements, it looks at all that the test and the code that it ran can reach."""

    def __init__(self, pattern: str) -> None:
        super().__init__(pattern)
        self._own, self._given, self._hidden = (Region(_MOST_OBJECTS) for _ in range(3))
        self._context: list[object] = []
        self._hidden.add_alone(self._context)
        self._effects: dict[Line, set[str]] = {}
        self._places: set[tuple[str, int, str]] = set()
        self._numbers: dict[int, int] = {}
        self._statements: dict[str, dict[int, tuple[int, frozenset[str]]]] = {}
        self._rounds: Counter[Line] = Counter()
        self._looks = 0
        self._test: FrameType | None = None
        self._thread = 0
        self._last: Line | None = None
        self._introduced: set[tuple[int, int]] = set()
        # Since the last look:
        self._lines: set[Line] = set()
        self._seen: set[str] = set()
        self._names: set[str] = set()
        self._codes: dict[int, CodeType] = {}

    def start(self) -> None:
        sys.addaudithook(self._on_event)
        super().start()

    def stop(self) -> dict[str, Any] | None:
        seen, self._test = super().stop(), None
        effects = [(*line, effect) for line, own in self._effects.items() for effect in sorted(own)]
        return seen and {**seen, "effects": effects, "places": sorted(self._places)}

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if self._test and id(code) not in self._codes and frame is not self._test:
            self._codes[id(code)] = code
            self._note_function(frame)
        return super()._on_call(frame, event, argument)

    def _line_tracer(self, path: str, frame: FrameType) -> Any:
        note_line, name = super()._line_tracer(path, frame), frame.f_code.co_name
        if name != self.test_name and name not in _SET_UP:
            return note_line
        if self._test and self._test is not frame:  # a base class's, called by its override
            return note_line
        self._test, self._thread = frame, get_ident()

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            note_line(frame, event, argument)
            if event == "line" and frame.f_lineno:
                self._enter(path, frame)
            elif event == "return" and not _is_suspended(frame):
                self._look(frame)
                self._test = self._last = None
            return on_line

        return on_line

    def _enter(self, path: str, frame: FrameType) -> None:
        if path not in self._statements:
            self._statements[path] = _statements(frame.f_code.co_filename)
        first, names = self._statements[path].get(frame.f_lineno, (frame.f_lineno, frozenset()))
        if (line := (path, first)) != self._last:
            self._last = line
            self._rounds[line] += 1
            if self._rounds[line] <= _MOST_ROUNDS:
                self._look(frame)
            self._lines.add(line)
            self._names |= names
            self._note_globals(frame.f_globals, names, ())

    def _look(self, frame: FrameType) -> None:
        """Put all that has happened since the last look down to the lines that have run."""
        regions = {"own": self._own, "given": self._given, "hidden": self._hidden}
        self._looks += sum(map(len, regions.values()))
        if self._looks > _MOST_LOOKS or any(region.room <= 0 for region in regions.values()):
            for line in self._lines:
                self._effects.pop(line, None)
        else:
            self._note_changes(regions, frame)
            for line in self._lines:
                self._effects.setdefault(line, {"watched"}).update(self._seen)
        self._lines, self._seen, self._names, self._codes = set(), set(), set(), {}

    def _note_changes(self, regions: dict[str, Region], frame: FrameType) -> None:
        code, variables = frame.f_code, dict(frame.f_locals)
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self._context[:] = copy_context().values()
        if not self._names.isdisjoint(_WAITS):
            self._seen.add("writes hidden")
        for kind, region in regions.items():
            if region.opaque & self._names:
                self._seen.add(f"writes {kind}")
            for holder, root, replaced in region.changes():
                places = []
                if kind == "own" and root:
                    places = [root]
                elif kind == "hidden":
                    number = self._numbers.setdefault(id(holder), len(self._numbers))
                    places = [f"{'+#'[a is not None]}{number}.{at}" for at, a in replaced.items()]
                self._places |= {(*line, place) for place in places for line in self._lines}
                self._seen.update([] if places else [f"writes {kind}"])
        for name, value in variables.items():
            if name.isidentifier():  # pytest's own are not
                region = self._given if name in parameters else self._own
                region.add([(value, (name,))], name)

    def _note_function(self, frame: FrameType) -> None:
        """It is called for the first time since the last look, and has not begun yet."""
        code, filename = frame.f_code, frame.f_code.co_filename
        if _OF_THE_RUNNER.search(filename) or code.co_name == "<module>":
            return
        self._names.update(code.co_names, code.co_freevars)
        path = project_path(filename)
        if filename.startswith(_STANDARD) and "-packages" not in filename and not path:
            if code.co_name.startswith("assert"):
                self._seen.add("checks")
            return
        if path and self._pattern.search(path):
            if _asserts(code):
                self._seen.add("checks")
        else:
            self._seen.add("runs code")
        names = set(code.co_names)
        if path and (_LOOKS_OUTSIDE & names or {"os", "environ"} <= names):
            self._seen.add("reads hidden")
        if get_ident() != self._thread:
            self._seen.add("writes hidden")  # it may go on at any time
            return
        receiver = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
        kind = receiver if issubclass(type(receiver), type) else type(receiver)
        if (key := (id(code), id(kind))) not in self._introduced:
            self._introduced.add(key)
            self._note_globals(frame.f_globals, code.co_names, kind.__mro__)  # type: ignore[union-attr]

    def _note_globals(
        self, module: dict[str, Any], names: Collection[str], classes: Collection[type]
    ) -> None:
        """Watch what some code may mean by these names, in its module or in these classes."""
        pending, done = [(self._hidden, module), *map(self._namespace_of, classes)], set()
        while pending:
            region, namespace = pending.pop()
            if id(namespace) not in done:
                done.add(id(namespace))
                region.add_alone(namespace)
                named = [(namespace[name], (name,)) for name in names if name in namespace]
                region.add(named)
                for value, _ in named:
                    if issubclass(type(value), type):
                        pending += map(self._namespace_of, value.__mro__)
                    elif issubclass(type(value), ModuleType) and value is not sys:
                        pending.append((self._hidden, members(value)))

    def _namespace_of(self, kind: type) -> tuple[Region, dict[str, Any]]:
        """A class that its module does not have was made as the test ran, as a mock's is."""
        module = members(sys.modules.get(str(members(kind).get("__module__"))))
        outermost, *inner = type.__getattribute__(kind, "__qualname__").split(".")
        is_made = "<locals>" in inner or (not inner and module.get(outermost) is not kind)
        return self._own if is_made else self._hidden, members(kind)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._test:
            return
        if event == "open" and not re.search(r"\.pyc?(?:\.\d+)?$", str(arguments[0])):
            is_written = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            self._seen.update(["reads hidden", "writes hidden"] if is_written else ["reads hidden"])
        elif _WRITES_OUTSIDE.match(event) and "__pycache__" not in str(arguments[:1]):
            self._seen.add("writes hidden")


def _statements(filename: str) -> dict[int, tuple[int, frozenset[str]]]:
    """For each line: the first line of its statement, and the names in that, without its blocks."""
    with FileIO(filename) as file:
        tree = ast.parse(file.readall())
    found: dict[int, tuple[int, frozenset[str]]] = {}
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.stmt)):
        heads = (part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt))
        parts = (inner for head in heads for inner in ast.walk(head))
        names = frozenset(getattr(part, "id", "") or getattr(part, "attr", "") for part in parts)
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        for line in range(first, (node.end_lineno or first) + 1):
            others = found[line][1] if found.get(line, (0,))[0] == first else frozenset()
            found[line] = first, names | others
    return found


def _asserts(code: CodeType) -> bool:
    return "AssertionError" in code.co_names or not _ASSERTS.isdisjoint(code.co_code[::2])


def _is_suspended(frame: FrameType) -> bool:
    """Whether a coroutine only waits."""
    around = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 4 : 2]
    return any(dis.opname[op].startswith(("YIELD", "RESUME")) for op in around)
