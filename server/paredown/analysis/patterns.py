"""Regular expressions that are compiled on first use. A job needs those of one language only."""

import re
import sys
from functools import cached_property


class Pattern:
    """Any of the alternatives; with none, it matches nothing. A dot matches line ends too."""

    def __init__(self, *alternatives: bytes) -> None:
        self.source = b"|".join(alternatives) or rb"(?!)"

    @cached_property
    def _compiled(self) -> re.Pattern[bytes]:
        return re.compile(self.source, re.DOTALL)

    def match(self, text: bytes, start: int = 0, end: int = sys.maxsize) -> re.Match[bytes] | None:
        return self._compiled.match(text, start, end)

    def fullmatch(
        self, text: bytes, start: int = 0, end: int = sys.maxsize
    ) -> re.Match[bytes] | None:
        return self._compiled.fullmatch(text, start, end)

    def search(self, text: bytes, start: int = 0, end: int = sys.maxsize) -> re.Match[bytes] | None:
        return self._compiled.search(text, start, end)

    def findall(self, text: bytes) -> list[bytes]:
        return self._compiled.findall(text)


def methods(names: str) -> Pattern:
    """Finds one of these at the end of a call's path."""
    return Pattern(rb"(?:^|\.)(?:%b)$" % b"|".join(names.encode().split()))
