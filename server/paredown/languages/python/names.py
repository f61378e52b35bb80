"""Python's scoping rules, its members, and the names by which a test asks for fixtures."""

import builtins
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.graph import reachable
from paredown.analysis.model import Binding, Reference, Role, Variable
from paredown.analysis.names import names_of
from paredown.analysis.scopes import scopes_of
from paredown.analysis.signatures import parameter_name, parameters_of
from paredown.core.encoding import to_text
from paredown.languages.python import shapes
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.parsed import ParsedFile, ancestors, between, enclosing, holds

_NO_PATTERNS = ("attribute", "subscript", "call")


def adjusted(file: ParsedFile, binding: Binding) -> Binding | None:
    """Of the targets with a dot or a bracket, only `self.x` declares anything."""
    if binding.role is Role.VALUE and (
        parts := [n for n in between(binding.node, binding.binder) if n.type in _NO_PATTERNS]
    ):
        is_own = len(parts) == 1 and field(parts[0], "attribute") == binding.node
        cls = _class_of_self(file, field(parts[0], "object")) if is_own else None
        return replace(binding, scope=cls, is_member=True) if cls else None
    if binding.scope.type == CLASS:
        return replace(binding, is_member=True)
    home = file.fact(_declared_elsewhere).get((binding.scope, binding.text))
    return replace(binding, scope=home) if home else binding


def _declared_elsewhere(file: ParsedFile) -> dict[tuple[Node, bytes], Node]:
    """For each function's `global` and `nonlocal` names, the scope that has them."""
    found = {}
    for statement in file.nodes(["global_statement", "nonlocal_statement"]):
        if function := enclosing(statement, FUNCTION):
            outer = (
                enclosing(function, FUNCTION) if statement.type == "nonlocal_statement" else None
            )
            for name in statement.named_children:
                found[function, file.text_of(name)] = outer or file.root
    return found


def scopes_seen_from(node: Node, around: Iterator[Node]) -> Iterator[Node]:
    """A signature is evaluated outside its function, and a method does not see its class."""
    is_innermost = True
    for scope in around:
        if scope.type in (FUNCTION, CLASS, "lambda") and not holds(field(scope, "body"), node):
            continue
        if is_innermost or scope.type != CLASS:
            yield scope
        is_innermost = False


def imported(file: ParsedFile, statement: Node) -> Iterator[tuple[bytes, Node]]:
    for item in statement.children_by_field_name("name"):
        node = item.child_by_field_name("alias") or item.named_children[0]
        yield file.text_of(node), node


def module_of(file: ParsedFile, binding: Binding) -> bytes:
    """The dotted path to which an import binds a name. Empty for any other binding."""
    if binding.role is not Role.IMPORT or not (item := binding.node.parent):
        return b""
    if binding.binder.type == "future_import_statement":
        return b"__future__"
    module = file.text_of(binding.binder.child_by_field_name("module_name"))
    path = file.text_of(item.child_by_field_name("name") or item)
    return b"%b.%b" % (module, path) if module else path


def narrowed(file: ParsedFile, node: Node, bindings: tuple[Binding, ...]) -> tuple[Binding, ...]:
    """`a.b.c()` needs `import a.b`, even where `import a` binds the name."""
    if len(bindings) == 1 or bindings[0].role is not Role.IMPORT:
        return bindings
    paths = {binding: module_of(file, binding) + b"." for binding in bindings}
    used = [
        p for p in paths.values() if p.count(b".") > 1 and file.text.startswith(p, node.start_byte)
    ]
    deepest = max(used, key=len, default=b"")
    return tuple(binding for binding in bindings if paths[binding].startswith(deepest))


def is_self(reference: Reference) -> bool:
    if reference.text not in (b"self", b"cls") or reference.role is not Role.PARAMETER:
        return False
    parameter = reference.bindings[0]
    return parameter.node.prev_named_sibling is None and bool(enclosing(parameter.scope, CLASS))


def member(file: ParsedFile, name: Node, cls: Node | None) -> Reference:
    """A member's use. It may be defined by the class, by one of its bases, or by a subclass."""
    text, scopes = file.text_of(name), scopes_of(file)
    relatives = file.fact(_relatives)[cls] if cls else []
    bindings = (binding for relative in relatives for binding in scopes.declared_in(relative, text))
    return Reference(name, Variable.member(text), tuple(sorted(bindings, key=lambda b: b.start)))


def member_of_self(file: ParsedFile, name: Node) -> Reference:
    return member(file, name, _class_of_self(file, field(name.parent or name, "object")))


