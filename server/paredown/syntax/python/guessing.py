"""The likely answer, tried first: a test file has a known root and named dependencies."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.syntax.edit import Batch, Nature, Odds
from paredown.syntax.focus import Subject, Trust
from paredown.syntax.parsed import covered_by
from paredown.syntax.python import shapes
from paredown.syntax.python.cases import other_cases
from paredown.syntax.python.flow import outside_flow
from paredown.syntax.python.names import strands
from paredown.syntax.python.notes import notes
from paredown.syntax.python.shapes import FUNCTION
from paredown.syntax.python.slicing import unneeded

_FEW = 20
_NEVER_TRACED = ("pass_statement", "global_statement", "nonlocal_statement")


def likely_deletions(subject: Subject) -> Iterator[Batch]:
    """Everything that is probably irrelevant at once; if that fails, each kind in turn."""
    file = subject.file

    def batch(label: str, nodes: list[Node], odds: Odds = Odds.LIKELY) -> Batch:
        ordered = sorted(set(nodes), key=lambda node: (node.start_byte, -node.end_byte))
        outermost, done = [], 0
        for node in ordered:
            if node.start_byte >= done:
                outermost.append(node)
                done = node.end_byte
        return Batch(label, [file.removal(node) for node in outermost], odds)

    # In what is already small, the statements are as quickly tried one by one.
    worth_analysing = len(file.statements) > _FEW or file.text == file.source.unreduced
    aside = outside_flow(subject) if worth_analysing else []
    unused = unneeded(subject, [node.byte_range for node in aside])
    yield batch("all that seems unrelated", aside + unused, Odds.GUESS)

    unused = unneeded(subject)
    yield batch("all that the test does not name", unused, Odds.GUESS)
    yield batch("other tests", [node for node in unused if shapes.is_test(file, node)])
    yield batch("unused definitions", unused)
    yield batch("other parameter cases", other_cases(subject), Odds.GUESS)
    yield batch("statements off the path", aside)
    yield batch("code that never ran", _never_ran(subject))
    yield batch("docstrings and comments", notes(file))
    if subject.focus.trust in (Trust.FLOW, Trust.CRASH):  # what inlining has left behind
        idle = [file.removal(node, nature=Nature.SAME) for node in unneeded(subject, cautious=True)]
        yield Batch("unused definitions", idle, Odds.LIKELY)


def _never_ran(subject: Subject) -> list[Node]:
    file = subject.file
    in_function = covered_by(shapes.field(f, "body").byte_range for f in file.nodes([FUNCTION]))
    found = []
    for statement in file.statements:
        node = shapes.definition(statement)
        if node.type == FUNCTION:
            idle = subject.never_ran(shapes.field(node, "body"))
        else:
            idle = in_function(statement.start_byte) and subject.never_ran(statement)
        says_something = statement.type not in _NEVER_TRACED
        if idle and says_something and not strands(file, [statement.byte_range]):
            found.append(statement)
    return found
