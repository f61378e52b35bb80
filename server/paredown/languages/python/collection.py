"""What pytest, unittest and base classes use of a file without naming it."""

import re
import sys
from collections.abc import Callable, Iterator

from tree_sitter import Node

from paredown.analysis.assignments import targets
from paredown.analysis.layout import layout_of
from paredown.analysis.model import Binding, Reach, Role
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.signatures import parameter_name, parameters_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.encoding import for_display, to_text
from paredown.languages.python import shapes
from paredown.languages.python.names import family, module_of, uses_of
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.parsed import ParsedFile, enclosing, holds, undecorated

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
_HARMLESS_FIXTURES = re.compile(
    rb"tmp_path\w*|tmpdir\w*|cap(?:sys|fd|log)\w*|monkeypatch|mocker|request|recwarn|subtests"
)


def running_tests(subject: Subject) -> list[Node]:
    return [test.node for test in layout_of(subject).running]


def running_classes(subject: Subject) -> list[Node]:
    """The classes of the tests that run, with their ancestors in this file."""
    return [declared.node for declared in layout_of(subject).path if not declared.is_test]


def has_foreign_base(file: ParsedFile, cls: Node) -> bool:
    """Whether code elsewhere may use its members, by names that this file never mentions."""
    members = family(file, cls)
    known = {shapes.name_of(file, member) for member in members}
    bases = (base for member in members for base in shapes.bases_of(file, member))
    return any(base not in known and not _PLAIN_BASES.fullmatch(base) for base in bases)


def is_used_implicitly(subject: Subject, statement: Node) -> bool:
    """A hook, an automatic fixture, what a decorator registers, or a setting for a base class."""
    file, node = subject.file, undecorated(statement)
    if any(_CALLED_BY_THE_RUNNER.fullmatch(b.text) for b in _offered_by(file, statement)):
        return True
    marks = shapes.decorators(statement)
    if any(b"autouse" in file.text_of(mark) for mark in marks):
        return True
    if node.type == FUNCTION and _is_used_from_elsewhere(subject, node):
        return True
    if shapes.is_fixture(file, statement) or enclosing(statement, FUNCTION):
        return False
    if not all(_is_inert(subject, mark, node) for mark in marks):
        return not shapes.is_test(file, statement)
    cls = enclosing(statement, CLASS)
    return cls is not None and node.type == "assignment" and has_foreign_base(file, cls)


def _is_inert(subject: Subject, decorator: Node, definition: Node) -> bool:
    """A library's decorator counts as that on a class which is there to be named."""
    file, own_modules = subject.file, subject.seen.own_modules
    if _INERT_DECORATOR.fullmatch(shapes.callee(file, decorator)):
        return True
    if definition.type != CLASS or own_modules is None:
        return False
    name, uses = field(definition, "name"), names_of(file).used_in(decorator.byte_range)
    imports = [binding for use in uses for binding in use.bindings]
    return (
        bool(imports and uses_of(file, name))
        and all(binding.role is Role.IMPORT for binding in imports)
        and all(module_of(file, b).partition(b".")[0] not in {b"", *own_modules} for b in imports)
    )


def _offered_by(file: ParsedFile, statement: Node) -> list[Binding]:
    """The names that it declares in the scope in which it stands."""
    scope = enclosing(statement, FUNCTION, CLASS) or file.root
    return [b for b in names_of(file).bound_in(statement.byte_range) if b.scope == scope]


def _is_used_from_elsewhere(subject: Subject, function: Node) -> bool:
    """Whether it took part in the first run, though nothing here that ran refers to it."""
    file, name = subject.file, field(function, "name")
    ran = subject.is_traced and not subject.never_ran(field(function, "body"))
    if not ran and for_display(file.text_of(name)) not in subject.seen.fixtures:
        return False
    return all(subject.never_ran(file.statement_of(use)) for use in uses_of(file, name))


def acts_when_defined(subject: Subject, statement: Node) -> bool:
    """A decorated function inside a test; or, if nothing names it, an import or a subclass.

    So does a method that a base class of another file may call.
    """
    file, names, node = subject.file, names_of(subject.file), undecorated(statement)
    in_function = enclosing(statement, FUNCTION) is not None
    if in_function and statement.type == "decorated_definition":
        return True
    offered = _offered_by(file, statement)
    if node.type not in (FUNCTION, CLASS):
        unused = [b for b in offered if b.role is Role.IMPORT and not uses_of(file, b.node)]
        return any(in_function or not is_standard(module_of(file, binding)) for binding in unused)
    if not offered or names.uses(offered[0]) or shapes.is_test(file, statement):
        return False
    if node.type == CLASS:
        return in_function or not all(map(_STANDARD_BASES.fullmatch, shapes.bases_of(file, node)))
    cls = offered[0].scope
    return cls.type == CLASS and not shapes.is_fixture(file, node) and has_foreign_base(file, cls)


def defines_computed_names(file: ParsedFile, statement: Node) -> bool:
    """Whether it runs `exec` in the module's namespace, and calls and stores nothing else."""
    if statement.type not in ("for_statement", "call"):
        return False
    calls, semantics = tokens_of(file).calls(statement.byte_range), semantics_of(file)
    acting = (call for call in calls if semantics.reach(file, call) is Reach.ANYTHING)
    paths = {call.path for call in acting if not semantics.queries.search(call.path)}
    stores = any(
        holds(statement, target) for target in targets(file) if target.type != "identifier"
    )
    return paths in ({b"exec", b"locals"}, {b"exec", b"globals"}) and not stores


def is_standard(path: bytes) -> bool:
    """Whether a module is of the standard library or the test framework."""
    top = to_text(path.partition(b".")[0])
    return top in sys.stdlib_module_names or top in ("pytest", "mock", "hypothesis")


def is_injected(file: ParsedFile, parameter: Binding) -> bool:
    """Any parameter of an outermost function, other than a column of `parametrize`."""
    function = parameter.scope
    if function.type != FUNCTION or enclosing(function, FUNCTION):
        return False
    marks = b" ".join(map(file.text_of, shapes.decorators(function)))
    return b"parametrize" not in marks or parameter.text not in re.findall(rb"\w+", marks)


def spare_parts(subject: Subject, test: Node, is_dropped: Callable[[int], bool]) -> Iterator[Node]:
    """Conditions for skipping, and fixtures that do nothing unless they are used."""
    file = subject.file
    yield from (m for m in shapes.decorators(test) if shapes.last_name(file, m).startswith(b"skip"))
    for parameter in parameters_of(file, test):
        name = parameter_name(parameter)
        if all(is_dropped(use.start_byte) for use in uses_of(file, name)):
            requests = names_of(file).used_in(name.byte_range)
            own = [binding.binder for request in requests for binding in request.bindings]
            is_plain = bool(own) and all(_only_builds_a_value(file, fixture) for fixture in own)
            if is_plain or _HARMLESS_FIXTURES.fullmatch(file.text_of(name)):
                yield parameter


def _only_builds_a_value(file: ParsedFile, fixture: Node) -> bool:
    if fixture.type != FUNCTION or parameters_of(file, fixture):
        return False
    body, semantics = field(fixture, "body"), semantics_of(file)
    if any(holds(body, target) and target.type != "identifier" for target in targets(file)):
        return False
    return all(
        semantics.constructors.fullmatch(call.path)
        or semantics.reach(file, call) is not Reach.ANYTHING
        for call in tokens_of(file).calls(body.byte_range)
    )
