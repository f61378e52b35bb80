"""What could bear on a failure: the slice, and without a baseline, the guard.

No run of the buggy code can tell "irrelevant" from "should have had an effect". So a statement
stays if it could reach the failing one: through a value that they share, or through state that
neither of them names (effects.py). When unsure, it stays.
"""

import re
from collections.abc import Iterable
from enum import Enum
from functools import cached_property

from tree_sitter import Node

from paredown.syntax.focus import Subject
from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ancestors, overlap
from paredown.syntax.testcode.cases import is_loop
from paredown.syntax.testcode.deeds import Value, Values
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.effects import Effects
from paredown.syntax.testcode.layout import Stage, Step, extended_type, holds, layout_of
from paredown.syntax.testcode.names import Variable, names_of
from paredown.syntax.testcode.protection import counted_snapshots, other_rows, tables
from paredown.syntax.testcode.unused import may_be_used_unnamed

_COUNTS_ON_FINISHING = re.compile(
    rb"should_panic|\(\s*expected\s*=|expect\.(?:assertions|hasAssertions)|\.plan\(|recover\(\)"
    rb"|// (?:Unordered o|O)utput:|EXPECT(?:\(\)|_CALL)|AssertExpectations|verifyNoMore|\.times\("
    rb"|Mockito(?:Extension|JUnit)|(?:thrown|[eE]xception\w*|expected\w*)\.expect|\.fail(?:s|ing)\b"
)
_FINISHES = re.compile(rb"\b(?:done|resolve|reject|callback|cb|t\.end|\w+\.Done)\b(?!\w*\s*:)")


class Caution(Enum):
    SLICE = "all of the test and its hooks, and what they need"
    FLOW = "all that could bear on the failure"
    VALUES = "as FLOW, but within the test only what is linked to it by name"


