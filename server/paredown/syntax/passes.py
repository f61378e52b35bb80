"""The passes that need only a language's table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject, Trust
from paredown.syntax.parsed import ParsedFile, covered_by, descendants
from paredown.syntax.repair import whole_lines
from paredown.syntax.version import Patch, Span

LONG = 60
"""Data that had no more bytes than this reads well as it is."""


def statements(subject: Subject) -> Iterator[Batch]:
    """Statements and optional clauses, at any depth."""
    file, language = subject.file, subject.file.language
    for block in heaviest_first(file.nodes(language.blocks)):
        items = file.items(block)
        if len(items) > 1 or file.text_of(block) != language.empty_block:
            yield Batch("statements", [file.removal(item) for item in items])
        for item in items:
            clauses = [child for child in item.named_children if child.type in language.clauses]
            yield Batch("clauses", [file.removal(clause) for clause in clauses])


def hoisting(subject: Subject) -> Iterator[Batch]:
    """A block in place of the statement around it."""
    file = subject.file
    for wrapper in file.nodes(file.language.wrappers):
        edits = [
            file.rewrite(f"hoist {number}", hoisted(file, wrapper, block))
            for number, block in enumerate(file.blocks_of(wrapper))
            if block.named_child_count
        ]
        yield Batch("wrappers", edits[::-1], Odds.ALONE)


def hoisted(file: ParsedFile, wrapper: Node, block: Node) -> list[Patch]:
    """Patches that leave only `block`, at the depth of `wrapper`."""
    items = file.items(block)
    lines = whole_lines(file, items[0], items[-1])
    outer, inner = file.indent(wrapper.start_byte), file.indent(items[0].start_byte)
    if lines is None or outer is None or inner is None:
        return leaving(wrapper, (items[0].start_byte, items[-1].end_byte))
    start, end = lines
    return [
        Patch(wrapper.start_byte, start + len(inner)),
        *(
            Patch(line + len(outer), line + len(inner))
            for line in code_lines(file, (start + 1, end))
            if file.text.startswith(inner, line)
        ),
        Patch(end, max(end, file.line_end(wrapper.end_byte - 1))),
    ]


def code_lines(file: ParsedFile, span: Span) -> list[int]:
    """The starts of the lines that begin in `span`, but not inside a string."""
    strings = file.nodes(file.language.strings)
    in_string = covered_by((node.start_byte + 1, node.end_byte) for node in strings)
    return [at for at in file.line_starts if span[0] <= at < span[1] and not in_string(at)]


def elements(subject: Subject) -> Iterator[Batch]:
    """The elements and entries of collections."""
    file = subject.file
    for collection in heaviest_first(file.nodes(file.language.collections)):
        items = file.items(collection)
        if subject.focus.trust is Trust.CRASH and _holds_records(file, collection):
            # By halves, so that it is never emptied: correct code may refuse an empty input.
            edits = [file.removal(item, nature=Nature.DATA) for item in items]
            yield Batch("elements", edits[len(edits) // 2 :], Odds.LIKELY)
            yield Batch("elements", edits[: len(edits) // 2], Odds.LIKELY)
        else:
            yield Batch("elements", [file.removal(item) for item in items])


def _holds_records(file: ParsedFile, collection: Node) -> bool:
    """A long list of items that are mostly of one kind, and do not refer to each other."""
    items = file.items(collection)
    if collection.type not in file.language.sequences or len(items) < 2:
        return False
    kinds = Counter(item.type for item in items)
    words = Counter(word for item in items for word in _words_in_values(file, item))
    return (
        len(file.source.as_it_was(collection.byte_range)) > LONG
        and len(items) - max(kinds.values()) <= max(1, len(items) // 5)
        and max(words.values(), default=1) == 1
    )


def _words_in_values(file: ParsedFile, item: Node) -> set[bytes]:
    strings = (node for node in descendants(item) if node.type in file.language.strings)
    values = (node for node in strings if file.text_of(node.next_sibling) != b":")
    return {word for node in values for word in re.findall(rb"\w+", file.text_of(node))}


def operands(subject: Subject) -> Iterator[Batch]:
    """An operand in place of its operation."""
    file = subject.file
    for operation in file.nodes(file.language.operations):
        edits = [
            file.rewrite(f"operand {number} of {size}", leaving(operation, operand.byte_range))
            for size in [operation.descendant_count]
            for number, operand in enumerate(file.items(operation))
        ]
        yield Batch("operands", edits, Odds.ALONE)


def lines(subject: Subject) -> Iterator[Batch]:
    """Whole lines, for text that has no tree, or a broken one."""
    file = subject.file
    if not file.language.grammar or file.root.has_error:
        spans = map(file.line_span, range(1, len(file.line_starts) + 1))
        yield Batch("lines", [cut(file, span, "line") for span in spans if span[1] > span[0]])


def cut(file: ParsedFile, span: Span, kind: str, nature: Nature = Nature.CUT) -> Edit:
    return file.rewrite(kind, [Patch(*span)], nature=nature)


def leaving(node: Node, part: Span) -> list[Patch]:
    return [Patch(node.start_byte, part[0]), Patch(part[1], node.end_byte)]


def heaviest_first(nodes: Iterable[Node]) -> list[Node]:
    """So that nothing is polished and then deleted."""
    return sorted(nodes, key=lambda node: -node.descendant_count)
