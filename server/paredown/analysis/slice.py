"""What could bear on a failure: the first guess, and without a baseline, the guard.

No run of the buggy code can tell "irrelevant" from "should have had an effect". So a statement
stays if it could reach the failing one: through a value that they share, or through state that
neither of them names (hidden_state.py). When unsure, it stays.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.cases import other_cases, settled_tables, tables_of
from paredown.analysis.effects import FIXTURES, DefUse
from paredown.analysis.graph import BackwardSlice
from paredown.analysis.hidden_state import HiddenState
from paredown.analysis.keep import pinned_spans
from paredown.analysis.layout import Phase, Step, extended_type, layout_of
from paredown.analysis.model import Binding, Reach, Role
from paredown.analysis.names import names_of
from paredown.analysis.orphans import holders, is_passed_on, may_be_used_unnamed
from paredown.analysis.parts import Parts
from paredown.analysis.protection import counted_snapshots
from paredown.analysis.questions import Questions
from paredown.analysis.safeguards import FOR_GOOD, safeguards
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.suspects import suspects
from paredown.core.version import Span
from paredown.syntax.parsed import ancestors, covered_by, holds

_MEMBER = re.compile(rb"\.(\w+)")


class Extent(Enum):
    WHOLE_TEST = "all of the test and its hooks, and what they name"
    FLOW = "all that could bear on the failure"
    NAMES = "as FLOW, but within the test only what is linked to it by name"


class _Need(Enum):
    VALUE = "what gives this value"
    OBJECT = "what could change this object"
    METHOD = "a method of this name"


class Slice:
    def __init__(self, subject: Subject, extent: Extent, def_use: DefUse) -> None:
        self._subject, self._file, self._extent = subject, subject.file, extent
        self._layout, self._semantics = layout_of(subject), semantics_of(subject.file)
        self._names, self.def_use = names_of(subject.file), def_use
        heads = list(map(self._file.header, subject.failing))
        self.failing = [step for step in self._layout.steps if any(map(step.overlaps, heads))]
        self._steps = [step for step in self._layout.steps if not self._is_aside(step)]
        self.parts = Parts(subject, def_use, self.failing)
        self.questions = Questions(subject, def_use, self.parts)
        self._earlier = self._steps_that_can_run_first()
        self._slice = BackwardSlice[Step](lambda step: step.parent, self._needs)
        self.kept = self._slice.kept
        for step in self._layout.steps:
            self._offer(step)
        self._slice.keep([*self.failing, *filter(self._is_root, self._layout.steps)])
        direct = [step for step in self._steps if step in self.kept]
        self.hidden = HiddenState(subject, def_use, self.questions, direct)
        self._slice.keep(list(filter(self._is_there_for_its_effect, self._earlier)))
        self.suspects = self._suspects() if subject.strictness.keeps_the_slice else []
        self._slice.keep(self.suspects)
        self._slice.keep(list(filter(self._is_safeguard, self._steps)))
        self._slice.keep(list(filter(self._cleans_up, self._steps)))

    def unneeded(self) -> list[Node]:
        """The outermost steps outside the slice, and the unread names of the imports in it."""
        file, steps = self._file, self._layout.steps
        free = (step for step in steps if step not in self.kept)
        read = {value[0] for step in self.kept for value in self.def_use.of(step).reads}
        idle = [
            binding
            for step in steps
            if step in self.kept and step.phase is Phase.LOADING and not step.is_open
            for binding in self._names.bound_in(step.node.byte_range)
            if binding.role is Role.IMPORT or binding.binder.byte_range == binding.node.byte_range
            if binding.role is not Role.PARAMETER and not holds(step.node, binding.scope)
            if binding.variable not in read and not self._is_needed_unread(binding)
        ]
        outermost = [step.node for step in free if step.parent is None or step.parent in self.kept]
        return outermost + holders(file, idle)

    @cached_property
    def callers(self) -> list[Step]:
        """The statements that call the helper in which the target is declared."""
        layout, declared = self._layout, {d.node for d in self._layout.path}
        makers = {
            binding
            for binding in ([] if self._semantics.compiled else self._names.bindings)
            if binding.binder not in declared
            if any(holds(binding.binder, test.node) for test in layout.running)
            if self.def_use.is_code(binding)
        }
        uses = [use.node.byte_range for maker in makers for use in self._names.uses(maker)]
        loading = (step for step in layout.steps if step.phase is Phase.LOADING)
        return [step for step in loading if not step.is_open and any(map(step.overlaps, uses))]

    # Dependences

    def _needs(self, step: Step) -> Iterator[Hashable]:
        effects = self.def_use.of(step)
        yield from ((_Need.VALUE, value) for value in effects.reads)
        if step.phase is not Phase.TEAR_DOWN:
            # To take a fixture as a parameter is not yet to look at it.
            taken = effects.writes if step.is_open and step.phase is Phase.LOADING else set()
            yield from ((_Need.OBJECT, value) for value in effects.shares - taken)
        for span in step.spans if self._semantics.extensions else ():
            yield from ((_Need.METHOD, name) for name in _MEMBER.findall(self._file.text, *span))

    def _offer(self, step: Step) -> None:
        """Tells the slice which needs a step supplies."""
        is_earlier = step in self._earlier
        only_assigns = self._semantics.assigning_declares and step.phase is Phase.TEST
        if is_earlier or not only_assigns:
            self._slice.supply(
                step, ((_Need.VALUE, value) for value in self.def_use.declared(step))
            )
        if self._is_extension(step):
            self._slice.supply(step, self._needs_of_extension(step))
        elif is_earlier and not self.def_use.only_defines(step):
            effects = self.def_use.of(step)
            objects = [(_Need.OBJECT, value) for value in effects.shares]
            self._slice.supply(step, ((_Need.VALUE, value) for value in effects.writes))
            is_a_guess = self._extent is Extent.NAMES
            changes = effects.likely_changes if is_a_guess else self.questions.may_change(step)
            self._slice.supply(step, objects if changes else ())
            aliases = [(_Need.OBJECT, value) for value in effects.writes & effects.shares]
            if aliases and all(self.questions.has_own_story(value) for _, value in aliases):
                objects = [need for need in objects if need[1] != FIXTURES]
            self._slice.imply(objects, aliases)

    def _is_extension(self, step: Step) -> bool:
        """Whether it is a method that stays as long as its type does. A suite's own go by name."""
        if step.is_open or not extended_type(self._file, step.node) or self._is_aside(step):
            return False
        used = {use.variable for use in self._names.references}
        return not any(variable in used for variable, _ in self.def_use.declared(step))

    def _needs_of_extension(self, step: Step) -> list[Hashable]:
        """What keeps it: its type, or for a private method of another file's type, its name."""
        name = extended_type(self._file, step.node)
        owners = [b for b in self._names.bindings if b.text == name and b.role is Role.DEFINITION]
        method = self._file.text_of(step.node.child_by_field_name("name"))
        if not owners and method[:1].islower() and method not in self._subject.wanted:
            return [(_Need.METHOD, method)]
        return [(_Need.VALUE, (owner.variable, 0)) for owner in owners]

    # Roots

    def _is_aside(self, step: Step) -> bool:
        """Whether it does nothing, or declares other tests, itself or by calling a helper."""
        if self._semantics.is_idle(self._file, step.node):
            return True
        if step.phase is not Phase.LOADING or step.is_open:
            return False
        if self._layout.is_other_test(step.node):
            return True
        uses = self._names.used_in(step.node.byte_range)[:1]
        helpers = [node for use in uses for node in self.def_use.helpers(use)]
        return not self.def_use.declared(step) and any(map(self._layout.is_other_test, helpers))

    def _is_root(self, step: Step) -> bool:
        """Whether it is needed, though nothing may name it."""
        if any(map(step.overlaps, self._protected)):
            return True
        if self._semantics.is_idle(self._file, step.node):
            return False
        if step.phase is Phase.TEST:
            return self._runs_whole(step) or self._ends_the_test(step)
        if step.phase is Phase.LOADING:
            return self._is_needed_to_load(step)
        if self._extent is Extent.WHOLE_TEST or self._counts_on_finishing or not self.failing:
            return True
        is_in_a_hook = step.parent is not None and step.parent.phase is step.phase
        return not step.is_open and not is_in_a_hook

    @cached_property
    def _protected(self) -> list[Span]:
        return [*pinned_spans(self._file), *counted_snapshots(self._subject)]

    def _is_needed_to_load(self, step: Step) -> bool:
        node, semantics = step.node, self._semantics
        if self._layout.is_on_the_path(node) or step in self.callers:
            return True
        imports = [b for b in self._names.bound_in(node.byte_range) if b.role is Role.IMPORT]
        imports = [b for b in imports if not holds(node, b.scope) or not b.scope.parent]
        declared = {variable.text for variable, _ in self.def_use.declared(step)}
        if declared & self._subject.wanted and not (imports and semantics.compiled):
            return True
        if self._is_extension(step):
            return not self._needs_of_extension(step)
        if step.is_open or self._is_aside(step) or node.type in semantics.extensions:
            return False
        if semantics.is_used_implicitly(self._subject, node):
            return True
        if imports:
            return any(map(self._is_needed_unread, imports))
        if declared:
            return False
        effects = self.def_use.of(step)
        return semantics.compiled or not (effects.calls or effects.stores)

    def _is_needed_unread(self, binding: Binding) -> bool:
        if binding.role is not Role.IMPORT:
            return False
        if is_passed_on(self._subject, binding) or may_be_used_unnamed(self._file, binding):
            return True
        return self._extent is Extent.FLOW and self._semantics.acts_when_defined(
            self._subject, binding.node
        )

    def _runs_whole(self, step: Step) -> bool:
        """Whether its test fails at no statement of its own, or only passes by finishing."""
        if self._extent is Extent.WHOLE_TEST or self._counts_on_finishing:
            return True
        test = self._layout.test_around(step.node)
        assert test
        fails_here = any(f.phase is Phase.TEST and holds(test, f.node) for f in self.failing)
        if fails_here or self._never_ran(test):
            return False
        fails_elsewhere = self._subject.seen.failing or self._subject.is_traced
        return not (fails_elsewhere and self._only_compares(step))

    def _only_compares(self, step: Step) -> bool:
        effects = self.def_use.of(step)
        is_inert = all(self.def_use.reach(call) is Reach.NOTHING for call in effects.calls)
        return (
            effects.checks and is_inert and not (effects.changes or effects.writes or step.is_open)
        )

    def _never_ran(self, test: Node) -> bool:
        return self._subject.never_ran(test.child_by_field_name("body") or test)

    def _ends_the_test(self, step: Step) -> bool:
        semantics, text, block = self._semantics, self._file.text_of(step.node), step.node.parent
        finishes = bool(semantics.finishes.search(text))
        if not semantics.compiled or not block or self._file.items(block)[-1] != step.node:
            return (
                finishes and not step.is_open and not re.search(rb"Promise\.re|=>|function", text)
            )
        is_result = semantics.gives_last_value and text.startswith((b"Ok(", b"Some("))
        return is_result or text.startswith(b"return") or finishes

    @cached_property
    def _counts_on_finishing(self) -> bool:
        steps = [s for s in self._steps if s.phase is not Phase.LOADING or s.is_open]
        if any(s.phase is Phase.TEAR_DOWN and self.def_use.of(s).checks for s in steps):
            return True
        spans = [span for step in steps for span in step.spans]
        spans += (test.node.byte_range for test in self._layout.running)
        return any(self._semantics.counts_on_finishing.search(self._file.text, *s) for s in spans)

    # Order

    def _steps_that_can_run_first(self) -> dict[Step, None]:
        """The steps that can run before the failure, and all that stand before one of those."""
        first = set(filter(self._can_run_first, self._steps))
        last = max((s.node.start_byte for s in first if s.phase is Phase.TEST), default=0)
        return dict.fromkeys(
            step
            for step in self._steps
            if step in first or (step.phase is Phase.TEST and step.node.start_byte < last)
        )

    def _can_run_first(self, step: Step) -> bool:
        if step.phase is Phase.TEAR_DOWN:
            return any(failing.phase is Phase.TEAR_DOWN for failing in self.failing)
        tests = [d.node for d in self._layout.path if d.is_test and holds(d.node, step.node)]
        failing = [node for node in self._subject.failing if tests and holds(tests[0], node)]
        if not failing:
            return step.phase is not Phase.TEST or not self._never_ran(tests[0])
        if self._subject.seen.cleanup_matters or step.node.start_byte < max(
            n.end_byte for n in failing
        ):
            return True
        # Where the stack has the statement that called a callback, that is when the callback ran.
        around = [node for node in ancestors(failing[0]) if holds(tests[0], node)]
        around += (node for node in ancestors(failing[-1]) if holds(node, step.node))
        around = [node for node in around if holds(tests[0], node)]
        if not any(self._may_run_later(node, step) for node in around):
            return False
        effects = self.def_use.of(step)
        return effects.changes or not effects.checks

    def _may_run_later(self, around: Node, step: Step) -> bool:
        """Whether what is around the failure lets it come after a later step."""
        file, semantics = self._file, self._semantics
        if semantics.is_loop(file, around):
            if around in self._with_one_round or not holds(around, step.node):
                return False
            effects = self.def_use.of(step)
            scopes = [variable.scope for variable, _ in effects.shares | effects.writes]
            ends_with_its_round = scopes and all(s and holds(around, s) for s in scopes)
            return not ends_with_its_round
        if holds(around, step.node):
            return semantics.waits_for_its_block(file, around)
        if around.type not in semantics.functions:
            return False
        return not semantics.calls_back_at_once.match(file.text_of(file.statement_of(around)))

    @cached_property
    def _with_one_round(self) -> set[Node]:
        """The loops that have only one row, or of whose cases only one runs."""
        single = (table for table in tables_of(self._subject) if len(table.rows) == 1)
        return {table.generator for table in (*single, *settled_tables(self._subject))}

    # What stays though no name links it to the failure

    def _is_there_for_its_effect(self, step: Step) -> bool:
        if step in self.kept or (self._extent is Extent.NAMES and step.phase is Phase.TEST):
            return False
        if step.is_open and not self._semantics.is_transparent(self._file, step.node):
            return False
        is_wary = self._extent is Extent.FLOW or step.phase is not Phase.LOADING
        if is_wary and self._semantics.acts_when_defined(self._subject, step.node):
            return True
        return not self.def_use.only_defines(step) and self.hidden.may_change(step)

    def _suspects(self) -> list[Step]:
        def is_involved(step: Step) -> bool:
            effects = self.def_use.of(step)
            needs = ((_Need.OBJECT, value) for value in effects.shares)
            return not self._slice.needed.isdisjoint(needs) or self.hidden.leads_out(step)

        found = suspects(self._subject, self.questions, list(self.kept), is_involved)
        return [step for step in found if step.phase is Phase.TEST and step in self._earlier]

    def _is_safeguard(self, step: Step) -> bool:
        lasting = (span for span, owner in safeguards(self._subject) if owner == FOR_GOOD)
        return any(map(step.overlaps, lasting))

    def _cleans_up(self, step: Step) -> bool:
        """Whether it is a step of a tear-down, and what it cleans up has not gone."""
        if step.phase is not Phase.TEAR_DOWN or step.is_open:
            return False
        made = {value for kept in self.kept for value in self.def_use.of(kept).shares}
        own = {value for value in self.def_use.of(step).shares if value[0].scope}
        return not own or bool(own & made)


