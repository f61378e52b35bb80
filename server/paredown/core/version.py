"""A version of the files under reduction, in which every byte remembers where it came from."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from paredown.core.origins import INSERTED, Offsets, Origins, Run, Span
from paredown.core.test_id import TestId

__all__ = ["INSERTED", "Patch", "Place", "Source", "Span", "Version"]
_DELETED = bytes(32)


class Place(NamedTuple):
    """A span of an original file."""

    path: str
    span: Span


class Patch(NamedTuple):
    """Replace `start:end` by new bytes, and by spans of the same text, which keep their origin."""

    start: int
    end: int
    pieces: tuple[bytes | Span, ...] = ()


@dataclass(frozen=True, eq=False)
class Source:
    text: bytes
    origins: Origins
    """For each byte, its offset in the original file, or INSERTED. This is a node's identity."""
    unreduced: bytes
    mode: int | None = None
    """As git has it: plain, executable or a link. None for that of the project's file."""

    @classmethod
    def original(cls, text: bytes, mode: int | None = None) -> "Source":
        return cls(text, Origins([(0, len(text))]), text, mode)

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

        texts: list[bytes] = []
        runs: list[Run] = []
        for piece in pieces:
            if isinstance(piece, bytes):
                texts.append(piece)
                runs.append((INSERTED, len(piece)))
            elif piece[0] < piece[1]:
                texts.append(self.text[piece[0] : piece[1]])
                runs += self.origins.runs(piece)
        return Source(b"".join(texts), Origins(runs), self.unreduced, self.mode)

    @cached_property
    def digest(self) -> bytes:
        digest = hashlib.sha256(b"%o " % (self.mode or 0))
        digest.update(self.text)
        return digest.digest()

    @cached_property
    def surviving(self) -> Offsets:
        """The offsets of the original that are still here."""
        return Offsets(span for _, span in self.origins.inherited())

    def now(self, original: Span) -> Span | None:
        """Where what is left of a span of the original stands now."""
        visible = []
        for at, (first, last) in self.origins.inherited():
            if first < original[1] and original[0] < last:
                start, end = at + max(original[0] - first, 0), at + min(original[1], last) - first
                if (text := self.text[start:end]).strip():
                    visible.append((end - len(text.lstrip()), start + len(text.rstrip())))
        return (visible[0][0], visible[-1][1]) if visible else None

    def as_it_was(self, span: Span) -> bytes:
        """The original text between the two ends of a span; the span's own, if those are new."""
        first, last = self.origins[span[0]], self.origins[span[1] - 1]
        return self.unreduced[first : last + 1] if 0 <= first <= last else self.text[slice(*span)]

    def pieces(self) -> Iterator[bytes | Span]:
        """The text, as new bytes and as spans of the original."""
        at = 0
        for first, length in self.origins.runs((0, len(self.text))):
            yield self.text[at : at + length] if first == INSERTED else (first, first + length)
            at += length

    def cut(self) -> list[Span]:
        """The spans of the original that have gone."""
        edges = [0, *self.surviving.edges, len(self.unreduced)]
        return [span for span in zip(edges[::2], edges[1::2], strict=True) if span[0] < span[1]]


@dataclass(frozen=True, eq=False)
class Version:
    files: Mapping[str, Source | None] = field(default_factory=dict)
    """Laid over the project, by path from its root. None stands for a deleted file."""
    tests: tuple[TestId, ...] = ()
    """To run in order, the target last. An earlier one with no name is loaded but not run."""

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {path: source for path, source in self.files.items() if source is not None}

    @cached_property
    def contents(self) -> dict[str, bytes | None]:
        return {path: source.text if source else None for path, source in self.files.items()}

    @cached_property
    def key(self) -> bytes:
        """Equal for versions that run alike."""
        paths = sorted(self.files)
        digests = (source.digest if (source := self.files[path]) else _DELETED for path in paths)
        return hashlib.sha256(repr((paths, self.tests)).encode() + b"".join(digests)).digest()

    @property
    def test_files(self) -> list[str]:
        """The target's file first."""
        return list(dict.fromkeys(test.file for test in reversed(self.tests)))

    def with_files(self, files: Mapping[str, Source | None]) -> "Version":
        return Version({**self.files, **files}, self.tests)

    def with_tests(self, tests: Iterable[TestId]) -> "Version":
        return Version(self.files, tuple(tests))
