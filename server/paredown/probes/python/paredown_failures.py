"""Describes an exception as paredown's gate wants it. Runs in the user's interpreter.

A test's patches are still in place when this runs, so library functions are bound on import.
"""

from __future__ import annotations

import dis
import math
import os
import re
from collections.abc import Container, Iterable, Iterator
from functools import cache
from hashlib import sha256
from itertools import dropwhile, takewhile
from os import F_OK, access, getcwd
from os.path import join, normpath
from pathlib import PurePath
from time import gmtime, localtime, time
from traceback import walk_stack, walk_tb
from types import FrameType, TracebackType
from typing import Any

from paredown_examples import failed_doctest, falsifying_example

COPY = os.environ.get("PAREDOWN_COPY", "")
_WORKSPACE = os.environ.get("PAREDOWN_WORKSPACE", "")
_STARTED_IN = getcwd()
_LONGEST_MESSAGE = 4000


def _spellings(path: str) -> str:
    """On Windows, a repr doubles each backslash, or has a slash for it."""
    return r"(?:/|\\\\?)".join(map(re.escape, path.split("\\")))


_SHORTENED = "|".join(_spellings(COPY[:end]) for end in range(len(COPY), 5, -1)) or "(?!)"
"""What an assertion leaves of the start of a long path."""
_ABOVE = [f for f in map(str, PurePath(COPY).parents) if f.startswith(join(_WORKSPACE, "copy"))]
_VOLATILE = [
    (re.compile(_spellings(join(COPY, ""))), ""),
    (re.compile(_spellings(COPY)), "."),
    *((re.compile(_spellings(join(f, ""))), "../" * up) for up, f in enumerate(_ABOVE, 1)),
    (
        re.compile(_spellings(_WORKSPACE) + r"""[^\s'"]*?(?=[/\\][^\s'"/\\]+\.\w+|[\s'"]|$)"""),
        "<tmp>",
    ),
    (re.compile(rf"(?<![\w/.])(?:{_SHORTENED})(?=\.\.\.|\[\d+ chars)"), "<tmp>"),
    (re.compile(r"(?<= at )0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{10,}"), "0x…"),
    (re.compile(r"(?<= id=')\d+"), "…"),
]
_LINE = re.compile(r"(\.py\"?(?::|, line ))\d+")
_CLOCK_TIME = re.compile(r"(?<![\d:])(\d\d):(\d\d):(\d\d)(?:[.,]\d+)?")
_DATETIME = re.compile(r"(?:(?<=datetime\()\d+, \d+, \d+, )(\d+), (\d+)(?:, (\d+))?(?:, \d+)?")
_EPOCH_TIME = re.compile(r"(?<![\d.])(\d{10})(?:\.\d+|\d{3}|\d{6}|\d{9})?(?!\d)")
_LIBRARY = re.compile(r".*[/\\](?:(?:site|dist)-packages|python3[.\d]*t?|Lib)[/\\]")
_RECENT_SECONDS = 10
_VERDICTS = (AssertionError, LookupError, ZeroDivisionError, StopIteration, OSError, ImportError)


def normalize(text: str) -> str:
    """Without addresses, temporary paths, line numbers and the present time."""
    return _LINE.sub(r"\1…", with_its_lines(text))


def with_its_lines(text: str) -> str:
    """Likewise, for an error that is shown and never compared."""
    for pattern, replacement in _VOLATILE:
        text = pattern.sub(replacement, text)
    for pattern in (_CLOCK_TIME, _DATETIME):
        text = pattern.sub(lambda found: "<now>" if _is_now(found) else found[0], text)
    text = _EPOCH_TIME.sub(lambda t: "<now>" if abs(time() - int(t[1])) < 3600 else t[0], text)
    return text.encode(errors="backslashreplace").decode()


def _is_now(clock: re.Match[str]) -> bool:
    """A time that the test made up says something. One that it read off the clock does not."""
    moments = (time() - ago for ago in range(_RECENT_SECONDS))
    readings = {zone(moment)[3:6] for moment in moments for zone in (localtime, gmtime)}
    return tuple(int(part or 0) for part in clock.groups()) in readings


def show(value: object, how: Any = repr) -> str:
    try:
        return normalize(how(value))
    except Exception:
        return f"<unprintable {type(value).__name__}>"


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


@cache
def project_path(filename: str) -> str | None:
    """From the project root, or None for a file that is not the project's."""
    prefix = join(COPY, "")
    path = normpath(join(_STARTED_IN, filename))
    if filename.startswith("<") or not path.startswith(prefix) or not access(path, F_OK):
        return None
    return None if "site-packages" in path else path[len(prefix) :].replace(os.sep, "/")


def describe(error: BaseException, phase: str, compared: str, test_name: str) -> dict[str, Any]:
    if failed := failed_doctest(error):
        found = describe(failed.error, phase, "", "")
        if path := project_path(failed.filename):
            frame = {"path": path, "line": failed.line, "function": failed.function}
            found["frames"].insert(0, frame)
        return {**found, "subtest": show(failed.source, str)}
    outer, error = _out_of_its_groups(error)
    is_assertion, message = _is_assertion(error), show(error, str)
    if members := dict.fromkeys(f"{type(e).__name__}: {show(e, str)}" for e in _members(error)):
        message += ": " + "\n".join(members)
    if isinstance(error, AssertionError):
        # pytest goes on to quote the source, which inlining changes.
        head = re.match(r"(?s)(?:.*?\n)??assert [^\n]*", message)
        message = head[0] if head else message
    causes = list(_causes(error, {id(error)}))
    said = [message[_LONGEST_MESSAGE:], *(show(cause, str) for cause in causes)]
    return {
        "phase": phase,
        "type": type(error).__name__,
        "message": message[:_LONGEST_MESSAGE],
        "frames": outer + _callers(error, test_name) + _frames(error),
        "causes": [{"type": type(cause).__name__, "frames": _frames(cause)} for cause in causes],
        "values": digest((compared if is_assertion else "") + "".join(said)),
        "is_assertion": is_assertion,
        "is_crash": not is_assertion and _is_accident(error, message),
        "variables": _simple_variables(error, test_name),
        "example": [show(line, str) for line in falsifying_example([error, *_members(error)])],
    }


