"""Edits in two places, of which neither half survives alone."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Patch, Span
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.inputs.context import Input, sparing
from paredown.syntax.inputs.names import WORD, defined_by, occurrences
from paredown.syntax.parsed import ParsedFile, ancestors, descendants, within

_VALUE_FIELDS = ("right", "rhs", "value")
_AROUND_A_VALUE = ("return_statement", "expression_statement")
_KEYWORDS = (b"function", b"async")


def variables(it: Input) -> Iterator[Batch]:
    """A variable that is used once gives way to its value, and a typedef to its type."""
    for block in filter(it.is_code_block, it.walk()):
        edits = (_inlined(it.file, block, statement) for statement in it.uses(block).items)
        yield Batch("variables", [sparing(edit) for edit in edits if edit], Odds.ALONE)


def _inlined(file: ParsedFile, block: Node, statement: Node) -> Edit | None:
    name = next(defined_by(file, statement), None)
    if not name or not (word := WORD.search(file.text, *name.byte_range)):
        return None
    offsets = file.fact(occurrences).get(word[0], ())
    later = [(at, at + len(word[0])) for at in offsets if statement.end_byte <= at < block.end_byte]
    if statement.type == "type_definition" and (kind := statement.child_by_field_name("type")):
        end = len(file.text[: name.start_byte].rstrip())
        patches = [Patch(*use, ((kind.start_byte, end),)) for use in later]
    elif len(later) == 1 and (value := _value_of(name, statement)):
        patches = [_in_place_of(file, later[0], value, (value.byte_range,))]
    else:
        return None
    return file.rewrite("inlined", patches, removed=[statement]) if patches else None


def _value_of(name: Node, statement: Node) -> Node | None:
    for node in ancestors(name):
        value = next(filter(None, map(node.child_by_field_name, _VALUE_FIELDS)), None)
        if value or node == statement:
            return value
    return None


def _in_place_of(
    file: ParsedFile, use: Span, value: Node, pieces: tuple[bytes | Span, ...]
) -> Patch:
    language, node = file.language, file.root.named_descendant_for_byte_range(*use)
    around = node.parent.type if node and node.parent else ""
    binds_tighter = around in language.operations or around in language.calls
    needs_brackets = binds_tighter and value.type in language.operations
    return Patch(*use, (b"(", *pieces, b")") if needs_brackets else pieces)


def functions(it: Input) -> Iterator[Batch]:
    """A function of one statement that is called once gives way to that statement."""
    file = it.file
    for definitions, calls in file.fact(_signatures):
        if len(definitions) != 1 or len(calls) != 1 or not (call := calls[0].parent):
            continue
        definition, body = file.statement_of(definitions[0]), _only_statement(file, definitions[0])
        if not body or within(call.byte_range, definition.byte_range):
            continue
        names = (_first_identifier(file, parameter) for parameter in file.items(definitions[0]))
        given = dict(zip(names, file.items(calls[0]), strict=False))
        pieces: list[bytes | Span] = []
        at = body.start_byte
        for word in WORD.finditer(file.text, *body.byte_range):
            if word[0] in given and file.text[word.start() - 1] not in b".$\"'":
                pieces += (at, word.start()), given[word[0]].byte_range
                at = word.end()
        patch = _in_place_of(file, call.byte_range, body, (*pieces, (at, body.end_byte)))
        yield Batch("functions", [sparing(file.rewrite("called", [patch], removed=[definition]))])


def _only_statement(file: ParsedFile, parameters: Node) -> Node | None:
    node = next(
        filter(None, (up.child_by_field_name("body") for up in ancestors(parameters))), None
    )
    language = file.language
    while node and node.type in (*language.blocks, *language.shells, *_AROUND_A_VALUE):
        items = file.items(node)
        node = items[0] if len(items) == 1 else None
    return node


def _first_identifier(file: ParsedFile, node: Node) -> bytes:
    return next((file.text_of(n) for n in descendants(node) if n.type == "identifier"), b"")


def parameters(it: Input) -> Iterator[Batch]:
    """A parameter, with the argument in its place at every call of that name."""
    file = it.file
    for definitions, calls in file.fact(_signatures):
        rows = [file.items(found) for found in (*definitions, *calls)]
        # From the end, since a method's calls leave its first parameter out.
        for last in range(-1, -1 - max(map(len, rows)), -1):
            first, *rest = (file.removal(row[last]) for row in rows if len(row) >= -last)
            if rest:
                edit = first.joined(*rest, kind="with its arguments", nature=Nature.CUT)
                yield Batch("parameters", [edit])


def _signatures(file: ParsedFile) -> list[tuple[list[Node], list[Node]]]:
    """For each function's name, its lists of parameters and of arguments."""
    by_name: dict[bytes, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for node in descendants(file.root) if file.language.calls else ():
        for side, field in enumerate(("parameters", "arguments")):
            if (found := node.child_by_field_name(field)) and found.type in file.language.lists:
                words = WORD.findall(file.text[max(0, found.start_byte - 100) : found.start_byte])
                name = next((word for word in reversed(words) if word not in _KEYWORDS), b"")
                by_name[name][side].append(found)
    return [lists for lists in by_name.values() if lists[0]]
