"""Reads a suffix and a text from each line of JSON, and answers with its functions."""

import json
import re
import sys
from bisect import bisect_right

import msgspec
from tree_sitter import Parser, Tree

from paredown.analysis.discovery import tests_in
from paredown.languages.registry import language_of
from paredown.lsp.outline import Function
from paredown.syntax.grammars import grammar_named
from paredown.syntax.language import Language


def answer_requests() -> None:
    latest: dict[str, tuple[Parser, bytes, Tree]] = {}
    for request in sys.stdin.buffer:
        suffix, text = json.loads(request)
        language = language_of(f"test{suffix}")
        grammar = language.name
        if grammar not in latest:
            parser = Parser(grammar_named(grammar))
            latest[grammar] = parser, b"", parser.parse(b"")
        parser, before, tree = latest[grammar]
        # The parser knows only LF as a line end, and only lines are wanted here.
        source = re.sub(r"\r\n?", "\n", text).encode(errors="replace")
        _mark_change(tree, before, parsed := language.without_macros(source))
        tree = parser.parse(parsed, tree)
        latest[grammar] = parser, parsed, tree
        sys.stdout.buffer.write(msgspec.json.encode(_functions(tree, source, language)) + b"\n")
        sys.stdout.buffer.flush()


def _mark_change(tree: Tree, old: bytes, new: bytes) -> None:
    """So that after a keystroke only its lines are parsed again."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    row = _shared(old_lines[:-1], new_lines[:-1])  # a last line may lack its end
    start = sum(map(len, old_lines[:row]))
    tail = _shared(old_lines[row:][::-1], new_lines[row:][::-1])
    tail_bytes = sum(map(len, old_lines[len(old_lines) - tail :]))
    old_end, new_end = len(old) - tail_bytes, len(new) - tail_bytes
    tree.edit(start, old_end, new_end, (row, 0), _point(old, old_end), _point(new, new_end))


def _shared(these: list[bytes], those: list[bytes]) -> int:
    pairs = enumerate(zip(these, those, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(these), len(those)))


def _point(source: bytes, offset: int) -> tuple[int, int]:
    return source.count(b"\n", 0, offset), offset - source.rfind(b"\n", 0, offset) - 1


def _functions(tree: Tree, source: bytes, language: Language) -> list[Function]:
    starts = [line_end.end() for line_end in re.finditer(b"\n", source)]
    return [
        Function(
            name=found.name,
            named_as_test=found.named_as_test,
            first_line=bisect_right(starts, found.start),
            name_line=bisect_right(starts, found.name_start),
            last_line=bisect_right(starts, found.end - 1),
            patterns=found.patterns,
        )
        for found in tests_in(tree.root_node, source, language)
    ]


if __name__ == "__main__":
    answer_requests()
