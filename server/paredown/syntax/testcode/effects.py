"""Which steps could act on a failure through state that is named in neither place.

These runners trace nothing, so the text alone must tell. When unsure, a step could.
"""

import re
from collections.abc import Sequence

from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ancestors
from paredown.syntax.testcode import verbs
from paredown.syntax.testcode.deeds import HANDLE, Values
from paredown.syntax.testcode.dialect import Role
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.expectation import just_fails
from paredown.syntax.testcode.layout import Stage, Step, holds, layout_of
from paredown.syntax.testcode.names import Use, names_of
from paredown.syntax.testcode.tokens import Call, tokens_of

_JUMPS = (b"return", b"break", b"continue", b"goto", b"throw")
_FOR_ITS_EFFECT = re.compile(
    rb"(?:if )?(?:_, )?err :?= |if [^{]*\) != nil|.*(?:NoError|Nil\(|[dD]oesNot(?:Throw|Reject)"
    rb"|not\.toThrow|\.is_ok\(\)|expect_(?:no_|silent|message|warning|invisible|output))",
    re.DOTALL,
)


class Effects:
    def __init__(self, subject: Subject, values: Values, direct: Sequence[Step]) -> None:
        """`direct` are the steps that fail, and those that feed them by name."""
        self._file, self._values = subject.file, values
        self._names, self._tokens = names_of(self._file), tokens_of(self._file)
        self._dialect, self._steps = dialect_of(self._file), layout_of(subject).steps
        acting = (step for step in direct if step.stage in (Stage.SET_UP, Stage.TEST))
        self._in_flow = [call for step in acting for call in values.of(step).calls]
        self._functions = [
            c for c in self._in_flow if self._is_foreign(c) and not self._constructs(c)
        ]
        outermost = [self._tokens.calls(node.byte_range)[:1] for node in subject.failing]
        self._failing = [call for calls in outermost for call in calls if values.is_bare(call)]

    def may_reach(self, step: Step) -> bool:
        deeds = self._values.of(step)
        if self._jumps(step) or any(map(self._is_outward, deeds.stores)):
            return True
        if self._repeats_the_failing_call(step):
            return False
        calls = deeds.calls
        if step.stage is Stage.LOADING and self._values.declared(step):
            calls = [
                call
                for call in self._tokens.calls(step.node.byte_range)
                if self._runs_at_once(call, step)
            ]
        return any(self._call_reaches(step, call) for call in calls)

    def commands(self, step: Step) -> bool:
        """Whether it calls other code for an effect."""
        calls = filter(self._is_foreign, self._values.of(step).calls)
        return any(verbs.commands(call.name) for call in calls)

    def _call_reaches(self, step: Step, call: Call) -> bool:
        values = self._values
        if values.is_check(call) or values.is_inert(call):
            return False
        commands = values.is_bare(call) or verbs.commands(call.name)
        if (receiver := self._receiver(call)) is not None:
            return commands and self._may_be_borrowed(receiver)
        if self._is_helper(call) and not (step.stage is Stage.LOADING and values.declared(step)):
            return False
        if commands or not self._result_is_wanted(step):
            return True
        if step.stage is not Stage.TEST or not self._is_foreign(call) or self._constructs(call):
            return False
        if twins := [other for other in self._functions if other.path == call.path]:
            return any(self._text(twin) == self._text(call) for twin in twins)
        return any(
            not self._tokens.arguments(other) or self._strings(other) & self._strings(call)
            for other in self._functions
        )

    def _result_is_wanted(self, step: Step) -> bool:
        deeds = self._values.of(step)
        if _FOR_ITS_EFFECT.match(self._file.text_of(step.node)):
            return False
        written = {variable for variable, _ in deeds.writes}
        elsewhere = (use for use in self._names.all if not holds(step.node, use.node))
        return deeds.checks or any(use.variable in written for use in elsewhere)

    def _repeats_the_failing_call(self, step: Step) -> bool:
        """`check("a")` before a failing `check("b")` is an earlier assertion."""
        calls = self._tokens.calls(step.node.byte_range)
        if len(calls) != 1 or not self._values.is_bare(call := calls[0]):
            return False
        checks = self._values.of(step).checks
        return not verbs.commands(call.name) and any(
            other.path == call.path and (checks or not self._strings(other) & self._strings(call))
            for other in self._failing
            if checks or len(other.names) == 1
        )

    def _is_outward(self, store: Use) -> bool:
        if store.variable.text.startswith(b".") or store.variable.text == b"_":
            return False
        after = self._tokens.text(self._tokens.index(store.start) + 1)
        if store.role in (None, Role.IMPORT, Role.DEFINITION):
            return after != b"("  # R's `names(x) <- y`
        return after in (b".", b"[", b"->") and self._may_be_borrowed(store)

    def _may_be_borrowed(self, use: Use) -> bool:
        """`plugin.attach()` may reach far. A second cart that is filled and checked will not."""
        values = self._values
        users = [s for s in self._steps if any(v == use.variable for v, _ in values.of(s).shares)]
        makers = [s for s in users if any(v == use.variable for v, _ in values.of(s).writes)]
        made_by = {
            call.path
            for step in makers
            for call in values.of(step).calls
            if not values.is_inert(call) and not values.is_check(call)
        }
        if use.role is Role.PARAMETER or not makers:
            return use.role is not Role.PARAMETER and bool(users)
        if not made_by:
            called = {call.names[0] for s in makers for call in values.of(s).calls if call.names}
            named = (u for s in makers for u in self._names.used_in(s.node.byte_range))
            return any(
                u.role is Role.IMPORT and u.node.type == "identifier" and u.node not in called
                for u in named
            )
        checked = any(values.of(step).checks for step in users)
        return not (checked and made_by <= {call.path for call in self._in_flow})

    def _jumps(self, step: Step) -> bool:
        """A jump right after `t.Error` does not count: correct code never gets there."""
        tokens = (token for span in step.spans for token in self._tokens.inside(span))
        for jump in (token for token in tokens if self._file.text_of(token) in _JUMPS):
            around = [node for node in ancestors(jump) if holds(step.node, node)]
            before = self._file.statement_of(jump).prev_named_sibling
            calls = self._tokens.calls(before.byte_range) if before else []
            has_failed = (
                before and calls and calls[0].span[0] == before.start_byte and just_fails(calls[0])
            )
            if not has_failed and not any(node.type in self._dialect.functions for node in around):
                return True
        return False

    def _runs_at_once(self, call: Call, step: Step) -> bool:
        around = (node for node in ancestors(call.arguments) if holds(step.node, node))
        return not any(node.type in self._dialect.functions for node in around)

    def _receiver(self, call: Call) -> Use | None:
        """The test's own value that the call starts from."""
        uses = [use for name in call.names[:2] if (use := self._names.at.get(name.start_byte))]
        if not uses or self._is_helper(call):
            return None
        use = uses[-1]
        if use.variable.text.startswith(b"."):
            return use if len(call.names) > 2 else None
        is_handle = use.role is Role.PARAMETER and HANDLE.fullmatch(use.variable.text)
        return use if use.role in (Role.VALUE, Role.PARAMETER) and not is_handle else None

    def _is_helper(self, call: Call) -> bool:
        use = self._names.at.get(call.names[-1].start_byte) if call.names else None
        return bool(use and self._values.helper(use))

    def _is_foreign(self, call: Call) -> bool:
        values = self._values
        known = values.is_check(call) or values.is_inert(call) or self._is_helper(call)
        return not known and not call.on_result and self._receiver(call) is None

    def _constructs(self, call: Call) -> bool:
        is_type = call.name[:1].isupper() and self._file.language.name != "go"
        return is_type or verbs.makes(call.name)

    def _text(self, call: Call) -> bytes:
        return self._file.text[slice(*call.span)]

    def _strings(self, call: Call) -> set[bytes]:
        tokens = self._tokens.inside(call.arguments.byte_range)
        strings = (token for token in tokens if token.type in self._file.language.strings)
        return {self._file.text_of(string)[1:-1] for string in strings} - {b""}
