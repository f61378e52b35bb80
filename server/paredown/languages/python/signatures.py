"""Passes over calls and definitions: decorators, base classes, and the arguments that can go."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.analysis.names import names_of
from paredown.analysis.signatures import parameter_name, parameters_of
from paredown.analysis.subject import Subject
from paredown.core.version import Patch
from paredown.languages.python import shapes
from paredown.languages.python.cases import parametrizations
from paredown.languages.python.collection import running_classes
from paredown.languages.python.names import bindings_of, family, names_import, uses_of
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.parsed import ParsedFile, enclosing

_FIXED_ARITY = re.compile(rb"len|isinstance|issubclass|hasattr|setattr|repr|range|.*\.parametrize")
_FIELDS_OF_A_DATETIME = 7
"""So many whole numbers in a row may each mean something by its place."""


def decorators(subject: Subject) -> Iterator[Batch]:
    """A decorator; and a `patch` together with the parameter that it supplies."""
    file = subject.file
    for node in file.nodes([FUNCTION, CLASS]):
        marks = shapes.decorators(node)
        supplying = [mark for mark in reversed(marks) if _supplies_a_mock(file, mark)]
        parameters = dict(zip(supplying, parameters_of(file, node), strict=False))
        edits = [
            file.removal(mark, *([parameters[mark]] if mark in parameters else []))
            for mark in marks
            if not shapes.last_name(file, mark).endswith(
                (b"fixture", b"staticmethod", b"classmethod")
            )
        ]
        yield Batch("decorators", edits)


def base_classes(subject: Subject) -> Iterator[Batch]:
    """A base class goes; an empty one of this file gives way to its own."""
    file = subject.file
    for cls in file.nodes([CLASS]):
        bases = cls.child_by_field_name("superclasses")
        items = file.items(bases) if bases else []
        yield Batch("base classes", list(_empty_bases(subject, cls, items)), Odds.ALONE)
        if len(items) > 1:
            yield Batch("base classes", [file.removal(item) for item in items])
        elif bases and items:
            members = (u for u in names_of(file).used_in(cls.byte_range) if u.variable.is_member)
            inherits = any(all(b.scope != cls for b in use.bindings) for use in members)
            named_as_test = shapes.name_of(file, cls).startswith(b"Test")
            collected_for_it = file.text_of(items[0]).endswith(b"TestCase") and not named_as_test
            if not inherits and not collected_for_it:
                yield Batch("base classes", [file.rewrite("bases", [Patch(*bases.byte_range)])])


def _empty_bases(subject: Subject, cls: Node, items: list[Node]) -> Iterator[Edit]:
    """Edits that drop an empty base. Only for a test's class does that surely mean the same."""
    file = subject.file
    for base in family(file, cls)[1:]:
        uses, further = uses_of(file, field(base, "name")), base.child_by_field_name("superclasses")
        if len(uses) != 1 or uses[0] not in items or file.text_of(field(base, "body")) != b"pass":
            continue
        is_idle = base in running_classes(subject) and not shapes.decorators(base)
        nature, gone = Nature.SAME if is_idle else Nature.CUT, shapes.decorated(base)
        if not further and len(items) > 1:
            yield file.removal(uses[0], gone, nature=nature)
        elif len(items) == 1:
            own = (further.byte_range,) if further else ()
            patch = Patch(*field(cls, "superclasses").byte_range, own)
            yield file.rewrite("empty base", [patch], [gone], nature)


def unwrapped(file: ParsedFile, call: Node) -> list[Node]:
    """`x`, of `f(x)` and `x.f()`."""
    function, given = field(call, "function"), shapes.arguments_of(file, call)
    if shapes.is_check_call(file, call) or enclosing(call, "decorator"):
        return []
    if function.type == "attribute" and not names_import(file, function):
        is_own_method = shapes.root_of(function) == field(function, "attribute")
        inner = [] if is_own_method else function.children[:1]
    else:
        is_plain = len(given) == 1 and given[0].type not in ("keyword_argument", "list_splat")
        inner = given if is_plain and not _FIXED_ARITY.fullmatch(shapes.callee(file, call)) else []
    return [value for value in inner if _may_replace(file, call, value)]


def fixed_parameters(subject: Subject) -> Iterator[Node]:
    """Those that `parametrize` or the interpreter supplies."""
    file = subject.file
    columns = {column for table in parametrizations(subject) for column in table.columns}
    for function in file.nodes([FUNCTION]):
        name = shapes.name_of(file, function)
        is_special = name.startswith(b"__") and name != b"__init__"
        for parameter in parameters_of(file, function):
            if is_special or file.text_of(parameter_name(parameter)) in columns:
                yield parameter


def _may_replace(file: ParsedFile, call: Node, inner: Node) -> bool:
    """False if that leaves a statement that does nothing, or a literal to be taken apart."""
    if file.statement_of(call) == call:
        return bool(shapes.calls_in(inner))
    taken_apart = call.parent is not None and call.parent.type in ("attribute", "subscript", "call")
    return not (taken_apart and shapes.is_constant(inner))


def optional_arguments(file: ParsedFile, call: Node) -> list[Node]:
    """Those that can go without handing the others to the wrong parameters."""
    if field(call, "arguments").type != "argument_list":
        return []
    given = shapes.arguments_of(file, call)
    named = [a for a in given if a.type in ("keyword_argument", "dictionary_splat")]
    positional = [argument for argument in given if argument not in named]
    if _FIXED_ARITY.fullmatch(shapes.callee(file, call)):
        return named
    if shapes.is_check_call(file, call):
        return positional[2:][-1:] + named
    if (required := _required_here(file, call)) is not None:
        return positional[required:][-1:] + named
    kinds = {argument.type for argument in positional}
    alike = len(kinds) == 1 and not (
        kinds == {"integer"} and len(positional) <= _FIELDS_OF_A_DATETIME
    )
    return (positional if alike else positional[-1:]) + named


def _required_here(file: ParsedFile, call: Node) -> int | None:
    """How many arguments a function of this file must have."""
    root = shapes.root_of(call)
    if root.end_byte != field(call, "function").end_byte or root.type != "identifier":
        return None
    bindings = bindings_of(file, root)
    function = bindings[0].node.parent if len(bindings) == 1 else None
    if function and function.type == CLASS:
        members = file.items(field(function, "body"))
        function = next((m for m in members if shapes.name_of(file, m) == b"__init__"), None)
    if not function or function.type != FUNCTION or shapes.decorators(function):
        return None
    declared = parameters_of(file, function)
    if any(parameter.type == "list_splat_pattern" for parameter in declared):
        return None
    return sum(parameter.type in ("identifier", "typed_parameter") for parameter in declared)


def _supplies_a_mock(file: ParsedFile, decorator: Node) -> bool:
    call = decorator.named_children[0]
    match = re.fullmatch(rb"(?:.*\.)?patch(\.object)?", shapes.callee(file, decorator))
    if not match or call.type != "call":
        return False
    given = [file.text_of(a) for a in shapes.arguments_of(file, call)]
    positional = [a for a in shapes.arguments_of(file, call) if a.type != "keyword_argument"]
    return len(positional) == (2 if match[1] else 1) and not any(
        re.match(rb"new\s*=", a) for a in given
    )
