"""What a file assigns to, and where a variable of a test starts a new life."""

from collections import defaultdict

from tree_sitter import Node

from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, ancestors
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.layout import Stage, holds, layout_of
from paredown.syntax.testcode.names import Use, Variable, names_of, variable_of

_CONDITIONAL = ("if_", "for_", "while_", "enhanced_for", "switch_")
_PLAIN = (b"=", b"<-")
_RIGHTWARD = (b"->", b"->>")
_IN_R = (*_PLAIN, *_RIGHTWARD, b"<<-", b":=")


def targets(file: ParsedFile) -> dict[Node, bool]:
    """Each thing that is assigned to, and whether it gets a wholly new value."""
    dialect, found = dialect_of(file), {}
    for node in file.nodes(dialect.assignments):
        operator = file.text_of(node.child_by_field_name("operator") or node.children[1])
        field = "rhs" if operator in _RIGHTWARD else dialect.assignments[node.type]
        left = node.child_by_field_name(field) if field else node.named_children[0]
        if left and (operator in _IN_R or not dialect.assigning_declares):
            for target in left.named_children if left.type == "expression_list" else [left]:
                found[target] = operator in _PLAIN and target.type == "identifier"
    return found


def renewals(subject: Subject) -> dict[Variable, list[Node]]:
    """The statements of a test that give a variable a new value, whatever came before."""
    file, names = subject.file, names_of(subject.file)
    replaced, functions = file.fact(targets), file.nodes(dialect_of(file).functions)
    found = defaultdict(list)
    for step in layout_of(subject).steps:
        node = step.node
        in_body = step.stage is Stage.TEST and step.parent and step.parent.stage is not Stage.TEST
        always = not file.blocks_of(node) and not node.type.startswith(_CONDITIONAL)
        if in_body and always and not any(holds(node, function) for function in functions):
            uses = (use for use in names.used_in(node.byte_range) if replaced.get(use.node))
            bound = map(variable_of, names.bound_in(node.byte_range))
            for variable in {*bound, *(use.variable for use in uses)}:
                found[variable].append(node)
    for use in names.all:
        if use.variable in found and not _is_in_line(file, use, found[use.variable][0]):
            del found[use.variable]
    return dict(found)


def _is_in_line(file: ParsedFile, use: Use, renewal: Node) -> bool:
    """It is read where it stands: not by a callback, a helper or a hook."""
    body = renewal.parent or file.root
    between = (node.type for node in ancestors(use.node) if holds(body, node))
    return holds(body, use.node) and dialect_of(file).functions.isdisjoint(between)
