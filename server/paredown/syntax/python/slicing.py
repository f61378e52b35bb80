"""The slice: what the tests that run need of their file, by name."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from paredown.core.encoding import encoding_of
from paredown.core.version import Span
from paredown.syntax.edit import Edit
from paredown.syntax.focus import Subject
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, covered_by, overlap, within
from paredown.syntax.python import shapes
from paredown.syntax.python.names import Name, Variable, names_of
from paredown.syntax.python.shapes import CLASS, FUNCTION, field

_CALLED_BY_THE_RUNNER = re.compile(
    rb"(?:setUp|tearDown)(?:Class|Module|TestData)?|async(?:SetUp|TearDown)|__(?!version)\w+__"
    rb"|(?:setup|teardown)(?:_(?:module|class|method|function))?|pytest(?:mark|_\w+)"
)
_INERT_DECORATOR = re.compile(
    rb"(?:pytest\w*|mock|unittest|functools|contextlib|dataclasses|typing|abc|attrs?)\..*"
    rb"|(?:static|class)method|property|dataclass|(?:async)?contextmanager|(?:lru_)?cache"
    rb"|fixture|wraps|total_ordering|skip\w*"
)
_PLAIN_BASES = re.compile(rb"object|(?:unittest\.)?(?:IsolatedAsyncio)?TestCase")
_STANDARD_BASES = re.compile(rb"object|\w*(?:Exception|Error|Warning|Enum)|dict|list|str|int|tuple")


def running_tests(subject: Subject) -> list[Node]:
    """The functions of the tests that run, where this file has them."""
    file, found = subject.file, []
    for test in subject.tests:
        classes = _classes_on_path(file, test)
        homes = names_of(file).family(classes[-1]) if classes else [file.root]
        name = encode_name(file, test.rpartition("::")[2])
        for home in homes:
            if matches := [f for f in _defined_in(file, home) if shapes.name_of(file, f) == name]:
                found.append(matches[-1])
                break
    return found


def running_classes(subject: Subject) -> set[Node]:
    """The classes of the tests that run, with their ancestors in this file."""
    file = subject.file
    on_paths = (cls for test in subject.tests for cls in _classes_on_path(file, test))
    return {member for cls in on_paths for member in names_of(file).family(cls)}


def unneeded(subject: Subject, ignored: Sequence[Span] = (), cautious: bool = False) -> list[Node]:
    """The statements, members and imported names that nothing needed refers to.

    `ignored` is text whose references do not count. `cautious` also keeps whatever
    nothing refers to at all, if it may be there for an effect.
    """
    file, names, is_ignored = subject.file, names_of(subject.file), covered_by(ignored)
    classes = running_classes(subject)
    units = list(_units(file, file.root, classes))
    providers = defaultdict(list)
    for unit in units:
        if not shapes.is_test(file, unit) or shapes.definition(unit).type == CLASS:
            for name in _bound_by(file, unit):
                providers[_link(name)].append(unit)

    required = [
        *(node.byte_range for node in (*running_tests(subject), *subject.failing)),
        *kept_spans(file),
    ]
    needed = {
        unit
        for unit in units
        if any(overlap(unit.byte_range, span) for span in required)
        or _is_root(subject, unit)
        or (cautious and _may_have_an_effect(file, unit))
    }
    pending = [unit.byte_range for unit in needed]
    pending += [file.header(shapes.decorated(cls)) for cls in classes]
    while pending:
        for name in names.inside(pending.pop()):
            if not name.binds and not is_ignored(name.start):
                found = [unit for unit in providers.pop(_link(name), ()) if unit not in needed]
                needed.update(found)
                pending += [unit.byte_range for unit in found]
    is_needed = covered_by(unit.byte_range for unit in needed)
    if any(is_needed(annotation.start_byte) for annotation in file.nodes(["type"])):
        needed.update(providers.get(Variable(file.root, b"annotations"), ()))  # from __future__
    return [unit for unit in units if unit not in needed]


def orphans(subject: Subject, gone: Sequence[Span]) -> list[Edit]:
    """Removals of the inert definitions that only these spans use."""
    file, names, is_gone = subject.file, names_of(subject.file), covered_by(gone)
    released = (name.variable for span in gone for name in names.inside(span) if not name.binds)
    found = []
    for variable in dict.fromkeys(released):
        if all(is_gone(use.start) for use in names.uses[variable]):
            bindings = [b for b in names.bindings.get(variable, ()) if not is_gone(b.start)]
            found += [node for b in bindings if (node := _inert_definition(subject, b))]
    return [file.removal(node) for node in dict.fromkeys(found)]


def exported(subject: Subject) -> list[Span]:
    """The names of the definitions that other files ask for, and how they hand back a value."""
    file, spans = subject.file, []
    for name in names_of(file).all:
        if (
            name.binds
            and name.text in subject.wanted
            and not name.imported
            and name.scope == file.root
        ):
            spans.append(name.node.byte_range)
            last = file.items(field(name.node.parent or name.node, "body"))[-1]
            spans += [last.byte_range] if last.type == "return_statement" else []
    return spans


def has_foreign_base(file: ParsedFile, cls: Node) -> bool:
    """Then code elsewhere may use its members, by names that this file never mentions."""
    family = names_of(file).family(cls)
    known = {shapes.name_of(file, member) for member in family}
    return any(
        base not in known and not _PLAIN_BASES.fullmatch(base)
        for member in family
        for base in _bases(file, member)
    )


def runs_unasked(file: ParsedFile, statement: Node) -> bool:
    """A hook, or a fixture that is used automatically."""
    return bool(_CALLED_BY_THE_RUNNER.fullmatch(shapes.name_of(file, statement))) or any(
        b"autouse" in file.text_of(mark) for mark in shapes.decorators(statement)
    )


def is_main_guard(file: ParsedFile, statement: Node) -> bool:
    return statement.type == "if_statement" and b"__main__" in file.text_of(statement.children[1])


def encode_name(file: ParsedFile, name: str) -> bytes:
    return name.encode(encoding_of(file.source.unreduced).removesuffix("-sig"), errors="replace")


def _classes_on_path(file: ParsedFile, test: str) -> list[Node]:
    found: list[Node] = []
    for part in test.split("::")[:-1]:
        inner = _defined_in(file, found[-1] if found else file.root)
        found += [
            n
            for n in inner
            if n.type == CLASS and shapes.name_of(file, n) == encode_name(file, part)
        ][-1:]
    return found


def _defined_in(file: ParsedFile, scope: Node) -> list[Node]:
    return file.fact(_definitions_by_scope).get(scope, [])


def _definitions_by_scope(file: ParsedFile) -> dict[Node, list[Node]]:
    found = defaultdict(list)
    for node in file.nodes([FUNCTION, CLASS]):
        found[shapes.enclosing(node, FUNCTION, CLASS) or file.root].append(node)
    return found


def _units(file: ParsedFile, block: Node, classes: set[Node]) -> Iterator[Node]:
    for statement in file.items(block):
        if (node := shapes.definition(statement)) in classes:
            yield from _units(file, field(node, "body"), classes)
        elif statement.type in shapes.IMPORTS and statement.child_by_field_name("name"):
            yield from file.items(statement)
        else:
            yield statement


def _link(name: Name) -> Variable:
    """Members are matched by name alone: which class supplies one is decided at run time."""
    return Variable(None, b"." + name.text) if name.is_member else name.variable


def _bound_by(file: ParsedFile, unit: Node) -> list[Name]:
    """The names that a unit offers to the rest of the file."""
    in_class = shapes.enclosing(unit, CLASS) is not None
    return [
        name
        for name in names_of(file).inside(unit.byte_range)
        if name.binds and (name.is_member if in_class else name.variable.scope == file.root)
    ]


def _is_root(subject: Subject, unit: Node) -> bool:
    """Needed, though nothing may name it."""
    file, node = subject.file, shapes.definition(unit)
    if shapes.is_test(file, unit):
        return shapes.name_of(file, unit) in subject.wanted
    if unit.type in ("string", "pass_statement") or is_main_guard(file, unit):
        return False
    bound = {name.text for name in _bound_by(file, unit)}
    if not bound or bound & subject.wanted or any(map(_CALLED_BY_THE_RUNNER.fullmatch, bound)):
        return True
    if runs_unasked(file, unit) or (
        node.type == FUNCTION and _is_used_from_elsewhere(subject, node)
    ):
        return True
    if shapes.is_fixture(file, unit):
        return False
    if not _has_inert_decorators(file, node):
        return True
    cls = shapes.enclosing(unit, CLASS)
    return cls is not None and node.type != FUNCTION and has_foreign_base(file, cls)


def _has_inert_decorators(file: ParsedFile, node: Node) -> bool:
    return all(_INERT_DECORATOR.fullmatch(shapes.callee(file, m)) for m in shapes.decorators(node))


def _is_used_from_elsewhere(subject: Subject, function: Node) -> bool:
    """It took part in the first run, though nothing here that ran refers to it."""
    file, names = subject.file, names_of(subject.file)
    name = field(function, "name")
    traced = subject.focus.ran is not None and not subject.never_ran(field(function, "body"))
    if not traced and file.text_of(name).decode(errors="replace") not in subject.focus.fixtures:
        return False
    return all(subject.never_ran(file.statement_of(use)) for use in names.uses_of(name))


def _may_have_an_effect(file: ParsedFile, unit: Node) -> bool:
    names, node = names_of(file), shapes.definition(unit)
    bound = _bound_by(file, unit)
    if shapes.is_test(file, unit) or is_main_guard(file, unit) or not bound:
        return False
    if node.type == FUNCTION:
        cls = shapes.enclosing(unit, CLASS)
        unused = not names.uses.get(bound[0].variable) and not shapes.is_fixture(file, unit)
        return bool(cls and unused and has_foreign_base(file, cls))
    if any(names.uses.get(name.variable) for name in bound):
        return False
    if node.type == CLASS:
        return not all(map(_STANDARD_BASES.fullmatch, _bases(file, node)))
    if bound[0].imported:
        return not is_standard(bound[0].imported) and b"__future__" not in file.text_of(unit.parent)
    in_function = covered_by(field(f, "body").byte_range for f in file.nodes([FUNCTION]))
    return not all(in_function(call.start_byte) for call in shapes.calls_in(unit))


def is_standard(path: bytes) -> bool:
    """From the standard library or the test framework, and so not the code under test."""
    top = path.partition(b".")[0].decode(errors="replace")
    return top in sys.stdlib_module_names or top in ("pytest", "mock")


def _bases(file: ParsedFile, cls: Node) -> list[bytes]:
    bases = cls.child_by_field_name("superclasses")
    return [file.text_of(base) for base in file.items(bases)] if bases else []


def _inert_definition(subject: Subject, binding: Name) -> Node | None:
    file, statement = subject.file, subject.file.statement_of(binding.node)
    node = shapes.definition(statement)
    if binding.text in subject.wanted or _CALLED_BY_THE_RUNNER.fullmatch(binding.text):
        return None
    if binding.imported:
        return next(
            i for i in file.items(statement) if within(binding.node.byte_range, i.byte_range)
        )
    if node.type in (FUNCTION, CLASS):
        inert = _has_inert_decorators(file, node) and binding.node == field(node, "name")
        return statement if inert and not shapes.is_test(file, node) else None
    value = names_of(file).value_of(binding)
    return statement if value and not shapes.calls_in(value) else None
