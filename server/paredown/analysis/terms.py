"""What a step asks and what it expects, read off its tokens, so that two can be compared."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from paredown.analysis.effects import DefUse
from paredown.analysis.layout import Step
from paredown.analysis.model import Reach, Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.tokens import is_name, tokens_of
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile, between, covered_by

_OPERATORS = kinds("| & ^ + * / % << >> in [")
_INDEXING = re.compile(r"subscript|index_expression|array_access")


@dataclass(frozen=True)
class Terms:
    """For `assert shelf.copies("Emma", year) == 4`. A name that is bound anew is another."""

    topic: frozenset[bytes]
    """The members, functions and operators that it names: `copies`."""
    objects: frozenset[bytes]
    """The variables that it names outside any arguments: `shelf`."""
    inputs: frozenset[bytes]
    """The literals and variables that it hands to the code: `Emma` and `year`."""
    values: frozenset[bytes]
    """Its other literals: `4`."""


def terms_of(file: ParsedFile, def_use: DefUse, step: Step) -> Terms:
    tokens, names, semantics = tokens_of(file), names_of(file), semantics_of(file)
    calls = [call for span in step.spans for call in tokens.calls(span)]
    acting = [call for call in calls if semantics.reach(file, call) is not Reach.NOTHING]
    checking = {n for call in calls if semantics.checks.fullmatch(call.path) for n in call.names}
    called = {call.names[-1] for call in calls if call.names}
    is_argument = covered_by(call.arguments.byte_range for call in acting)
    topic, objects, inputs, values = (set[bytes]() for _ in range(4))
    for token in (t for span in step.spans for t in tokens.inside(span) if t not in checking):
        at, use = tokens.index(token.start_byte), names.at.get(token.start_byte)
        is_input = is_argument(token.start_byte) or tokens.text(at + 1) == b"in"
        is_input = is_input or _is_index(token, step)
        if (literal := _literal(file, token)) is not None:
            (inputs if is_input else values).add(literal)
        elif (
            is_name(token) and (token in called or tokens.is_member(at))
        ) or token.type in _OPERATORS:
            topic.add(tokens.text(at))
        elif use and use.role in (Role.VALUE, Role.PARAMETER, Role.IMPORT):
            is_own = not semantics.is_self(use) and not semantics.handles.fullmatch(use.text)
            life = b"%b %d" % (use.text, def_use.value_at(use.variable, step.node.start_byte)[1])
            (inputs if is_input else objects).update([life] * is_own)
    return Terms(*(frozenset(each - {b""}) for each in (topic, objects, inputs, values)))


def _literal(file: ParsedFile, token: Node) -> bytes | None:
    """A number, or the inside of a string."""
    if token.type in file.language.strings:
        return file.text[slice(*file.language.string_parts(token)[0])]
    return text if (text := file.text_of(token))[:1].isdigit() else None


def _is_index(token: Node, step: Step) -> bool:
    around = between(token, step.node.parent or step.node)
    return any(
        _INDEXING.search(node.type) and token.start_byte >= node.children[0].end_byte
        for node in around
    )
