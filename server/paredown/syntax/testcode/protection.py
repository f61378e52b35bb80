"""What stays whatever the evidence: what selects the test, and what other code counts on."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, ancestors, overlap
from paredown.syntax.testcode.bindings import Binding
from paredown.syntax.testcode.cases import Table, tables_around
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.layout import Stage, all_but, holds, layout_of
from paredown.syntax.testcode.names import names_of
from paredown.syntax.testcode.tokens import tokens_of

FOR_GOOD: Span = (-1, -1)
"""An owner that no edit takes away."""
REAL_THINGS = re.compile(
    rb"(?<![a-z])(?:home|userprofile|xdg|tmpdir|dir|root|path|expanduser|url|dsn|database|remove"
    rb"|unlink|rmtree|rmdir|delete|system|subprocess|popen|kill|send|sendmail|smtp|post|requests?"
    rb"|urlopen|httpx|socket|boto3?|fs|child_process|https?|axios|fetch|homedir)(?![a-z])",
    re.IGNORECASE,
)
_MOVING = re.compile(rb"[cC]hdir|setwd|set_current_dir|local_dir|disableNetConnect")
_PATCHING = re.compile(
    rb"(?:do)?[mM]ock(?:Static)?|spyOn|stub(?:Env|Global)?|method|[sS]etenv|set_var|setProperty"
    rb"|local_(?:envvar|options|mocked_bindings)"
)
_SNAPSHOT = re.compile(rb"(?i)(?!.*inline).*snapshot")


def tables(subject: Subject) -> list[Table]:
    """Those that make the cases of the tests that run, and the loops around the failure."""
    running = [test.node for test in layout_of(subject).running]
    inside = [node for node in subject.failing if any(holds(test, node) for test in running)]
    found = (table for node in (*running, *inside) for table in tables_around(subject.file, node))
    return [table for table in dict.fromkeys(found) if table.rows]


def target_row(subject: Subject, table: Table) -> Span | None:
    return next((row for row in table.rows if any(overlap(row, c) for c in subject.case)), None)


def other_rows(subject: Subject) -> list[tuple[Table, Span]]:
    """The rows of cases that do not run."""
    if len(subject.tests) > 1:  # an earlier test may read the same table
        return []
    return [
        (table, row)
        for table in tables(subject)
        if (target := target_row(subject, table)) and not is_read_elsewhere(subject, table)
        for row in table.rows
        if row != target
    ]


def is_read_elsewhere(subject: Subject, table: Table) -> bool:
    """By the test, as in `len(cases)`, or by position, as in `expected[i]`."""
    file, names, layout = subject.file, names_of(subject.file), layout_of(subject)
    owners = [
        b
        for b in names.bindings
        if b.role is Role.VALUE and table.items and holds(b.binder, table.items[0])
    ]
    uses = [
        use
        for b in owners
        if b.binder != b.scope and b.binder.type != "range_clause"
        for use in names.uses.get(b, ())
    ]
    running = [
        u for u in uses if any(holds(test.node, u.node) for test in layout.path if test.is_test)
    ]
    outside = [use for use in running if not holds(table.generator, use.node)]
    indexed = re.search(rb"\w\[\[?(?:i|j|n|idx|index)\]", file.text_of(table.generator))
    return bool(outside or len(running) > 1 or indexed)


def counted_snapshots(subject: Subject) -> list[Span]:
    """A snapshot is known by its number in the test, so those before a failing one must stay."""
    return subject.fact(_counted_snapshots)


def _counted_snapshots(subject: Subject) -> list[Span]:
    tokens, found = tokens_of(subject.file), []
    for test in layout_of(subject).running:
        calls = [call for call in tokens.calls(test.node.byte_range) if _SNAPSHOT.match(call.name)]
        names = [call.names[-1] for call in calls]
        if any(holds(failing, name) for failing in subject.failing[-1:] for name in names):
            found += [n.byte_range for n in names if n.start_byte < subject.failing[-1].end_byte]
    return found


def required(subject: Subject) -> list[Span]:
    """The target's rows, counted snapshots, and the definitions that other files ask for."""
    file = subject.file
    rows = [row for table in tables(subject) if (row := target_row(subject, table))]
    asked_for = (b for b in names_of(file).bindings if b.text in subject.wanted)
    wanted = [binding.node.byte_range for binding in asked_for if _is_offered(file, binding)]
    return [*rows, *counted_snapshots(subject), *wanted]


