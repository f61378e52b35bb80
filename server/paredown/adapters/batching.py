"""Puts many versions of one test into one file, so that a compiled runner builds them at once.

The test stays one function, with its own name, and each version's body is a branch of it. A file
in the workspace says which branch a run takes.
"""

import json
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import ClassVar, NamedTuple

from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.languages.tests import find_tests

_WORD = re.compile(rb"\w+")


class Family(NamedTuple):
    """What the versions in one batch have in common."""

    head: bytes
    """The file up to the body, with its opening brace."""
    tail: bytes
    imports: frozenset[bytes]
    """Those that only the body uses. One that has none left to use it may keep it from building."""


@dataclass(frozen=True)
class BatchFile:
    text: bytes
    starts: Sequence[int]
    """The line on which each body opens; and then that on which the function closes."""

    def member_at(self, line: int) -> int | None:
        is_in_a_body = self.starts[0] <= line < self.starts[-1]
        return bisect_right(self.starts, line) - 1 if is_in_a_body else None

    def line_alone(self, line: int, member: int) -> int:
        """Where it would be in that version's own file."""
        opening, first, following = self.starts[0] - 1, *self.starts[member : member + 2]
        if line >= self.starts[-1]:
            return opening + following - first - 1 + line - self.starts[-1]
        return opening + line - first if first <= line < following else line


class Batching(ABC):
    """How a language with braces writes a batch."""

    functions: ClassVar[tuple[str, ...]]
    imports: ClassVar[tuple[str, ...]]
    """The types of their nodes."""
    no_branch: ClassVar[str]
    """A statement that ends the test, whatever that returns."""

    def __init__(self, path: str, files: Collection[str]) -> None:
        """`path` is the test's file, among the project's `files`."""
        self.path, self.files = path, files

    @abstractmethod
    def is_chosen(self, number: int, choice: str) -> str:
        """A condition: the file that the string literal `choice` names holds this number."""

    @abstractmethod
    def mention(self, root: Path) -> str:
        """A pattern for the file's name as a run prints it, in a copy at `root`."""

    def allows(self, body: bytes) -> bool:
        return True

    def may_have_caused(self, output: str) -> bool:
        """Whether a run may have ended like this only because it was in a batch."""
        return False

    def completed(self, text: bytes, choice: str) -> bytes:
        """With what the conditions need. No line may move."""
        return text

    def split(self, text: bytes, test: str) -> tuple[Family, bytes] | None:
        """And the body of the function in which the test stands. None if it must run alone."""
        file = parse(self.path, Source.original(text))
        names = [found.name_start for found in find_tests(self.path, text) if found.name == test]
        around = (
            node.child_by_field_name("body")
            for node in file.nodes(self.functions)
            if len(names) == 1 and node.start_byte <= names[0] < node.end_byte
        )
        if (node := next(around, None)) is None or node.has_error:
            return None
        start, end = node.start_byte + 1, node.end_byte - 1
        head, body, tail = text[:start], text[start:end], text[end:]
        imported = b" ".join(map(file.text_of, file.nodes(self.imports)))
        outside = _WORD.findall(head + tail)
        own = _WORD.findall(imported)
        idle = {word for word in own if outside.count(word) <= own.count(word)}
        family = Family(head, tail, frozenset(idle.intersection(_WORD.findall(body))))
        return (family, body) if self.allows(body) else None

    def batch(self, family: Family, bodies: Sequence[bytes], choice: Path) -> BatchFile:
        literal = json.dumps(str(choice), ensure_ascii=False)
        branches = [
            b"%sif %s {%s\n" % (b"} else " * bool(number), self._condition(number, literal), body)
            for number, body in enumerate(bodies)
        ]
        ending = b"} else { %s } " % self.no_branch.encode()
        text = b"".join([family.head, b"\n", *branches, ending, family.tail])
        lengths = (branch.count(b"\n") for branch in branches)
        starts = accumulate(lengths, initial=family.head.count(b"\n") + 2)
        return BatchFile(self.completed(text, literal), list(starts))

    def _condition(self, number: int, literal: str) -> bytes:
        return self.is_chosen(number, literal).encode(errors="replace")
