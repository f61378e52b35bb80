"""Simple replacements: a part in place of the whole, and `0` in place of an expression."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from tree_sitter import Node

from paredown.analysis.spelling import occurrences
from paredown.core.version import Patch
from paredown.passes.inputs.context import Input
from paredown.passes.inputs.text import would_join
from paredown.passes.structure import hoists, values_in
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import heaviest_first, reindented

_MOST_HEIRS, _MOST_LOOKED_AT = 4, 300
_EXPRESSION = re.compile("_expression$|_operator$|comprehension|^lambda$|_function$|_literal$")
_NOT_A_VALUE = re.compile(
    "name|left|lhs|declarator|function|field|property|attribute|type|key|label"
)
_ENTRY_MARGIN = re.compile(rb"[ \t]*(?:- +)*")


def deep_nesting(it: Input) -> Iterator[Batch]:
    """A long chain of values is shortened by halves, before any run is spent on each level."""
    if chain := _heaviest_chain(it.file):
        far = [chain[len(chain) >> step] for step in range(1, len(chain).bit_length() - 2)]
        yield Batch("wrappers", _lifts(it.file, chain[0], far)[::-1], Odds.ALONE)


def hoisting(it: Input) -> Iterator[Batch]:
    """A block in place of the statement around it; a value in place of one that holds it."""
    file, language = it.file, it.language
    for node in it.walk():
        if node.type in language.values or not language.has_table:
            edits = _lifts(file, node, islice(_heirs(file, node), _MOST_HEIRS))
            yield Batch("wrappers", edits[::-1], Odds.ALONE)
        elif node.type in language.wrappers or (_is_statement(it, node) and not language.is_data):
            yield Batch("wrappers", hoists(file, node)[::-1], Odds.ALONE)


def _heaviest_chain(file: ParsedFile) -> list[Node]:
    """Values, each in the one before."""
    chain, node = [], file.root if file.language.values else None
    while node:
        chain += [node] if node.type in file.language.values else []
        node = max(node.named_children, key=lambda child: child.descendant_count, default=None)
    return chain


def _heirs(file: ParsedFile, node: Node) -> Iterator[Node]:
    """The values in it, the nearest first. Keys are not values."""
    types = file.language.values or {node.type}
    pending = [node]
    for parent in islice(pending, _MOST_LOOKED_AT):
        if parent.type in types and parent.byte_range != node.byte_range:
            yield parent
        key = parent.child_by_field_name("key")
        pending += (child for child in parent.named_children if child != key)


def _lifts(file: ParsedFile, outer: Node, parts: Iterable[Node], ending: bytes = b"") -> list[Edit]:
    """An edit for each of the parts that is less than the whole, but more than nothing."""
    whole = file.text_of(outer).strip()
    smaller = (part for part in parts if 0 < len(file.text_of(part).strip()) < len(whole))
    return [_lifted(file, outer, p, ending) for p in smaller if not _joins_words(file, outer, p)]


def _joins_words(file: ParsedFile, outer: Node, inner: Node) -> bool:
    """As `f(x)` would, if `x` took the place of `(x)`."""
    seams = (outer.start_byte, inner.start_byte), (inner.end_byte, outer.end_byte)
    return any(would_join(file, *seam) for seam in seams)


def _lifted(file: ParsedFile, outer: Node, inner: Node, ending: bytes) -> Edit:
    """`inner` in place of `outer`, at its depth."""
    end = inner.start_byte + len(file.text_of(inner).rstrip())
    outer_end = outer.start_byte + len(file.text_of(outer).rstrip())
    patches = [Patch(outer.start_byte, inner.start_byte), Patch(end, outer_end, (ending,))]
    margin = _margin(file, inner)
    if (shift := len(margin) - len(_margin(file, outer))) > 0:
        patches += reindented(file, (inner.start_byte, end), margin[:shift], b"")
    kind = f"{outer.type} as {inner.type} {file.key(inner.byte_range, '').origin}"
    return file.rewrite(kind, patches)


def _margin(file: ParsedFile, node: Node) -> bytes:
    """The indentation of its line, with spaces for the dashes of list entries."""
    start = file.line_start(node.start_byte)
    margin = _ENTRY_MARGIN.match(file.text, start, node.start_byte)
    return margin[0].replace(b"-", b" ") if margin else b""


def _is_statement(it: Input, node: Node) -> bool:
    parent = node.parent
    return bool(parent and it.is_code_block(parent) and not node.is_extra)


def expressions(it: Input) -> Iterator[Batch]:
    """The simplest value, an operand, a receiver or an argument in place of an expression."""
    file, language = it.file, it.language
    for node in it.walk() if language.has_table else ():
        edits = []
        if stand_in := _stand_in(it, node):
            before = node.prev_sibling if stand_in == language.terminator else None
            patch = Patch(
                before.end_byte if before else node.start_byte, node.end_byte, (stand_in,)
            )
            edits.append(file.rewrite(f"simplest {node.type}", [patch]))
        if node.type in language.operations or node.type in language.calls:
            values = values_in(file, node)
            held = [i for v in values if v.type in language.collections for i in file.items(v)[:1]]
            values += (item.child_by_field_name("value") or item for item in held)
            edits += _lifts(file, node, heaviest_first(values))
        elif _is_statement(it, node) and node.type not in language.blocks:
            edits += _lifts(file, node, _expressions_in(it, node), language.terminator)
        yield Batch("expressions", edits[::-1], Odds.ALONE)


def _stand_in(it: Input, node: Node) -> bytes:
    file, language, parent = it.file, it.language, node.parent
    if not parent or _is_statement(it, node) or parent.type == "expression_statement":
        return b""
    if language.is_data:
        return language.simplest if node.type in language.collections else b""
    field = next(
        parent.field_name_for_child(at) for at, child in enumerate(parent.children) if child == node
    )
    if stand_in := language.stand_ins.get(f"{parent.type}.{field}") or language.stand_ins.get(
        node.type
    ):
        return stand_in
    if node.type == "identifier":
        is_value = not _NOT_A_VALUE.fullmatch(field or "")
        is_shared = len(file.fact(occurrences).get(file.text_of(node), ())) > 1
        return language.simplest if is_value and is_shared else b""
    return language.simplest if _is_expression(file, node) and field != "function" else b""


def _is_expression(file: ParsedFile, node: Node) -> bool:
    """Whether it is an expression of more than one token."""
    language, kind = file.language, node.type
    is_known = kind in language.operations or kind in language.calls or kind in language.collections
    is_compound = node.child_count > 1 and kind not in language.strings
    return is_compound and (is_known or bool(_EXPRESSION.search(kind)))


def _expressions_in(it: Input, statement: Node) -> Iterator[Node]:
    """The outermost expressions of a statement, outside its blocks."""
    pending = statement.named_children
    for node in pending:
        is_value = _is_expression(it.file, node) or node.type in it.language.strings
        if is_value and node.byte_range != statement.byte_range:
            yield node
        if not (is_value or node.type in it.language.blocks) or node.type in it.language.strings:
            pending += node.named_children


def any_child(it: Input) -> Iterator[Batch]:
    """What no table foresaw: any node in place of its parent, or of a like node further up."""
    file, language = it.file, it.language
    settled = {*language.strings, *language.blocks, *language.lists}
    for node in it.walk() if language.has_table and not language.is_data else ():
        if node.parent and node.type not in settled:
            heirs = dict.fromkeys([*file.items(node), *islice(_heirs(file, node), _MOST_HEIRS)])
            yield Batch("parts", _lifts(file, node, heirs), Odds.ALONE)
