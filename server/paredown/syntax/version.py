"""A version of the files under reduction, in which every byte remembers where it came from."""

import hashlib
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

Span = tuple[int, int]
INSERTED = -1


class Patch(NamedTuple):
    """Replace `start:end` by new bytes, and by spans of the same text, which keep their origin."""

    start: int
    end: int
    pieces: tuple[bytes | Span, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    text: bytes
    origins: "array[int]"
    """For each byte, its offset in the original file, or INSERTED. This is a node's identity."""
    unreduced: bytes

    @classmethod
    def original(cls, text: bytes) -> "Source":
        return cls(text, array("i", range(len(text))), text)

    def patched(self, patches: Iterable[Patch]) -> "Source":
        """Apply patches at once. One that lies inside another is dropped."""
        pieces: list[bytes | Span] = []
        done = 0
        for patch in sorted(patches, key=lambda p: (p.start, p.end > p.start, -p.end)):
            if patch.start < done and patch.end <= done:
                continue
            pieces += [(done, max(done, patch.start)), *patch.pieces]
            done = patch.end
        pieces.append((done, len(self.text)))

        text, origins = bytearray(), array("i")
        for piece in pieces:
            if isinstance(piece, bytes):
                text += piece
                origins.extend([INSERTED] * len(piece))
            else:
                text += self.text[piece[0] : piece[1]]
                origins += self.origins[piece[0] : piece[1]]
        return Source(bytes(text), origins, self.unreduced)

    @cached_property
    def surviving(self) -> frozenset[int]:
        """The offsets of the original that are still here."""
        return frozenset(self.origins)

    def now(self, original: Span) -> Span | None:
        """Where what is left of a span of the original stands now."""
        start, end = original
        here = [at for at, origin in enumerate(self.origins) if start <= origin < end]
        visible = [at for at in here if not self.text[at : at + 1].isspace()]
        return (visible[0], visible[-1] + 1) if visible else None

    def as_it_was(self, span: Span) -> bytes:
        """The original text between the two ends of a span; the span's own, if those are new."""
        first, last = self.origins[span[0]], self.origins[span[1] - 1]
        return self.unreduced[first : last + 1] if 0 <= first <= last else self.text[slice(*span)]

    def cut(self) -> list[Span]:
        """The spans of the original that have gone."""
        spans, start = [], 0
        for offset in [*sorted(self.surviving - {INSERTED}), len(self.unreduced)]:
            if offset > start:
                spans.append((start, offset))
            start = offset + 1
        return spans


@dataclass(frozen=True, eq=False)
class Version:
    files: Mapping[str, Source | None] = field(default_factory=dict)
    """Laid over the project, by path from its root. None stands for a deleted file."""
    tests: tuple[str, ...] = ()
    """`FILE::NAME`s to run in order, the target last. A bare FILE is loaded but not run."""

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {path: source for path, source in self.files.items() if source is not None}

    @cached_property
    def contents(self) -> dict[str, bytes | None]:
        return {path: source.text if source else None for path, source in self.files.items()}

    @cached_property
    def key(self) -> bytes:
        """Equal for versions that run alike."""
        return hashlib.sha256(repr((sorted(self.contents.items()), self.tests)).encode()).digest()

    def with_files(self, files: Mapping[str, Source | None]) -> "Version":
        return Version({**self.files, **files}, self.tests)

    def with_tests(self, tests: Iterable[str]) -> "Version":
        return Version(self.files, tuple(tests))