def flow_of(subject: Subject) -> Slice:
    """All that could bear on the failure."""
    return subject.fact(_flow)


def unneeded(subject: Subject, extent: Extent = Extent.FLOW) -> list[Node]:
    """The nodes outside a slice. With FLOW, the test passes on correct code without them."""
    found = (
        flow_of(subject)
        if extent is Extent.FLOW
        else Slice(subject, extent, subject.fact(_def_use))
    )
    nodes = found.unneeded()
    is_dropped = covered_by(node.byte_range for node in nodes)
    tests = () if extent is Extent.WHOLE_TEST else layout_of(subject).running
    parts = semantics_of(subject.file).spare_parts
    spare = [part for test in tests for part in parts(subject, test.node, is_dropped)]
    if any(names_of(subject.file).used_in(part.byte_range) for part in spare):
        def_use = _def_use(subject, [part.byte_range for part in spare])
        nodes = Slice(subject, extent, def_use).unneeded()
    return nodes + spare


def _flow(subject: Subject) -> Slice:
    return Slice(subject, Extent.FLOW, subject.fact(_def_use))


def _def_use(subject: Subject, ignored: Sequence[Span] = ()) -> DefUse:
    return DefUse(subject, [*ignored, *(edit.spans[0] for edit in other_cases(subject))])
