"""Follows a test as it runs: its lines, and what each makes the project do.

Runs in the user's interpreter.
"""

from __future__ import annotations

import contextlib
import dis
import re
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sized
from types import CodeType, FrameType
from typing import Any

from paredown_failures import project_path

_CONTAINERS = (dict, list, set, deque)
_ONLY_LOOKS = re.compile(r"__(?:init|new|len|bool|hash|repr|str|contains|eq|ne|[lg][te])__|<.*>")
_ENVIRONMENT = frozenset({"environ", "getenv", "exists", "is_file", "isfile", "is_dir", "isdir"})
_OUTSIDE = ("os.listdir", "os.scandir", "sqlite3.connect", "socket.connect", "subprocess.Popen")
_SET_UP = ("setUp", "asyncSetUp", "setup_method", "setup_function")
Line = tuple[str, int]
Key = tuple[str, int, str]


class Tracer:
    """Notes the lines that run in the project's files that match a pattern."""

    def __init__(self, pattern: str) -> None:
        self.test_name = ""
        self._pattern = re.compile(pattern)
        self._ran: dict[str, set[int]] = {}
        self._files: dict[str, Any] = {}
        self._functions: dict[Key, _Function] = {}
        self._called: dict[Line, set[Key]] = {}
        self._called_now: set[Key] = set()
        self._line: Line | None = None
        """The test's own line that is running."""
        self._reached_outside: set[Line] = set()

    def start(self) -> None:
        sys.addaudithook(self._on_event)
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> dict[str, Any] | None:
        """What was seen; nothing, if the test had a tracer of its own."""
        undisturbed = sys.gettrace() == self._on_call
        sys.settrace(None)
        threading.settrace(None)
        self._line = None
        effects = [(*line, "uses hidden state") for line in self._reached_outside]
        known = {key: list(function.effects()) for key, function in list(self._functions.items())}
        for line, keys in list(self._called.items()):
            effects += {(*line, effect) for key in list(keys) for effect in known.get(key, ())}
        ran = {path: sorted(lines) for path, lines in self._ran.items()}
        return {"ran": ran, "effects": effects} if undisturbed else None

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        """This runs for every call in the process, so it does as little as it can."""
        filename = frame.f_code.co_filename
        if filename not in self._files:
            path = project_path(filename)
            self._files[filename] = path and (path, bool(self._pattern.search(path)))
        if not (known := self._files[filename]):
            return None
        (path, is_traced), code = known, frame.f_code
        if is_traced:
            return self._line_tracer(path, code)
        if self._line and code.co_name != "<module>":
            key = (filename, code.co_firstlineno, code.co_name)
            self._called_now.add(key)
            if key not in self._functions:
                with contextlib.suppress(Exception):  # it would be raised in the test
                    self._functions[key] = _Function(frame)
        return None

    def _line_tracer(self, path: str, code: CodeType) -> Any:
        add = self._ran.setdefault(path, set()).add
        is_the_test = code.co_name == self.test_name or code.co_name in _SET_UP

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line" and frame.f_lineno:
                add(frame.f_lineno)
                if is_the_test:
                    self._line = (path, frame.f_lineno)
                    self._called_now = self._called.setdefault(self._line, set())
            elif event == "return" and is_the_test and not code.co_flags & 0x80:  # no coroutine
                self._line, self._called_now = None, set()
            return on_line

        return on_line

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        opens_data = event == "open" and not str(arguments[0]).endswith((".py", ".pyc"))
        if self._line and (event in _OUTSIDE or opens_data):
            callers = (frame.f_code.co_filename for frame in _callers(sys._getframe(), 4))
            if not any(name.startswith("<frozen importlib") for name in callers):
                self._reached_outside.add(self._line)


class _Function:
    """A function of the code under test, as it was when first called."""

    def __init__(self, frame: FrameType) -> None:
        self._code = frame.f_code
        self._containers = [(found, _contents(found)) for found in _shared_containers(frame)]

    def effects(self) -> Iterator[str]:
        name, sets_global = self._code.co_name, dis.opmap["STORE_GLOBAL"] in self._code.co_code[::2]
        yield "runs the project"
        if not _ONLY_LOOKS.fullmatch(name):
            yield "may store"
        # A table that is filled and never changes is no state. An empty one may be the bug.
        is_state = any(not before or before != _contents(now) for now, before in self._containers)
        if is_state or sets_global or _ENVIRONMENT & set(self._code.co_names):
            yield "uses hidden state"


def _shared_containers(frame: FrameType) -> Iterator[Sized]:
    """Those that a function names: in its module, on its class, or on a shared object."""
    code = frame.f_code
    named = [frame.f_globals[name] for name in code.co_names if name in frame.f_globals]
    owners = [value for value in named if _is_from_the_project(value)]
    receiver = frame.f_locals.get(code.co_varnames[0]) if code.co_argcount else None
    if _is_from_the_project(receiver):
        owners += (receiver if issubclass(type(receiver), type) else type(receiver)).__mro__  # type: ignore[union-attr]
    for owner in owners:
        members, is_instance = _members(owner), not issubclass(type(owner), (type, type(sys)))
        named += [v for name, v in members.items() if is_instance or name in code.co_names]
    return (value for value in named if issubclass(type(value), _CONTAINERS))


def _is_from_the_project(value: object) -> bool:
    kind = value if issubclass(type(value), type) else type(value)
    module = value if kind is type(sys) else sys.modules.get(str(_members(kind).get("__module__")))
    file = _members(module).get("__file__")
    return isinstance(file, str) and project_path(file) is not None


def _members(value: object) -> dict[str, Any]:
    """Without running any of the object's own code."""
    getter = type.__getattribute__ if issubclass(type(value), type) else object.__getattribute__
    try:
        return dict(getter(value, "__dict__"))
    except (AttributeError, TypeError):
        return {}


def _contents(container: Any) -> list[int]:
    """Enough to see a change, by identity."""
    base = next(kind for kind in _CONTAINERS if issubclass(type(container), kind))
    size = base.__len__(container)
    items = dict.values(container) if base is dict else base.__iter__(container)
    return [size, *map(id, items)] if 0 < size < 100 else [size] if size else []


def _callers(frame: FrameType | None, count: int) -> Iterator[FrameType]:
    for _ in range(count):
        if frame:
            yield frame
            frame = frame.f_back
