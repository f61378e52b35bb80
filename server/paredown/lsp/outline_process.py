"""Reads one JSON text a line, and answers each with its functions."""

import json
import re
import sys
from bisect import bisect_right

import msgspec
from tree_sitter import Parser, Tree
from tree_sitter_language_pack import get_language

from paredown.lsp.outline import Function
from paredown.syntax.testcode.finding import tests_in


def answer_requests() -> None:
    parser = Parser(get_language("python"))
    before, tree = b"", parser.parse(b"")
    for request in sys.stdin.buffer:
        # The parser knows only LF as a line end, and only lines are wanted here.
        source = re.sub(r"\r\n?", "\n", json.loads(request)).encode(errors="replace")
        _mark_change(tree, before, source)
        before, tree = source, parser.parse(source, tree)
        sys.stdout.buffer.write(msgspec.json.encode(_functions(tree, source)) + b"\n")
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


def _functions(tree: Tree, source: bytes) -> list[Function]:
    starts = [line_end.end() for line_end in re.finditer(b"\n", source)]
    return [
        Function(
            name=found.name,
            named_as_test=found.named_as_test,
            first_line=bisect_right(starts, found.start),
            name_line=bisect_right(starts, found.name_start),
            last_line=bisect_right(starts, found.end - 1),
        )
        for found in tests_in(tree.root_node, source, "python")
    ]


if __name__ == "__main__":
    answer_requests()
