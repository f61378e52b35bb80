"""Passes over the calls of a test: their arguments, their chains, and what they wrap."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.expectation import expectation
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Call, Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.passes import structure
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import cut

_MANY = 5
"""A call with so many arguments probably takes any number."""
_ASSIGNS = re.compile(rb"\s*(?:<<?-|=[^=])")
_ARITHMETIC = (b"-", b"/", b"//", b"**", b">>")
_NAMED = re.compile(rb"[\w.]+ *=[^=]")


def arguments(subject: Subject) -> Iterator[Batch]:
    """The arguments that a call can probably do without, and the items of a macro's list."""
    file, tokens = subject.file, tokens_of(subject.file)
    for call in sorted(_calls(subject), key=lambda call: -call.arguments.descendant_count):
        items = semantics_of(file).optional_arguments(file, call)
        items = _seemingly_optional(file, call) if items is None else items
        yield Batch("arguments", [file.removal(item) for item in items])
    for tree in file.nodes(file.language.token_lists):
        is_listing = tokens.text(tokens.index(tree.start_byte)) in (b"[", b"{")
        if is_listing and tree.parent and tree.parent.type != "attribute":
            yield Batch("elements", structure.item_removals(file, tree))


def _seemingly_optional(file: ParsedFile, call: Call) -> list[Node]:
    """Any of a call that takes any number; with no compiler, the named ones or else the last."""
    semantics = semantics_of(file)
    if _is_check(file, call) or call.arguments.type not in file.language.lists:
        return []
    items = file.items(call.arguments)
    if semantics.variadic.fullmatch(call.name) or len(items) >= _MANY:
        return items
    named = [item for item in items[1:] if item.child_by_field_name("name")]
    return [] if semantics.compiled else named or items[1:][-1:]


def operands(subject: Subject) -> Iterator[Batch]:
    """An operand in place of its operation, where that leaves less of the same input.

    Half of `wanted - used` is another number, which a baseline may pass only by chance. So is any
    operand without the name that ties it to what is expected.
    """
    file, names = subject.file, names_of(subject.file)
    expected = {use.variable for part in expectation(subject) for use in names.used_in(part)}

    def is_less(edit: Edit) -> bool:
        gone = (use for span in edit.spans for use in names.used_in(span))
        is_tied = any(use.role is Role.VALUE and use.variable in expected for use in gone)
        return not (is_tied or _ASSIGNS.match(file.text, edit.spans[-1][0]))

    operations = file.nodes(file.language.operations)
    arithmetic = {
        node
        for node in operations
        if file.text_of(node.child_by_field_name("operator")) in _ARITHMETIC
    }
    for chain in structure.long_chains(file, operations):
        free = (
            e
            for e in chain.edits
            if file.root.descendant_for_byte_range(*e.spans[0]) not in arithmetic
        )
        yield replace(chain, edits=list(filter(is_less, free)))
    for operation in operations:
        parts = [operand.byte_range for operand in file.items(operation)]
        if operation not in arithmetic:
            edits = structure.unwrapped(file, operation, parts)
            yield Batch("operands", list(filter(is_less, edits)), Odds.ALONE)


def links(subject: Subject) -> Iterator[Batch]:
    """`a().b(x).c()` loses `.b(x)`."""
    file, tokens = subject.file, tokens_of(subject.file)
    chains: dict[Node, list[Span]] = defaultdict(list)
    for call in _calls(subject):
        if call.on_result and call.names and not _is_check(file, call):
            name = tokens.index(call.names[-1].start_byte)
            if tokens.text(name - 1) == tokens.text(tokens.index(call.span[1])) == b".":
                chains[call.names[0]].append((tokens.all[name - 2].end_byte, call.span[1]))
    for spans in chains.values():
        yield Batch("chained calls", [cut(file, span, "link") for span in spans])


def unwrapping(subject: Subject) -> Iterator[Batch]:
    """`f(x)` becomes `x`, where no compiler would object."""
    file, edits = subject.file, list[Edit]()
    for call in _calls(subject) if not semantics_of(file).compiled else ():
        whole = call.arguments.parent or call.arguments
        parts = semantics_of(file).unwrapped(file, call)
        parts = _inner_call(file, call, whole) if parts is None else parts
        edits += structure.unwrapped(file, whole, parts)
    yield Batch("calls around a value", sorted(edits, key=lambda e: e.spans[0][0]), Odds.ALONE)


def _inner_call(file: ParsedFile, call: Call, whole: Node) -> list[Span]:
    """The only argument of a call that is no statement, if that argument holds a call."""
    tokens = tokens_of(file)
    given = tokens.arguments(call)
    is_statement = file.statement_of(whole) in (whole, whole.parent)
    if len(given) != 1 or call.on_result or is_statement or _is_check(file, call):
        return []
    return given if tokens.calls(given[0]) and not _NAMED.match(file.text, *given[0]) else []


def _calls(subject: Subject) -> list[Call]:
    """All but those that declare the tests that run."""
    layout = layout_of(subject)
    declaring = {declared.node for declared in layout.path}
    calls = (call for span in layout.territory for call in tokens_of(subject.file).calls(span))
    return [call for call in calls if call.arguments.parent not in declaring]


def _is_check(file: ParsedFile, call: Call) -> bool:
    return bool(semantics_of(file).checks.fullmatch(call.path))
