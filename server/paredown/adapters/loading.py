"""Why a test's file does not build or load, and where."""

import re
from collections.abc import Collection
from pathlib import Path

from paredown.core.errors import Location, ParedownError, nothing_to_reduce
from paredown.core.outcome import Outcome
from paredown.readers.traces import plain
from paredown.syntax.faults import unclosed_bracket
from paredown.syntax.parsed import ParsedFile

_PLACE = re.compile(r"""([^\s"'():]+\.\w+)(?:"?, line |:\[?|\()(\d+)""")
_ERROR = re.compile(r"(?m)^(?:E +| *)([\w.]*(?:Error|Exception)\b.*: .+)")


def cannot_load(
    runner: str, outcome: Outcome, root: Path, own: ParsedFile, files: Collection[str]
) -> ParedownError:
    """`own` is the test's file, and `files` are the project's."""
    said, failure = plain(outcome.detail), outcome.failure
    lines = [line.removeprefix("E ").strip() for line in said.splitlines() if line.strip()]
    what = failure.summary if failure else ["", *lines[-1:], *_ERROR.findall(said)][-1]
    places = [(f.path, f.line) for f in (failure.frames if failure else ()) if f.path in files]
    path, line = (places or _places(said, own.path, files) or [(own.path, 0)])[-1]
    if fault := unclosed_bracket(own) if path == own.path else None:
        line, what = fault
    where = f"line {line}" if path == own.path else f"{path}:{line}"
    why = ": ".join(filter(None, (where if line else "", what.rstrip("."))))
    return nothing_to_reduce(
        "cannot-collect",
        f"{runner} cannot build or load {own.path} ({why or 'it gives no reason'}).",
        "Correct that first. If this error is the bug, give --match a part of it.",
        in_editor="Close it, and try again." if fault else None,
        details="\n".join(f"  {each}" for each in lines[-6:]),
        place=Location(str(root / path), line) if line else None,
    )


def _places(said: str, own: str, files: Collection[str]) -> list[tuple[str, int]]:
    """A runner may name a file from the root, in its copy, or by its name alone."""
    places = []
    for name, line in _PLACE.findall(said):
        parts = name.replace("\\", "/").split("/")
        endings = ("/".join(parts[at:]) for at in range(len(parts)))
        is_library = not {"site-packages", "node_modules"}.isdisjoint(parts)
        known = (path for path in endings if path in files and not is_library)
        if path := own if f"/{own}".endswith(f"/{name}") else next(known, None):
            places.append((path, int(line)))
    return places
