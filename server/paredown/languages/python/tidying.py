"""Small things that say nothing once their surroundings have gone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from tree_sitter import Node

from paredown.analysis.names import names_of
from paredown.analysis.subject import Subject
from paredown.core.version import Patch
from paredown.languages.python import annotations, shapes
from paredown.languages.python.collection import running_tests
from paredown.languages.python.shapes import FUNCTION, field
from paredown.languages.python.substitution import can_stand_for
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile, enclosing
from paredown.syntax.rewriting import cut, leaving

_WIDEST = 88


def leftovers(subject: Subject) -> Iterator[Batch]:
    edits = [*_short_lists(subject.file), *_parentheses(subject.file)]
    edits += [*_unused_targets(subject), *_annotations(subject)] if subject.tests else []
    yield Batch("leftovers", sorted(edits, key=lambda edit: edit.spans[0]), Odds.LIKELY)


def small_parts(subject: Subject) -> Iterator[Batch]:
    """One of several context managers, an assertion's message, a comprehension's condition."""
    file = subject.file
    for clause in file.nodes(["with_clause"]):
        if len(items := file.items(clause)) > 1:
            yield Batch("context managers", [file.removal(item) for item in items], Odds.ALONE)
    tails = [
        file.items(node)[-1]
        for node in file.nodes(["assert_statement"])
        if len(file.items(node)) > 1
    ]
    tails += [
        n for n in file.nodes(["if_clause"]) if n.parent and n.parent.type in shapes.COMPREHENSIONS
    ]
    edits = [
        cut(file, (before.end_byte, tail.end_byte), "tail")
        for tail in tails
        if (before := tail.prev_named_sibling)
    ]
    yield Batch("messages and conditions", edits)


def _unused_targets(subject: Subject) -> Iterator[Edit]:
    file, names = subject.file, names_of(subject.file)

    def is_unused(target: Node) -> bool:
        function = enclosing(target, FUNCTION, shapes.CLASS)
        bound = names.bound_in(target.byte_range)
        is_local = all(b.scope == function and not b.is_member for b in bound)
        return is_local and not names.used_in(target.byte_range) and not any(map(names.uses, bound))

    for node in file.nodes(["assignment"]):
        value = node.child_by_field_name("right")
        if (
            value
            and is_unused(field(node, "left"))
            and (shapes.calls_in(value) or node in subject.failing)
        ):
            # The name also keeps its object alive, which only the failing statement cannot need.
            nature = Nature.SAME if node in subject.failing else Nature.CUT
            yield cut(file, (node.start_byte, value.start_byte), "target", nature)
    for node in file.nodes(["as_pattern"]):
        if (alias := node.child_by_field_name("alias")) and is_unused(alias):
            yield cut(file, (node.children[0].end_byte, node.end_byte), "target", Nature.SAME)


def _annotations(subject: Subject) -> Iterator[Edit]:
    """Cuts of annotations. A test's own mean nothing; others may be what the project reads."""
    file, tests = subject.file, running_tests(subject)
    for node in filter(annotations.is_optional, file.nodes(["type"])):
        is_of_variable = node.parent is not None and node.parent.type == "assignment"
        is_idle = is_of_variable or enclosing(node, FUNCTION) in tests
        yield replace(
            annotations.removal(file, node), nature=Nature.SAME if is_idle else Nature.CUT
        )


def _short_lists(file: ParsedFile) -> Iterator[Edit]:
    """Edits that close up the brackets of a list which was cut down to one line."""
    for node in file.nodes(
        ["list", "set", "dictionary", "argument_list", "import_from_statement", "parameters"]
    ):
        items = file.items(node)
        opener = next((c for c in node.children if c.type in ("(", "[", "{")), None)
        if not items or not opener or any(child.is_extra for child in node.children):
            continue
        origins = file.source.origins[opener.start_byte : node.end_byte]
        if all(after == before + 1 for before, after in pairwise(origins)):
            continue
        start, end = opener.end_byte, node.end_byte - 1
        if node.type == "import_from_statement":
            start, end = opener.start_byte, node.end_byte
        first, last = items[0].start_byte, items[-1].end_byte
        width = start - file.line_start(start) + last - first
        one_line = file.line_of(first) == file.line_of(last - 1)
        if (start, end) != (first, last) and one_line and width < _WIDEST:
            patches = [Patch(start, first), Patch(last, end)]
            yield file.rewrite("short list", patches, nature=Nature.SAME)


def _parentheses(file: ParsedFile) -> Iterator[Edit]:
    """Those around what is now a single value on one line."""
    for node in file.nodes(["parenthesized_expression"]):
        inner = node.named_children[0]
        cut_down = file.source.as_it_was(node.byte_range) != file.text_of(node)
        one_line = file.line_of(inner.start_byte) == file.line_of(inner.end_byte - 1)
        if cut_down and one_line and node.named_child_count == 1 and can_stand_for(inner, node):
            yield file.rewrite("parentheses", leaving(node, inner.byte_range), nature=Nature.SAME)
