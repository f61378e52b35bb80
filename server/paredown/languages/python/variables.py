"""What Python adds to the inlining of variables: members that a set-up gives, and fixtures."""

from dataclasses import replace

from tree_sitter import Node

from paredown.analysis.model import Binding, Inlinable, Role
from paredown.analysis.names import names_of
from paredown.analysis.signatures import parameters_of
from paredown.analysis.subject import Subject
from paredown.languages.python import shapes
from paredown.languages.python.collection import has_foreign_base, running_classes
from paredown.languages.python.names import bindings_of, family, uses_of
from paredown.languages.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.edit import Nature
from paredown.syntax.parsed import ParsedFile, enclosing, holds


def inlinable(subject: Subject, binding: Binding, plain: Inlinable | None) -> Inlinable | None:
    file = subject.file
    if binding.role is Role.DEFINITION and shapes.is_fixture(file, binding.binder):
        requests = names_of(file).uses(binding)
        return _fixture(file, binding.binder, requests[0].node) if len(requests) == 1 else None
    if plain and subject.seen.lifetimes_matter and shapes.calls_in(plain.value):
        lasts = all(any(holds(failing, use) for failing in subject.failing) for use in plain.uses)
        plain = plain if lasts else replace(plain, nature=Nature.CUT)
    if plain is None or not binding.is_member:
        return plain
    users = (enclosing(use, CLASS) or file.root for use in plain.uses)
    is_inherited = all(binding.scope in family(file, cls) for cls in users)
    if not is_inherited or binding.scope not in running_classes(subject):
        return None
    method = enclosing(binding.binder, FUNCTION)
    if method and shapes.name_of(file, method) in shapes.SET_UP:
        is_all_it_does = file.items(field(method, "body")) == list(plain.removed)
        plain = replace(plain, removed=[shapes.decorated(method)]) if is_all_it_does else plain
    return replace(plain, nature=Nature.CUT) if has_foreign_base(file, binding.scope) else plain


def _fixture(file: ParsedFile, function: Node, request: Node) -> Inlinable | None:
    """A fixture's value, if it takes nothing, has no options, and only returns that."""
    statement, steps = shapes.decorated(function), file.items(field(function, "body"))
    plain = not parameters_of(file, function) and not shapes.calls_in(statement.children[0])
    returns = len(steps) == 1 and steps[0].type in ("return_statement", "yield")
    listed = request.parent is not None and request.parent.type == "parameters"
    if not (plain and returns and steps[0].named_children and listed):
        return None
    if len(bindings_of(file, request)) > 1:
        return None
    return Inlinable(steps[0].named_children[0], uses_of(file, request), [statement, request])
