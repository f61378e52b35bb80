"""Which steps could act on a failure through state that is named in neither place.

A trace, where there is one, cannot clear a call that is made for its effect: the bug may be that
it does nothing. When unsure, a step could.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.effects import FIXTURES, DefUse
from paredown.analysis.expectation import expectation, just_fails
from paredown.analysis.graph import reachable
from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.model import Call, Reach, Reference, Role, Variable
from paredown.analysis.names import names_of
from paredown.analysis.observations import Effect
from paredown.analysis.questions import Questions
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.syntax.parsed import between, covered_by


class HiddenState:
    def __init__(
        self, subject: Subject, def_use: DefUse, questions: Questions, direct: Sequence[Step]
    ) -> None:
        """`direct` are the steps that fail, and those that feed them by name."""
        self._subject, self._file, self._def_use = subject, subject.file, def_use
        self._names, self._tokens = names_of(self._file), tokens_of(self._file)
        self._semantics, self._questions = semantics_of(self._file), questions
        self._parts, self._conduct = questions.parts, questions.conduct
        self._direct = [step for step in direct if step.phase in (Phase.SET_UP, Phase.TEST)]
        self._in_flow = [call for step in self._direct for call in def_use.of(step).calls]
        self._reaching = [
            call
            for step in self._direct
            for call in def_use.of(step).calls
            if self._leads_out(step, call)
        ]
        self._functions = [
            call
            for call in self._reaching
            if not self.constructs(call)
            and not self._semantics.handles.fullmatch(call.path.partition(b".")[0])
        ]

    def may_change(self, step: Step) -> bool:
        """Whether a step may change something that the failure reads without naming it."""
        effects, is_loading = self._def_use.of(step), step.phase is Phase.LOADING
        shown = frozenset() if is_loading else self._conduct.of(step)
        if Effect.WRITES_HIDDEN in shown or (Effect.RUNS_CODE in shown and self._reads_any_state):
            return True
        if self._jumps(step) or any(self._is_outward(step, store) for store in effects.stores):
            return True
        members = (value for value in effects.writes if value[0].is_member and value[1] >= 0)
        if not all(self._def_use.is_read(value, step) for value in members):
            return True  # a base class may read it
        if twin := self._repeated_failing_call(step):
            return self._is_same(self._parts.own_calls(step)[0], twin)
        calls = effects.calls
        if is_loading and self._def_use.declared(step):
            calls = [call for call in self._parts.own_calls(step) if self._runs_at_once(call, step)]
        return any(self._call_reaches(step, call) for call in calls)

    def leads_out(self, step: Step) -> bool:
        """Whether both it and the failure call code of other files, but not through an object."""
        calls = self._def_use.of(step).calls
        return bool(self._reaching) and any(self._leads_out(step, call) for call in calls)

    def is_foreign(self, call: Call) -> bool:
        """Whether it leads out of the file, other than through an object of the test's own."""
        if call.on_result:
            return call.first is not None and self.is_foreign(call.first) and self._acts(call)
        is_own = self._def_use.calls_a_helper(call) or self._receiver(call) is not None
        return not is_own and self._def_use.reach(call) is Reach.ANYTHING

    def constructs(self, call: Call) -> bool:
        return not call.on_result and bool(self._semantics.constructors.fullmatch(call.path))

    def _acts(self, call: Call) -> bool:
        return self._def_use.reach(call) is Reach.ANYTHING and not self._def_use.is_query(call)

    def _leads_out(self, step: Step, call: Call) -> bool:
        """Whether it is foreign, or calls a helper that may run foreign code.

        A class of the file may inherit such code. A function must call more than constructors.
        """
        if self._def_use.calls_a_helper(call) and self._def_use.reach(call) is not Reach.NOTHING:
            foreign = filter(self.is_foreign, self._def_use.of(step).calls)
            return self.constructs(call) or not all(map(self.constructs, foreign))
        return self.is_foreign(call)

    def _call_reaches(self, step: Step, call: Call) -> bool:
        def_use, is_loading = self._def_use, step.phase is Phase.LOADING
        reach = def_use.reach(call)
        if reach is Reach.NOTHING or (step.is_open and self._semantics.scoped.fullmatch(call.path)):
            return False
        for_effect = self._questions.is_for_effect(step, call)
        if receiver := self._receiver(call):
            return for_effect and self._may_be_borrowed(step, receiver)
        if reach is Reach.OPERANDS:
            return is_loading and def_use.is_bare(call)
        if for_effect:
            return not def_use.calls_a_helper(call) or self._leads_out(step, call)
        is_same_code = call in self._in_flow  # in a helper that the failing step calls too
        if is_loading or is_same_code or not self._leads_out(step, call):
            return False
        return self._may_feed(step, call)

    def _may_feed(self, step: Step, call: Call) -> bool:
        """Whether a foreign call whose result is used may also leave something for the failure."""
        made, questions = self._def_use.declared(step), self._questions
        is_apart = made and all(map(questions.has_own_story, made))
        if is_apart and not any(map(questions.is_check, self._parts.last_round)):
            return False  # a crash on the way to some later check
        if any(not self._tokens.arguments(other) for other in self._functions):
            return True  # with no arguments, it can only be reading such state
        is_unknown = Effect.UNKNOWN in self._conduct.of(step) and not self.constructs(call)
        if twins := [other for other in self._reaching if other.path == call.path]:
            is_repeated = any(self._is_same(t, call) for t in twins if t in self._functions)
            return is_repeated or (is_unknown and len(call.names) > 1)  # `app.request(…)`
        if is_unknown or self._reads_foreign_object:
            return True
        if any(self._strings(other) & self._strings(call) for other in self._functions):
            return True
        is_exposed = self._functions or any(
            FIXTURES in self._def_use.of(s).shares for s in self._direct
        )
        is_known = self._questions.is_check(step) or self._conduct.is_watched(step)
        return bool(is_exposed) and not is_known and not self.constructs(call)

    def _repeated_failing_call(self, step: Step) -> Call | None:
        """The failing `check("b")`, if the step is an earlier `check("a")` of the same helper."""
        def_use, calls = self._def_use, self._parts.own_calls(step)
        if not calls or not def_use.is_bare(calls[0]) or not self._questions.is_check(step):
            return None
        is_plain = all(def_use.reach(call) is not Reach.ANYTHING for call in calls[1:])
        if not (is_plain and def_use.calls_a_helper(calls[0])):
            return None
        failing = (
            c for node in self._subject.failing for c in self._tokens.calls(node.byte_range)[:1]
        )
        return next((c for c in failing if c.path == calls[0].path and def_use.is_bare(c)), None)

    @cached_property
    def _reads_any_state(self) -> bool:
        """Whether the failure read a file or the like, or ran no code and so must have."""
        watched = filter(self._conduct.is_watched, self._direct)
        shown = [self._conduct.of(step) for step in watched]
        if shown and not any(Effect.RUNS_CODE in effects for effects in shown):
            return True
        spans, observers = (
            [s for step in self._direct for s in step.spans],
            self._semantics.observers,
        )
        last = map(self._conduct.of, self._parts.last_round)
        return any(Effect.READS_HIDDEN in effects for effects in last) or any(
            observers.search(self._file.text, *span) for span in spans
        )

    @cached_property
    def _reads_foreign_object(self) -> bool:
        """Whether the failure reads an imported object, as in `assert "a" in REGISTRY`."""
        is_expected = covered_by(expectation(self._subject))
        called = {name for call in self._in_flow for name in call.names}
        return any(
            use.role in (None, Role.IMPORT)
            and use.node.type == "identifier"
            and not (use.variable.is_member or use.node in called or is_expected(use.start))
            and not self._semantics.is_standard(self._file, use)
            for step in self._direct
            for span in step.spans
            for use in self._names.used_in(span)
        )

    def _is_outward(self, step: Step, store: Reference) -> bool:
        """Whether an assignment may change something that the test did not make itself."""
        after = self._tokens.text(self._tokens.index(store.start) + 1)
        is_inside = after in (b".", b"[", b"->")
        if store.text == b"_" or self._semantics.is_self(store):
            return False
        if self._def_use.is_given(store):
            return is_inside
        if store.role in (None, Role.IMPORT, Role.DEFINITION) and not store.variable.is_member:
            return after != b"("  # `names(x) <- y` stores into `x`
        if not is_inside or store.role is Role.PARAMETER:
            return False
        is_made = all(map(self.constructs, self._made_by(store.variable)))
        return not (is_made or self._has_own_story(step, store)) or self._may_be_borrowed(
            step, store
        )

    def _has_own_story(self, step: Step, use: Reference) -> bool:
        values = [value for value in self._def_use.of(step).shares if value[0] == use.variable]
        return bool(values) and all(map(self._questions.has_own_story, values))

    def _may_be_borrowed(self, step: Step, use: Reference) -> bool:
        """Whether others may hold the same object.

        `plugin.attach()` may reach far. A second cart that is filled and checked will not.
        """
        if use.role is Role.PARAMETER or self._has_own_story(step, use):
            return False
        return any(map(self._comes_from_outside, reachable([use.variable], self._sources)))

    def _sources(self, variable: Variable) -> Iterator[Variable]:
        """The objects from which one was taken without a call."""
        if not self._made_by(variable):
            for step in self._makers(variable):
                yield from (other for other, _ in self._def_use.of(step).shares)

    def _comes_from_outside(self, variable: Variable) -> bool:
        users, makers = self._users.get(variable, []), self._makers(variable)
        if not makers:
            return bool(users)
        if made_by := {call.path for call in self._made_by(variable)}:
            is_checked = any(self._def_use.of(step).checks for step in users)
            return not (is_checked and made_by <= {call.path for call in self._in_flow})
        called = {c.names[0] for step in makers for c in self._def_use.of(step).calls if c.names}
        named = (use for step in makers for span in step.spans for use in self._names.used_in(span))
        return any(
            use.role is Role.IMPORT and use.node.type == "identifier" and use.node not in called
            for use in named
        )

    @cached_property
    def _users(self) -> dict[Variable, list[Step]]:
        layout, found = layout_of(self._subject), defaultdict(list)
        for step in layout.steps:
            if not layout.is_other_test(step.node) and not self._def_use.only_defines(step):
                for variable in {variable for variable, _ in self._def_use.of(step).shares}:
                    found[variable].append(step)
        return found

    def _makers(self, variable: Variable) -> list[Step]:
        users = self._users.get(variable, [])
        return [
            step for step in users if any(v == variable for v, _ in self._def_use.of(step).writes)
        ]

    def _made_by(self, variable: Variable) -> list[Call]:
        calls = (call for step in self._makers(variable) for call in self._def_use.of(step).calls)
        return [call for call in calls if self._def_use.reach(call) is Reach.ANYTHING]

    def _jumps(self, step: Step) -> bool:
        """Whether it may leave its block. A jump right after `t.Error` does not count."""
        tokens = (token for span in step.spans for token in self._tokens.inside(span))
        for jump in (t for t in tokens if self._file.text_of(t) in self._semantics.jumps):
            before = self._file.statement_of(jump).prev_named_sibling
            calls = self._tokens.calls(before.byte_range) if before else []
            has_failed = (
                before and calls and calls[0].span[0] == before.start_byte and just_fails(calls[0])
            )
            if not has_failed and not self._is_in_a_function(jump, step):
                return True
        return False

    def _runs_at_once(self, call: Call, step: Step) -> bool:
        return not self._is_in_a_function(call.arguments, step)

    def _is_in_a_function(self, node: Node, step: Step) -> bool:
        around = between(node, step.node.parent or step.node)
        return any(outer.type in self._semantics.functions for outer in around)

    def _receiver(self, call: Call) -> Reference | None:
        """The test's own object that the call starts from."""
        uses = [use for name in call.names[:2] if (use := self._names.at.get(name.start_byte))]
        if not uses or self._def_use.calls_a_helper(call) or self._def_use.is_given(uses[-1]):
            return None
        use = uses[-1]
        if use.role is Role.PARAMETER:
            return None if self._semantics.handles.fullmatch(use.text) else use
        is_variable = use.role is Role.VALUE or (use.variable.is_member and use.role is None)
        # One that is called itself may hold any function.
        value = self._def_use.value_at(use.variable, use.start)
        is_object = use.node != call.names[-1] or self._questions.has_own_story(value)
        return use if is_variable and is_object else None

    def _is_same(self, one: Call, other: Call) -> bool:
        def meaning(call: Call) -> object:
            uses = self._names.used_in(call.span)
            values = [self._def_use.value_at(use.variable, use.start) for use in uses]
            return self._file.text[slice(*call.span)], values

        return meaning(one) == meaning(other)

    def _strings(self, call: Call) -> set[bytes]:
        language, tokens = self._file.language, self._tokens.inside(call.span)
        insides = (language.string_parts(t)[0] for t in tokens if t.type in language.strings)
        return {self._file.text[start:end] for start, end in insides} - {b""}
