"""Writes a variable, a helper or one round of a loop out in place."""

from collections.abc import Iterator

from tree_sitter import Node

from paredown.syntax.edit import Batch, Edit, Nature, Odds
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, descendants, overlap, within
from paredown.syntax.passes import code_lines, hoisted
from paredown.syntax.python import shapes
from paredown.syntax.python.flow import iterations_are_independent
from paredown.syntax.python.names import Name, names_of
from paredown.syntax.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.python.slicing import has_foreign_base, running_classes, running_tests
from paredown.syntax.python.substitution import (
    can_stand_for,
    is_evaluated_first,
    is_evaluated_once,
    stays_readable,
)
from paredown.syntax.version import Patch, Span

Pieces = list[bytes | Span]


def variables(subject: Subject) -> Iterator[Batch]:
    """A variable, a member set up for the test, or a fixture that is used once."""
    file, names = subject.file, names_of(subject.file)
    edits = [
        edit
        for variable, bindings in names.bindings.items()
        if len(bindings) == 1 and len(uses := names.uses.get(variable, [])) == 1
        if bindings[0].text not in subject.wanted
        if (edit := _inlined_variable(subject, bindings[0], uses[0]))
    ]
    apart: list[Edit] = []
    for edit in edits:
        if not any(_interfere(file, edit, other) for other in apart):
            apart.append(edit)
    yield Batch("variables used once", apart, Odds.LIKELY)
    yield Batch("variables used once", edits, Odds.ALONE)


def helpers(subject: Subject) -> Iterator[Batch]:
    """A function or method that is called once."""
    file, names = subject.file, names_of(subject.file)
    for function in file.nodes([FUNCTION]):
        binding = names.at[field(function, "name").start_byte]
        uses = names.uses.get(binding.variable, [])
        alone = len(uses) == len(names.bindings[binding.variable]) == 1
        if alone and not shapes.decorators(function) and binding.text not in subject.wanted:
            if edit := _inlined_helper(file, function, _expression(uses[0])):
                yield Batch("a helper called once", [edit], Odds.ALONE)


def loops(subject: Subject) -> Iterator[Batch]:
    """A loop's only round, or the one that failed, in place of the loop."""
    file = subject.file
    for loop in file.nodes(["for_statement"]):
        target, iterable, body = field(loop, "left"), field(loop, "right"), field(loop, "body")
        indent = file.indent(loop.start_byte)
        jumps = any(n.type in ("break_statement", "continue_statement") for n in descendants(body))
        if indent is None or jumps or len(file.blocks_of(loop)) > 1:
            continue
        rows = file.items(iterable) if iterable.type in ("list", "tuple", "expression_list") else []
        if len(rows) == 1 and rows[0].type != "list_splat":
            value: bytes | Span = rows[0].byte_range
            nature = Nature.SAME
        elif known := _failing_values(subject, loop):
            value = known
            nature = Nature.SAME if iterations_are_independent(subject, loop) else Nature.CUT
        else:
            continue
        head, *rest = hoisted(file, loop, body)
        pieces = (target.byte_range, b" = ", value, file.newline + indent)
        edit = file.rewrite("one round", [head._replace(pieces=pieces), *rest], nature=nature)
        yield Batch("a loop's other rounds", [edit], Odds.ALONE)


def _failing_values(subject: Subject, loop: Node) -> bytes | None:
    file, target = subject.file, field(loop, "left")
    if not any(within(node.byte_range, field(loop, "body").byte_range) for node in subject.failing):
        return None
    parts = file.items(target) if target.type != "identifier" else [target]
    values = [subject.focus.values.get(file.text_of(part).decode("latin-1")) for part in parts]
    return ", ".join(filter(None, values)).encode() if all(values) else None


def _interfere(file: ParsedFile, one: Edit, other: Edit) -> bool:
    def lines(edit: Edit) -> list[Span]:
        return [(file.line_start(start), file.line_end(end - 1)) for start, end in edit.spans]

    return any(overlap(a, b) for a in lines(one) for b in lines(other))