def lent(subject: Subject) -> list[Span]:
    """What the tests of other files use of this one, and what that uses: it must go on working."""
    file, names, layout = subject.file, names_of(subject.file), layout_of(subject)
    pending = [b for b in names.bindings if b.text in subject.wanted and _is_offered(file, b)]
    found: set[Node] = set()
    while pending and subject.tests:
        statement = file.statement_of(pending.pop().node)
        if statement not in found and not any(holds(statement, d.node) for d in layout.path):
            found.add(statement)
            used = (b for use in names.used_in(statement.byte_range) for b in use.bindings)
            pending += [binding for binding in used if _is_offered(file, binding)]
    return [statement.byte_range for statement in found]


def _is_offered(file: ParsedFile, binding: Binding) -> bool:
    around = (binding.scope, *ancestors(binding.scope))
    is_local = any(node.type in dialect_of(file).functions for node in around)
    return binding.role in (Role.VALUE, Role.DEFINITION) and not is_local


def selectors(subject: Subject) -> Iterator[tuple[Span, Span]]:
    """The text by which the runner knows the test and its case, and the code under test."""
    file, layout = subject.file, layout_of(subject)
    for span in all_but(layout.territory, (0, len(file.text))):
        yield span, FOR_GOOD
    for declared in layout.path:
        yield declared.name_node.byte_range, FOR_GOOD
    titles = b" ".join(file.text_of(declared.name_node) for declared in layout.path)
    for table in tables(subject):
        yield from ((line, FOR_GOOD) for line in table.heading)
        for line in table.rows if not table.items else ():
            yield line, FOR_GOOD if line == target_row(subject, table) else line
        names_cases = any(holds(table.generator, test.node) for test in layout.running)
        for row in table.items if names_cases else ():
            yield from ((part.byte_range, row.byte_range) for part in _naming(file, row, titles))
    for statement in file.nodes(dialect_of(file).imports):
        strings = (t for t in tokens_of(file).inside(statement.byte_range) if "string" in t.type)
        yield from ((string.byte_range, statement.byte_range) for string in strings)


def entries(file: ParsedFile, row: Node) -> list[tuple[bytes, Node]]:
    """The cells of a row, each with its key if it has one."""
    cell: Node | None = row
    while cell and cell.type not in file.language.collections | {"argument_list"}:
        cell = cell.named_children[-1] if cell.named_children else None
    return (
        [(file.text_of(item.child_by_field_name("key")), item) for item in file.items(cell)]
        if cell
        else []
    )


def _naming(file: ParsedFile, row: Node, titles: bytes) -> list[Node]:
    """What a case is named after."""
    if key := row.child_by_field_name("key"):
        return [key]
    cells, words = entries(file, row), set(re.findall(rb"\w+", titles))
    by_name = dialect_of(file).refuses_unused  # Go selects a case by its name, others by position
    first = [cell for key, cell in cells[:1] if not key and by_name]
    return [cell for key, cell in cells if key in words] + (
        first if cells or not by_name else [row]
    )


def safeguards(subject: Subject) -> list[tuple[Span, Span]]:
    """Statements that keep a test away from real files and services when the user runs it."""
    file, tokens, layout = subject.file, tokens_of(subject.file), layout_of(subject)
    found = [
        call.arguments
        for call in tokens.calls((0, len(file.text)))
        for subjects in [tokens.arguments(call)[: 2 if call.name in (b"spyOn", b"stub") else 1]]
        if _MOVING.fullmatch(call.name)
        or (
            _PATCHING.fullmatch(call.name)
            and any(REAL_THINGS.search(file.text, *s) for s in subjects)
        )
    ]
    for node in file.nodes(["assignment_expression"]):
        target = file.text_of(node.child_by_field_name("left"))
        if target.startswith((b"process.env", b"global")) and REAL_THINGS.search(target):
            found.append(node)
    steps = [step for step in layout.steps if not step.is_open]
    guarded = []
    for node in (*found, *subject.settings):
        step = next((step for step in steps if holds(step.node, node)), None)
        is_past = any(failing.end_byte <= node.start_byte for failing in subject.failing[:1])
        if not step or step.stage is Stage.TEAR_DOWN or (step.stage is Stage.TEST and is_past):
            continue
        in_helper = step.stage is Stage.LOADING and file.statement_of(node) != step.node
        in_helper = in_helper and not dialect_of(file).framework_uses.match(file.text_of(step.node))
        guarded.append((node.byte_range, step.node.byte_range if in_helper else FOR_GOOD))
    return guarded
