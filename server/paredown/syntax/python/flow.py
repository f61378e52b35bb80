"""What could bear on a failure.

No run of the buggy code can tell "irrelevant" from "should have had an effect". So without a
baseline, a statement stays if it could reach the failing one: through a value that they share,
or through state that neither of them names (hidden_state.py).
When unsure, it stays.
"""

import re
from collections.abc import Hashable, Iterator

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.focus import Deed, Subject
from paredown.syntax.parsed import ParsedFile, covered_by, within
from paredown.syntax.python import shapes
from paredown.syntax.python.cases import other_cases
from paredown.syntax.python.hidden_state import HiddenState
from paredown.syntax.python.names import names_of
from paredown.syntax.python.notes import notes
from paredown.syntax.python.shapes import FUNCTION, LOOPS, field
from paredown.syntax.python.slicing import running_classes, running_tests, unneeded
from paredown.syntax.python.steps import FIXTURES, Step, Target, Values

_QUESTION = re.compile(
    rb"(?:is|has|to|as)_\w+|(?:starts|ends)with|keys|values|items|count|index|total|size|exists"
    rb"|dumps|serialize|lower|upper|strip|split|splitlines|join|format|isoformat"
)
_WAITING = re.compile(rb"task_?group|nursery|executor|portal", re.IGNORECASE)
_HARMLESS_FIXTURES = re.compile(
    rb"tmp_path\w*|tmpdir\w*|cap(?:sys|fd|log)\w*|monkeypatch|mocker|request|recwarn|subtests"
)


def flow(subject: Subject) -> list[Span]:
    """All of the file but what is safe to remove."""
    file = subject.file
    free = [node.byte_range for node in outside_flow(subject)]
    is_free = covered_by(free)
    free += [
        statement.byte_range
        for statement in file.nodes(shapes.IMPORTS)
        if (items := file.items(statement)) and all(is_free(item.start_byte) for item in items)
    ]
    spans, done = [], 0
    for start, end in sorted(free):
        spans.append((done, max(done, start)))
        done = max(done, end)
    return [*spans, (done, len(file.text))]


def outside_flow(subject: Subject) -> list[Node]:
    """The nodes without which the test still passes on correct code, if it did before."""
    file, tests = subject.file, running_tests(subject)
    set_ups = [
        shapes.definition(member)
        for cls in sorted(running_classes(subject), key=lambda node: node.start_byte)
        for member in file.items(field(cls, "body"))
        if shapes.name_of(file, member) in shapes.SET_UP
    ]
    free = [*_Flow(subject, set_ups, tests).free(), *other_cases(subject), *notes(file)]
    free += [node for test in tests for node in _idle_in_signature(file, test, free)]
    return free + unneeded(subject, [node.byte_range for node in free], cautious=True)


