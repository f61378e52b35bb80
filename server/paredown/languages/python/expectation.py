"""What `assert`, `raises` and the checks of unittest and mock say was expected."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.expectation import PLAINLY_EXPECTED
from paredown.analysis.names import names_of
from paredown.analysis.signatures import Bracket, parameter_name, signatures, value_for
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.languages.python import shapes
from paredown.languages.python.names import mentions_in, names_import, uses_of
from paredown.languages.python.shapes import field
from paredown.syntax.parsed import ParsedFile, ancestors

_ONE_OPERAND = re.compile(rb"assert(?:True|False|IsNone|IsNotNone|_)|ok_")


def expected_by_checks(subject: Subject) -> list[Span]:
    file, spans = subject.file, []
    for statement in subject.failing:
        for node in (statement, *ancestors(statement)):
            if shapes.expects_error(file, node):
                spans += [context.byte_range for context in shapes.contexts(file, node)]
        call = shapes.bare_call(statement)
        if statement.type == "assert_statement":
            spans += _in_condition(file, file.items(statement)[0])
        elif call and shapes.last_name(file, call) == b"fail":
            spans.append(call.byte_range)
        elif call and (shapes.is_check_call(file, call) or statement != subject.failing[-1]):
            spans += _in_check_call(file, call)
    return spans


def _in_condition(file: ParsedFile, node: Node) -> Iterator[Span]:
    while node.type in ("parenthesized_expression", "not_operator"):
        node = file.items(node)[0]
    if node.type == "comparison_operator":
        left, *_, right = file.items(node)
        yield from _expected_of(file, left, right)
    elif node.type == "call":  # a predicate: `isinstance(x, T)`, or `x.startswith(s)`
        function, arguments = field(node, "function"), shapes.arguments_of(file, node)
        yield field(function, "attribute").byte_range
        if function.type == "attribute" and not names_import(file, function):
            yield from (argument.byte_range for argument in arguments)
        elif shapes.callee(file, node) in (b"isinstance", b"issubclass", b"hasattr"):
            yield from (argument.byte_range for argument in arguments[1:])


def _in_check_call(file: ParsedFile, call: Node) -> Iterator[Span]:
    name, arguments = shapes.last_name(file, call), shapes.arguments_of(file, call)
    if not shapes.is_check_call(file, call):  # a helper of the test's own
        named = (a for a in arguments if PLAINLY_EXPECTED.fullmatch(file.text_of(field(a, "name"))))
        given = (*named, *_for_expected_parameters(file, call))
        yield from (span for argument in given for span in _with_definition(file, argument))
        return
    yield field(field(call, "function"), "attribute").byte_range
    if _ONE_OPERAND.fullmatch(name):
        yield from _in_condition(file, arguments[0]) if arguments else ()
    elif b"called" in name or b"awaited" in name or b"calls" in name:
        yield from (argument.byte_range for argument in arguments)
    elif re.search(rb"raises|warns", name, re.IGNORECASE):
        count = 2 if re.search(rb"regex|message", name, re.IGNORECASE) else 1
        yield from (argument.byte_range for argument in arguments[:count])
    elif len(arguments) > 1:
        yield from _expected_of(file, *arguments[:2])


def _for_expected_parameters(file: ParsedFile, call: Node) -> Iterator[Node]:
    """The arguments that a helper of this file calls `expected` or the like."""
    given = Bracket(file, field(call, "arguments"), shapes.arguments_of(file, call))
    for helper in signatures(file)[0].get(shapes.last_name(file, call), ()):
        for at, parameter in enumerate(helper.items):
            is_expected = PLAINLY_EXPECTED.fullmatch(file.text_of(parameter_name(parameter)))
            if is_expected and (value := value_for(given, helper, at)):
                yield value


def _expected_of(file: ParsedFile, left: Node, right: Node) -> Iterator[Span]:
    """Most people write it on the right, but a literal or a telling name gives it away."""

    def looks_expected(node: Node) -> bool:
        return shapes.is_literal(node) or bool(PLAINLY_EXPECTED.fullmatch(file.text_of(node)))

    return _with_definition(file, left if looks_expected(left) > looks_expected(right) else right)


def _with_definition(file: ParsedFile, node: Node) -> Iterator[Span]:
    """An expected value; and what it was set to, if it is a name that is used only here."""
    yield node.byte_range
    names = names_of(file)
    use = names.at.get(node.start_byte) if node.type == "identifier" else None
    value = names.only_value(use) if use and len(uses_of(file, node)) == 1 else None
    if value and _is_written_out(file, value):
        yield value.byte_range


def _is_written_out(file: ParsedFile, value: Node) -> bool:
    """A literal, perhaps tidied or wrapped: `dedent("...")`, `"...".strip()`."""
    return all(names_import(file, name.node) for name in mentions_in(file, value))
