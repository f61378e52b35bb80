"""Finds the tests of a file, and the small changes that can be made to its functions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import NamedTuple

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

SWAPPED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}
SWAPPED |= {"===": "!==", "!==": "==="}
BLOCKS = {"block", "statement_block", "statement_list"}
FUNCTIONS = {
    *("function_definition", "function_declaration", "method_declaration", "method_definition"),
    *("arrow_function", "function_expression", "func_literal"),
}
DROPPABLE = {
    *("expression_statement", "assignment_statement", "inc_statement", "dec_statement"),
    *("assignment", "augmented_assignment", "call", "await"),
    *("delete_statement", "raise_statement", "throw_statement"),
}
# Only a constant may stand in these.
CONSTANT = {"string", "case_pattern", "const_declaration", "literal_type", "enum_declaration"}


class Change(NamedTuple):
    start: int
    end: int
    line: int
    text: str
    omission: bool

    def applied_to(self, source: bytes) -> bytes:
        return source[: self.start] + self.text.encode() + source[self.end :]


@dataclass(frozen=True)
class Grammar:
    name: str
    names_of: Callable[[Node], list[str]]
    """The parts of the id of the test that a node defines, if it defines one."""
    conditions: tuple[str, str]
    """What makes a condition false, and true."""
    nothing: str
    numbers: str | None
    skip: str
    choose: str
    """A statement and an expression, in which `planted({number})` turns a change on."""

    def tests(self, source: bytes) -> Iterator[tuple[list[str], Node]]:
        """The names and the body of each test."""
        for node in _below(self._parse(source)):
            if node.type in FUNCTIONS and (names := self.names_of(node)):
                yield names, node.child_by_field_name("body")

    def changes(self, source: bytes) -> Iterator[Change]:
        for node in _below(self._parse(source)):
            texts = list(self._replacements(node))
            around = {each.type for each in _above(node)} if texts else set()
            if around & FUNCTIONS and not around & CONSTANT:
                for text in texts:
                    line, omission = node.start_point.row + 1, text == self.nothing
                    yield Change(node.start_byte, node.end_byte, line, text, omission)

    def switchable(self, source: bytes, changes: dict[int, Change]) -> bytes:
        """The source with all the changes in it, so that one build serves for every try."""
        insertions = []
        for number, change in changes.items():
            template = self.skip if change.omission else self.choose
            before, after = (
                part.format(number=number, new=change.text) for part in template.split("{old}")
            )
            insertions.append((change.start, 1, -change.end, number, before))
            insertions.append((change.end, 0, -change.start, -number, after))
        for offset, *_, text in sorted(insertions, reverse=True):
            source = source[:offset] + text.encode() + source[offset:]
        return source

    def _parse(self, source: bytes) -> Node:
        return get_parser(self.name).parse(source).root_node

    def _replacements(self, node: Node) -> Iterator[str]:
        if node.type in DROPPABLE and _can_be_dropped(node):
            yield self.nothing
        elif _is_condition(node):
            yield from (each.format(_text(node)) for each in self.conditions)
        if node.type in ("comparison_operator", "binary_expression") and node.child_count == 3:
            left, operator, right = map(_text, node.children)
            if operator in SWAPPED:
                yield f"{left} {SWAPPED[operator]} {right}"
        elif node.type in ("true", "false") and node.is_named:
            flipped = "false" if node.type == "true" else "true"
            yield flipped.title() if _text(node).istitle() else flipped
        elif node.type == self.numbers and _text(node).isdigit() and node.parent.type != "pair":
            yield str(int(node.text) + 1)


def steps(body: Node) -> list[Node]:
    """The outermost statements."""
    inner = next((node for node in body.children if node.type == "statement_list"), body)
    return [node for node in inner.named_children if node.type != "comment"]


def statements(body: Node) -> int:
    """At any depth."""
    inner = (node for node in _below(body) if node.parent.type in BLOCKS)
    return sum(node.type not in ("comment", "statement_list") for node in inner)


def grammar_of(path: str | PurePath) -> Grammar:
    return GRAMMARS[PurePath(path).suffix]


def _can_be_dropped(node: Node) -> bool:
    """It has its lines to itself, and the code still compiles without it."""
    before, after = node.prev_sibling or node.parent.prev_sibling, node.next_named_sibling
    return (
        node.parent.type in BLOCKS
        and before.end_point <= (node.start_point.row, 0)
        and not (after and after.type != "comment" and after.start_point.row == node.end_point.row)
        and not node.text.startswith((b"panic(", b"super("))
    )


def _is_condition(node: Node) -> bool:
    """Of an `if`, and without the parentheses around it."""
    whole = node.parent if node.parent.type == "parenthesized_expression" else node
    return (
        node.type not in ("parenthesized_expression", "comment")
        and whole.parent.type == "if_statement"
        and whole == _field(whole.parent, "condition")
    )


def _field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def _text(node: Node | None) -> str:
    return node.text.decode() if node else ""


def _below(top: Node) -> Iterator[Node]:
    waiting = top.named_children[::-1]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.named_children[::-1]


def _above(node: Node) -> Iterator[Node]:
    while node := node.parent:
        yield node


def _python_names(function: Node) -> list[str]:
    outer = [node for node in _above(function) if node.type in (*FUNCTIONS, "class_definition")]
    names = [_text(_field(node, "name")) for node in (*reversed(outer), function)]
    nested = any(node.type in FUNCTIONS for node in outer)
    return names if names[-1].startswith("test") and not nested else []


def _javascript_names(function: Node) -> list[str]:
    calls = [node for node in _above(function) if node.type == "call_expression"]
    callees = [_text(_field(call, "function")) for call in calls]
    if not calls or calls[0] != function.parent.parent or callees[0] not in ("test", "it"):
        return []
    titles = [_field(call, "arguments").named_children[0] for call in reversed(calls)]
    plain = set(callees[1:]) <= {"describe"} and all(each.type == "string" for each in titles)
    return [_text(title)[1:-1] for title in titles] if plain else []


def _go_names(function: Node) -> list[str]:
    name = _text(_field(function, "name"))
    return [name] if name.startswith("Test") else []


_JAVASCRIPT = Grammar(
    "javascript",
    _javascript_names,
    conditions=("false", "true"),
    nothing="",
    numbers="number",
    skip="if (!planted({number})) {{ {old}\n}}",  # a statement may end in a comment
    choose="(planted({number}) ? ({new}) : ({old}))",
)
GRAMMARS = {
    ".py": Grammar(
        "python",
        _python_names,
        conditions=("False", "True"),
        nothing="pass",
        numbers="integer",
        skip="if not planted({number}): {old}",
        choose="(({new}) if planted({number}) else ({old}))",
    ),
    ".js": _JAVASCRIPT,
    ".ts": replace(_JAVASCRIPT, name="typescript"),
    ".tsx": replace(_JAVASCRIPT, name="tsx"),
    # Go has no conditional expression, so only truth values change. Its variables must stay used.
    ".go": Grammar(
        "go",
        _go_names,
        conditions=("false && ({})", "true || ({})"),
        nothing="",
        numbers=None,
        skip="if !planted({number}) {{ {old} }}",
        choose="(planted({number}) && ({new}) || !planted({number}) && ({old}))",
    ),
}
