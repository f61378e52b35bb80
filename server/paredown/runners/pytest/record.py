"""Reads what inside/paredown_watch.py wrote during a run, of pytest or of unittest."""

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from paredown import jsontext
from paredown.gate.outcome import Frame
from paredown.runners.record import (
    Collected,
    Entry,
    Lines,
    Record,
    Result,
    Test,
    Uncollected,
    Uses,
)
from paredown.runners.titled import Tools
from paredown.sandbox.processes import Ending

_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


class Session(Entry, tag="session"):
    python: str
    pytest: str
    seed_options: list[str]


class Case(Struct):
    rows: dict[str, int]
    values: dict[str, str]


class Cases(Entry, tag="case"):
    cases: list[Case]
    number: int


class Imports(Entry, tag="imports"):
    early: dict[str, str | None]
    """Those made during collection."""
    all: dict[str, str | None]
    path: list[str]
    patterns: list[tuple[str, int]]


_AnyEntry = (
    Tools | Session | Uncollected | Collected | Result | Test | Cases | Imports | Lines | Uses
)


@dataclass
class PytestRecord(Record):
    cases: Cases | None = None
    imports: Imports | None = None
    seed_options: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path, root: Path, ending: Ending, log: str) -> "PytestRecord":
        files = (file for name in ("record", "stack") if (file := folder / name).is_file())
        texts = {file.name: file.read_bytes().decode(errors="replace") for file in files}
        return cls.of(texts, root, ending, log)

    @classmethod
    def of(cls, files: Mapping[str, str], root: Path, ending: Ending, log: str) -> "PytestRecord":
        log = log.replace(os.path.join(root, ""), "")  # the copy will be gone when it is read
        record = cls(ending, log, read_stack(files.get("stack", ""), root))
        with contextlib.suppress(msgspec.DecodeError):  # a run may die in mid-line
            for line in files.get("record", "").split("\n"):
                record._add(jsontext.decode(line, _AnyEntry))
        return record

    @property
    def ended_properly(self) -> bool:
        return self.ending.status in (0, 1)

    def _add(self, entry: _AnyEntry) -> None:
        match entry:
            case Tools():
                self.versions = entry.versions
            case Session():
                self.versions = {"Python": entry.python, "pytest": entry.pytest}
                self.seed_options = entry.seed_options
            case Uncollected():
                self.uncollected.append(entry)
            case Test():
                self.tests.append(entry)
            case Result():
                for test in self.tests[-1:]:
                    test.results.append(entry)
            case _:
                setattr(self, type(entry).__name__.lower(), entry)


def read_stack(dump: str, root: Path) -> tuple[Frame, ...]:
    """The project's frames in a faulthandler dump: the crashed thread's, else the main one's."""
    threads = [
        thread for thread in dump.replace("\r", "").split("\n\n") if _DUMPED_FRAME.search(thread)
    ]
    threads.sort(key=lambda thread: "Current thread" in thread)
    frames = []
    for escaped, line, function in _DUMPED_FRAME.findall(threads[-1]) if threads else ():
        path = Path(re.sub(r"\\(?:x([89a-f]\w)|u(\w{4}))", _unescape, escaped))
        if path.is_relative_to(root):
            frames.append(Frame(path.relative_to(root).as_posix(), int(line), function))
    return tuple(reversed(frames))


def _unescape(match: re.Match[str]) -> str:
    try:
        return chr(int(match[1] or match[2], 16))
    except ValueError:
        return match[0]
