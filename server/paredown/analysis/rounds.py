"""Whether the rounds of a loop need each other, and whether one can stand without the loop."""

import re
from collections.abc import Callable

from tree_sitter import Node

from paredown.analysis import verbs
from paredown.analysis.cases import unsettled_tables
from paredown.analysis.layout import Step, layout_of
from paredown.analysis.model import Variable
from paredown.analysis.names import names_of
from paredown.analysis.observations import Effect
from paredown.analysis.semantics import semantics_of
from paredown.analysis.slice import flow_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, holds

_HIDDEN = {Effect.READS_HIDDEN, Effect.WRITES_HIDDEN}
_JUMP = re.compile(rb"(?:break|continue)\b")


def body_to_unroll(file: ParsedFile, loop: Node) -> Node | None:
    """A loop's body, if it can stand in the loop's place: there is no `else`, and no jump."""
    blocks, tokens = file.blocks_of(loop), tokens_of(file).inside(loop.byte_range)
    if len(blocks) != 1 or not file.items(blocks[0]) or file.indent(loop.start_byte) is None:
        return None
    jumps = any(token.type == "next" or _JUMP.match(file.text_of(token)) for token in tokens)
    return None if jumps else blocks[0]


def rounds_are_independent(subject: Subject, loop: Node) -> bool:
    """Whether one round does the same without the rounds before it."""
    file, flow = subject.file, flow_of(subject)
    if not semantics_of(file).is_loop(file, loop):
        return True
    kept = [step for step in layout_of(subject).steps if step in flow.kept]
    inside = [step for step in kept if holds(loop, step.node)]
    if not inside or any(flow.questions.conduct.of(step) & _HIDDEN for step in inside):
        return False
    renewed: set[Variable] = set()

    def is_per_round(variable: Variable) -> bool:
        return variable in renewed or bool(variable.scope and holds(loop, variable.scope))

    for step in inside:
        effects = flow.def_use.of(step)
        if _runs_in_every_round(subject, step, loop):
            renewed |= {
                v for v, _ in flow.def_use.declared(step) - effects.reads if not v.is_member
            }
        changed = effects.shares if effects.changes and not step.is_open else set()
        if not all(is_per_round(v) for v, number in effects.writes | changed if number >= 0):
            return False
        if step.node != loop and _may_leave_something(subject, step, is_per_round):
            return False
    later = (step for step in kept if step.node.start_byte >= loop.end_byte)
    return not any(v in renewed for step in later for v, _ in flow.def_use.of(step).reads)


def _runs_in_every_round(subject: Subject, step: Step, loop: Node) -> bool:
    outer = step.parent
    while outer and outer.node.type in semantics_of(subject.file).always_runs:
        outer = outer.parent
    return step.node == loop or (outer is not None and outer.node == loop)


def _may_leave_something(
    subject: Subject, step: Step, is_per_round: Callable[[Variable], bool]
) -> bool:
    """Whether it calls other code for an effect, or for an answer that only state could vary."""
    flow, names = flow_of(subject), names_of(subject.file)
    declaring = {declared.node for declared in layout_of(subject).path}
    for call in filter(flow.hidden.is_foreign, flow.def_use.of(step).calls):
        if call.arguments.parent in declaring:
            continue
        is_bare = flow.def_use.is_bare(call) and step not in flow.failing
        if is_bare or (verbs.is_command(call.name) and not flow.questions.conduct.is_watched(step)):
            return True
        varies = any(is_per_round(use.variable) for use in names.used_in(call.span))
        builds = flow.def_use.declared(step) and tokens_of(subject.file).arguments(call)
        if step.overlaps(call.span) and not (varies or builds or flow.hidden.constructs(call)):
            return True
    return False


def independent_cases(subject: Subject) -> list[Span]:
    """Rows and calls that each make a case. Any may go, but what is left must stay as it is."""
    tables = (t for t in unsettled_tables(subject) if rounds_are_independent(subject, t.generator))
    rows = [row for table in tables for row in table.rows]
    return rows + [step.node.byte_range for step in flow_of(subject).callers]
