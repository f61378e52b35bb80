"""What each step reads, writes and calls, with the helpers that it names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from paredown.analysis import verbs
from paredown.analysis.assignments import renewals, targets
from paredown.analysis.graph import reachable
from paredown.analysis.layout import Phase, Step, extended_type, layout_of
from paredown.analysis.model import Binding, Call, Reach, Reference, Role, Variable
from paredown.analysis.names import names_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, between, covered_by, holds

Value = tuple[Variable, int]
"""A variable, and how often the test has given it a new value.

A helper's own variables have a negative number instead, which differs for each step that calls it.
"""

FIXTURES: Value = (Variable(None, b"<fixtures>"), 0)
"""One value stands for all that a test is handed or inherits, since any two may share state."""

_BEFORE_A_BARE_CALL = re.compile(rb"(?:(?:await|new|void|defer|go|let _ =|_ =)\s*)*")
_AFTER_A_BARE_CALL = re.compile(rb"(?:\s*\.await|[?;\s])*")


@dataclass
class Effects:
    writes: set[Value] = field(default_factory=set)
    """What it declares, assigns, or stores into."""
    reads: set[Value] = field(default_factory=set)
    shares: set[Value] = field(default_factory=set)
    """The objects among these, which another holder could change."""
    calls: list[Call] = field(default_factory=list)
    stores: list[Reference] = field(default_factory=list)
    """The first name of each thing that it assigns to."""
    stores_into: bool = False
    """Whether it assigns to a part of something, and not only to see that this is refused."""
    operates: bool = False
    """Whether it has an operator that may change its operand."""
    changes: bool = False
    """Whether, by its text alone, it could change what it shares."""
    likely_changes: bool = False
    """For a guess, which takes any checked call without arguments for a query."""
    checks: bool = False


class DefUse:
    """The effects of a subject's steps."""

    def __init__(self, subject: Subject, ignored: Sequence[Span]) -> None:
        """What is `ignored` counts as gone."""
        self._subject, self._file = subject, (file := subject.file)
        self._layout, self._semantics = layout_of(subject), semantics_of(file)
        self._names, self._tokens = names_of(file), tokens_of(file)
        self._is_ignored, self._is_ours = covered_by(ignored), covered_by(self._layout.territory)
        self._is_target = covered_by(_without_indexes(file, target) for target in targets(file))
        self._methods = {
            Variable.member(file.text_of(method.child_by_field_name("name"))): method
            for method in file.nodes(self._semantics.extensions)
            if extended_type(file, method) in self._layout.suites
        }
        self._renewals = subject.fact(renewals)
        self._effects: dict[Step, Effects] = {}
        self._declared: dict[Step, set[Value]] = {}
        self._helpers: dict[Binding, bool] = {}

    def of(self, step: Step) -> Effects:
        if step not in self._effects:
            self._effects[step] = self._work_out(step)
        return self._effects[step]

    def declared(self, step: Step) -> set[Value]:
        """The values that a step declares for code outside it."""
        if step not in self._declared:
            variables = [binding.variable for binding in self._bound_by(step)]
            variables += [name for name, method in self._methods.items() if method == step.node]
            if self._fills_namespace(step):
                undeclared = (use for use in self._names.references if not use.bindings)
                variables += (
                    u.variable
                    for u in undeclared
                    if not u.variable.is_member and not self._semantics.is_standard(self._file, u)
                )
            self._declared[step] = {self.value_at(name, step.spans[0][1]) for name in variables}
        return self._declared[step]

    def only_defines(self, step: Step) -> bool:
        """Whether it declares functions, types or imports, and runs no code of the file."""
        node, semantics = step.node, self._semantics
        if step.phase is not Phase.LOADING and node.type in semantics.executed_definitions:
            return False
        if self._fills_namespace(step):
            return True
        outer = [b for b in self._names.bound_in(node.byte_range) if self._is_outer(b, node)]
        inert = (self.is_code(binding) or binding.role is Role.IMPORT for binding in outer)
        return (
            bool(outer) and not step.is_open and all(inert)
        ) or node.type in semantics.extensions

    def _fills_namespace(self, step: Step) -> bool:
        is_outermost = step.parent is None and not step.is_open
        return is_outermost and self._semantics.defines_computed_names(self._file, step.node)

    def reach(self, call: Call) -> Reach:
        return self._semantics.reach(self._file, call)

    def is_query(self, call: Call) -> bool:
        """Whether a guess takes it for one that only reports on its receiver."""
        is_named_so = verbs.is_query(call.name) or self._semantics.queries.search(call.path)
        return bool(is_named_so) and not self._subject.strictness.keeps_the_slice

    def is_bare(self, call: Call) -> bool:
        """Whether nothing takes its result."""
        text, statement = self._file.text, self._file.statement_of(call.arguments)
        return bool(
            _BEFORE_A_BARE_CALL.fullmatch(text, statement.start_byte, call.span[0])
            and _AFTER_A_BARE_CALL.fullmatch(text, call.span[1], statement.end_byte)
            and not self._semantics.uses_outcome(self._file, statement)
        )

    def calls_a_helper(self, call: Call) -> bool:
        use = self._names.at.get(call.names[-1].start_byte) if call.names else None
        return bool(use and self.helpers(use))

    def helpers(self, use: Reference) -> list[Node]:
        """The code that a name stands for, if it is a function or a class of the test's own."""
        found = [binding.binder for binding in use.bindings if self._is_helper(binding)]
        if (method := self._methods.get(use.variable)) and not self._layout.is_on_the_path(method):
            found.append(method)
        return found

    def is_code(self, binding: Binding) -> bool:
        value = self._semantics.value_of(binding)
        is_function = value is not None and value.type in self._semantics.functions
        return is_function or (
            binding.role is Role.DEFINITION and binding.binder.type != "static_item"
        )

    def is_given(self, use: Reference) -> bool:
        """Whether it is a fixture, or a member that the file only inherits."""
        if use.bindings:
            last = use.bindings[-1]
            return last.role is Role.PARAMETER and self._semantics.is_injected(self._file, last)
        return use.variable.is_member and use.variable not in self._own_members

    @cached_property
    def _own_members(self) -> set[Variable]:
        stored = (use for use in self._names.references if self._is_replaced(use))
        return {*self._methods, *(use.variable for use in stored)}

    def is_read(self, value: Value, step: Step) -> bool:
        """Whether any code outside a step reads a value that the step gives."""
        variable, number = value
        outside = (at for at in self._uses.get(variable, ()) if not step.overlaps((at, at + 1)))
        return any(self.value_at(variable, at)[1] == number for at in outside)

    @cached_property
    def _uses(self) -> dict[Variable, list[int]]:
        found = defaultdict(list)
        for use in self._names.references:
            if not self._is_replaced(use):
                found[use.variable].append(use.start)
        return found

    def _is_replaced(self, use: Reference) -> bool:
        return use.variable.is_member and use.expression in targets(self._file)

    def _is_helper(self, binding: Binding) -> bool:
        if binding not in self._helpers:
            is_own = self.is_code(binding) and self._is_ours(binding.start)
            # An override in the class of another test does not run.
            is_own = is_own and not (
                binding.is_member and self._layout.is_other_test(binding.scope)
            )
            self._helpers[binding] = is_own and not self._layout.is_on_the_path(binding.binder)
        return self._helpers[binding]

    def _is_outer(self, binding: Binding, statement: Node) -> bool:
        """Whether the statement declares it for code outside, and not just once it is called."""
        if not binding.scope.parent:
            return True
        in_a_method = (
            binding.is_member
            and binding.role is Role.VALUE
            and any(
                node.type in self._semantics.functions
                for node in between(binding.binder, statement.parent or statement)
            )
        )
        return not holds(statement, binding.scope) and not in_a_method

    def _bound_by(self, step: Step) -> list[Binding]:
        inside = (binding for span in step.spans for binding in self._names.bound_in(span))
        if step.is_open:
            return list(inside)
        if self._layout.is_other_test(step.node):
            return [binding for binding in inside if self._is_outer(binding, step.node)]
        return [b for b in inside if not holds(step.node, b.scope) or not b.scope.parent]

    def _work_out(self, step: Step) -> Effects:
        effects = Effects(writes=set(self.declared(step)))
        for binding in self._bound_by(step):
            is_empty = binding.binder.byte_range == binding.node.byte_range
            if not is_empty and self._is_object(binding.text, (binding,)):
                effects.shares.add(self.value_at(binding.variable, step.spans[0][1]))
        for span in step.spans:
            self._note_code(effects, step, span)
        # A helper that is only mentioned does nothing, but what it names must still be there.
        in_helpers = (
            effects
            if self._may_run_helpers(step, effects)
            else Effects(set(), effects.reads, effects.shares)
        )
        for span in reachable(step.spans, self._helpers_in):
            if span not in step.spans and span != step.node.byte_range:
                self._note_code(in_helpers, step, span)
        self._note_changes(step, effects)
        return effects

    def _helpers_in(self, span: Span) -> list[Span]:
        uses = (use for use in self._names.used_in(span) if not self._is_ignored(use.start))
        return [node.byte_range for use in uses for node in self.helpers(use)]

    def _may_run_helpers(self, step: Step, own: Effects) -> bool:
        """Whether it calls one, hands one on, or reads a member that may be a property."""
        if any(self.calls_a_helper(c) or self.reach(c) is not Reach.NOTHING for c in own.calls):
            return True
        uses = (use for span in step.spans for use in self._names.used_in(span))
        tokens = self._tokens
        return any(
            use.variable.is_member or tokens.text(tokens.index(use.start) + 1) != b"."
            for use in uses
            if self.helpers(use)
        )

    def _note_code(self, effects: Effects, step: Step, span: Span) -> None:
        """Adds what the step's own text does, or that of a helper."""
        calls = [call for call in self._tokens.calls(span) if not self._is_ignored(call.span[0])]
        known = {name for c in calls if self.reach(c) is Reach.NOTHING for name in c.names}
        for binding in self._names.bound_in(span):
            if _is_within(binding.scope, span):
                effects.writes.add((binding.variable, -step.node.end_byte))
            elif (
                span not in step.spans and binding.role is Role.VALUE and not self.is_code(binding)
            ):
                effects.writes.add(self.value_at(binding.variable, step.node.start_byte))
        for use in self._names.used_in(span):
            if not self._is_ignored(use.start):
                self._note_use(effects, step, use, span, is_inert=use.node in known)
        effects.calls += calls
        effects.checks |= self.checks_in(span)
        effects.operates |= any(map(self._changes_operand, self._tokens.inside(span)))

    def checks_in(self, span: Span) -> bool:
        """Whether this very text can make the test fail by a check."""
        if any(token.type == "assert" for token in self._tokens.inside(span)):
            return True
        return any(self._semantics.checks.fullmatch(call.path) for call in self._tokens.calls(span))

    def _note_use(
        self, effects: Effects, step: Step, use: Reference, span: Span, is_inert: bool
    ) -> None:
        is_local = bool(use.bindings) and all(_is_within(b.scope, span) for b in use.bindings)
        if self._semantics.is_self(use):
            is_handed_over = not self._tokens.is_member(self._tokens.index(use.start) + 2)
            if is_handed_over and step.phase is not Phase.LOADING and span in step.spans:
                effects.shares.add(FIXTURES)
            return
        replaces = targets(self._file).get(use.node, False)
        at = step.node.end_byte if replaces else step.node.start_byte
        value = (use.variable, -step.node.end_byte) if is_local else self.value_at(use.variable, at)
        effects.reads.add(value)
        if replaces and use.bindings and not self._semantics.assigning_declares:
            declaration = self._file.statement_of(use.bindings[-1].binder)
            effects.reads.add(self.value_at(use.variable, declaration.end_byte))
        if self._is_target(use.start):
            effects.writes.add(value)
            effects.stores.append(use)
            is_refused = self._semantics.uses_outcome(self._file, self._file.statement_of(use.node))
            effects.stores_into |= not replaces and not (is_refused and not is_local)
            effects.changes |= not replaces
        if self._is_shared(use):
            effects.shares.add(value)
        if not is_local and not is_inert and self.is_given(use):
            effects.shares.add(FIXTURES)

    def _note_changes(self, step: Step, effects: Effects) -> None:
        """Adds what its calls could change. Only a guess trusts a query outside a check."""
        acting = [
            call
            for call in effects.calls
            if self.reach(call) is not Reach.NOTHING and not self.calls_a_helper(call)
            if not (effects.checks and self._only_builds_a_value(step, call))
        ]
        effects.changes |= effects.operates
        if not acting:
            effects.changes |= self._acts_without_a_call(step, effects)
        unsure = [call for call in acting if self.is_bare(call) or not self.is_query(call)]
        effects.likely_changes = effects.changes or any(
            not effects.checks
            or self.is_bare(call)
            or self._tokens.arguments(call)
            or verbs.is_command(call.name)
            for call in unsure
        )
        effects.changes |= bool(unsure if effects.checks else acting)

    def _only_builds_a_value(self, step: Step, call: Call) -> bool:
        """Whether it is a constructor in the step's own text, and is handed no object."""
        if call.on_result or not self._semantics.constructors.fullmatch(call.path):
            return False
        uses = self._names.used_in(call.span)
        is_handed = (
            self._is_shared(use) or self.is_given(use) or self.helpers(use) for use in uses
        )
        return step.overlaps(call.span) and not any(is_handed)

    def _acts_without_a_call(self, step: Step, effects: Effects) -> bool:
        if step.node.type in self._semantics.executed_definitions:
            return True
        # An expression that stands alone can only be there for an effect.
        return not (step.is_open or effects.calls or effects.writes or effects.checks)

    def _is_shared(self, use: Reference) -> bool:
        if use.bindings:
            return self._is_object(use.text, use.bindings)
        after = self._tokens.text(self._tokens.index(use.start) + 1)
        if use.variable.is_member:
            return after != b"(" or use.variable in self._methods
        is_instance = use.text[:1].islower() and not self._semantics.handles.fullmatch(use.text)
        return is_instance and after in (b".", b"$", b"->", b"[")

    def _is_object(self, text: bytes, bindings: Sequence[Binding]) -> bool:
        is_given = bindings[-1].role is Role.PARAMETER or text in (b"err", b"assert", b"require")
        is_handle = is_given and self._semantics.handles.fullmatch(text)
        return not is_handle and not all(map(self._is_fixed, bindings))

    def _is_fixed(self, binding: Binding) -> bool:
        """Whether only an assignment can change what it stands for."""
        value = self._semantics.value_of(binding)
        if binding.role is Role.IMPORT:
            return True
        if self.is_code(binding):  # a class that a test defines may hold state
            is_function = value is not None or binding.binder.type in self._semantics.functions
            return is_function or not self._layout.test_around(binding.scope)
        if value and self._semantics.copies_arguments:
            calls, uses = (
                self._tokens.calls(value.byte_range),
                self._names.used_in(value.byte_range),
            )
            is_inert = all(self.reach(call) is Reach.NOTHING for call in calls)
            return is_inert and not any(use.bindings for use in uses)
        is_constant = value is not None and self._semantics.is_constant(value)
        return is_constant and binding.text not in self._borrowed

    @cached_property
    def _borrowed(self) -> set[bytes]:
        """The names whose address is taken."""
        return set(re.findall(rb"&(?:mut )?(\w+)", self._file.text))

    def _changes_operand(self, token: Node) -> bool:
        if token.is_named or not self._semantics.changes_operand(self._file, token):
            return False
        parent = token.parent
        is_statement = parent is None or parent.type.endswith("_statement")
        return is_statement or not self._tokens.calls((parent or token).byte_range)

    def value_at(self, variable: Variable, offset: int) -> Value:
        return variable, sum(node.end_byte <= offset for node in self._renewals.get(variable, ()))


def _is_within(scope: Node, span: Span) -> bool:
    return span[0] <= scope.start_byte and scope.end_byte <= span[1] and scope.parent is not None


def _without_indexes(file: ParsedFile, target: Node) -> Span:
    """Of `a.b[c]`, only `a.b` is stored into."""
    bracket = file.text.find(b"[", target.start_byte, target.end_byte)
    is_indexed = bracket > target.start_byte and "pattern" not in target.type
    return target.start_byte, bracket if is_indexed else target.end_byte
