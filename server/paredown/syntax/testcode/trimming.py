"""The generic passes, less the edits that a compiler is sure to refuse, and passes for calls."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from paredown.core.version import Patch, Span
from paredown.syntax import passes
from paredown.syntax.edit import Batch, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.language import Pass
from paredown.syntax.parsed import ParsedFile, ancestors, covered_by
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.layout import holds, layout_of
from paredown.syntax.testcode.names import literal_type, names_of
from paredown.syntax.testcode.protection import entries, tables
from paredown.syntax.testcode.tokens import Call, tokens_of

_VARIADIC = re.compile(rb"asList|of|\w*[lL]istOf|\w*[sS]etOf|newArrayList|c|list|append")
_MANY = 5


def feasible(find: Pass) -> Pass:
    def find_feasible(subject: Subject) -> Iterator[Batch]:
        doomed = subject.fact(_doomed)
        for batch in find(subject):
            yield replace(batch, edits=[e for e in batch.edits if e.spans[0] not in doomed])

    return find_feasible


def other_checks(subject: Subject) -> Iterator[Batch]:
    """Also in the helpers that lead to the failure. They are likelier to go than the rest."""
    file, checks = subject.file, dialect_of(subject.file).checks
    blocks = {node for failing in subject.failing for node in ancestors(failing)}
    statements = [
        statement
        for statement in file.statements
        if statement.parent in blocks and not any(holds(statement, f) for f in subject.failing)
        if statement.type.startswith(("if_", "for_", "expression_", "call"))
        if any(checks.fullmatch(c.path) for c in tokens_of(file).calls(statement.byte_range))
    ]
    yield Batch("other checks", [file.removal(statement) for statement in statements], Odds.GUESS)


def unread_cells(subject: Subject) -> Iterator[Batch]:
    """The entries of the last row whose keys nothing else mentions."""
    file = subject.file
    for row in (table.items[0] for table in tables(subject) if len(table.items) == 1):
        use = rb"\.%b\b" if dialect_of(file).compiled else rb"\b%b\b"
        rest = file.text[: row.start_byte] + file.text[row.end_byte :]
        cells = [
            c for key, c in entries(file, row) if key and not re.search(use % re.escape(key), rest)
        ]
        yield Batch("elements", [file.removal(cell) for cell in cells], Odds.LIKELY)


def arguments(subject: Subject) -> Iterator[Batch]:
    """Any argument of a call that takes any number; with no compiler, the optional-looking ones."""
    file, tokens, compiled = (
        subject.file,
        tokens_of(subject.file),
        dialect_of(subject.file).compiled,
    )
    for call in sorted(_calls(subject), key=lambda call: -call.arguments.descendant_count):
        items = file.items(call.arguments) if call.arguments.type in file.language.lists else []
        if not _VARIADIC.fullmatch(call.name) and len(items) < _MANY:
            named = [item for item in items[1:] if item.child_by_field_name("name")]
            items = [] if compiled else named or items[1:][-1:]
        yield Batch("arguments", [file.removal(item) for item in items])
    for tree in file.nodes(file.language.token_lists):
        is_listing = tokens.text(tokens.index(tree.start_byte)) in (b"[", b"{")
        if is_listing and tree.parent and tree.parent.type != "attribute":
            yield Batch("elements", passes.between_commas(file, tree))


def operands(subject: Subject) -> Iterator[Batch]:
    """In R, an assignment is an operation too. Its name alone says nothing."""
    assigns = re.compile(rb"\s*(?:<<?-|=[^=])")
    for batch in passes.operands(subject):
        edits = [e for e in batch.edits if not assigns.match(subject.file.text, e.spans[-1][0])]
        yield replace(batch, edits=edits)


def links(subject: Subject) -> Iterator[Batch]:
    """`a().b(x).c()` loses `.b(x)`."""
    file, tokens = subject.file, tokens_of(subject.file)
    chains: dict[Node, list[Span]] = {}
    for call in (call for call in _calls(subject) if call.on_result and call.names):
        name = tokens.index(call.names[-1].start_byte)
        if tokens.text(name - 1) == tokens.text(tokens.index(call.span[1])) == b".":
            chains.setdefault(call.names[0], []).append(
                (tokens.all[name - 2].end_byte, call.span[1])
            )
    for spans in chains.values():
        yield Batch("chained calls", [passes.cut(file, span, "link") for span in spans])


def unwrapping(subject: Subject) -> Iterator[Batch]:
    """`f(x)` becomes `x`, where that is an argument or a value, and no compiler would object."""
    file, tokens = subject.file, tokens_of(subject.file)
    for call in _calls(subject) if not dialect_of(file).compiled else ():
        given, whole = tokens.arguments(call), call.arguments.parent
        if len(given) == 1 and not call.on_result and whole and whole.parent:
            is_statement = file.statement_of(whole) in (whole, whole.parent)
            inner = tokens.calls(given[0])
            if (
                not is_statement
                and inner
                and not re.match(rb"[\w.]+ *=[^=]", file.text[slice(*given[0])])
            ):
                patches = [Patch(whole.start_byte, given[0][0]), Patch(given[0][1], whole.end_byte)]
                yield Batch("calls", [file.rewrite("unwrap", patches)], Odds.ALONE)


def _calls(subject: Subject) -> list[Call]:
    """Not the checks, nor the calls that declare tests or list their cases."""
    file, layout = subject.file, layout_of(subject)
    declaring = {declared.node for declared in layout.path}
    return [
        call
        for span in layout.territory
        for call in tokens_of(file).calls(span)
        if call.arguments.parent not in declaring
        and not dialect_of(file).checks.fullmatch(call.path)
    ]


def _doomed(subject: Subject) -> set[Span]:
    file = subject.file
    rows = [row for table in tables(subject) for row in table.items]
    cells = [cell for row in rows if row.type == "array" for cell in file.items(row)]
    return {
        node.byte_range
        for node in (*cells, *(_compiler_needs if dialect_of(file).compiled else _read_cells)(file))
    }


def _read_cells(file: ParsedFile) -> Iterator[Node]:
    """Those of `const row = {…}` that are read by name. A loop over one row ends up so."""
    for declarator in file.nodes(["variable_declarator"]):
        target, value = map(declarator.child_by_field_name, ("name", "value"))
        if not target or not value or value.type not in ("object", "array"):
            continue
        name = file.text_of(target)
        for key, cell in entries(file, value):
            is_unpacked = name.startswith(b"[") or (key and key in re.findall(rb"\w+", name))
            is_read = re.search(rb"\b%b\b" % re.escape(name + b"." + key), file.text)
            if (is_unpacked and target.type != "identifier") or (key and is_read):
                yield cell


def _compiler_needs(file: ParsedFile) -> Iterator[Node]:
    yield from file.nodes(["package_declaration", "package_header"])
    yield from (node for node in file.nodes(["return_statement"]) if _gives_the_result(file, node))
    for function in file.nodes(["function_item"]):
        body = function.child_by_field_name("body")
        yield from (
            file.items(body)[-1:] if body and function.child_by_field_name("return_type") else ()
        )
    for literal in file.nodes(["tuple_expression", "field_initializer_list", "literal_value"]):
        yield from file.items(literal) if _has_fixed_length(file, literal) else ()
    for field in file.nodes(["field_declaration"]) if dialect_of(file).refuses_unused else ():
        name = re.escape(file.text_of(field.child_by_field_name("name")))
        yield from [field] if re.search(rb"\.%b\b|\b%b:" % (name, name), file.text) else ()
    names = names_of(file)
    is_declared = covered_by(b.binder.byte_range for b in names.bindings if b.role is Role.IMPORT)
    foreign = any(
        not use.bindings and use.variable.text[:1].isupper()
        for use in names.all
        if not is_declared(use.start)
    )
    wildcards = [b.binder for b in names.bindings if b.text == b"*"]
    yield from wildcards if foreign and len(wildcards) == 1 and file.language.name == "rust" else ()


def _gives_the_result(file: ParsedFile, statement: Node) -> bool:
    block = statement.parent
    function = next((n for n in ancestors(statement) if n.type in dialect_of(file).functions), None)
    is_last = bool(block and function and file.statement_of(block) == file.statement_of(function))
    return is_last and statement.named_child_count > 0


def _has_fixed_length(file: ParsedFile, literal: Node) -> bool:
    """A tuple, or a struct that must list all its fields."""
    items = file.items(literal)
    if literal.type != "literal_value":
        return not any(item.type == "base_field_initializer" for item in items)
    kind = literal_type(literal)
    is_listing = kind is not None and kind.type.endswith(("slice_type", "array_type"))
    is_mixed = len({item.named_children[0].type for item in items if item.named_children}) > 1
    is_struct = kind is not None and (kind.type == "struct_type" or is_mixed or len(items) < _MANY)
    return is_struct and not is_listing and not any(item.type == "keyed_element" for item in items)
