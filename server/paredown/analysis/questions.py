"""Which steps only ask: their result is what they are there for, and they write nothing."""

from functools import cache

from paredown.analysis import verbs
from paredown.analysis.conduct import Conduct
from paredown.analysis.effects import FIXTURES, DefUse, Value
from paredown.analysis.layout import Phase, Step
from paredown.analysis.model import Call, Reach
from paredown.analysis.observations import WRITES, Effect
from paredown.analysis.parts import Parts
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of

_HABIT = 3
"""So many calls of one function show what it is for."""


class Questions:
    def __init__(self, subject: Subject, def_use: DefUse, parts: Parts) -> None:
        self._subject, self._file, self._def_use = subject, subject.file, def_use
        self.parts, self.conduct = parts, Conduct(subject, def_use, parts)
        self.only_asks, self.has_own_story = cache(self._only_asks), cache(self._has_own_story)

    def may_change(self, step: Step) -> bool:
        """Whether it could change what it shares."""
        acts = self._def_use.of(step).changes or self.conduct.of(step) & {*WRITES, Effect.RUNS_CODE}
        return bool(acts) and not self.only_asks(step)

    def is_check(self, step: Step) -> bool:
        """Itself, or by calling a helper that checks."""
        return self.parts.asserts(step) or self._is_a_round(step)

    def is_for_effect(self, step: Step, call: Call) -> bool:
        """Whether a call is a command. A name can say that it is, but never that it is not."""
        is_own = step.overlaps(call.span)
        is_looked_at = is_own and (self._is_a_round(step) or self.parts.prints(step))
        if self._def_use.is_bare(call) and not is_looked_at:
            return True
        is_named_so = not self.conduct.is_watched(step) and verbs.is_command(call.name)
        return is_named_so or not self._wants_result(step)

    def _only_asks(self, step: Step) -> bool:
        effects, acting = self._def_use.of(step), self.parts.acting(step)
        if step.phase is Phase.LOADING or effects.stores_into or self.conduct.of(step) & WRITES:
            return False
        if effects.operates and not self.conduct.is_watched(step):
            return False
        if any(self.is_for_effect(step, call) for call in acting) or not self._wants_result(step):
            return False
        # `order = shop.buy(2)` is there for what it does, as much as for what it gives.
        given = (call for call in acting if tokens_of(self._file).arguments(call))
        return self.is_check(step) or self.parts.prints(step) or all(map(self._is_habitual, given))

    def _wants_result(self, step: Step) -> bool:
        """Whether what its calls return is checked, printed, or given to a name that is used."""
        node, effects, semantics = step.node, self._def_use.of(step), semantics_of(self._file)
        if semantics.checks_only_success.match(self._file.text, *node.byte_range):
            return False
        if node.type.startswith("try_") or (step.is_open and node.type in semantics.always_runs):
            return False
        if self.is_check(step) or self.parts.prints(step):
            return True
        if not effects.writes and (effects.checks or step.is_open):  # a condition
            return True
        return any(self._def_use.is_read(value, step) for value in effects.writes)

    def _is_a_round(self, step: Step) -> bool:
        """Whether it is one more call of a helper that checks, as in `check("a", "A")`."""
        first, def_use = next(iter(self.parts.own_calls(step)), None), self._def_use
        if not first or step.is_open or def_use.declared(step) or verbs.is_command(first.name):
            return False
        if def_use.calls_a_helper(first):
            return def_use.of(step).checks
        is_foreign = def_use.reach(first) is Reach.ANYTHING and self._is_habitual(first)
        return is_foreign and Effect.CHECKS in self.conduct.of(step)

    def _is_habitual(self, call: Call) -> bool:
        parts = self.parts
        return call.path in parts.last_calls or len(parts.callers.get(call.path, ())) >= _HABIT

    def _has_own_story(self, value: Value) -> bool:
        """Whether an object was seen to be changed, alone, and is there to be checked itself."""
        parts, users = self.parts, self.parts.users.get(value, [])
        before = [step for step in users if not self._subject.never_ran(step.node)]
        acts = [s for s in before if s not in parts.makers.get(value, []) and not self.only_asks(s)]
        return (
            value != FIXTURES
            and not any(step in parts.last_round for step in users)
            and (before != users or any(map(self.is_check, users)))
            and all(map(self.conduct.is_watched, before))
            and all(self.conduct.of(step) & WRITES == {Effect.WRITES_OWN} for step in acts)
        )