def _class_of_self(file: ParsedFile, receiver: Node) -> Node | None:
    """The class whose method takes this `self`, which may be that of an outer method."""
    if (text := file.text_of(receiver)) not in (b"self", b"cls"):
        return None
    for function in (node for node in ancestors(receiver) if node.type == FUNCTION):
        if [file.text_of(first) for first in field(function, "parameters").named_children[:1]] == [
            text
        ]:
            return enclosing(function, CLASS)
    return None


def family(file: ParsedFile, group: Node) -> list[Node]:
    """A class, and those of its ancestors that are in this file."""
    classes = file.fact(_classes)

    def bases(member: Node) -> list[Node]:
        return [classes[name] for name in shapes.bases_of(file, member) if name in classes]

    return list(reachable([group], bases))


def _classes(file: ParsedFile) -> dict[bytes, Node]:
    return {shapes.name_of(file, node): node for node in reversed(file.nodes([CLASS]))}


def _relatives(file: ParsedFile) -> dict[Node, list[Node]]:
    """For each class, the families of which it is a part."""
    found: dict[Node, dict[Node, None]] = defaultdict(dict)
    for members in (family(file, cls) for cls in file.nodes([CLASS])):
        for cls in members:
            found[cls] |= dict.fromkeys(members)
    return {cls: list(relatives) for cls, relatives in found.items()}


def implied_references(file: ParsedFile) -> Iterator[Reference]:
    """Fixtures, `super().x`, and the import on which annotations depend."""
    yield from _requests_for_fixtures(file)
    for attribute in file.nodes(["attribute"]) if b"super()" in file.text else ():
        if file.text_of(field(attribute, "object")) == b"super()":
            yield member(file, field(attribute, "attribute"), enclosing(attribute, CLASS))
    lazy = tuple(scopes_of(file).declared_in(file.root, b"annotations"))
    if lazy and module_of(file, lazy[0]) == b"__future__":
        annotations = (node for node in file.nodes(["type"]) if not _is_built_in(file, node))
        yield from (Reference(node, lazy[0].variable, lazy) for node in annotations)


def _is_built_in(file: ParsedFile, annotation: Node) -> bool:
    return hasattr(builtins, to_text(file.text_of(annotation)))


def _requests_for_fixtures(file: ParsedFile) -> Iterator[Reference]:
    """The parameters and strings by which tests and fixtures name a fixture."""
    fixtures = defaultdict(list)
    for binding in scopes_of(file).bindings:
        if binding.role is Role.DEFINITION and shapes.is_fixture(file, binding.binder):
            marks = b"".join(map(file.text_of, shapes.decorators(binding.binder)))
            alias = re.search(rb"""\bname\s*=\s*["'](\w+)""", marks)
            fixtures[alias[1] if alias else binding.text].append(binding)
        elif binding.role is Role.IMPORT and binding.scope == file.root:
            fixtures[binding.text].append(binding)  # it may be a fixture of another module
    mentions = [
        (string, shapes.string_value(file, string))
        for string in file.nodes(["string"])
        if shapes.string_value(file, string) in fixtures
        and (call := enclosing(string, "call"))
        and re.search(rb"fixture|parametrize|\blf$", shapes.callee(file, call))
    ]
    for function in file.nodes([FUNCTION]):
        if shapes.is_test(file, function) or shapes.is_fixture(file, function):
            nodes = map(parameter_name, parameters_of(file, function))
            mentions += [(node, file.text_of(node)) for node in nodes]
    for node, text in (mention for mention in mentions if mention[1] in fixtures):
        cls = enclosing(node, CLASS)
        visible = [file.root, *(family(file, cls) if cls else ())]
        for binding in fixtures[text]:
            if binding.scope in visible:
                yield Reference(node, binding.variable, (binding,))


def bindings_of(file: ParsedFile, identifier: Node) -> Sequence[Binding]:
    """All those of the variable for which it stands."""
    names = names_of(file)
    if binding := names.binding_at.get(identifier.start_byte):
        return names.namesakes(binding)
    use = names.at.get(identifier.start_byte)
    return use.bindings if use else ()


def uses_of(file: ParsedFile, identifier: Node) -> list[Node]:
    """The expressions that read the variable for which it stands."""
    uses = (
        use for binding in bindings_of(file, identifier) for use in names_of(file).uses(binding)
    )
    return list(dict.fromkeys(use.expression for use in uses))


def mentions_in(file: ParsedFile, node: Node) -> list[Binding | Reference]:
    names = names_of(file)
    return [*names.bound_in(node.byte_range), *names.used_in(node.byte_range)]


def names_import(file: ParsedFile, node: Node) -> bool:
    """Whether this is `module.name`, as against a method of some value."""
    while node.type == "attribute":
        node = field(node, "object")
    return node.type == "identifier" and any(b.role is Role.IMPORT for b in bindings_of(file, node))
