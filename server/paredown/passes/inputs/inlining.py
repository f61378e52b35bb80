"""Edits in two places, of which neither half survives alone."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.model import Inlinable
from paredown.analysis.signatures import parameter_name, signatures, takes_one_value, value_for
from paredown.analysis.spelling import WORD, defined_by, occurrences
from paredown.core.version import Patch
from paredown.passes.inlining import in_place_of, inlined
from paredown.passes.inputs.context import Input, sparing
from paredown.passes.parameters import as_one, parameter_removals
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile, ancestors, holds, right_side
from paredown.syntax.rewriting import copy_of

_AROUND_A_VALUE = ("return_statement", "expression_statement")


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
        return file.rewrite("inline", patches, removed=[statement]) if patches else None
    use = file.root.named_descendant_for_byte_range(*later[0]) if len(later) == 1 else None
    if not use or use.byte_range != later[0] or not (value := _value_of(name, statement)):
        return None
    return inlined(file, Inlinable(value, [use], [statement], Nature.CUT))


def _value_of(name: Node, statement: Node) -> Node | None:
    for node in ancestors(name):
        value = right_side(node)
        if value or node == statement:
            return value
    return None


def functions(it: Input) -> Iterator[Batch]:
    """A function of one statement that is called once gives way to that statement."""
    file = it.file
    defined, called = file.fact(signatures)
    for name, (signature, *namesakes) in defined.items():
        calls = called.get(name, [])
        if namesakes or len(calls) != 1 or not (call := calls[0].listed.parent):
            continue
        definition, body = (
            file.statement_of(signature.listed),
            _only_statement(file, signature.listed),
        )
        if not body or holds(definition, call):
            continue
        given = {
            file.text_of(parameter_name(parameter)): value.byte_range
            for at, parameter in enumerate(signature.items)
            if takes_one_value(file, parameter) and (value := value_for(calls[0], signature, at))
        }
        substitutions = (
            Patch(*word.span(), (given[word[0]],))
            for word in WORD.finditer(file.text, *body.byte_range)
            if word[0] in given and file.text[word.start() - 1] not in b".$\"'"
        )
        patch = in_place_of(file, call, body, copy_of(body.byte_range, substitutions))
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


def parameters(it: Input) -> Iterator[Batch]:
    """Any parameter, used or not, with its argument at every call."""
    for function in parameter_removals([it.file], only_unused=False):
        yield Batch("parameters", [as_one(edits) for edits in function if len(edits) > 1])
