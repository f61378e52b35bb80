"""Which statements could act on a failure through state that is named in neither place."""

import re
from functools import cached_property

from tree_sitter import Node

from paredown.syntax.focus import Deed, Subject
from paredown.syntax.parsed import covered_by, descendants, within
from paredown.syntax.python import shapes
from paredown.syntax.python.expectation import expectation
from paredown.syntax.python.names import names_of
from paredown.syntax.python.shapes import FUNCTION, field
from paredown.syntax.python.steps import FIXTURES, Step, Target, Values, strings_in

_JUMPS = frozenset({"return_statement", "raise_statement", "break_statement", "continue_statement"})
_DECLARATIONS = frozenset({"global_statement", "nonlocal_statement", "yield"})
_SCOPED = re.compile(rb"(?:.*\.)?patch(?:\.\w+)?")
_OBSERVING = re.compile(
    rb"\b(?:cap(?:sys|fd|log)\w*|recwarn|catch_warnings|assertLogs|redirect_std\w+|tmp_path|tmpdir"
    rb"|mailoutbox|patch|monkeypatch|mocker)\b|\b(?:os|sys)\."
)


class HiddenState:
    def __init__(
        self, subject: Subject, values: Values, steps: list[Step], direct: list[Step]
    ) -> None:
        """`direct` are the steps that fail, and those that feed them by name."""
        self._subject, self._file, self._values = subject, subject.file, values
        self._steps, self._direct = steps, direct

    def may_change(self, step: Step) -> bool:
        deed = Deed.RUNS_PROJECT if self._is_seen else Deed.USES_HIDDEN_STATE
        return self._subject.did(deed, step.span) or self._seems_to_reach(step)

    @cached_property
    def _is_seen(self) -> bool:
        """It is if the failure runs none of the project: its values must come from somewhere."""
        did, spans = self._subject.did, [step.span for step in self._direct]
        return not any(did(Deed.RUNS_PROJECT, span) for span in spans) or any(
            did(Deed.USES_HIDDEN_STATE, span) or _OBSERVING.search(self._file.text, *span)
            for span in spans
        )

    def _seems_to_reach(self, step: Step) -> bool:
        """By its text."""
        file, values, node = self._file, self._values, step.node
        if node.type == FUNCTION:
            return False
        inner = [n.type for n in descendants(node) if within(n.byte_range, step.span)]
        if node.type != "decorated_definition" and set(inner) & (_JUMPS | _DECLARATIONS):
            return node.type != shapes.CLASS
        if values.writes_outward(step) or any(map(self._may_be_shared, step.stores)):
            return True
        bound = [name for name in names_of(file).inside(step.span) if name.binds]
        unused = bool(bound) and not any(map(values.is_used, bound))
        if node.type == "decorated_definition" or (unused and bound[0].is_member):
            return True
        if node.type == shapes.CLASS or node.type in shapes.IMPORTS:
            return not values.is_used(bound[0]) if bound else True
        return any(self._call_reaches(step, call, unused) for call in step.calls)

    def _may_be_shared(self, target: Node) -> bool:
        """What a fixture or `getcontext()` gave may be shared. What `Cart()` made is not."""
        file, root = self._file, self._values.root(target)
        makers = [step.node for step in self._steps if root and self._values.of(root) in step.binds]
        made = (field(maker, "right") for maker in makers)
        return not makers or any(
            not shapes.constructs(file, v) and shapes.root_of(v).type == "identifier" for v in made
        )

    def _call_reaches(self, step: Step, call: Node, unused: bool) -> bool:
        file, values = self._file, self._values
        name = shapes.callee(file, call)
        checked = shapes.is_check(file, step.node) or self._repeats_failing_helper(step)
        managed = call in shapes.contexts(file, step.node)
        if managed and _SCOPED.fullmatch(name):
            return False
        for_effect = not checked and (
            unused or managed or step.node.type == "try_statement" or shapes.is_bare(file, call)
        )
        if values.target(call) is Target.OPERANDS:
            return for_effect and self._acts_on_foreign_object(call)
        if for_effect:
            return True

        reaching = [c for s in self._direct for c in s.calls if values.target(c) is Target.ANYTHING]
        functions = [c for c in reaching if not shapes.constructs(file, c)]
        if any(not shapes.arguments_of(file, c) for c in functions):
            return True  # with no arguments, it can only be reading such state
        if twins := [c for c in reaching if shapes.callee(file, c) == name]:
            return any(file.text_of(c) == file.text_of(call) for c in twins if c in functions)
        if any(strings_in(file, call) & strings_in(file, c) for c in functions):
            return True
        if self._reads_foreign_object():
            return True
        exposed = functions or any(FIXTURES in other.shares for other in self._direct)
        return bool(exposed) and not checked and not shapes.constructs(file, call)

    def _repeats_failing_helper(self, step: Step) -> bool:
        """`check("a")` before a failing `check("b")` is an earlier assertion."""
        call, failing = shapes.bare_call(step.node), self._subject.failing
        if not call or len(failing) < 2 or not shapes.is_check(self._file, failing[-1]):
            return False
        return shapes.callee(self._file, call) == shapes.callee(self._file, failing[0])

    def _acts_on_foreign_object(self, call: Node) -> bool:
        """`plugin.register()` may reach far. A second cart that is filled and checked will not."""
        file, values = self._file, self._values
        root = values.root(call)
        if root is None or not values.is_own(root):
            return False
        value = values.of(root)
        makers = [step for step in self._steps if value in step.binds]
        made_by = {
            shapes.callee(file, c)
            for step in makers
            for c in step.calls
            if values.target(c) is Target.ANYTHING
        }
        if makers and not made_by and all(step.shares <= step.binds for step in makers):
            return False
        checked = any(value in s.reads and shapes.is_check(file, s.node) for s in self._steps)
        in_flow = {shapes.callee(file, c) for step in self._direct for c in step.calls}
        return not (checked and made_by and made_by <= in_flow)

    def _reads_foreign_object(self) -> bool:
        """As in `assert "a" in REGISTRY`, or `len(app.handlers)`."""
        file, is_expected = self._file, covered_by(expectation(self._subject))
        called = covered_by(field(c, "function").byte_range for s in self._direct for c in s.calls)
        return any(
            self._values.is_foreign(name) and not name.is_member
            for step in self._direct
            for name in names_of(file).inside(step.span)
            if not name.binds and not called(name.start) and not is_expected(name.start)
        )
