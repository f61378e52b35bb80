"""Replaces a loop by the one round of it that matters."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.syntax.edit import Batch, Nature, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import descendants, within
from paredown.syntax.passes import hoisted
from paredown.syntax.python.flow import iterations_are_independent
from paredown.syntax.python.shapes import field
from paredown.syntax.version import Span


def one_round(subject: Subject) -> Iterator[Batch]:
    """A loop's only round, or the one that failed, in place of the loop."""
    file = subject.file
    for loop in file.nodes(["for_statement"]):
        target, iterable, body = field(loop, "left"), field(loop, "right"), field(loop, "body")
        indent = file.indent(loop.start_byte)
        jumps = any(n.type in ("break_statement", "continue_statement") for n in descendants(body))
        if indent is None or jumps or len(file.blocks_of(loop)) > 1:
            continue
        rows = file.items(iterable) if iterable.type in ("list", "tuple", "expression_list") else []
        if len(rows) == 1 and rows[0].type != "list_splat":
            value: bytes | Span = rows[0].byte_range
            nature = Nature.SAME
        elif known := _failing_values(subject, loop):
            value = known
            nature = Nature.SAME if iterations_are_independent(subject, loop) else Nature.CUT
        else:
            continue
        head, *rest = hoisted(file, loop, body)
        pieces = (target.byte_range, b" = ", value, file.newline + indent)
        edit = file.rewrite("one round", [head._replace(pieces=pieces), *rest], nature=nature)
        yield Batch("a loop's other rounds", [edit], Odds.ALONE)


def _failing_values(subject: Subject, loop: Node) -> bytes | None:
    file, target = subject.file, field(loop, "left")
    if not any(within(node.byte_range, field(loop, "body").byte_range) for node in subject.failing):
        return None
    parts = file.items(target) if target.type != "identifier" else [target]
    values = [subject.focus.values.get(file.text_of(part).decode("latin-1")) for part in parts]
    return ", ".join(filter(None, values)).encode() if all(values) else None