class _Flow:
    def __init__(self, subject: Subject, set_ups: list[Node], tests: list[Node]) -> None:
        self._subject, self._file = subject, subject.file
        self._values = Values(subject.file)
        self._analysed = [*set_ups, *tests]
        self._steps = [s for f in self._analysed for s in self._values.steps(field(f, "body"))]
        self._failing = [
            step
            for step in self._steps
            if any(within(self._file.header(node), step.span) for node in subject.failing)
        ]
        self._earlier = [step for step in self._steps if self._can_run_first(step)]
        self._kept: set[Step] = set()

    def free(self) -> list[Node]:
        self._keep(self._failing)
        self._follow_values()
        direct = [step for step in self._steps if step in self._kept]
        hidden = HiddenState(self._subject, self._values, self._steps, direct)
        self._keep([s for s in self._earlier if s not in self._kept and hidden.may_change(s)])
        self._follow_values()
        return [
            step.node
            for step in self._steps
            if step not in self._kept and (step.parent is None or step.parent in self._kept)
        ]

    def _can_run_first(self, step: Step) -> bool:
        function = shapes.enclosing(step.node, FUNCTION)
        here = [f for f in self._failing if shapes.enclosing(f.node, FUNCTION) == function]
        if not here or self._subject.focus.cleanup_matters:
            return not self._subject.never_ran(field(function or step.node, "body"))
        around = shapes.between(here[0].node, function or step.node)
        wholes = [node for node in around if node.type in LOOPS or _waits(self._file, node)]
        return step.span[0] < (wholes[-1] if wholes else here[0].node).end_byte

    def _keep(self, steps: list[Step]) -> None:
        for step in steps:
            outer: Step | None = step
            while outer:
                self._kept.add(outer)
                outer = outer.parent

    def _follow_values(self) -> None:
        """Keep what binds a value that is read, or could change one that is shared."""
        read, shared = self._touched_elsewhere()
        while True:
            read.update(*(step.reads for step in self._kept))
            shared.update(*(step.shares for step in self._kept))
            aliases = {v for s in self._earlier if s.shares & shared for v in s.binds} - shared
            shared |= aliases
            more = [
                step
                for step in self._earlier
                if step not in self._kept and (step.binds & read or self._may_change(step) & shared)
            ]
            if not more and not aliases:
                return
            self._keep(more)

    def _touched_elsewhere(self) -> tuple[set[Hashable], set[Hashable]]:
        """The members that helpers and tear-downs read; the fixtures, if one of them fails."""
        file, is_analysed = self._file, covered_by(f.byte_range for f in self._analysed)
        classes = covered_by(cls.byte_range for cls in running_classes(self._subject))
        members: set[Hashable] = {
            name.text
            for name in names_of(file).all
            if name.is_member and not name.binds and classes(name.start)
            if not is_analysed(name.start) and not shapes.is_test(file, _method_of(name.node))
        }
        return members, set() if self._failing else {FIXTURES, *members}

    def _only_asks(self, step: Step) -> bool:
        """An assertion all of whose calls are named as questions."""
        file = self._file
        is_check = step.node.type == "assert_statement" or shapes.is_check_call(
            file, shapes.bare_call(step.node)
        )
        names = [shapes.last_name(file, call) for call in step.calls]
        return is_check and bool(names) and all(map(_QUESTION.fullmatch, names))

    def _may_change(self, step: Step) -> frozenset[Hashable]:
        kind = step.node.type
        if kind == FUNCTION or self._only_asks(step):
            return frozenset()
        only_looks = kind in ("assert_statement", "call", "if_statement", "assignment")
        stores = step.stores or self._subject.did(Deed.MAY_STORE, step.span)
        return step.hands_over if only_looks and not stores else step.shares


def _waits(file: ParsedFile, statement: Node) -> bool:
    """A `with` whose end waits for tasks, which the rest of its block may have to let finish."""
    return any(_WAITING.search(shapes.last_name(file, c)) for c in shapes.contexts(file, statement))


def _method_of(node: Node) -> Node:
    functions = list(shapes.between(node, shapes.enclosing(node, shapes.CLASS) or node))
    return next((n for n in reversed(functions) if n.type == FUNCTION), node)


def _idle_in_signature(file: ParsedFile, test: Node, free: list[Node]) -> Iterator[Node]:
    """Conditions for skipping, and fixtures that do nothing unless they are used."""
    names, is_free = names_of(file), covered_by(node.byte_range for node in free)
    yield from (m for m in shapes.decorators(test) if shapes.last_name(file, m).startswith(b"skip"))
    plain = {
        shapes.name_of(file, function)
        for function in file.nodes([FUNCTION])
        if shapes.is_fixture(file, function) and _only_builds_a_value(file, function)
    }
    for parameter in shapes.parameters_of(file, test):
        name = names.at.get(shapes.parameter_name(parameter).start_byte)
        harmless = name and (name.text in plain or _HARMLESS_FIXTURES.fullmatch(name.text))
        if name and harmless and all(is_free(u.start) for u in names.uses.get(name.variable, ())):
            yield parameter


def _only_builds_a_value(file: ParsedFile, fixture: Node) -> bool:
    values, body = Values(file), field(fixture, "body")
    return not shapes.parameters_of(file, fixture) and all(
        not values.writes_outward(step)
        and all(
            shapes.constructs(file, call)
            or not (shapes.is_bare(file, call) or values.target(call) is Target.ANYTHING)
            for call in step.calls
        )
        for step in values.steps(body)
    )
