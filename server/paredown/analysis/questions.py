"""Which steps only ask: their result is what they are there for, and they write nothing.

What a step writes is known from a watched run, or else from the definitions of what it calls.
Neither shows a write that the bug has left out. That is for `suspects.py`.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache, cached_property

from paredown.analysis import verbs
from paredown.analysis.callees import callees_in
from paredown.analysis.checks import Terms, terms_of
from paredown.analysis.effects import FIXTURES, DefUse, Value
from paredown.analysis.expectation import fails_outright
from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.model import Call, Reach, Role
from paredown.analysis.names import names_of
from paredown.analysis.observations import WRITES, Effect
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import is_name, tokens_of
from paredown.syntax.parsed import descendants

_HABIT = 3
"""So many calls of one function show what it is for."""
_HARDLY_EVER = 8


class Questions:
    def __init__(self, subject: Subject, def_use: DefUse, failing: Sequence[Step]) -> None:
        self._subject, self._file, self._def_use = subject, subject.file, def_use
        self._semantics, self._tokens = semantics_of(self._file), tokens_of(self._file)
        self._steps = [s for s in layout_of(subject).steps if s.phase is not Phase.LOADING]
        self._failing = [step for step in failing if step.phase is not Phase.LOADING]
        self.effects, self.only_asks = cache(self._effects), cache(self._only_asks)
        self._callees = callees_in(subject.seen.files_with)
        self.terms, self._shown = cache(self._terms), cache(self._work_out)

    def may_change(self, step: Step) -> bool:
        """Whether it could change what it shares."""
        could = self._def_use.of(step).changes or bool(self.effects(step) & WRITES)
        return could and not self.only_asks(step)

    def is_watched(self, step: Step) -> bool:
        return self._subject.showed(Effect.WATCHED, step.spans[0])

    def is_check(self, step: Step) -> bool:
        """Itself, or by calling a helper that checks."""
        return self._asserts(step) or self._is_a_round(step)

    def is_print(self, step: Step) -> bool:
        """Whether it only hands values to a function that does nothing that a test could see."""
        first = next(iter(self.own_calls(step)), None)
        is_inert = first and self._def_use.reach(first) is Reach.NOTHING
        return bool(first and is_inert and self._def_use.is_bare(first)) and not self._asserts(step)

    def wants_result(self, step: Step) -> bool:
        """Whether what its calls return is checked, printed, or given to a name that is used."""
        node, effects = step.node, self._def_use.of(step)
        if self._semantics.checks_only_success.match(self._file.text, *node.byte_range):
            return False
        is_entered = step.is_open and node.type in self._semantics.always_runs
        if node.type.startswith("try_") or is_entered:
            return False
        if self.is_check(step) or self.is_print(step) or (effects.checks and not effects.writes):
            return True
        if step.is_open and not effects.writes:
            return True  # a condition
        return any(self._def_use.is_read(value, step) for value in effects.writes)

    def is_for_effect(self, step: Step, call: Call) -> bool:
        """Whether a call is a command. A name can say that it is, but never that it is not."""
        def_use = self._def_use
        if def_use.is_bare(call) and not (self._is_a_round(step) and step.overlaps(call.span)):
            return True
        is_named_so = not self.is_watched(step) and verbs.is_command(call.name)
        return is_named_so or not self.wants_result(step)

    @cached_property
    def last_round(self) -> list[Step]:
        """The failing check, and the steps that fetch a result just for it."""
        found = list(self._failing)
        for step in self._failing:
            if step.parent and fails_outright(self._file, step.node):
                found.append(step.parent)
        wanted = {value for step in found for value in self._def_use.of(step).reads}
        first = min((step.node.start_byte for step in found), default=0)
        for step in reversed([s for s in self._steps if s.node.end_byte <= first]):
            effects = self._def_use.of(step)
            if effects.writes & wanted and not effects.stores_into:
                found.append(step)
                wanted |= effects.reads
            elif not self._asserts(step):
                break
        return sorted(found, key=lambda step: step.node.start_byte)

    def has_own_story(self, value: Value) -> bool:
        """Whether an object was seen to be changed, alone, and is there to be checked itself."""
        users = self._users.get(value, [])
        before = [step for step in users if not self._subject.never_ran(step.node)]
        acts = [step for step in before if step not in self._makers.get(value, [])]
        return (
            value != FIXTURES
            and not any(step in self.last_round for step in users)
            and (before != users or any(map(self.is_check, users)))
            and all(map(self.is_watched, before))
            and all(
                self.only_asks(s) or self.effects(s) & WRITES == {Effect.WRITES_OWN} for s in acts
            )
        )

    def own_calls(self, step: Step) -> list[Call]:
        """The calls in a step's own text, without those of its helpers."""
        return [call for span in step.spans for call in self._tokens.calls(span)]

    def question(self, step: Step) -> Hashable:
        """Equal for checks that ask the same of one object, or of a result that is fetched anew."""
        terms, reads = self.terms(step), self._def_use.of(step).reads
        made = {value: self._makers[value] for value in reads if value in self._makers}
        lives = {b"%b %d" % (variable.text, number) for variable, number in made}
        fetched = (self.terms(maker) for makers in made.values() for maker in makers)
        return terms.topic, terms.objects - lives, terms.inputs - lives, frozenset(fetched)

    def declares(self, step: Step) -> bool:
        return bool(self._def_use.declared(step))

    def defines(self, step: Step) -> bool:
        """Whether it declares a function or a class, or hands one to a call."""
        return any(node.type in self._semantics.functions for node in descendants(step.node))

    def is_sibling(self, step: Step) -> bool:
        """Whether it calls what the failing check does."""
        return any(call.path in self._last_calls for call in self._acting(step))

    def shares_an_object(self, one: Step, other: Step) -> bool:
        return bool(self._def_use.of(one).shares & self._def_use.of(other).shares - {FIXTURES})

    def _asserts(self, step: Step) -> bool:
        return any(map(self._def_use.checks_in, step.spans))

    def _terms(self, step: Step) -> Terms:
        return terms_of(self._file, self._def_use, step)

    def _only_asks(self, step: Step) -> bool:
        effects = self._def_use.of(step)
        if step.phase is Phase.LOADING or effects.stores_into or self.effects(step) & WRITES:
            return False
        if effects.operates and not self.is_watched(step):
            return False
        acting = self._acting(step)
        if any(self.is_for_effect(step, call) for call in acting) or not self.wants_result(step):
            return False
        # `order = shop.buy(2)` is there for what it does, as much as for what it gives.
        given = (call for call in acting if self._tokens.arguments(call))
        is_looked_at = self.is_check(step) or self.is_print(step)
        return is_looked_at or all(map(self._is_habitual, given))

    def _acting(self, step: Step) -> list[Call]:
        def_use = self._def_use
        calls = (call for call in def_use.of(step).calls if not def_use.calls_a_helper(call))
        return [call for call in calls if def_use.reach(call) is Reach.ANYTHING]

    def _is_a_round(self, step: Step) -> bool:
        """Whether it is one more call of a helper that checks, as in `check("a", "A")`."""
        first = next(iter(self.own_calls(step)), None)
        if not first or step.is_open or self._def_use.declared(step):
            return False
        if self._def_use.calls_a_helper(first):
            return self._def_use.of(step).checks and not verbs.is_command(first.name)
        if Effect.CHECKS not in self._shown(step) or verbs.is_command(first.name):
            return False
        return self._def_use.reach(first) is Reach.ANYTHING and self._is_habitual(first)

    def _is_habitual(self, call: Call) -> bool:
        return call.path in self._last_calls or len(self._callers[call.path]) >= _HABIT

    @cached_property
    def _callers(self) -> dict[bytes, list[Step]]:
        found = defaultdict(list)
        for step in self._steps:
            for path in {call.path for call in self.own_calls(step)}:
                found[path].append(step)
        return found

    @cached_property
    def _users(self) -> dict[Value, list[Step]]:
        found = defaultdict(list)
        for step in self._steps:
            for value in self._def_use.of(step).shares:
                found[value].append(step)
        return found

    @cached_property
    def _makers(self) -> dict[Value, list[Step]]:
        found = defaultdict(list)
        for step in self._steps:
            for value in self._def_use.declared(step):
                found[value].append(step)
        return found

    def _effects(self, step: Step) -> frozenset[Effect]:
        """What it was seen to do, or could do. A guess takes no notice of either."""
        shown = self._shown(step)
        paths = {call.path for call in self._acting(step) if step.overlaps(call.span)}
        if self.is_watched(step) and paths and paths <= self._mostly_quiet:
            return shown - WRITES  # it has only filled a cache
        return shown

    @cached_property
    def _mostly_quiet(self) -> set[bytes]:
        """The functions that were called often, and hardly ever wrote."""
        counts = {
            path: Counter(bool(self._shown(s) & WRITES) for s in steps if self.is_watched(s))
            for path, steps in self._callers.items()
        }
        return {
            path for path, wrote in counts.items() if wrote[False] >= _HARDLY_EVER * wrote[True] > 0
        }

    def _work_out(self, step: Step) -> frozenset[Effect]:
        subject = self._subject
        if not subject.strictness.keeps_the_slice:
            return frozenset()
        if not self.is_watched(step):
            return self._read(step)
        shown = {e for e in Effect if any(subject.showed(e, span) for span in step.spans)}
        is_sibling = self.is_sibling(step)
        for place in subject.places_written(step.spans[0]):
            if place[:1] not in b"+#":
                shown.update([] if place in self._logs else [Effect.WRITES_OWN])
            elif place[1:] not in self._scratch and not (is_sibling and place[:1] == b"+"):
                shown.add(Effect.WRITES_HIDDEN)  # else a first call has only set something up
        return frozenset(shown)

    @cached_property
    def _scratch(self) -> set[bytes]:
        """The hidden fields that the failing check overwrites itself."""
        places = (self._subject.places_written(step.spans[0]) for step in self.last_round)
        return {place[1:] for own in places for place in own if place[:1] in b"+#"}

    @cached_property
    def _last_calls(self) -> set[bytes]:
        return {call.path for step in self.last_round for call in self._acting(step)}

    def _read(self, step: Step) -> frozenset[Effect]:
        """From the definitions of what it calls, and of the members that may be properties."""
        callees, def_use, tokens = self._callees, self._def_use, self._tokens
        calls = [call for call in def_use.of(step).calls if not def_use.calls_a_helper(call)]
        found = [callees.of_call(self._file, call) for call in calls]
        for token in (t for span in step.spans for t in tokens.inside(span) if is_name(t)):
            at = tokens.index(token.start_byte)
            if tokens.is_member(at) and tokens.text(at + 1) != b"(":
                found.append(callees.of_name(tokens.text(at)) or frozenset())
        return frozenset().union(*found)

    @cached_property
    def _logs(self) -> set[bytes]:
        """The lists that are only added to, but for what earlier checks and prints see of them."""
        names, tokens = names_of(self._file), self._tokens
        looking = [
            step
            for step in self._steps
            if step not in self._failing
            if self.is_print(step) or self._asserts(step)
            if not self._acting(step)
        ]

        def is_harmless(at: int) -> bool:
            is_added_to = tokens.text(tokens.index(at) + 2) == b"append"
            return is_added_to or any(step.overlaps((at, at + 1)) for step in looking)

        variables = (b for b in names.bindings if b.role is Role.VALUE and names.uses(b))
        lists = [b for b in variables if self._file.text_of(self._semantics.value_of(b)) == b"[]"]
        used = {b.text for b in lists if not all(is_harmless(use.start) for use in names.uses(b))}
        return {binding.text for binding in lists} - used
