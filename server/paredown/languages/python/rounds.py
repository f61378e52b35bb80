"""Replaces a loop by the one round of it that matters."""

import ast
import contextlib
import re
import warnings
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.graph import reachable
from paredown.analysis.names import names_of
from paredown.analysis.rounds import body_to_unroll, rounds_are_independent
from paredown.analysis.subject import Subject
from paredown.core.encoding import for_display, to_bytes
from paredown.core.version import Span
from paredown.languages.python.names import mentions_in
from paredown.languages.python.shapes import SCALARS, field
from paredown.syntax.edit import Batch, Nature, Odds
from paredown.syntax.parsed import ParsedFile, descendants, within
from paredown.syntax.rewriting import unrolled

Assignments = list[tuple[Span, bytes | Span]]
_WRITTEN_OUT = ("list", "tuple", "expression_list")
_LITERALS = SCALARS | {"concatenated_string", "unary_operator"}


def one_round(subject: Subject) -> Iterator[Batch]:
    """A loop's only round, or the one that failed, in place of the loop."""
    file = subject.file
    for loop in file.nodes(["for_statement"]):
        if not (body := body_to_unroll(file, loop)):
            continue
        only = _only_round(file, loop)
        if assignments := only or _failing_round(subject, loop):
            same = only or rounds_are_independent(subject, loop)
            lines = ((target, b" = ", value) for target, value in assignments)
            patches = unrolled(file, loop, body, lines)
            edit = file.rewrite("one round", patches, nature=Nature.SAME if same else Nature.CUT)
            yield Batch("a loop's other rounds", [edit], Odds.ALONE)
        iterable = field(loop, "right")
        listed = iterable.type in ("list", "tuple") and not only and _holds_failure(subject, loop)
        if listed and rounds_are_independent(subject, loop):
            edits = [file.removal(row, nature=Nature.SAME) for row in file.items(iterable)]
            yield Batch("a loop's other rounds", edits)


def _holds_failure(subject: Subject, loop: Node) -> bool:
    return any(within(node.byte_range, field(loop, "body").byte_range) for node in subject.failing)


def _only_round(file: ParsedFile, loop: Node) -> Assignments:
    target, iterable = field(loop, "left"), field(loop, "right")
    rows = file.items(iterable) if iterable.type in _WRITTEN_OUT else []
    if len(rows) != 1 or rows[0].type == "list_splat":
        return []
    names, cells = file.items(target), file.items(rows[0])
    paired = rows[0].type in _WRITTEN_OUT and len(names) == len(cells) > 1
    bound, read = ({n.text for n in mentions_in(file, p)} for p in (target, rows[0]))
    if paired and bound.isdisjoint(read) and not any("splat" in n.type for n in names + cells):
        return [(name.byte_range, cell.byte_range) for name, cell in zip(names, cells, strict=True)]
    return [(target.byte_range, rows[0].byte_range)]


def _failing_round(subject: Subject, loop: Node) -> Assignments:
    file, target = subject.file, field(loop, "left")
    if not _holds_failure(subject, loop):
        return []
    names = [target] if target.type == "identifier" else file.items(target)
    values = [subject.seen.values.get(for_display(file.text_of(name)), "") for name in names]
    if not all(values):
        return []
    spelled = (_as_spelled(file, field(loop, "right"), value) for value in values)
    found = [(name.byte_range, text) for name, text in zip(names, spelled, strict=True) if text]
    return found if len(found) == len(names) else []


def _as_spelled(file: ParsedFile, iterable: Node, value: str) -> bytes | Span | None:
    """A value that a run showed, as the loop has it. None if only a search can find its row."""
    sources = reachable([iterable], lambda node: _definitions(file, node))
    parts = [part for source in sources for part in descendants(source)]
    literals = [part for part in parts if part.type in _LITERALS]
    if own := next((part for part in literals if _value_of(file, part) == value), None):
        return own.byte_range
    if any(source.type in _WRITTEN_OUT for source in sources):
        return None
    return _in_the_style_of([file.text_of(part) for part in literals], value)


def _definitions(file: ParsedFile, node: Node) -> list[Node]:
    names = names_of(file)
    return list(filter(None, map(names.only_value, names.used_in(node.byte_range))))


def _value_of(file: ParsedFile, literal: Node) -> str | None:
    """As a run would show it."""
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(ValueError, SyntaxError):
        return ascii(ast.literal_eval(f"({for_display(file.text_of(literal))})"))
    return None


def _in_the_style_of(literals: list[bytes], value: str) -> bytes:
    """A computed value takes the base, or the quotes, of the literals that it comes from."""
    based = next((text for text in literals if re.match(rb"(?i)0[xob]", text)), None)
    if based and value.isdigit():
        base = based[1:2].lower().decode()
        digits = format(int(value), "X" if based[2:].isupper() else base)
        return based[:2] + digits.encode()
    if value.count("'") == 2 and '"' not in value and any(text.endswith(b'"') for text in literals):
        value = value.replace("'", '"')
    return to_bytes(value)
