"""What stays whatever the evidence: what selects the test, and what other code counts on."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from paredown.analysis.cases import entries, tables_of, target_row
from paredown.analysis.graph import reachable
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Binding, Role
from paredown.analysis.names import names_of
from paredown.analysis.safeguards import FOR_GOOD
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, all_but, ancestors, holds

_SNAPSHOT = re.compile(rb"(?i)(?!.*inline).*snapshot")


def counted_snapshots(subject: Subject) -> list[Span]:
    """The snapshot calls up to a failing one, which is known by its number in the test."""
    tokens, found = tokens_of(subject.file), []
    for test in layout_of(subject).running:
        calls = [call for call in tokens.calls(test.node.byte_range) if _SNAPSHOT.match(call.name)]
        names = [call.names[-1] for call in calls]
        if any(holds(failing, name) for failing in subject.failing[-1:] for name in names):
            found += [n.byte_range for n in names if n.start_byte < subject.failing[-1].end_byte]
    return found


def required(subject: Subject) -> list[Span]:
    """The target's rows, counted snapshots, and the definitions that other files ask for.

    Of a function, that is its name and the `return` with which it ends.
    """
    file = subject.file
    spans = [row for table in tables_of(subject) if (row := target_row(subject, table))]
    for binding in _asked_for(subject):
        body = binding.binder.child_by_field_name("body")
        last = file.items(body)[-1:] if body else []
        spans += [
            binding.node.byte_range,
            *(n.byte_range for n in last if n.type == "return_statement"),
        ]
    return spans + counted_snapshots(subject)


def shared_definitions(subject: Subject) -> list[Span]:
    """What the tests of other files use of this one, and what that uses: it must go on working."""
    file, names, layout = subject.file, names_of(subject.file), layout_of(subject)

    def statements(bindings: Iterable[Binding]) -> list[Node]:
        found = (file.statement_of(b.node) for b in bindings if _is_offered(file, b))
        return [statement for statement in found if not layout.is_on_the_path(statement)]

    def used_by(statement: Node) -> list[Node]:
        return statements(b for use in names.used_in(statement.byte_range) for b in use.bindings)

    seeds = statements(_asked_for(subject)) if subject.tests else []
    return [statement.byte_range for statement in reachable(seeds, used_by)]


def _asked_for(subject: Subject) -> list[Binding]:
    named = (b for b in names_of(subject.file).bindings if b.text in subject.wanted)
    return [binding for binding in named if _is_offered(subject.file, binding)]


def _is_offered(file: ParsedFile, binding: Binding) -> bool:
    """Whether another file could name it."""
    around = (binding.scope, *ancestors(binding.scope))
    is_local = binding.is_member or any(
        node.type in semantics_of(file).functions for node in around
    )
    return binding.role in (Role.VALUE, Role.DEFINITION) and not is_local


def selectors(subject: Subject) -> Iterator[tuple[Span, Span]]:
    """The text by which the runner knows the test and its case, and the code under test."""
    file, layout = subject.file, layout_of(subject)
    for span in all_but(layout.territory, (0, len(file.text))):
        yield span, FOR_GOOD
    for declared in layout.path:
        yield declared.name_node.byte_range, FOR_GOOD
    titles = b" ".join(file.text_of(declared.name_node) for declared in layout.path)
    for table in tables_of(subject):
        yield from ((line, FOR_GOOD) for line in table.heading)
        for line in table.rows if not table.items else ():
            yield line, FOR_GOOD if line == target_row(subject, table) else line
        names_cases = any(holds(table.generator, test.node) for test in layout.running)
        for row in table.items if names_cases else ():
            yield from ((part.byte_range, row.byte_range) for part in _naming(file, row, titles))
    for statement in file.nodes(semantics_of(file).imports):
        strings = (t for t in tokens_of(file).inside(statement.byte_range) if "string" in t.type)
        yield from ((string.byte_range, statement.byte_range) for string in strings)


def _naming(file: ParsedFile, row: Node, titles: bytes) -> list[Node]:
    """The parts of a row after which its case is named."""
    if key := row.child_by_field_name("key"):
        return [key]
    cells, words = entries(file, row), set(re.findall(rb"\w+", titles))
    found = [cell for key, cell in cells if key in words]
    if semantics_of(file).selects_case_by_name:
        found += [cell for key, cell in cells[:1] if not key] if cells else [row]
    return found
