"""What a job has run, a JSON line for each. Resuming is searching again over these outcomes."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
from msgspec import Struct

from paredown import jsontext
from paredown.errors import ParedownError, bad_input
from paredown.gate.outcome import Outcome, Side
from paredown.sandbox.locks import claim

FORMAT = 1
_START = b'{"format":%d,"job":' % FORMAT
Recode = Callable[[Any], Any]
"""Changes the strings of some JSON data."""


class Slot(NamedTuple):
    version: str
    """A hash, which takes in the conditions of the run, and the release that read it."""
    side: Side
    sample: int = 0
    series: int = 0
    """Samples that make up one judgement: a candidate's number, or a negative one."""


class _Opening(Struct):
    format: int
    job: Any = None


class _Line(Struct):
    version: str
    side: Side
    sample: int
    series: int
    outcome: Any = None
    """Missing where the run is only planned."""


class Journal:
    """It forgets all that it is told until it has a file."""

    def __init__(self, conceal: Recode = lambda data: data) -> None:
        self.earlier: dict[Slot, Outcome] = {}
        """The outcomes of the job that this one resumes."""
        self.planned: set[Slot] = set()
        """The runs that it set out to make, whether they ended or not."""
        self._conceal = conceal
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()

    def create(self, path: Path, job: object) -> None:
        self._file = _locked(path.open("xb", buffering=0))
        self._append(_Opening(FORMAT, job))

    def reopen(self, path: Path, reveal: Recode) -> None:
        self._file = file = _locked(path.open("r+b", buffering=0))
        text = file.read()
        whole = text.rfind(b"\n") + 1  # a job may die in mid-line
        for data in text[:whole].splitlines()[1:]:
            # A damaged line, or one that another release wrote, costs only its run.
            with contextlib.suppress(msgspec.DecodeError, ValueError, RecursionError):
                line = jsontext.decode(data, _Line)
                slot = Slot(line.version, line.side, line.sample, line.series)
                if line.outcome is None:
                    self.planned.add(slot)
                else:
                    self.earlier[slot] = msgspec.convert(reveal(line.outcome), Outcome)
        file.truncate(whole)
        file.seek(whole)

    def plan(self, slot: Slot) -> None:
        self._append(_Line(*slot))

    def record(self, slot: Slot, outcome: Outcome) -> None:
        self._append(_Line(*slot, self._conceal(msgspec.to_builtins(outcome))))

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file = None

    def _append(self, entry: Struct) -> None:
        data = jsontext.encode(entry) + b"\n"
        with self._lock:
            if not (file := self._file):
                return
            start = file.tell()
            try:
                while data:
                    data = data[file.write(data) :]
            except OSError:  # another thread may yet find room, and must start on a new line
                file.truncate(start)
                file.seek(start)
                raise


def read_job(path: Path) -> Any:
    """What the journal was created with."""
    try:
        with path.open("rb") as file:
            line = file.readline()
        if _is_cut_short(line):
            message = f"The job in {path.parent} ended before it began. Run its command again."
            raise bad_input("no-journal", message)
        opening = jsontext.decode(line, _Opening)
    except (OSError, msgspec.DecodeError) as error:
        raise unreadable(path, error) from None
    if opening.format != FORMAT:
        message = f"{path} has format {opening.format}, which is unknown. Upgrade paredown."
        raise bad_input("bad-journal", message)
    return opening.job


def discard_if_never_begun(path: Path) -> None:
    """A job that died while it wrote the first line must not keep its folder from the next."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                is_waste = claim(file) and _is_cut_short(file.readline())
            if is_waste:
                path.unlink()


def unreadable(path: Path, error: Exception) -> ParedownError:
    return bad_input("bad-journal", f"{path} cannot be read: {error}. Start the job afresh.")


def _is_cut_short(first_line: bytes) -> bool:
    return not first_line.endswith(b"\n") and _START.startswith(first_line[: len(_START)])


def _locked(file: BinaryIO) -> BinaryIO:
    if not claim(file):
        file.close()
        message = f"The job in {Path(file.name).parent} is still running. Wait, or stop it."
        raise bad_input("still-running", message)
    return file
