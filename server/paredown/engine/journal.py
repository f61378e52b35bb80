"""What a job has run, a JSON line for each. Resuming is searching again over these outcomes.

The journal is handed on with its result, so what the runs said is kept apart, in a transcript.
"""

import contextlib
import hashlib
import threading
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

import msgspec
from msgspec import Struct

from paredown.core import jsontext
from paredown.core.errors import ParedownError, bad_input
from paredown.core.outcome import Kind, Outcome, Side
from paredown.engine.transcript import Transcript, prune_transcripts
from paredown.sandbox.locks import claim

FORMAT = 2
_FORMATS = (1, 2)
"""Format 1 has whole outcomes, and no transcript."""


class Blanker(Protocol):
    """Takes secrets out of the strings of some JSON data, and puts them back."""

    def conceal(self, data: Any) -> Any: ...

    def reveal(self, data: Any) -> Any: ...


class RunKey(NamedTuple):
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
    said: str = ""
    """The digest of the rest of the outcome, which is in the transcript."""


class Journal:
    """It forgets all that it is told until it has a file."""

    def __init__(self, secrets: Blanker | None = None, transcripts: Path | None = None) -> None:
        """`transcripts` is a folder of the user's own. A journal with a file needs both."""
        self.earlier: dict[RunKey, Outcome] = {}
        """The outcomes of the job that this one resumes."""
        self.lost: set[RunKey] = set()
        """The runs that it made, but that must be made again for want of the transcript."""
        self.planned: set[RunKey] = set()
        """The runs that it set out to make, whether they ended or not."""
        self.is_outdated = False
        """Whether the file has an earlier format, and should be rewritten."""
        self._secrets, self._transcripts = secrets, transcripts
        self._transcript: Transcript | None = None
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()

    def create(self, path: Path, job: object) -> None:
        assert self._transcripts
        self._file = _locked(path.open("xb", buffering=0))
        opening = _Opening(FORMAT, job)
        self._append(opening)
        prune_transcripts(self._transcripts)
        self._open_transcript(jsontext.encode(opening))

    def reopen(self, path: Path) -> None:
        assert self._secrets
        self._file = file = _locked(path.open("r+b", buffering=0))
        text = file.read()
        whole = text.rfind(b"\n") + 1  # a job may die in mid-line
        opening, *lines = text[:whole].split(b"\n")
        self.is_outdated = not opening.startswith(b'{"format":%d,' % FORMAT)
        said = self._open_transcript(opening).read()
        for data in lines:
            # A damaged line, or one that another release wrote, costs only its run.
            with contextlib.suppress(msgspec.DecodeError, ValueError, TypeError, RecursionError):
                line = jsontext.decode(data, _Line)
                key = RunKey(line.version, line.side, line.sample, line.series)
                if line.outcome is None:
                    self.planned.add(key)
                elif line.said and line.said not in said:
                    self.lost.add(key)
                else:
                    outcome = self._secrets.reveal(line.outcome | said.get(line.said, {}))
                    self.earlier[key] = msgspec.convert(outcome, Outcome)
                    self.lost.discard(key)
        self._forget_broken_series()
        file.truncate(whole)
        file.seek(whole)

    def rewrite(self, path: Path, draft: Path, job: object) -> None:
        """In today's format, all at once. `draft` is a free place on the same disk."""
        with self._file or contextlib.nullcontext():
            self.create(draft, job)
            for key in self.planned:
                self.plan(key)
            for key, outcome in self.earlier.items():
                self.record(key, outcome)
        self.close()  # Windows replaces no open file
        draft.replace(path)
        self._file, self.is_outdated = _locked(path.open("ab", buffering=0)), False

    def plan(self, key: RunKey) -> None:
        self._append(_Line(*key))

    def record(self, key: RunKey, outcome: Outcome) -> None:
        if not (self._secrets and self._transcript):
            return
        data = msgspec.to_builtins(outcome)
        said = {"failure": data.pop("failure")}
        if each := data.pop("each"):
            said["each"] = each
        if outcome.kind is not Kind.KILLED:  # why it was killed is told in our own words
            said["detail"] = data.pop("detail")
        digest = self._transcript.add(self._secrets.conceal(said)) if any(said.values()) else ""
        self._append(_Line(*key, self._secrets.conceal(data), digest))

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file = None

    def _open_transcript(self, opening: bytes) -> Transcript:
        assert self._transcripts
        name = hashlib.sha256(opening).hexdigest()[:32]
        self._transcript = Transcript(self._transcripts / f"{name}.jsonl")
        return self._transcript

    def _forget_broken_series(self) -> None:
        """To draw only a series' failures again would make them seem rarer than they are."""
        broken = {key._replace(sample=0) for key in self.lost if key.series}
        self.lost |= {key for key in self.earlier if key._replace(sample=0) in broken}
        self.earlier = {key: self.earlier[key] for key in self.earlier if key not in self.lost}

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
    if opening.format not in _FORMATS:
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
    starts = (b'{"format":%d,"job":' % number for number in _FORMATS)
    is_begun = any(start.startswith(first_line[: len(start)]) for start in starts)
    return is_begun and not first_line.endswith(b"\n")


def _locked(file: BinaryIO) -> BinaryIO:
    if not claim(file):
        file.close()
        message = f"The job in {Path(file.name).parent} is still running. Wait, or stop it."
        raise bad_input("still-running", message)
    return file
