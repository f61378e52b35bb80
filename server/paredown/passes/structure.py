"""The passes that need only a language's table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from paredown.analysis.observations import Strictness
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.syntax.edit import Batch, Edit, Nature, Odds, by_halves
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, descendants
from paredown.syntax.repair import brackets_of
from paredown.syntax.rewriting import cut, heaviest_first, hoisted, leaving

LONG = 60
"""Data that had no more bytes than this reads well as it is."""
_LONG_CHAIN = 8
_BODIES = ("consequence", "body")
_NOT_VALUES = kinds("type name field property attribute method type_arguments optional_chain block")


def statements(subject: Subject) -> Iterator[Batch]:
    """Statements and optional clauses, at any depth."""
    file, language = subject.file, subject.file.language
    for block in heaviest_first(file.nodes(language.blocks)):
        items = file.items(block)
        if len(items) > 1 or file.text_of(block) != language.empty_block:
            yield Batch("statements", [file.removal(item) for item in items])
        for item in items:
            yield clauses_of(file, item)


def clauses_of(file: ParsedFile, statement: Node) -> Batch:
    clauses = (child for child in statement.named_children if child.type in file.language.clauses)
    return Batch("clauses", [file.removal(clause) for clause in clauses])


def hoisting(subject: Subject) -> Iterator[Batch]:
    """A block in place of the statement around it."""
    file = subject.file
    for wrapper in file.nodes(file.language.wrappers):
        yield Batch("wrappers", hoists(file, wrapper)[::-1], Odds.ALONE)


def hoists(file: ParsedFile, wrapper: Node) -> list[Edit]:
    bodies = [body for field in _BODIES for body in wrapper.children_by_field_name(field)]
    itself = [wrapper] if wrapper.type in file.language.blocks and wrapper.parent else []
    bare = [body for body in bodies if not file.blocks_of(body) and body.named_child_count]
    return [
        file.rewrite(f"hoist {number}", patches)
        for number, block in enumerate(dict.fromkeys([*itself, *file.blocks_of(wrapper), *bare]))
        if file.items(block) and block.type not in file.language.clauses - file.language.blocks
        for patches in [hoisted(file, wrapper, block)]
        if any(patch.start < patch.end for patch in patches)
    ]


def elements(subject: Subject) -> Iterator[Batch]:
    """The elements and entries of collections."""
    file = subject.file
    for collection in heaviest_first(file.nodes(file.language.collections)):
        items = file.items(collection)
        if subject.strictness is Strictness.CRASH and _holds_records(file, collection):
            # By halves, so that it is never emptied: correct code may refuse an empty input.
            edits = [file.removal(item, nature=Nature.DATA) for item in items]
            yield from by_halves("elements", edits)
        else:
            yield Batch("elements", [file.removal(item) for item in items])


def _holds_records(file: ParsedFile, collection: Node) -> bool:
    """Whether it is a long list of items of mostly one kind, which share no words."""
    items = file.items(collection)
    if collection.type not in file.language.sequences or len(items) < 2:
        return False
    types = Counter(item.type for item in items)
    words = Counter(word for item in items for word in _words_in_values(file, item))
    return (
        len(file.source.as_it_was(collection.byte_range)) > LONG
        and len(items) - max(types.values()) <= max(1, len(items) // 5)
        and max(words.values(), default=1) == 1
    )


def _words_in_values(file: ParsedFile, item: Node) -> set[bytes]:
    strings = (node for node in descendants(item) if node.type in file.language.strings)
    values = (node for node in strings if file.text_of(node.next_sibling) != b":")
    return {word for node in values for word in re.findall(rb"\w+", file.text_of(node))}


def listed(subject: Subject) -> Iterator[Batch]:
    """Arguments, parameters, imported names and the like."""
    file = subject.file
    for types in file.language.lists, file.language.token_lists:
        for parent in heaviest_first(file.nodes(types)):
            yield Batch("arguments and names", item_removals(file, parent))


def item_removals(file: ParsedFile, parent: Node) -> list[Edit]:
    """One for each item of a list, but not for the only one where nothing would be left of it."""
    language = file.language
    if parent.type not in language.lists:
        return _between_commas(file, parent) if parent.type in language.token_lists else []
    items = file.items(parent)
    needs_one = not brackets_of(parent) and parent.type not in language.vanish_when_empty
    return [] if needs_one and len(items) == 1 else [file.removal(item) for item in items]


def _between_commas(file: ParsedFile, parent: Node) -> list[Edit]:
    """Each item with the comma after it; the last one, with that before it."""
    children = parent.children[1:-1] if brackets_of(parent) else parent.children
    commas = [at for at, child in enumerate(children[:-1]) if file.text_of(child) == b","]
    if not commas or not commas[0]:
        return []
    first = 0 if brackets_of(parent) else commas[0] - 1
    starts = [children[at].start_byte for at in (first, *(comma + 1 for comma in commas))]
    spans = [*pairwise(starts), (children[commas[-1]].start_byte, children[-1].end_byte)]
    return [cut(file, span, "item") for span in spans]


def optional_parts(subject: Subject) -> Iterator[Batch]:
    """Annotations, attributes, modifiers, base classes and the like."""
    file = subject.file
    for parent in descendants(file.root) if file.language.optional else ():
        if parts := optional_in(file, parent):
            yield Batch("optional parts", [file.removal(part) for part in parts])


def optional_in(file: ParsedFile, parent: Node) -> list[Node]:
    optional = file.language.optional
    return [
        child
        for at, child in enumerate(parent.named_children)
        if child.end_byte > child.start_byte
        if child.type in optional
        or f"{parent.type}.{parent.field_name_for_named_child(at)}" in optional
    ]


def unwrapping(subject: Subject) -> Iterator[Batch]:
    """`f(x)` and `x.f()` become `x`."""
    file = subject.file
    for call in file.nodes(file.language.calls):
        if call.parent and call.parent.type in file.language.wrappers and brackets_of(call):
            continue  # `if (a)` needs its brackets
        values = [value.byte_range for value in values_in(file, call)]
        yield Batch("calls", unwrapped(file, call, values), Odds.ALONE)


def values_in(file: ParsedFile, node: Node) -> list[Node]:
    """The operands, receiver and arguments of an expression."""
    language, values = file.language, []
    names = {node.child_by_field_name(field) for field in _NOT_VALUES}
    for child in file.items(node):
        if child.type in language.lists:
            values += [i.child_by_field_name("value") or i for i in file.items(child)]
        elif child == node.child_by_field_name("function"):
            values += file.items(child)[:1] if child.type in language.calls else []
        elif child not in names:
            values.append(child)
    return values


def operands(subject: Subject) -> Iterator[Batch]:
    """An operand in place of its operation."""
    file = subject.file
    yield from long_chains(file, file.nodes(file.language.operations))
    for operation in file.nodes(file.language.operations):
        parts = [operand.byte_range for operand in file.items(operation)]
        yield Batch("operands", unwrapped(file, operation, parts), Odds.ALONE)


def long_chains(file: ParsedFile, nodes: Iterable[Node]) -> Iterator[Batch]:
    """The links of `a + b + c` and of `a.b().c()`, as one list. `nodes` come from the top down."""
    inside: set[Node] = set()
    for node in nodes:
        links: list[Span] = []
        while node not in inside and (rest := _rest_of_chain(file, node)):
            inside.add(node)
            is_first = rest.start_byte == node.start_byte
            links.append(
                (rest.end_byte, node.end_byte) if is_first else (node.start_byte, rest.start_byte)
            )
            node = rest
        if len(links) >= _LONG_CHAIN:
            yield Batch("links of a chain", [cut(file, span, "link") for span in sorted(links)])


def _rest_of_chain(file: ParsedFile, node: Node) -> Node | None:
    """The larger end of an operation, or the receiver of a call."""
    language = file.language
    if node.type in language.operations:
        ends = [*(items := file.items(node))[:1], *items[-1:]]
    elif node.type in language.calls:
        callee = node.child_by_field_name("function")
        ends = file.items(callee if callee and callee.type in language.calls else node)[:1]
    else:
        return None
    ends = [e for e in ends if (e.start_byte == node.start_byte) != (e.end_byte == node.end_byte)]
    return max(ends, key=lambda end: end.descendant_count, default=None)


def unwrapped(file: ParsedFile, whole: Node, parts: Sequence[Span]) -> list[Edit]:
    """For each part, the edit that puts it in place of the whole expression."""
    return [
        file.rewrite(f"part {number} of {whole.descendant_count}", leaving(whole, part))
        for number, part in enumerate(parts)
    ]


def lines(subject: Subject) -> Iterator[Batch]:
    """Whole lines, for text that has no tree, or a broken one."""
    file = subject.file
    if not (file.language.has_table and file.parses):
        spans = map(file.line_span, range(1, len(file.line_starts) + 1))
        yield Batch("lines", [cut(file, span, "line") for span in spans if span[1] > span[0]])
