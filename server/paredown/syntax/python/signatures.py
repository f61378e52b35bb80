"""Passes over calls and definitions: arguments, parameters, decorators and base classes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paredown.core.version import Patch
from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.passes import heaviest_first, leaving
from paredown.syntax.python import shapes
from paredown.syntax.python.cases import tables
from paredown.syntax.python.names import names_import, names_of, strands
from paredown.syntax.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.python.slicing import running_classes

_FIXED_ARITY = re.compile(rb"len|isinstance|issubclass|hasattr|setattr|repr|range|.*\.parametrize")


def decorators(subject: Subject) -> Iterator[Batch]:
    """A decorator; and a `patch` together with the parameter that it supplies."""
    file = subject.file
    for node in file.nodes([FUNCTION, CLASS]):
        marks = shapes.decorators(node)
        supplying = [mark for mark in reversed(marks) if _supplies_a_mock(file, mark)]
        parameters = dict(zip(supplying, shapes.parameters_of(file, node), strict=False))
        edits = [
            file.removal(mark, *([parameters[mark]] if mark in parameters else []))
            for mark in marks
            if not shapes.last_name(file, mark).endswith(
                (b"fixture", b"staticmethod", b"classmethod")
            )
        ]
        yield Batch("decorators", edits)


def parameters(subject: Subject) -> Iterator[Batch]:
    """A parameter that nothing uses, together with its argument at every call."""
    file, names = subject.file, names_of(subject.file)
    for function in file.nodes([FUNCTION]):
        name = shapes.name_of(file, function)
        called = shapes.enclosing(function, CLASS) if name == b"__init__" else function
        if called is None or (name.startswith(b"__") and called == function):
            continue
        uses = names.uses_of(field(called, "name"))
        calls = [call for use in uses if (call := use.parent) and call.type == "call"]
        matches = [shapes.match_arguments(file, function, call) or {} for call in calls]
        columns = {column for table in tables(subject) for column in table.columns}
        edits = [
            file.removal(parameter, *(match[parameter] for match in matches if parameter in match))
            for parameter in shapes.parameters_of(file, function)
            if file.text_of(shapes.parameter_name(parameter)) not in columns
        ]
        unused = [edit for edit in edits if not strands(file, edit.spans)]
        yield Batch("parameters", unused, Odds.LIKELY)


def base_classes(subject: Subject) -> Iterator[Batch]:
    """A base class goes; an empty one of this file gives way to its own."""
    file, names = subject.file, names_of(subject.file)
    for cls in file.nodes([CLASS]):
        bases = cls.child_by_field_name("superclasses")
        items = file.items(bases) if bases else []
        yield Batch("base classes", list(_empty_bases(subject, cls, items)), Odds.ALONE)
        if len(items) > 1:
            yield Batch("base classes", [file.removal(item) for item in items])
        elif bases and items:
            members = [name for name in names.inside(cls.byte_range) if name.is_member]
            inherits = any(name.variable.scope != cls for name in members)
            named_as_test = shapes.name_of(file, cls).startswith(b"Test")
            collected_for_it = file.text_of(items[0]).endswith(b"TestCase") and not named_as_test
            if not inherits and not collected_for_it:
                yield Batch("base classes", [file.rewrite("bases", [Patch(*bases.byte_range)])])


def _empty_bases(subject: Subject, cls: Node, items: list[Node]) -> Iterator[Edit]:
    """Those of a test's class mean nothing. Any other may be what the project looks at."""
    file, names = subject.file, names_of(subject.file)
    for base in names.family(cls)[1:]:
        uses, further = names.uses_of(field(base, "name")), base.child_by_field_name("superclasses")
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


def arguments(subject: Subject) -> Iterator[Batch]:
    file = subject.file
    for call in heaviest_first(file.nodes(["call"])):
        yield Batch("arguments", [file.removal(node) for node in _optional_arguments(file, call)])


def unwrapping(subject: Subject) -> Iterator[Batch]:
    """`f(x)` and `x.f()` become `x`."""
    file, edits = subject.file, list[Edit]()
    for call in file.nodes(["call"]):
        function, given = field(call, "function"), shapes.arguments_of(file, call)
        if shapes.is_check_call(file, call) or shapes.enclosing(call, "decorator"):
            continue
        inner = None
        if function.type == "attribute" and not names_import(file, function):
            inner = (
                None
                if shapes.root_of(function) == field(function, "attribute")
                else function.children[0]
            )
        elif len(given) == 1 and given[0].type not in ("keyword_argument", "list_splat"):
            inner = None if _FIXED_ARITY.fullmatch(shapes.callee(file, call)) else given[0]
        if inner and _may_replace(file, call, inner):
            edits.append(
                file.rewrite(f"unwrap {call.descendant_count}", leaving(call, inner.byte_range))
            )
    yield Batch("calls around a value", edits, Odds.ALONE)


def _may_replace(file: ParsedFile, call: Node, inner: Node) -> bool:
    """Not if that leaves a statement that does nothing, or a literal to be taken apart."""
    if file.statement_of(call) == call:
        return bool(shapes.calls_in(inner))
    taken_apart = call.parent is not None and call.parent.type in ("attribute", "subscript", "call")
    return not (taken_apart and shapes.is_constant(inner))


def _optional_arguments(file: ParsedFile, call: Node) -> list[Node]:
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
    alike = len(kinds) == 1 and not (kinds == {"integer"} and len(positional) < 8)
    return (positional if alike else positional[-1:]) + named


def _required_here(file: ParsedFile, call: Node) -> int | None:
    """How many arguments a function of this file must have."""
    names, root = names_of(file), shapes.root_of(call)
    if root.end_byte != field(call, "function").end_byte or root.start_byte not in names.at:
        return None
    bindings = names.bindings_of(root)
    function = bindings[0].node.parent if len(bindings) == 1 else None
    if function and function.type == CLASS:
        members = file.items(field(function, "body"))
        function = next((m for m in members if shapes.name_of(file, m) == b"__init__"), None)
    if not function or function.type != FUNCTION or shapes.decorators(function):
        return None
    declared = shapes.parameters_of(file, function)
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
