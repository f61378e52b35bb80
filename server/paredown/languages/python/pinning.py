"""Makes a plain test of one that Hypothesis drives, with the values for which it fails."""

import ast
import builtins
import re
from collections.abc import Sequence

from tree_sitter import Node

from paredown.analysis.signatures import parameter_name, parameters_of
from paredown.core.encoding import to_bytes
from paredown.core.version import Patch, Source
from paredown.languages.python import shapes
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.repair import apply_edits

_DECORATORS = (b"given", b"example", b"settings", b"seed", b"reproduce_failure")
_ONLY_UNDER_HYPOTHESIS = re.compile(rb"(?:hypothesis\.)?(?:assume|note|event|target)")
_ARGUMENT = re.compile(r"(?ms)^    (\w+)=(.*?)(?=^    \w+=|^\)\Z)")
_DRAW = re.compile(r"(?s)Draw \d+(?: \(.*?\))?: (.*)")
_IMPORTS = {
    **dict.fromkeys(("nan", "inf"), "from math import {}"),
    **dict.fromkeys(("datetime", "zoneinfo", "struct"), "import {}"),
    **dict.fromkeys(("IPv4Address", "IPv6Address"), "from ipaddress import {}"),
    **dict.fromkeys(("OrderedDict", "deque"), "from collections import {}"),
    "Decimal": "from decimal import {}",
    "Fraction": "from fractions import {}",
    "UUID": "from uuid import {}",
    "array": "from numpy import {}",
}
"""For the names in which Hypothesis prints a value."""


def pinned(file: ParsedFile, line: int, example: Sequence[str]) -> Source | None:
    """`line` is in the test. `example` has the call as Hypothesis prints it, and then the draws."""
    call, *draws = example
    tests = (
        (function, mark)
        for function in file.nodes([shapes.FUNCTION])
        if file.line_of(shapes.decorated(function).start_byte)
        <= line
        <= file.line_of(function.end_byte - 1)
        for mark in shapes.decorators(function)
        if shapes.last_name(file, mark) == b"given"
    )
    if not (found := next(tests, None)):
        return None
    test, body = found[0], shapes.field(found[0], "body")
    first = next((s for s in file.items(body) if not shapes.is_docstring(s)), None)
    if not first or (indent := file.indent(first.start_byte)) is None:
        return None
    drawn = _drawn_parameters(file, *found)
    printed = {to_bytes(name): text for name, text in _ARGUMENT.findall(call)}
    values = {name: _value(printed.get(name, "")) for name in drawn}
    sources = {name + b".draw" for name, value in values.items() if value == "data(...)"}
    calls = [c for c in shapes.calls_in(body) if shapes.callee(file, c) in sources]
    values = {name: value for name, value in values.items() if name + b".draw" not in sources}
    taken = [_value(_DRAW.sub(r"\1", draw)) for draw in draws]
    if not all([*values.values(), *taken]) or len(calls) != len(taken):
        return None

    def spelled(value: str) -> bytes:
        return re.sub(rb"\n(?:    )?", file.newline + indent, to_bytes(value))

    lines = [name + b" = " + spelled(value) for name, value in values.items()]
    top = [line + file.newline + indent for line in lines]
    patches = [
        *_imports(file, test, [*values.values(), *taken]),
        Patch(first.start_byte, first.start_byte, tuple(top)),
        *(Patch(*c.byte_range, (spelled(v),)) for c, v in zip(calls, taken, strict=True)),
        *(
            Patch(*call.byte_range, (b"pass",))
            for call in shapes.calls_in(body)
            if _ONLY_UNDER_HYPOTHESIS.fullmatch(shapes.callee(file, call))
            and shapes.is_bare(file, call)
        ),
    ]
    marks = [mark for mark in shapes.decorators(test) if _is_for_hypothesis(file, mark)]
    return apply_edits(file, [file.rewrite("pin", patches, [*marks, *drawn.values()])])


def _is_for_hypothesis(file: ParsedFile, mark: Node) -> bool:
    """`@example(1).via("a report")` is one too."""
    return shapes.callee(file, mark).partition(b"(")[0].rpartition(b".")[2] in _DECORATORS


def _drawn_parameters(file: ParsedFile, test: Node, given: Node) -> dict[bytes, Node]:
    """Strategies without a name fill the last parameters, and `...` all that have a type."""
    parameters = {file.text_of(parameter_name(p)): p for p in parameters_of(file, test)}
    arguments = shapes.arguments_of(file, given.named_children[0])
    if [argument.type for argument in arguments] == ["ellipsis"]:
        return {name: p for name, p in parameters.items() if p.type == "typed_parameter"}
    named = {
        file.text_of(shapes.field(a, "name")) for a in arguments if a.type == "keyword_argument"
    }
    names = named or list(parameters)[-len(arguments) :]
    return {name: parameter for name, parameter in parameters.items() if name in names}


def _value(printed: str) -> str:
    """Without its comma and its remark. Empty if it is not code."""
    text = f"[{printed}\n]"
    try:
        match ast.parse(text, mode="eval").body:
            case ast.List([value]):
                return ast.get_source_segment(text, value) or ""
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return ""


def _imports(file: ParsedFile, test: Node, values: list[str]) -> list[Patch]:
    """After the last import before the test, for the names that the file's own do not bring."""
    imports = [s for s in file.items(file.root) if s.type in shapes.IMPORTS]
    imports = [statement for statement in imports if statement.start_byte < test.start_byte]
    items = (item for statement in imports for item in file.items(statement))
    known = {file.text_of(item).split()[-1].decode(errors="replace") for item in items}
    nodes = (node for value in values for node in ast.walk(ast.parse(f"[{value}]")))
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - known - {*dir(builtins)}
    lines = (_IMPORTS[name].format(name).encode() for name in sorted(names & _IMPORTS.keys()))
    at = file.line_end(imports[-1].end_byte - 1) if imports else 0
    return [Patch(at, at, tuple(line + file.newline for line in lines))]