def full_text(error: BaseException) -> str:
    """What `--match` searches. It has no source lines, or the test's own text would match."""
    parts = []
    error = failed.error if (failed := failed_doctest(error)) else error
    for each in (error, *_causes(error, {id(error)})):
        parts += [f"{f['path']}:{f['line']}: in {f['function']}" for f in _frames(each)[-50:]]
        parts.append(f"{type(each).__name__}: {show(each, str)[:100_000]}")
    return "\n".join(parts)


def account(error: BaseException) -> str:
    """For people: as Python orders it, with its notes and the frames of libraries."""
    if failed_doctest(error):
        return ""
    parts = []
    for each in (*reversed(list(_causes(error, {id(error)}))), error):
        steps = dropwhile(
            lambda step: not project_path(step[0].f_code.co_filename), walk_tb(each.__traceback__)
        )
        lines = [
            f"{project_path(file) or _LIBRARY.sub('…/', file)}:{line}: in {frame.f_code.co_name}"
            for frame, line in steps
            for file in [frame.f_code.co_filename]
            if not _is_hidden(frame)
        ]
        notes = getattr(each, "__notes__", None)
        said = [each, *(notes if isinstance(notes, list) else ())]
        words = "\n".join(show(part, str)[:100_000] for part in said)
        parts.append("\n".join([*lines[-50:], f"{type(each).__name__}: {words}"]))
    return "\n\nThat led to:\n\n".join(parts)


def _is_hidden(frame: FrameType) -> bool:
    """As the runners hide their own."""
    hides = "__tracebackhide__" in frame.f_code.co_varnames or "__unittest" in frame.f_globals
    return hides and not project_path(frame.f_code.co_filename)


def _is_assertion(error: BaseException) -> bool:
    return isinstance(error, AssertionError) or type(error).__name__ == "Failed"


def _members(error: BaseException) -> list[BaseException]:
    members = getattr(error, "exceptions", ()) if "Group" in type(error).__name__ else ()
    return [member for member in members if isinstance(member, BaseException)]


def _out_of_its_groups(error: BaseException) -> tuple[list[dict[str, Any]], BaseException]:
    """An assertion that a task group has only wrapped, and the frames that lead to its own."""
    outer, inner = [], error
    while len(members := _members(inner)) == 1:
        own = {frame for frame, _ in walk_tb(members[0].__traceback__)}
        outer += _frames(inner, until=own)
        inner = members[0]
    return (outer, inner) if _is_assertion(inner) else ([], error)


def _causes(error: BaseException, seen: set[int]) -> Iterator[BaseException]:
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for cause in (earlier, *_members(error)):
        if isinstance(cause, BaseException) and id(cause) not in seen and len(seen) < 100:
            seen.add(id(cause))
            yield cause
            yield from _causes(cause, seen)


def _frames(error: BaseException, until: Container[object] = ()) -> list[dict[str, Any]]:
    return _in_the_project(
        takewhile(lambda step: step[0] not in until, walk_tb(error.__traceback__))
    )


def _callers(error: BaseException, test_name: str) -> list[dict[str, Any]]:
    """A subtest in a helper ends its traceback there, while the test is still running."""
    own = [
        frame for frame, _ in walk_tb(error.__traceback__) if project_path(frame.f_code.co_filename)
    ]
    if not own or any(frame.f_code.co_name == test_name for frame in own) or not own[0].f_back:
        return []
    stack = list(walk_stack(own[0].f_back))
    names = [frame.f_code.co_name for frame, _ in stack]
    return _in_the_project(stack[names.index(test_name) :: -1]) if test_name in names else []


def _in_the_project(steps: Iterable[tuple[FrameType, int]]) -> list[dict[str, Any]]:
    return [
        {"path": path, "line": line or 1, "function": frame.f_code.co_name}
        for frame, line in steps
        if (path := project_path(frame.f_code.co_filename))
    ]


def _is_accident(error: BaseException, message: str) -> bool:
    """No `raise` asked for it, and it does not say that something is missing or empty."""
    last: TracebackType | None = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None or isinstance(error, _VERDICTS) or re.search("None|empty|not enough", message):
        return False
    code = last.tb_frame.f_code
    raised = "RAISE" in dis.opname[code.co_code[last.tb_lasti]]
    return isinstance(error, RecursionError) or (
        not raised and bool(project_path(code.co_filename))
    )


def _simple_variables(error: BaseException, test_name: str) -> dict[str, str]:
    for frame, _ in walk_tb(error.__traceback__):
        if frame.f_code.co_name == test_name:
            return {n: ascii(v) for n, v in frame.f_locals.items() if _is_simple(v)}
    return {}


def _is_simple(value: object) -> bool:
    if type(value) is str or type(value) is bytes:
        return len(value) < 200 and value.isascii() and "paredown-" not in repr(value)
    if type(value) is int:
        return abs(value) < 10**30
    return value is None or type(value) is bool or (type(value) is float and math.isfinite(value))
