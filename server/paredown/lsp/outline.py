"""Where a document's functions are. Parsed in another process: deep input crashes the parser."""

import asyncio
import contextlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import msgspec

from paredown.languages.registry import TEST_SUFFIXES, semantics_at
from paredown.lsp.documents import Document
from paredown.readers.naming import declared_as

_LONGEST_TEXT = 2 * 2**20


class Function(msgspec.Struct, frozen=True):
    """Lines count from 0."""

    name: str
    named_as_test: bool
    first_line: int
    name_line: int
    last_line: int
    patterns: tuple[str, ...]


class Outline:
    def __init__(self, functions: list[Function], suffix: str = "") -> None:
        self.has_exact_names = semantics_at(f"outline{suffix}").has_exact_names
        self.functions = functions
        self._by_name = {function.name: function for function in functions}

    def at(self, line: int) -> Function | None:
        """The innermost."""
        around = (f for f in reversed(self.functions) if f.first_line <= line <= f.last_line)
        return next(around, None)

    def may_have_rows(self, function: Function) -> bool:
        """Whether a line in it could mean one case: it has a table above its name, or subtests."""
        inner = (
            f for f in self.functions if function.first_line < f.first_line <= function.last_line
        )
        return function.first_line < function.name_line or any(inner)

    def is_within(self, test: str, function: Function) -> bool:
        """Whether it is that function's, or that of a subtest in it or around it."""
        own = self.defining(test)
        return bool(
            own and own.first_line <= function.last_line and function.first_line <= own.last_line
        )

    def defining(self, test: str) -> Function | None:
        """The function behind a test or one of its cases, even if its class inherits it."""
        if not self.has_exact_names:
            return self._by_name.get(test) or declared_as(test, self.functions)
        name = test.partition("[")[0]
        if name in self._by_name or "::" not in name:
            return self._by_name.get(name)
        method = name[name.rindex("::") :]
        inherited = [function for function in self.functions if function.name.endswith(method)]
        return inherited[0] if len(inherited) == 1 else None


class Outliner:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._one_at_a_time = ThreadPoolExecutor(max_workers=1)
        self._cached = lru_cache(maxsize=32)(self._parse)

    async def of(self, document: Document) -> Outline:
        return await self.outline(document.text, document.path.suffix)

    async def outline(self, text: str, suffix: str) -> Outline:
        """Empty for a text that crashes the parser, or that no runner would take."""
        if suffix not in TEST_SUFFIXES or len(text) > _LONGEST_TEXT:
            return Outline([])
        return await asyncio.wrap_future(self._one_at_a_time.submit(self._cached, text, suffix))

    def _parse(self, text: str, suffix: str) -> Outline:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "paredown.lsp.outline_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(OSError, msgspec.DecodeError):
            self._process.stdin.write(json.dumps([suffix, text]).encode() + b"\n")
            self._process.stdin.flush()
            answer = self._process.stdout.readline()
            return Outline(msgspec.json.decode(answer, type=list[Function]), suffix)
        self._process.kill()
        self._process.wait()
        return Outline([])