def _expression(name: Name) -> Node:
    """`self.x` for a member; else the name."""
    parent = name.node.parent
    return parent if name.is_member and parent and parent.type == "attribute" else name.node


def _inlined_variable(subject: Subject, binding: Name, use: Name) -> Edit | None:
    file, names = subject.file, names_of(subject.file)
    statement, target = file.statement_of(binding.node), _expression(use)
    removed, value = [statement], names.value_of(binding)
    home = binding.scope
    if shapes.is_fixture(file, statement) and binding.node.parent == shapes.definition(statement):
        home, parameter = shapes.definition(statement), names.at[use.start]
        uses = names.uses.get(parameter.variable, [])
        plain = not shapes.parameters_of(file, home) and b"(" not in file.text_of(
            statement.children[0]
        )
        steps = file.items(field(home, "body"))
        if not (plain and parameter.binds and len(uses) == len(steps) == 1):
            return None
        if steps[0].type != "return_statement" or use.node.parent.type != "parameters":  # type: ignore[union-attr]
            return None
        removed, value, target = [statement, use.node], steps[0].children[-1], uses[0].node
    elif binding.is_member:
        cls = shapes.enclosing(statement, CLASS)
        if cls not in running_classes(subject) or (cls and has_foreign_base(file, cls)):
            return None
        if home.type == FUNCTION and shapes.name_of(file, home) in shapes.SET_UP:
            removed = [home] if len(file.items(field(home, "body"))) == 1 else removed
    if not value or not value.is_named or not can_stand_for(value, target):
        return None
    if statement.parent not in (file.root, field(binding.scope, "body")):
        if not (statement.parent and within(target.byte_range, statement.parent.byte_range)):
            return None
    patch = Patch(*target.byte_range, (value.byte_range,))
    if _can_move(subject, value, removed[0], target) and stays_readable(file, [patch]):
        return file.rewrite("inline", [patch], removed, Nature.SAME)
    return None


def _can_move(subject: Subject, value: Node, source: Node, target: Node) -> bool:
    """Whether `value` gives the same at `target` as it did in the statement `source`."""
    file, names = subject.file, names_of(subject.file)
    if shapes.is_constant(value):
        return True
    function = shapes.enclosing(target, FUNCTION)
    mentioned = names.inside(value.byte_range)
    if function != shapes.enclosing(value, FUNCTION) and _would_be_captured(
        file, mentioned, function
    ):
        return False
    if not is_evaluated_once(target, function or file.root):
        return False
    if function and function != shapes.enclosing(value, FUNCTION):
        if function not in running_tests(subject) and value.type != "identifier":
            return False
    steady = all(len(names.bindings.get(name.variable, ())) <= 1 for name in mentioned)
    if shapes.is_literal(value) or (value.type == "identifier" and steady):
        return True

    statement = file.statement_of(target)
    siblings = file.items(statement.parent or statement)
    if source.parent == statement.parent:
        adjacent = siblings.index(statement) == siblings.index(source) + 1
    else:  # from the set-up, or the end of the module, to the top of the test
        opens_test = (
            function and siblings[0] == statement and statement.parent == field(function, "body")
        )
        others = [
            s for s in file.items(source.parent or source) if s.start_byte > source.start_byte
        ]
        last = shapes.definition(source).type == FUNCTION or all(
            shapes.definition(s).type in (FUNCTION, CLASS) for s in others
        )
        adjacent = bool(opens_test) and last
    return adjacent and is_evaluated_first(target, statement)


def _would_be_captured(file: ParsedFile, mentioned: list[Name], function: Node | None) -> bool:
    names = names_of(file)
    local = {n.text for n in names.inside(function.byte_range) if n.binds} if function else set()
    return any(name.text in local and not name.is_member for name in mentioned)


