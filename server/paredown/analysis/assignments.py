"""What a file assigns to, and where a variable of a test gets a wholly new value."""

from collections import defaultdict
from itertools import islice

from tree_sitter import Node

from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.model import Reference, Variable
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.syntax.parsed import ParsedFile, ancestors, between, descendants, holds

_CONDITIONAL = ("if_", "for_", "while_", "enhanced_for", "switch_")


def targets(file: ParsedFile) -> dict[Node, bool]:
    """Each thing that is assigned to, and whether it gets a wholly new value."""
    return file.fact(_targets)


def _targets(file: ParsedFile) -> dict[Node, bool]:
    semantics, found = semantics_of(file), {}
    for node in file.nodes(semantics.assignments):
        operator = file.text_of(node.child_by_field_name("operator") or node.children[1])
        if left := semantics.assigned(file, node):
            for target in left.named_children if left.type.endswith("_list") else [left]:
                found[target] = operator in (b"=", b"<-") and target.type == "identifier"
    return found


def renewals(subject: Subject) -> dict[Variable, list[Node]]:
    """The statements of a test that give a variable a new value, whatever came before."""
    file, names, found = subject.file, names_of(subject.file), defaultdict(list)
    bodies: dict[Variable, Node] = {}
    for step in layout_of(subject).steps:
        if body := _body_that_always_runs(file, step):
            span = step.node.byte_range
            assigned = (use for use in names.used_in(span) if targets(file).get(use.node))
            bound = (
                b
                for b in names.bound_in(span)
                if step.node in (b.binder, *islice(ancestors(b.binder), 2))
            )
            for variable in {*(b.variable for b in bound), *(use.variable for use in assigned)}:
                if not variable.is_member:
                    found[variable].append(step.node)
                    bodies.setdefault(variable, body)
    for use in names.references:
        if use.variable in found and not _is_in_line(file, use, bodies[use.variable]):
            del found[use.variable]
    return dict(found)


def _body_that_always_runs(file: ParsedFile, step: Step) -> Node | None:
    """The test's body, if the step is a simple statement that runs once whenever that does."""
    semantics, node, outer = semantics_of(file), step.node, step
    while outer.parent and outer.parent.node.type in semantics.always_runs:
        outer = outer.parent
    if step.phase is not Phase.TEST or not outer.parent or outer.parent.phase is Phase.TEST:
        return None
    is_simple = not file.blocks_of(node) and not node.type.startswith(_CONDITIONAL)
    has_function = any(inner.type in semantics.functions for inner in descendants(node))
    return outer.node.parent if is_simple and not has_function else None


def _is_in_line(file: ParsedFile, use: Reference, body: Node) -> bool:
    """Whether it is read where it stands: not by a callback, a helper or a hook."""
    around = (node.type for node in between(use.node, body))
    return holds(body, use.node) and semantics_of(file).functions.isdisjoint(around)
