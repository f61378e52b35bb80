"""Definitions that lose their last use to an edit."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from paredown.analysis.graph import reachable
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Binding, Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, between, covered_by, outermost_first, undecorated

_POSITIONAL = ("array_pattern", "expression_list")


class Definition(NamedTuple):
    """A statement or an item that can go once nothing uses it."""

    node: Node
    uses: Sequence[int]
    """Their offsets."""


Mentions = Callable[[Span], Iterable[tuple[int, Definition]]]
"""The definitions that a span uses, each after the offset of the use."""


def orphans(gone: Sequence[Span], mentions: Mentions) -> list[Node]:
    """The definitions that only these spans use, directly or through other such definitions."""
    is_gone, known = covered_by(gone), dict[Node, Definition]()

    def used_by(span: Span, counts: Callable[[int], bool] = lambda at: True) -> Iterator[Node]:
        for at, definition in mentions(span):
            if counts(at) and not is_gone(definition.node.start_byte):
                yield known.setdefault(definition.node, definition).node

    def is_left(at: int) -> bool:
        return not is_gone(at)

    released = [node for span in gone for node in used_by(span)]
    suspects = reachable(released, lambda node: used_by(node.byte_range))
    is_doubtful = covered_by([*gone, *(node.byte_range for node in suspects)])
    still_used = [node for node in suspects if not all(map(is_doubtful, known[node].uses))]
    needed = reachable(still_used, lambda node: used_by(node.byte_range, is_left))
    return sorted((node for node in suspects if node not in needed), key=outermost_first)


def inert_definitions(subject: Subject, can_go: Callable[[Node], bool]) -> Mentions:
    """By scope: those that do nothing unless they are used."""
    file, names = subject.file, names_of(subject.file)

    @cache
    def definitions(binding: Binding) -> list[Definition]:
        if not _is_inert(subject, binding):
            return []
        statement = file.statement_of(binding.node)
        siblings = [b for b in names.bound_in(statement.byte_range) if b.scope == binding.scope]
        found = [Definition(node, uses(binding)) for node in holders(file, [binding])]
        if not found and all(_is_inert(subject, sibling) for sibling in siblings):
            found = [Definition(statement, [at for sibling in siblings for at in uses(sibling)])]
        return [definition for definition in found if can_go(definition.node)]

    def uses(binding: Binding) -> list[int]:
        return [use.start for use in names.uses(binding)]

    return lambda span: (
        (use.start, definition)
        for use in names.used_in(span)
        for binding in use.bindings
        if not span[0] <= binding.start < span[1]
        for definition in definitions(binding)
    )


def holders(file: ParsedFile, idle: Collection[Binding]) -> list[Node]:
    """The largest statements and items that declare nothing but these."""
    names, found = names_of(file), []
    for binding in idle:
        statement = file.statement_of(binding.node)
        inner = (
            [] if statement == binding.node else [binding.node, *between(binding.node, statement)]
        )
        for node in (statement, *reversed(inner)):
            declared = (b for b in names.bound_in(node.byte_range) if b.scope == binding.scope)
            parent = node.parent.type if node.parent else ""
            is_item = parent in file.language.lists and parent not in _POSITIONAL
            if (node == statement or is_item) and all(
                b in idle for b in declared if b.role is binding.role
            ):
                found.append(node)
                break
    return list(dict.fromkeys(found))


def may_be_used_unnamed(file: ParsedFile, binding: Binding) -> bool:
    """Whether an import may be needed though no name that is left refers to it."""
    return semantics_of(file).may_be_used_unnamed(file, binding, names_of(file).uses(binding))


def is_passed_on(subject: Subject, binding: Binding) -> bool:
    """Whether another file may take an imported name from this one."""
    return binding.text in subject.wanted and not semantics_of(subject.file).compiled


def has_effects(file: ParsedFile, node: Node) -> bool:
    """Whether it waits, or calls anything that is not known to be inert."""
    semantics, calls = semantics_of(file), tokens_of(file).calls(node.byte_range)
    waits = re.search(rb"\b(?:await|yield)\b|= *<-", file.text_of(node))
    return bool(waits) or not all(semantics.inert.fullmatch(call.path) for call in calls)


def _is_inert(subject: Subject, binding: Binding) -> bool:
    file, semantics, binder = subject.file, semantics_of(subject.file), binding.binder
    statement = file.statement_of(binding.node)
    if binding.role is Role.IMPORT:
        return not may_be_used_unnamed(file, binding) and not is_passed_on(subject, binding)
    if binding.role is Role.DEFINITION:
        is_whole = binder in (statement, undecorated(statement))
        is_plain = is_whole and not layout_of(subject).is_other_test(statement)
    else:
        value = semantics.value_of(binding)
        is_function = value is not None and value.type in semantics.functions
        is_plain = (
            binder.type in semantics.variable_declarations
            and statement in (binder, binder.parent)
            and not file.blocks_of(statement)
            and (is_function or not has_effects(file, binder))
        )
    return is_plain and not semantics.is_used_implicitly(subject, statement)
