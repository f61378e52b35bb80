"""Which passes a test's files get, and in what order.

Edits that usually hold come first, since each late success means another lap.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.observations import Strictness
from paredown.analysis.semantics import Semantics, has_scopes, semantics_of
from paredown.analysis.subject import Pass, Subject
from paredown.core.version import Span
from paredown.passes import (
    bindings,
    calls,
    cases,
    coupled,
    guessing,
    inlining,
    parameters,
    rows,
    shortening,
    strings,
    structure,
)
from paredown.syntax.edit import Batch
from paredown.syntax.parsed import ParsedFile, enclosing

_ON_DATA = (structure.statements, strings.string_contents, structure.elements, structure.lines)
_WITHOUT_SCOPES = (
    structure.statements,
    structure.hoisting,
    structure.optional_parts,
    strings.string_contents,
    structure.elements,
    structure.listed,
    structure.operands,
    structure.unwrapping,
    structure.lines,
)
_FOR_THE_SHORT_VERSION = (
    shortening.steps,
    guessing.unused_imports,
    bindings.unread_names,
    inlining.used_once,
    shortening.long_data,
)


def passes_for(subject: Subject) -> Sequence[Pass]:
    language, semantics = subject.file.language, semantics_of(subject.file)
    if language.is_rows:
        return (rows.batches,)
    if not language.has_table:
        return (structure.lines,)
    if not has_scopes(subject.file):
        return _WITHOUT_SCOPES if subject.tests and not language.is_data else _ON_DATA
    if subject.strictness is Strictness.SHORT:
        return _FOR_THE_SHORT_VERSION if subject.tests else ()
    return _on_tests(semantics) if subject.tests else _on_support(semantics)


def _on_tests(semantics: Semantics) -> Sequence[Pass]:
    return (
        guessing.likely_deletions,
        *semantics.case_passes,
        cases.unknown_rows,
        guessing.other_checks,
        cases.unread_cells,
        cases.only_round,
        _feasible(structure.statements),
        guessing.unused_imports,
        _feasible(parameters.unused_parameters),
        structure.hoisting,
        *semantics.tidying_passes,
        bindings.unread_names,
        inlining.used_once,
        *semantics.detail_passes,
        coupled.lowered_index,
        strings.string_contents,
        _feasible(structure.elements),
        coupled.input_with_expectation,
        calls.links,
        calls.arguments,
        calls.operands,
        calls.unwrapping,
        structure.lines,
    )


def _on_support(semantics: Semantics) -> Sequence[Pass]:
    """For a file that a test leans on."""
    return (
        guessing.likely_deletions,
        _feasible(structure.statements),
        _feasible(parameters.unused_parameters),
        *semantics.support_passes,
        strings.string_contents,
        _feasible(structure.elements),
    )


def _feasible(find: Pass) -> Pass:
    """A pass, less the edits that a compiler or the runner is sure to refuse."""

    def find_feasible(subject: Subject) -> Iterator[Batch]:
        doomed = subject.fact(_infeasible)
        for batch in find(subject):
            yield replace(batch, edits=[e for e in batch.edits if e.spans[0] not in doomed])

    return find_feasible


def _infeasible(subject: Subject) -> set[Span]:
    file, semantics = subject.file, semantics_of(subject.file)
    returns = file.nodes(["return_statement"]) if semantics.compiled else []
    results = (node for node in returns if _gives_the_result(file, node))
    return {node.byte_range for node in (*results, *semantics.infeasible(subject))}


def _gives_the_result(file: ParsedFile, statement: Node) -> bool:
    block, function = statement.parent, enclosing(statement, *semantics_of(file).functions)
    is_last = bool(block and function and file.statement_of(block) == file.statement_of(function))
    return is_last and statement.named_child_count > 0
