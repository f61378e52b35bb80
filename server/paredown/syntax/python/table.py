"""Python's entry in the table of languages. Node names are those of tree-sitter-python."""

import warnings

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax import coupled, passes, strings
from paredown.syntax.focus import Subject
from paredown.syntax.language import Language, Semantics, kinds
from paredown.syntax.python import (
    cases,
    guessing,
    helpers,
    loops,
    shapes,
    signatures,
    tidying,
    variables,
)
from paredown.syntax.python.adding import ways_to_add
from paredown.syntax.python.expectation import expectation
from paredown.syntax.python.flow import flow
from paredown.syntax.python.names import strands
from paredown.syntax.python.safeguards import safeguards
from paredown.syntax.python.slicing import exported, orphans


def _compiles(text: bytes) -> bool:
    """tree-sitter is not enough: it accepts an empty `def`, and a `return` outside one."""
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(text, "<candidate>", "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    return True


def _required(subject: Subject) -> list[Span]:
    rows = (table.rows[number] for table, number in cases.target_rows(subject).values())
    return [row.byte_range for row in rows] + exported(subject)


def _string_parts(string: Node) -> tuple[Span, list[Span]]:
    fields = [child.byte_range for child in string.children if child.type == "interpolation"]
    return (string.children[0].end_byte, string.children[-1].start_byte), fields


PYTHON = Language(
    grammar="python",
    suffixes=(".py", ".pyi", ".pyw"),
    aliases=("pypy",),
    # Edits that usually hold come first, since each late success means another lap.
    passes=(
        guessing.likely_deletions,
        cases.inlined_case,
        loops.one_round,
        passes.statements,
        signatures.base_classes,
        signatures.parameters,
        passes.hoisting,
        signatures.decorators,
        tidying.leftovers,
        variables.used_once,
        helpers.called_once,
        coupled.lowered_index,
        strings.string_contents,
        passes.elements,
        coupled.input_with_expectation,
        tidying.small_parts,
        signatures.arguments,
        passes.operands,
        signatures.unwrapping,
        passes.lines,
    ),
    support_passes=(
        guessing.likely_deletions,
        passes.statements,
        signatures.parameters,
        tidying.leftovers,
        strings.string_contents,
        passes.elements,
    ),
    blocks=frozenset({"module", "block"}),
    empty_block=b"pass",
    clauses=frozenset({"elif_clause", "else_clause", "except_clause", "finally_clause"}),
    collections=frozenset({"list", "tuple", "set", "dictionary", "concatenated_string"}),
    sequences=frozenset({"list", "set"}),
    lists={
        "argument_list": None,
        "parameters": None,
        "with_clause": None,
        **dict.fromkeys(shapes.IMPORTS, "name"),
    },
    vanish_when_empty=shapes.IMPORTS,
    comma_when_single=frozenset({"tuple"}),
    wrappers=shapes.LOOPS | {"if_statement", "with_statement", "try_statement"},
    operations=frozenset({"binary_operator", "boolean_operator", "conditional_expression"}),
    optional=kinds(
        "decorator function_definition.return_type class_definition.superclasses assignment.type"
        " if_clause"
    ),
    calls=kinds(
        "call attribute subscript await not_operator unary_operator comparison_operator"
        " parenthesized_expression"
    ),
    simplest=b"0",
    strings=frozenset({"string"}),
    string_parts=_string_parts,
    directive=rb"#!|#.*coding[:=]",
    semantics=Semantics(
        strands=strands,
        orphans=orphans,
        flow=flow,
        expectation=expectation,
        safeguards=safeguards,
        required=_required,
        ways_to_add=ways_to_add,
        asks_for=rb"(?<![\w\x80-\xff])(?<!def )(?<!class )[\w\x80-\xff]+",
        looks_up=rb"""\.(?:module|cls|instance)(?:\.|\s*,\s*["'])(\w+)""",
        compiles=_compiles,
    ),
)
