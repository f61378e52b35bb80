"""Writes the value of a variable where it is used.

In a test this must keep the meaning, and so is allowed without a baseline too. In an input only
the run decides.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.assignments import targets
from paredown.analysis.evaluation import can_be_evaluated_at, is_fixed, would_be_captured
from paredown.analysis.expectation import NAMED_AS_EXPECTED
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Binding, Inlinable, Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Patch, Span
from paredown.syntax.edit import Batch, Edit, Odds
from paredown.syntax.parsed import (
    ParsedFile,
    between,
    covered_by,
    enclosing,
    holds,
    overlap,
    undecorated,
)
from paredown.syntax.repair import whole_lines
from paredown.syntax.rewriting import stays_readable

_UNTYPED = re.compile(rb"(?:(?:const|let|var|val|auto) )?(?:mut )?[\w$.]+ *(?::?=|<-) *")
_PRIMARY = re.compile(
    r"\w*string\w*|array|object|\w*call\w*|method_invocation|new_expression|composite_literal"
    r"|object_creation_expression|macro_invocation|number|float|\w*int\w*_literal"
)


def used_once(subject: Subject) -> Iterator[Batch]:
    """The variables of a test's file. A mere second name goes however often it is used."""
    file, edits = subject.file, list[Edit]()
    for found in _definitions(subject):
        if len(found.uses) == 1 or (found.uses and found.value.type == "identifier"):
            edit = inlined(file, found)
            is_safe = all(_can_move(subject, found, use) for use in found.uses)
            if is_safe and stays_readable(file, edit.patches):
                edits.append(edit)
    apart: list[Edit] = []
    for edit in edits:
        if not any(_share_a_line(file, edit, other) for other in apart):
            apart.append(edit)
    yield Batch("variables used once", apart, Odds.LIKELY)
    yield Batch("variables used once", edits, Odds.ALONE)


def inlined(file: ParsedFile, found: Inlinable) -> Edit:
    patches = [in_place_of(file, use, found.value, (found.value.byte_range,)) for use in found.uses]
    return file.rewrite("inline", patches, found.removed, found.nature)


def in_place_of(
    file: ParsedFile, use: Node, value: Node, pieces: tuple[bytes | Span, ...]
) -> Patch:
    """Puts the text of a value where `use` is, in brackets if it needs them."""
    language, around = file.language, use.parent.type if use.parent else ""
    binds_tighter = around in language.operations or around in language.calls
    needs_brackets = binds_tighter and value.type in language.operations
    if needs_brackets and not semantics_of(file).can_stand_for(file, value, use):
        pieces = (b"(", *pieces, b")")
    return Patch(*use.byte_range, pieces)


def _definitions(subject: Subject) -> Iterator[Inlinable]:
    """Those of the names that are bound once, and that no other file asks for."""
    file, names, semantics = subject.file, names_of(subject.file), semantics_of(subject.file)
    is_ours = covered_by(layout_of(subject).territory)
    for binding in names.bindings:
        is_private = is_ours(binding.start) and binding.text not in subject.wanted
        is_single = is_private and names.namesakes(binding) == [binding]
        if is_single and (found := semantics.inlinable(subject, binding, _declared(file, binding))):
            yield found


def _declared(file: ParsedFile, binding: Binding) -> Inlinable | None:
    """What a statement gives to this name alone, if it always runs before the name's uses."""
    names, semantics, statement = (
        names_of(file),
        semantics_of(file),
        file.statement_of(binding.node),
    )
    value, block = semantics.value_of(binding), statement.parent
    if binding.role is not Role.VALUE or not value or not block:
        return None
    if [b for b in names.bound_in(statement.byte_range) if b.scope == binding.scope] != [binding]:
        return None
    uses = [use.expression for use in names.uses(binding)]
    owner = block.parent
    always_runs = owner is None or owner.type in semantics.functions or owner == binding.scope
    if not always_runs and not all(holds(block, use) for use in uses):
        return None
    is_assigned = any(use in targets(file) for use in uses)
    return None if is_assigned else Inlinable(value, uses, [statement])


def _can_move(subject: Subject, found: Inlinable, use: Node) -> bool:
    """Whether the value gives the same at `use` as it did where it stood."""
    file, semantics, value = subject.file, semantics_of(subject.file), found.value
    fits = semantics.can_stand_for(file, value, use)
    if not (_is_plain_move(file, found, use) if fits is None else fits):
        return False
    if fits and is_fixed(file, value):
        return True
    function = enclosing(use, *semantics.functions)
    mentioned = names_of(file).used_in(value.byte_range)
    travels = function != enclosing(value, *semantics.functions)
    if travels and (not function or would_be_captured(file, mentioned, function)):
        return False
    if value.type == "identifier":
        return all(len(name.bindings) <= 1 for name in mentioned)
    if travels and function != layout_of(subject).test_around(use):
        return False
    source, statement = found.removed[0], file.statement_of(use)
    scope = (statement.parent if statement.parent == source.parent else function) or file.root
    following = statement if _runs_just_before(file, source, statement) else None
    return can_be_evaluated_at(file, value, use, scope, following)


def _is_plain_move(file: ParsedFile, found: Inlinable, use: Node) -> bool:
    """Whether a primary expression would become a whole argument or a receiver in its own block."""
    value, statement, tokens = found.value, found.removed[0], tokens_of(file)
    head = file.text[statement.start_byte : value.start_byte]
    if not _UNTYPED.fullmatch(head) and not semantics_of(file).keeps_its_type(file, head, value):
        return False
    lines, at = whole_lines(file, statement, statement), tokens.index(use.start_byte)
    if lines is None or any(overlap(lines, c.byte_range) for c in file.comments.values()):
        return False
    before, after = tokens.text(at - 1), tokens.text(at + 1)
    is_argument = before in (b"(", b",") and after in (b")", b",")
    is_receiver = after == b"." and before in (b"(", b",", b"=", b":=")
    around = between(use, statement.parent or statement)
    return (
        bool(_PRIMARY.fullmatch(value.type))
        and use.type in ("identifier", "simple_identifier")
        and (is_argument or (is_receiver and bool(tokens.calls(value.byte_range))))
        and statement.parent == file.statement_of(use).parent
        and not any(
            node.type.startswith("if_") or node.type in semantics_of(file).functions
            for node in around
        )
        and not NAMED_AS_EXPECTED.fullmatch(file.text_of(use))
    )


def _runs_just_before(file: ParsedFile, source: Node, statement: Node) -> bool:
    """Whether `source` is the statement before, or the last to run before the test begins."""
    if not (source.parent and statement.parent):
        return False
    later = [other for other in file.items(source.parent) if other.start_byte > source.start_byte]
    if source.parent == statement.parent:
        return later[:1] == [statement]
    owner, functions = statement.parent.parent, semantics_of(file).functions
    opens_test = file.items(statement.parent)[0] == statement and owner and owner.type in functions
    return bool(opens_test) and (_defines(file, source) or all(_defines(file, n) for n in later))


def _defines(file: ParsedFile, statement: Node) -> bool:
    binder = undecorated(statement)
    bound = names_of(file).bound_in(statement.byte_range)
    return any(b.role is Role.DEFINITION and b.binder == binder for b in bound)


def _share_a_line(file: ParsedFile, one: Edit, other: Edit) -> bool:
    def lines(edit: Edit) -> list[Span]:
        return [(file.line_start(start), file.line_end(end - 1)) for start, end in edit.spans]

    return any(overlap(a, b) for a in lines(one) for b in lines(other))
