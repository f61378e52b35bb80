"""Definitions that have lost their last use."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from paredown.core.version import Patch, Span
from paredown.syntax.edit import Batch, Edit, Nature
from paredown.syntax.focus import Subject
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, ancestors, covered_by
from paredown.syntax.passes import leaving
from paredown.syntax.repair import with_prefixes
from paredown.syntax.testcode.bindings import Binding
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.layout import holds
from paredown.syntax.testcode.names import Use, names_of, variable_of, with_attributes
from paredown.syntax.testcode.tokens import tokens_of

_AS_A_TYPE = re.compile(rb"::(?:<|new|with_|builder|from\b|default|[A-Z])| ?[{(]")
_BEFORE_A_TYPE = re.compile(rb"(?:&|&mut |<|-> |for )$")
_DECLARING = ("variable_declarator", "short_var_declaration", "var_spec", "let_declaration")


def orphans(subject: Subject, gone: Sequence[Span]) -> list[Edit]:
    """Removals of the inert definitions that only these spans use."""
    gone = with_attributes(subject.file, gone)
    file, names, is_gone = subject.file, names_of(subject.file), covered_by(gone)
    released = (b for span in gone for use in names.used_in(span) for b in use.bindings)
    idle = [
        binding
        for binding in dict.fromkeys(released)
        if not is_gone(binding.node.start_byte) and _is_inert(file, binding)
        if all(is_gone(u.start) or holds(binding.binder, u.node) for u in names.uses[binding])
    ]
    return [file.removal(node) for node in holders(file, idle, gone)]


def holders(file: ParsedFile, idle: Sequence[Binding], gone: Sequence[Span] = ()) -> list[Node]:
    """The largest statements and items that declare nothing but these."""
    names, language, is_gone = names_of(file), file.language, covered_by(gone)
    found = []
    for binding in idle:
        statement = file.statement_of(binding.node)
        around = [n for n in (binding.node, *ancestors(binding.node)) if holds(statement, n)]
        for node in reversed(around[: around.index(statement) + 1]):
            declared = (b for b in names.bound_in(node.byte_range) if b.scope == binding.scope)
            parent = node.parent.type if node.parent else ""
            is_item = parent in language.lists and parent not in (
                "array_pattern",
                "expression_list",
            )
            alone = all(b in idle or is_gone(b.node.start_byte) for b in declared)
            if alone and (node == statement or is_item):
                found.append(node)
                break
    return list(dict.fromkeys(found))


def may_be_used_unnamed(file: ParsedFile, binding: Binding) -> bool:
    """An import may be a wildcard, a module that acts as it loads, or a trait of Rust."""
    uses = names_of(file).uses.get(binding, [])
    if binding.role is not Role.IMPORT or dialect_of(file).methods_apart:
        return binding.text == b"*"
    if file.language.name != "rust" or not binding.text[:1].isupper() or binding.text.isupper():
        return not uses
    return not any(
        _AS_A_TYPE.match(file.text, use.node.end_byte)
        or _BEFORE_A_TYPE.search(file.text, max(0, use.start - 40), use.start)
        for use in uses
        if not file.text.endswith((b"dyn ", b"impl ", b": ", b"+ "), 0, use.start)
    )


def unused_names(subject: Subject) -> Iterator[Batch]:
    """Those of an import that nothing mentions, where others of it are in use."""
    file, names = subject.file, names_of(subject.file)
    idle = [b for b in names.bindings if b.role is Role.IMPORT and not names.uses.get(b)]
    items = (node for b in idle for node in holders(file, [b]) if node != file.statement_of(node))
    yield Batch("imported names", [file.removal(item) for item in items])


def _is_inert(file: ParsedFile, binding: Binding) -> bool:
    dialect, statement = dialect_of(file), file.statement_of(binding.node)
    if binding.role is Role.IMPORT:
        return not may_be_used_unnamed(file, binding)
    if dialect.framework_uses.match(file.text, with_prefixes(file, statement).start_byte):
        return False
    if binding.role is Role.DEFINITION:
        return binding.binder == statement
    value = binding.binder.child_by_field_name("value") or binding.binder.child_by_field_name("rhs")
    declares = binding.binder.type in _DECLARING or binding.binder.type in dialect.assignments
    is_statement = statement in (binding.binder, binding.binder.parent) and not file.blocks_of(
        statement
    )
    is_function = value is not None and value.type in dialect.functions
    return declares and is_statement and (is_function or not _has_calls(file, binding.binder))


def _has_calls(file: ParsedFile, node: Node) -> bool:
    calls = tokens_of(file).calls(node.byte_range)
    waits = re.search(rb"\bawait\b|= *<-", file.text_of(node))
    return bool(waits) or not all(dialect_of(file).inert.fullmatch(call.path) for call in calls)


def mends(before: ParsedFile, file: ParsedFile) -> list[Edit]:
    if dialect_of(file).refuses_unused:
        return _without_the_refused(before, file)
    return [  # Rust's `use a::{b}`
        file.rewrite("braces", leaving(braces, items[0].byte_range), nature=Nature.SAME)
        for braces in file.nodes(["use_list"])
        if len(items := file.items(braces)) == 1 and items[0].type != "self"
        if file.source.as_it_was(braces.byte_range) != file.text_of(braces)
    ]


def _without_the_refused(before: ParsedFile, file: ParsedFile) -> list[Edit]:
    """For Go: what must change in `file` now that imports or variables are no longer used.

    Calls stay, so this changes no meaning. What was unused `before` may be the very failure.
    """
    origins, is_kept = file.source.origins, covered_by(kept_spans(file))
    old = {before.source.origins[binding.node.start_byte] for binding in before.fact(_refused)}
    refused = [
        binding
        for binding in file.fact(_refused)
        if origins[binding.node.start_byte] not in old and not is_kept(binding.node.start_byte)
    ]
    edits: list[Edit] = []
    for binder in dict.fromkeys(binding.binder for binding in refused):
        idle = [binding for binding in refused if binding.binder == binder]
        edits += _without(file, binder, idle)
    return edits


def _refused(file: ParsedFile) -> list[Binding]:
    names = names_of(file)
    read = {use.variable for use in names.all if not _is_assigned(use)}
    return [
        binding
        for binding in names.bindings
        if binding.text not in (b"_", b".", b"C") and variable_of(binding) not in read
        if binding.role is Role.IMPORT
        or (
            binding.role is Role.VALUE
            and binding.scope != file.root
            and binding.binder.type != "const_spec"
        )
    ]


def _is_assigned(use: Use) -> bool:
    targets = use.node.parent
    statement = targets.parent if targets else None
    if not statement or statement.type != "assignment_statement":
        return False
    return statement.child_by_field_name("left") == targets and statement.children[1].type == "="


def _without(file: ParsedFile, binder: Node, idle: list[Binding]) -> Iterator[Edit]:
    names = names_of(file)
    variables = {variable_of(binding) for binding in idle}
    for use in (use for use in names.all if use.variable in variables):
        yield file.rewrite("blank", [Patch(*use.node.byte_range, (b"_",))], nature=Nature.SAME)
    rest = [b for b in names.bound_in(binder.byte_range) if b.binder == binder and b not in idle]
    rest = [binding for binding in rest if binding.text != b"_"]
    value = binder.child_by_field_name("right") or binder.child_by_field_name("value")
    statement = file.statement_of(binder)
    is_statement = statement == binder or statement.type.endswith("_declaration")
    is_function = (
        value is not None
        and file.text_of(value).startswith(b"func(")
        and file.text_of(value).endswith(b"}")
    )
    if not rest and is_statement and (is_function or not _has_calls(file, binder)):
        yield file.removal(statement, nature=Nature.SAME)
        return
    patches = [Patch(*binding.node.byte_range, (b"_",)) for binding in idle]
    operator = next((child for child in binder.children if child.type == ":="), None)
    if not rest and value and binder.type != "var_spec" and _stands_alone(file, binder, value):
        start = value.prev_sibling if binder.type == "range_clause" else value
        left = binder.child_by_field_name("left") or idle[0].node
        patches = [Patch(left.start_byte, (start or value).start_byte)]
    elif operator and not any(_is_new(file, binding) for binding in rest):
        patches.append(Patch(operator.start_byte, operator.start_byte + 1))
    yield file.rewrite("unused", patches, nature=Nature.SAME)


def _stands_alone(file: ParsedFile, binder: Node, value: Node) -> bool:
    """Whether the right side is valid without the left."""
    if binder.type != "short_var_declaration":
        return True
    only = value.named_children[0]
    calls = tokens_of(file).calls(only.byte_range)
    is_call = value.named_child_count == 1 and only.type == "call_expression"
    return is_call and not dialect_of(file).inert.fullmatch(calls[0].path)


def _is_new(file: ParsedFile, binding: Binding) -> bool:
    variable = variable_of(binding)
    return next(b for b in names_of(file).bindings if variable_of(b) == variable) == binding
