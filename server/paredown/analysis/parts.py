"""The part that each step of a test plays, by its text: a check, a print, the last round."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property
from typing import TypeVar

from paredown.analysis.effects import FIXTURES, DefUse
from paredown.analysis.expectation import fails_outright
from paredown.analysis.layout import Phase, Step, layout_of
from paredown.analysis.model import Call, Reach
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.terms import terms_of
from paredown.analysis.tokens import tokens_of

K = TypeVar("K")


class Parts:
    def __init__(self, subject: Subject, def_use: DefUse, failing: Sequence[Step]) -> None:
        self._file, self._def_use = subject.file, def_use
        self.steps = [s for s in layout_of(subject).steps if s.phase is not Phase.LOADING]
        self.failing = [step for step in failing if step.phase is not Phase.LOADING]
        self.terms = cache(lambda step: terms_of(self._file, def_use, step))
        self.users = self._by(lambda step: def_use.of(step).shares)
        self.makers = self._by(def_use.declared)
        self.callers = self._by(lambda step: {call.path for call in self.own_calls(step)})

    @cached_property
    def last_round(self) -> list[Step]:
        """The failing check, and the steps that fetch a result just for it."""
        outright = (s for s in self.failing if fails_outright(self._file, s.node))
        found = [*self.failing, *(step.parent for step in outright if step.parent)]
        wanted = {value for step in found for value in self._def_use.of(step).reads}
        first = min((step.node.start_byte for step in found), default=0)
        for step in reversed([s for s in self.steps if s.node.end_byte <= first]):
            effects = self._def_use.of(step)
            if effects.writes & wanted and not effects.stores_into:
                found.append(step)
                wanted |= effects.reads
            elif not self.asserts(step):
                break
        return sorted(found, key=lambda step: step.node.start_byte)

    @cached_property
    def last_calls(self) -> set[bytes]:
        return {call.path for step in self.last_round for call in self.acting(step)}

    def own_calls(self, step: Step) -> list[Call]:
        """The calls in a step's own text, without those of its helpers."""
        return [call for span in step.spans for call in tokens_of(self._file).calls(span)]

    def acting(self, step: Step) -> list[Call]:
        """The calls, its helpers' too, of which the language's tables know nothing."""
        def_use = self._def_use
        calls = (call for call in def_use.of(step).calls if not def_use.calls_a_helper(call))
        return [call for call in calls if def_use.reach(call) is Reach.ANYTHING]

    def asserts(self, step: Step) -> bool:
        return any(map(self._def_use.checks_in, step.spans))

    def prints(self, step: Step) -> bool:
        first, prints = self.own_calls(step)[:1], semantics_of(self._file).prints
        return any(prints.fullmatch(call.path) and self._def_use.is_bare(call) for call in first)

    def is_sibling(self, step: Step) -> bool:
        """Whether it calls what the failing check does."""
        return any(call.path in self.last_calls for call in self.acting(step))

    def share_an_object(self, one: Step, other: Step) -> bool:
        return bool(self._def_use.of(one).shares & self._def_use.of(other).shares - {FIXTURES})

    def question(self, step: Step) -> Hashable:
        """Equal for checks that ask the same of one object, or of a result that is fetched anew."""
        terms, made = self.terms(step), self._def_use.of(step).reads & self.makers.keys()
        lives = {b"%b %d" % (variable.text, number) for variable, number in made}
        fetched = frozenset(self.terms(maker) for value in made for maker in self.makers[value])
        return terms.topic, terms.objects - lives, terms.inputs - lives, fetched

    def _by(self, keys: Callable[[Step], Iterable[K]]) -> dict[K, list[Step]]:
        found = defaultdict(list)
        for step in self.steps:
            for key in keys(step):
                found[key].append(step)
        return dict(found)