def _inlined_helper(file: ParsedFile, helper: Node, use: Node) -> Edit | None:
    names, call, body = names_of(file), use.parent, field(helper, "body")
    if not call or call.type != "call" or within(use.byte_range, helper.byte_range):
        return None
    steps = [step for step in file.items(body) if step.type != "string"]
    unusual = [
        node
        for node in descendants(body)
        if node.type
        in ("return_statement", "yield", "global_statement", "nonlocal_statement", FUNCTION)
    ]
    if not steps or unusual not in ([], steps[-1:]) or helper.children[0].type == "async":
        return None
    if unusual and (unusual[0].type != "return_statement" or not unusual[0].named_children):
        return None
    substitutions = _substitutions(file, helper, call, steps[0])
    caller = shapes.enclosing(call, FUNCTION)
    if substitutions is None or caller is None:
        return None
    replaced = {patch.start for patch in substitutions}
    rest = [name for name in names.inside(body.byte_range) if name.start not in replaced]
    mine = [name for name in rest if name.variable.scope == helper]
    theirs = {name.text for name in names.inside(caller.byte_range)}
    free = [name for name in rest if name.variable.scope not in (helper, caller)]
    if any(name.text in theirs for name in mine) or _would_be_captured(file, free, caller):
        return None

    statement, result = file.statement_of(call), unusual[0].named_children[0] if unusual else None
    if result and len(steps) == 1:
        patch = Patch(*call.byte_range, tuple(_copy(result.byte_range, substitutions)))
        fits = can_stand_for(result, call) and stays_readable(file, [patch])
        return file.rewrite("inline", [patch], [helper], Nature.SAME) if fits else None

    indent, inner = file.indent(statement.start_byte), file.indent(steps[0].start_byte)
    assigned = result and statement.type == "assignment" and statement.children[-1] == call
    if indent is None or inner is None or not (statement == call or assigned):
        return None
    span = (steps[0].start_byte, steps[-1].end_byte)
    substitutions += [
        Patch(line, line + len(inner), (indent,))
        for line in code_lines(file, span)
        if file.text.startswith(inner, line)
    ]
    if result:  # `return` gives way to the caller's `x =`
        prefix = (statement.start_byte, call.start_byte)
        substitutions.append(Patch(steps[-1].start_byte, result.start_byte, (prefix,)))
    patch = Patch(*statement.byte_range, tuple(_copy(span, substitutions)))
    return file.rewrite("inline", [patch], [helper], Nature.SAME)


def _substitutions(file: ParsedFile, helper: Node, call: Node, first: Node) -> list[Patch] | None:
    """Patches that put each argument where its parameter is used."""
    names, patches = names_of(file), []
    given = shapes.match_arguments(file, helper, call)
    if given is None:
        return None
    effects = 0
    for parameter in shapes.parameters_of(file, helper):
        binding = names.at[shapes.parameter_name(parameter).start_byte]
        uses = [use.node for use in names.uses.get(binding.variable, ())]
        argument = given.get(parameter, parameter)
        value = (
            argument
            if argument.type not in ("keyword_argument", parameter.type)
            else field(argument, "value")
        )
        if value == parameter or len(names.bindings[binding.variable]) > 1:
            return None
        if value.type != "identifier" and not (shapes.is_constant(value) and len(uses) < 2):
            if len(uses) != 1 or not is_evaluated_once(uses[0], helper):
                return None
            if not shapes.is_literal(value):
                effects += 1
                if not within(uses[0].byte_range, first.byte_range) or not is_evaluated_first(
                    uses[0], first
                ):
                    return None
        if effects > 1 or not all(can_stand_for(value, use) for use in uses):
            return None
        patches += [Patch(*use.byte_range, (value.byte_range,)) for use in uses]
    return patches


def _copy(span: Span, patches: list[Patch]) -> Pieces:
    """The text of `span`, with the patches in it applied."""
    pieces: Pieces = []
    done = span[0]
    for patch in sorted(patches, key=lambda patch: patch.start):
        if within((patch.start, patch.end), span):
            pieces += [(done, patch.start), *patch.pieces]
            done = patch.end
    return [*pieces, (done, span[1])]
