"""What a step writes: as a watched run saw it, or else as its callees' definitions say."""

from collections import Counter
from functools import cache, cached_property

from paredown.analysis.callees import callees_in
from paredown.analysis.effects import DefUse
from paredown.analysis.layout import Step
from paredown.analysis.model import Role
from paredown.analysis.names import names_of
from paredown.analysis.observations import WRITES, Effect
from paredown.analysis.parts import Parts
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import is_name, tokens_of

_HARDLY_EVER = 8
"""A function that is quiet so many times for each write has only filled a cache."""
_REPLACED, _FIRST_SET = b"#", b"+"


class Conduct:
    def __init__(self, subject: Subject, def_use: DefUse, parts: Parts) -> None:
        self._subject, self._file, self._def_use = subject, subject.file, def_use
        self._parts, self._tokens = parts, tokens_of(self._file)
        self._shown = cache(self._work_out)

    def of(self, step: Step) -> frozenset[Effect]:
        """Nothing for a guess, which a baseline checks."""
        paths = {call.path for call in self._parts.acting(step) if step.overlaps(call.span)}
        fills_a_cache = paths and self.is_watched(step) and paths <= self._mostly_quiet
        return self._shown(step) - WRITES if fills_a_cache else self._shown(step)

    def is_watched(self, step: Step) -> bool:
        return self._subject.showed(Effect.WATCHED, step.spans[0])

    def _work_out(self, step: Step) -> frozenset[Effect]:
        if not self._subject.strictness.keeps_the_slice:
            return frozenset()
        return self._seen(step) if self.is_watched(step) else self._read(step)

    def _read(self, step: Step) -> frozenset[Effect]:
        """From the definitions of what it calls, and of the members that may be properties."""
        callees, def_use = callees_in(self._subject.seen.files_with), self._def_use
        calls = [call for call in def_use.of(step).calls if not def_use.calls_a_helper(call)]
        found, tokens = [callees.of_call(self._file, call) for call in calls], self._tokens
        for token in (t for span in step.spans for t in tokens.inside(span) if is_name(t)):
            at = tokens.index(token.start_byte)
            if tokens.is_member(at) and tokens.text(at + 1) != b"(":
                found.append(callees.of_name(tokens.text(at)) or frozenset())
        return frozenset().union(*found)

    def _seen(self, step: Step) -> frozenset[Effect]:
        subject = self._subject
        shown = {e for e in Effect if any(subject.showed(e, span) for span in step.spans)}
        for place in subject.places_written(step.spans[0]):
            if place.startswith((_REPLACED, _FIRST_SET)):
                sets_up = place.startswith(_FIRST_SET) and self._parts.is_sibling(step)
                if not sets_up and place[1:] not in self._scratch:
                    shown.add(Effect.WRITES_HIDDEN)
            elif place not in self._logs and not self._is_a_result(step, place):
                shown.add(Effect.WRITES_OWN)
        return frozenset(shown)

    @cached_property
    def _mostly_quiet(self) -> set[bytes]:
        counts = {
            path: Counter(bool(self._shown(s) & WRITES) for s in steps if self.is_watched(s))
            for path, steps in self._parts.callers.items()
        }
        return {
            path for path, wrote in counts.items() if wrote[False] >= _HARDLY_EVER * wrote[True]
        }

    @cached_property
    def _scratch(self) -> set[bytes]:
        """The hidden fields that the failing check overwrites itself."""
        places = (self._subject.places_written(step.spans[0]) for step in self._parts.last_round)
        return {p[1:] for own in places for p in own if p.startswith((_REPLACED, _FIRST_SET))}

    def _is_a_result(self, step: Step, name: bytes) -> bool:
        """Whether a variable is only there for checks of its properties, such as `reply.json`."""
        parts = self._parts
        values = [value for value in self._def_use.of(step).shares if value[0].text == name]
        users = [s for v in values for s in parts.users[v] if s not in parts.makers.get(v, [])]
        return step in users and all(map(self._only_looks, users))

    @cached_property
    def _logs(self) -> set[bytes]:
        """The lists that are only added to, but for what earlier checks and prints see of them."""
        names, tokens, value_of = (
            names_of(self._file),
            self._tokens,
            semantics_of(self._file).value_of,
        )
        looking = list(filter(self._only_looks, self._parts.steps))

        def is_harmless(at: int) -> bool:
            is_added_to = tokens.text(tokens.index(at) + 2) == b"append"
            return is_added_to or any(step.overlaps((at, at + 1)) for step in looking)

        variables = [binding for binding in names.bindings if binding.role is Role.VALUE]
        lists = {b.text for b in variables if self._file.text_of(value_of(b)) == b"[]"}
        return lists - {
            binding.text
            for binding in variables
            if binding.text in lists and not all(is_harmless(u.start) for u in names.uses(binding))
        }

    def _only_looks(self, step: Step) -> bool:
        parts = self._parts
        is_shown = parts.asserts(step) or parts.prints(step)
        return is_shown and not parts.acting(step) and step not in parts.last_round
