"""What a step reads, writes and calls, with the helpers that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.focus import Subject
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ancestors, covered_by, within
from paredown.syntax.testcode.assignments import renewals, targets
from paredown.syntax.testcode.bindings import Binding
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.layout import Step, extended_type, holds, layout_of
from paredown.syntax.testcode.names import SELVES, Use, Variable, names_of, variable_of
from paredown.syntax.testcode.tokens import Call, tokens_of
from paredown.syntax.testcode.verbs import asks

Value = tuple[Variable, int]
"""A variable, and how often the test has given it a new value.

A helper's own variables have a negative number instead, which differs for each step that calls it.
"""

HANDLE = re.compile(rb"t|tb|ctx|context|done|err|assert|require|expect|console|jest|vi")
_CHANGERS = (b"delete", b"<-", b"&", b"await", b"yield")
_CONSTANTS = re.compile(r"(?:\w+_)?string|number|int|float|decimal|true|false|bool|char|rune")
_UNARY = kinds("unary_expression reference_expression await_expression token_tree")


@dataclass
class Deeds:
    writes: set[Value] = field(default_factory=set)
    """What it declares, assigns, or stores into."""
    reads: set[Value] = field(default_factory=set)
    shares: set[Value] = field(default_factory=set)
    """The objects among these, which another holder could change."""
    calls: list[Call] = field(default_factory=list)
    stores: list[Use] = field(default_factory=list)
    """The first name of each thing that it assigns to."""
    changes: bool = False
    """Whether it could change what it shares."""
    checks: bool = False


class Values:
    def __init__(self, subject: Subject, ignored: Sequence[Span]) -> None:
        """What is `ignored` counts as gone."""
        self._file = file = subject.file
        self._layout, self._dialect = layout_of(subject), dialect_of(file)
        self._names, self._tokens = names_of(file), tokens_of(file)
        self._is_ignored, self._is_ours = covered_by(ignored), covered_by(self._layout.territory)
        self._targets = file.fact(targets)
        self._is_target = covered_by(target.byte_range for target in self._targets)
        self._methods = {
            Variable(None, b"." + file.text_of(method.child_by_field_name("name"))): method
            for method in file.nodes(self._dialect.extensions)
            if extended_type(file, method) in self._layout.suites
        }
        self._renewals = renewals(subject)
        self._deeds: dict[Step, Deeds] = {}
        self._declared: dict[Step, set[Value]] = {}

    def of(self, step: Step) -> Deeds:
        if step not in self._deeds:
            self._deeds[step] = self._work_out(step)
        return self._deeds[step]

    def declared(self, step: Step) -> set[Value]:
        if step not in self._declared:
            variables = [variable_of(binding) for binding in self._bound_by(step)]
            variables += [name for name, method in self._methods.items() if method == step.node]
            self._declared[step] = {self._value(name, step.node.end_byte) for name in variables}
        return self._declared[step]

    def _bound_by(self, step: Step) -> list[Binding]:
        inside = (binding for span in step.spans for binding in self._names.bound_in(span))
        return [
            b for b in inside if step.is_open or not holds(step.node, b.scope) or not b.scope.parent
        ]

    def is_check(self, call: Call) -> bool:
        return bool(self._dialect.checks.fullmatch(call.path))

    def is_inert(self, call: Call) -> bool:
        return bool(self._dialect.inert.fullmatch(call.path))

    def is_bare(self, call: Call) -> bool:
        """Nothing takes its result."""
        statement, (start, end) = self._file.statement_of(call.arguments), call.span
        before = self._file.text[statement.start_byte : start].strip()
        after = self._file.text[end : statement.end_byte].strip()
        block = statement.parent
        is_last = bool(block and block.parent and self._file.items(block)[-1] == statement)
        is_result = is_last and not after and self._dialect.gives_last_value
        is_result = is_result and any(
            n.type in self._dialect.functions for n in ancestors(statement)
        )
        alone = re.fullmatch(rb"(?:(?:await|new|void|defer|go|let _ =|_ =)\s*)*", before)
        return bool(alone and re.fullmatch(rb"(?:\s*\.await|[?;])*", after)) and not is_result

    def helper(self, use: Use) -> list[Node]:
        """The code that a name stands for, if it is a function or a class of the test's own."""
        found = [
            b.binder for b in use.bindings if self.is_code(b) and self._is_ours(b.node.start_byte)
        ]
        found += [self._methods[use.variable]] if use.variable in self._methods else []
        return [n for n in found if not any(holds(n, test.node) for test in self._layout.running)]

    def is_code(self, binding: Binding) -> bool:
        value = value_of(binding)
        is_function = value is not None and value.type in self._dialect.functions
        return is_function or (
            binding.role is Role.DEFINITION and binding.binder.type != "static_item"
        )

    def _work_out(self, step: Step) -> Deeds:
        deeds = Deeds(writes=set(self.declared(step)))
        for binding in self._bound_by(step):
            is_empty = binding.binder.byte_range == binding.node.byte_range
            if not is_empty and self._is_object(binding.text, (binding,)):
                deeds.shares.add(self._value(variable_of(binding), step.node.end_byte))
        pending, followed = list(step.spans), {step.node}
        while pending:
            span = pending.pop()
            for binding in self._names.bound_in(span):
                if self._is_local(binding.scope, span):
                    deeds.writes.add((variable_of(binding), -step.node.end_byte))
            for use in self._names.used_in(span):
                is_self = use.variable.text in SELVES or any(map(self._names.is_self, use.bindings))
                if not self._is_ignored(use.start) and not is_self:
                    self._note(deeds, step, use, self._is_local(use.variable.scope, span))
                    helpers = [node for node in self.helper(use) if node not in followed]
                    followed.update(helpers)
                    pending += [node.byte_range for node in helpers]
            deeds.calls += [c for c in self._tokens.calls(span) if not self._is_ignored(c.span[0])]
            deeds.changes |= any(map(self._takes_hold, self._tokens.inside(span)))
        deeds.checks = any(map(self.is_check, deeds.calls))
        deeds.changes |= not all(map(self._only_looks, deeds.calls))
        return deeds

    def _is_local(self, scope: Node | None, span: Span) -> bool:
        return bool(scope and scope.parent and within(scope.byte_range, span))

    def _note(self, deeds: Deeds, step: Step, use: Use, is_local: bool) -> None:
        replaces = self._targets.get(use.node, False)
        at = step.node.end_byte if replaces else step.node.start_byte
        value = (use.variable, -step.node.end_byte) if is_local else self._value(use.variable, at)
        deeds.reads.add(value)
        if replaces and use.bindings and not self._dialect.assigning_declares:
            declared = use.bindings[-1].binder
            deeds.reads.add(self._value(use.variable, self._file.statement_of(declared).end_byte))
        if self._is_target(use.start):
            deeds.writes.add(value)
            deeds.stores.append(use)
            deeds.changes |= not replaces
        if self._is_shared(use):
            deeds.shares.add(value)

    def _is_shared(self, use: Use) -> bool:
        if use.bindings:
            return self._is_object(use.variable.text, use.bindings)
        text, after = use.variable.text, self._tokens.text(self._tokens.index(use.start) + 1)
        if text.startswith(b"."):
            return after != b"(" or use.variable in self._methods
        is_instance = text[:1].islower()
        return is_instance and after in (b".", b"$", b"->", b"[") and not HANDLE.fullmatch(text)

    def _is_object(self, text: bytes, bindings: Sequence[Binding]) -> bool:
        is_given = bindings[-1].role is Role.PARAMETER or text in (b"err", b"assert", b"require")
        return not (is_given and HANDLE.fullmatch(text)) and not all(map(self._is_fixed, bindings))

    def _is_fixed(self, binding: Binding) -> bool:
        """Only an assignment can change what it stands for."""
        value = value_of(binding)
        if binding.role is Role.IMPORT or self.is_code(binding):
            return True
        if value and self._dialect.copies_arguments:
            uses = self._names.used_in(value.byte_range)
            return all(map(self.is_inert, self._tokens.calls(value.byte_range))) and not any(
                use.bindings for use in uses
            )
        is_constant = value is not None and bool(_CONSTANTS.match(value.type))
        return is_constant and not re.search(
            rb"&(?:mut )?%b\b" % re.escape(binding.text), self._file.text
        )

    def _only_looks(self, call: Call) -> bool:
        if self.is_check(call) or self.is_inert(call):
            return True
        use = self._names.at.get(call.names[-1].start_byte) if call.names else None
        if use and self.helper(use):
            return True  # its own calls are listed
        return asks(call.name, bool(self._tokens.arguments(call))) and not self.is_bare(call)

    def _takes_hold(self, token: Node) -> bool:
        """`&x`, `delete x.y`, `<-x` and `await x` can change a value without a call."""
        if self._file.text_of(token) not in _CHANGERS or not token.parent:
            return False
        lends = self._file.language.name == "rust" and token.type == "&"
        if lends and self._tokens.text(self._tokens.index(token.end_byte)) != b"mut":
            return False
        return token.parent.type in _UNARY and not self._tokens.calls(token.parent.byte_range)

    def _value(self, variable: Variable, offset: int) -> Value:
        return variable, sum(node.end_byte <= offset for node in self._renewals.get(variable, ()))


def value_of(binding: Binding) -> Node | None:
    """What a declaration of one name gives it."""
    binder = binding.binder
    if binder == binding.scope or binder.type in ("range_clause", "for_statement"):
        return None
    value = next(filter(None, map(binder.child_by_field_name, ("value", "right", "rhs"))), None)
    if value and value.type == "expression_list":
        return value.named_children[0] if value.named_child_count == 1 else None
    return value
