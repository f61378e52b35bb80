"""Deletions along the tree, which do most of the work."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.passes.inputs.context import Input, spares, sparing
from paredown.passes.inputs.text import apart
from paredown.passes.structure import clauses_of, item_removals, long_chains, optional_in
from paredown.syntax.blocks import in_blocks
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import cut

_PREAMBLE = re.compile(rb"#\s*include\b|(?:package|using|library|require|source|set|from)\b")


def guesses(it: Input) -> Iterator[Batch]:
    """Only the failing statement, and what it names. If none is known, a script's last."""
    file = it.file
    if not file.has_tree or not it.is_code_block(file.root):
        return
    if not it.failing and it.view.source.text != it.view.source.unreduced:
        return
    before: list[Node] = []
    after: list[Node] = []
    pending = [file.root]
    for node in pending:
        if it.is_code_block(node):
            uses = it.uses(node)
            last = max(uses.anchored, default=len(uses.items) - 1)
            for at in uses.roots - uses.anchored - {last}:
                (before if at < last else after).append(uses.items[at])
        pending += (child for child in node.named_children if _holds_failure(it, child))
    before = [node for node in before if not _PREAMBLE.match(file.text, node.start_byte)]
    for nodes in before + after, after:
        edits = [file.removal(node) for node in sorted(nodes, key=lambda node: node.start_byte)]
        yield Batch("all but what fails", edits, Odds.GUESS)


def _holds_failure(it: Input, node: Node) -> bool:
    return any(node.start_byte < start < node.end_byte for start, _ in it.failing) or any(
        node.start_byte == start and end < node.end_byte for start, end in it.failing
    )


def items(it: Input) -> Iterator[Batch]:
    """Statements, clauses, elements and entries. Definitions leave with their last user."""
    file, language = it.file, it.language
    for node in it.walk():
        if it.is_code_block(node):
            yield from _statements(it, node)
        elif _is_container(file, node):
            found = file.items(node)
            if len(found) > 1:
                starts = [item.start_byte for item in found]
                yield from in_blocks(file.path, file.source, starts, node.type)
                yield Batch("elements", [file.removal(item) for item in found])
        if language.clauses and node.type not in language.blocks:
            yield clauses_of(file, node)


def chains(it: Input) -> Iterator[Batch]:
    if it.language.operations:
        yield from long_chains(it.file, it.walk())


def _is_container(file: ParsedFile, node: Node) -> bool:
    language = file.language
    return (
        not language.has_table or node.type in language.blocks or node.type in language.collections
    )


def _statements(it: Input, block: Node) -> Iterator[Batch]:
    file, uses = it.file, it.uses(block)
    if file.language.empty_block and file.text_of(block) == file.language.empty_block:
        return
    roots = sorted(uses.roots - uses.anchored)
    yield Batch("statements", [file.removal(uses.items[at]) for at in roots])
    users = [sparing(file.removal(uses.items[at])) for at in roots if uses.used_by(at)]
    yield Batch("statements", users)
    used = [
        sparing(file.removal(item)) for at, item in enumerate(uses.items) if at not in uses.roots
    ]
    yield Batch("definitions", used, Odds.GUESS)


def unlikely_items(it: Input) -> Iterator[Batch]:
    """Definitions that are still used, what was seen to fail, and the last item of a list."""
    file = it.file
    for node in it.walk():
        if it.is_code_block(node):
            uses = it.uses(node)
            free = uses.roots - uses.anchored
            rest = (item for at, item in enumerate(uses.items) if at not in free)
            yield Batch("definitions", [sparing(file.removal(item)) for item in rest], Odds.ALONE)
        elif _is_container(file, node) and len(found := file.items(node)) == 1:
            yield Batch("elements", [sparing(file.removal(found[0]))])


def empties_data(it: Input, edits: list[Edit]) -> bool:
    """Whether they take all of a list. One that is needed most likely holds something that is."""
    if not edits[0].removed or spares(edits[0]) or not it.language.is_data:
        return False
    first = it.file.node_at(*edits[0].removed[0])
    siblings = it.file.items(first.parent) if first.parent else []
    return len(edits) == len(siblings) and first == siblings[0]


def comments(it: Input) -> Iterator[Batch]:
    file = it.file
    nodes = [node for node in file.queried(file.language.comments) if not file.is_directive(node)]
    yield Batch("comments", [_comment_cut(file, node) for node in nodes], Odds.LIKELY)


def _comment_cut(file: ParsedFile, comment: Node) -> Edit:
    """With its lines if it has them to itself, and else with the space before it."""
    start = comment.start_byte
    end = start + len(file.text_of(comment).rstrip())
    line_start, line_end = file.line_start(start), file.line_end(end - 1)
    if file.indent(start) is not None and not file.text[end:line_end].strip():
        return cut(file, (line_start, line_end), "comment")
    while file.indent(start) is None and file.text[start - 1] in b" \t":
        start -= 1
    return file.rewrite("comment", [apart(file, (start, end))])


def parts(it: Input) -> Iterator[Batch]:
    """Attributes, annotations and modifiers; then arguments, parameters and imported names."""
    file = it.file
    optional = [part for node in it.walk() for part in optional_in(file, node)]
    optional.sort(key=lambda node: node.start_byte)
    yield Batch("optional parts", [file.removal(part) for part in optional])
    for node in it.walk():
        if edits := item_removals(file, node):
            yield Batch("arguments", edits)