class Flow:
    def __init__(self, subject: Subject, caution: Caution) -> None:
        self._subject, self._file, self._caution = subject, subject.file, caution
        self._layout, self._dialect = layout_of(subject), dialect_of(subject.file)
        self.values = subject.fact(_values)
        self.failing = [
            step
            for step in self._layout.steps
            for head in map(self._file.header, subject.failing)
            if any(overlap(head, span) for span in step.spans)
        ]
        self.kept: set[Step] = set()
        self.read: set[Value] = set()
        self._steps = [step for step in self._layout.steps if not self._is_other_test(step)]
        self._earlier = self._steps_that_can_run_first()
        self._keep([*self.failing, *filter(self._is_root, self._layout.steps)])
        self._follow_values()
        self.effects = Effects(subject, self.values, [s for s in self._steps if s in self.kept])
        self._keep([step for step in self._earlier if self._is_there_for_its_effect(step)])
        self._follow_values()
        self._keep(filter(self._cleans_up, self._steps))
        self._follow_values()

    def free(self) -> list[Step]:
        """The outermost steps without which the test still passes on correct code."""
        steps = (step for step in self._layout.steps if step not in self.kept)
        return [step for step in steps if step.parent is None or step.parent in self.kept]

    @cached_property
    def callers(self) -> list[Step]:
        """The statements that call the helper in which the target is declared."""
        names, running = names_of(self._file), self._layout.running
        makers = {
            binding
            for binding in names.bindings
            if self.values.is_code(binding) and not self._dialect.compiled
            if any(holds(binding.binder, test.node) for test in running)
        }
        return [
            step
            for step in self._layout.steps
            if step.stage is Stage.LOADING and not step.is_open
            if any(makers.intersection(use.bindings) for use in names.used_in(step.node.byte_range))
        ]

    def _keep(self, steps: Iterable[Step]) -> None:
        for step in steps:
            outer: Step | None = step
            while outer:
                self.kept.add(outer)
                outer = outer.parent

    def _follow_values(self) -> None:
        """Keep what gives a value that is read, or could change one that is shared."""
        of, shared = self.values.of, set[Value]()
        earlier = {step for step in self._earlier if not self._only_defines(step)}
        while True:
            self.read.update(*(of(step).reads for step in self.kept))
            shared.update(*(of(s).shares for s in self.kept if s.stage is not Stage.TEAR_DOWN))
            holders = (of(step) for step in earlier if of(step).shares & shared)
            aliases = {value for deeds in holders for value in deeds.writes & deeds.shares} - shared
            shared |= aliases
            more = [
                step
                for step in self._layout.steps
                if step not in self.kept and self._is_needed(step, step in earlier, shared)
            ]
            if not more and not aliases:
                return
            self._keep(more)

    def _is_needed(self, step: Step, acts_earlier: bool, shared: set[Value]) -> bool:
        if self.values.declared(step) & self.read:
            only_assigns = self._dialect.assigning_declares and step.stage is Stage.TEST
            return not only_assigns or step in self._earlier
        if (name := extended_type(self._file, step.node)) and self._is_extension(step):
            owners = [
                b
                for b in names_of(self._file).bindings
                if b.text == name and b.role is Role.DEFINITION
            ]
            method = self._file.text_of(step.node.child_by_field_name("name"))
            if not owners and method[:1].islower() and method not in self._subject.wanted:
                return any(
                    re.search(rb"\.%b\b" % method, self._file.text_of(s.node)) for s in self.kept
                )
            return not owners or any((Variable(b.scope, name), 0) in self.read for b in owners)
        if not acts_earlier:
            return False
        deeds = self.values.of(step)
        return bool(deeds.writes & self.read or (deeds.changes and deeds.shares & shared))

    def _is_extension(self, step: Step) -> bool:
        """A method that stays for as long as its type does. A suite's own ones go by name."""
        used = {use.variable for use in names_of(self._file).all}
        by_name = any(variable in used for variable, _ in self.values.declared(step))
        return not by_name and not step.is_open and not self._is_other_test(step)

    def _only_defines(self, step: Step) -> bool:
        bound = names_of(self._file).bound_in(step.node.byte_range)
        outer = [binding for binding in bound if not holds(step.node, binding.scope)]
        inert = (self.values.is_code(b) or b.role is Role.IMPORT for b in outer)
        return (bool(outer) and all(inert)) or step.node.type in self._dialect.extensions

    def _is_other_test(self, step: Step) -> bool:
        if step.stage is not Stage.LOADING or step.is_open:
            return False
        if self._layout.is_other_test(step.node):
            return True
        uses = names_of(self._file).used_in(step.node.byte_range)[:1]
        helpers = [node for use in uses for node in self.values.helper(use)]
        return not self.values.declared(step) and any(map(self._layout.is_other_test, helpers))

    def _is_root(self, step: Step) -> bool:
        """Needed, though nothing may name it."""
        file, node, subject = self._file, step.node, self._subject
        declared = {variable.text for variable, _ in self.values.declared(step)}
        protected = [*kept_spans(file), *counted_snapshots(subject)]
        if any(overlap(span, part) for span in protected for part in step.spans):
            return True
        if step.stage is Stage.TEST:
            return self._runs_whole(step) or self._ends_the_test(step)
        if step.stage is not Stage.LOADING:
            is_whole = (
                self._caution is Caution.SLICE or self._counts_on_finishing or not self.failing
            )
            return is_whole or not (
                step.is_open or (step.parent and step.parent.stage is step.stage)
            )
        if any(holds(node, d.node) for d in self._layout.path) or step in self.callers:
            return True
        imports = any(b.role is Role.IMPORT for b in names_of(file).bound_in(node.byte_range))
        if declared & subject.wanted and not imports:
            return True
        if step.is_open or self._is_other_test(step) or node.type in self._dialect.extensions:
            return False
        if self._dialect.framework_uses.match(file.text, *step.spans[0]):
            return True
        if imports:
            return any(
                may_be_used_unnamed(file, b) for b in names_of(file).bound_in(node.byte_range)
            )
        deeds = self.values.of(step)
        return not declared and (self._dialect.compiled or not (deeds.calls or deeds.stores))

    def _runs_whole(self, step: Step) -> bool:
        """A test that does not fail at a statement of its own, or only passes by finishing."""
        test = next(test.node for test in self._layout.running if holds(test.node, step.node))
        fails_here = any(f.stage is Stage.TEST and holds(test, f.node) for f in self.failing)
        return self._caution is Caution.SLICE or not fails_here or self._counts_on_finishing

    def _ends_the_test(self, step: Step) -> bool:
        text, block = self._file.text_of(step.node), step.node.parent
        if not self._dialect.compiled or not block or self._file.items(block)[-1] != step.node:
            finishes = _FINISHES.search(text) and not re.search(rb"Promise\.re|=>|function", text)
            return bool(finishes) and not step.is_open
        is_result = self._dialect.gives_last_value and text.startswith((b"Ok(", b"Some("))
        return is_result or text.startswith(b"return") or bool(_FINISHES.search(text))

    @cached_property
    def _counts_on_finishing(self) -> bool:
        steps = [s for s in self._steps if s.stage is not Stage.LOADING or s.is_open]
        spans = [
            *(span for s in steps for span in s.spans),
            *(t.node.byte_range for t in self._layout.running),
        ]
        verifies = any(s.stage is Stage.TEAR_DOWN and self.values.of(s).checks for s in steps)
        return verifies or any(
            _COUNTS_ON_FINISHING.search(self._file.text, *span) for span in spans
        )

    def _steps_that_can_run_first(self) -> list[Step]:
        """One that stands after the failure must pass on correct code, so all before it counts."""
        first = set(filter(self._can_run_first, self._steps))
        last = max((s.node.start_byte for s in first if s.stage is Stage.TEST), default=0)
        return [
            step
            for step in self._steps
            if step in first or (step.stage is Stage.TEST and step.node.start_byte < last)
        ]

    def _can_run_first(self, step: Step) -> bool:
        if step.stage is Stage.TEAR_DOWN:
            return any(failing.stage is Stage.TEAR_DOWN for failing in self.failing)
        tests = [d.node for d in self._layout.path if d.is_test and holds(d.node, step.node)]
        failing = [node for node in self._subject.failing if tests and holds(tests[0], node)]
        if not failing or step.node.start_byte < max(node.end_byte for node in failing):
            return True
        if self.values.of(step).checks and not self.values.of(step).changes:
            return False
        around = [node for node in ancestors(failing[-1]) if holds(tests[0], node)]
        return any(self._may_run_later(node, step) for node in around)

    def _may_run_later(self, around: Node, step: Step) -> bool:
        """Whether what is around the failure lets it come after a later step."""
        if is_loop(self._file, around):
            if around in self._with_one_round:
                return False
            deeds = self.values.of(step)
            scopes = [variable.scope for variable, _ in deeds.shares | deeds.writes]
            ends_with_its_round = scopes and all(s and holds(around, s) for s in scopes)
            return holds(around, step.node) and not ends_with_its_round
        if around.type not in self._dialect.functions or holds(around, step.node):
            return False
        statement = self._file.text_of(self._file.statement_of(around))
        is_subtest = re.match(rb"(?:await )?\w+\.(?:Run|test)\(", statement)
        at_once = is_subtest or re.match(rb"[^{]*\.forEach\s*\(", statement)
        return not at_once or b".Parallel()" in statement

    @cached_property
    def _with_one_round(self) -> set[Node]:
        """The loops that have only one row, or of whose cases only one runs."""
        single = (table for table in tables(self._subject) if len(table.rows) == 1)
        return {table.generator for table in (*single, *dict(other_rows(self._subject)))}

    def _is_there_for_its_effect(self, step: Step) -> bool:
        if step in self.kept or self._only_defines(step) or step.is_open:
            return False
        is_spared = self._caution is Caution.VALUES and step.stage is Stage.TEST
        return not is_spared and self.effects.may_reach(step)

    def _cleans_up(self, step: Step) -> bool:
        """A step of a tear-down stays, unless what it cleans up has gone."""
        if step.stage is not Stage.TEAR_DOWN or step.is_open:
            return False
        made = {value for kept in self.kept for value in self.values.of(kept).shares}
        own = {value for value in self.values.of(step).shares if value[0].scope}
        return not own or bool(own & made)


def flow_of(subject: Subject) -> Flow:
    return subject.fact(_cautious)


def _cautious(subject: Subject) -> Flow:
    return Flow(subject, Caution.FLOW)


def _values(subject: Subject) -> Values:
    return Values(subject, ignored=[span for _, span in other_rows(subject)])
