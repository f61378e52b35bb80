"""What could bear on a failure.

No run of the buggy code can tell "irrelevant" from "should have had an effect". So without a
baseline, a statement stays if it could reach the failing one: through a value that they share,
or through state that neither of them names. When unsure, it stays.
"""

import re
from collections.abc import Hashable, Iterator

from tree_sitter import Node

from paredown.syntax.focus import Deed, Subject
from paredown.syntax.parsed import ParsedFile, covered_by, descendants, within
from paredown.syntax.python import shapes
from paredown.syntax.python.cases import other_cases
from paredown.syntax.python.expectation import expectation
from paredown.syntax.python.names import names_of
from paredown.syntax.python.notes import notes
from paredown.syntax.python.shapes import FUNCTION, LOOPS, field
from paredown.syntax.python.slicing import running_classes, running_tests, unneeded
from paredown.syntax.python.steps import FIXTURES, Step, Target, Values, strings_in
from paredown.syntax.version import Span

_JUMPS = frozenset({"return_statement", "raise_statement", "break_statement", "continue_statement"})
_DECLARATIONS = frozenset({"global_statement", "nonlocal_statement", "yield"})
_SCOPED = re.compile(rb"(?:.*\.)?patch(?:\.\w+)?")
_OBSERVING = re.compile(
    rb"\b(?:cap(?:sys|fd|log)\w*|recwarn|catch_warnings|assertLogs|redirect_std\w+|tmp_path|tmpdir"
    rb"|mailoutbox|patch|monkeypatch|mocker)\b|\b(?:os|sys)\."
)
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


def iterations_are_independent(subject: Subject, loop: Node) -> bool:
    """Whether one round of a loop does the same without the rounds before it."""
    values, names = Values(subject.file), names_of(subject.file)
    own = {values.of(name) for name in names.inside(field(loop, "left").byte_range)}
    if subject.did(Deed.USES_HIDDEN_STATE, loop.byte_range):
        return False
    if any(name.start >= loop.end_byte and values.of(name) in own for name in names.all):
        return False
    for step in values.steps(field(loop, "body")):
        if step.shares - own - (step.binds - step.reads) or _writes_outward(values, step):
            return False
        conditional = step.parent and step.parent.node.type != "with_statement"
        if conditional and step.binds:  # it may keep its value from an earlier round
            return False
        for call in step.calls:
            inputs = {values.of(name) for name in names.inside(call.byte_range)}
            if values.target(call) is Target.ANYTHING:
                for_effect = (
                    shapes.bare_call(step.node) == call and step.node not in subject.failing
                )
                unrelated = own.isdisjoint(inputs) and not (step.binds and len(inputs) > 1)
                if for_effect or (unrelated and not _constructs(subject.file, call)):
                    return False
        own |= step.binds
    return True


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
        self._keep([step for step in self._earlier if self._reaches_unseen(step, direct)])
        deed = Deed.RUNS_PROJECT if self._sees_hidden_state(direct) else Deed.USES_HIDDEN_STATE
        self._keep([step for step in self._earlier if self._subject.did(deed, step.span)])
        self._follow_values()
        return [
            step.node
            for step in self._steps
            if step not in self._kept and (step.parent is None or step.parent in self._kept)
        ]

    def _sees_hidden_state(self, direct: list[Step]) -> bool:
        """It does if it runs none of the project: its values must come from somewhere."""
        did, spans = self._subject.did, [step.span for step in direct]
        return not any(did(Deed.RUNS_PROJECT, span) for span in spans) or any(
            did(Deed.USES_HIDDEN_STATE, span) or _OBSERVING.search(self._file.text, *span)
            for span in spans
        )

    def _can_run_first(self, step: Step) -> bool:
        function = shapes.enclosing(step.node, FUNCTION)
        here = [f for f in self._failing if shapes.enclosing(f.node, FUNCTION) == function]
        if not here or self._subject.focus.cleanup_matters:
            return not self._subject.never_ran(field(function or step.node, "body"))
        loops = [n for n in shapes.between(here[0].node, function or step.node) if n.type in LOOPS]
        return step.span[0] < (loops[-1] if loops else here[0].node).end_byte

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

    def _may_change(self, step: Step) -> frozenset[Hashable]:
        kind = step.node.type
        if kind == FUNCTION:
            return frozenset()
        only_looks = kind in ("assert_statement", "call", "if_statement", "assignment")
        stores = any(_stores(step)) or self._subject.did(Deed.MAY_STORE, step.span)
        return step.hands_over if only_looks and not stores else step.shares

    def _reaches_unseen(self, step: Step, direct: list[Step]) -> bool:
        """Whether it may act on the failure through state that is named in neither place."""
        file, values, node = self._file, self._values, step.node
        if node.type == FUNCTION or step in self._kept:
            return False
        inner = [n.type for n in descendants(node) if within(n.byte_range, step.span)]
        if node.type != "decorated_definition" and set(inner) & (_JUMPS | _DECLARATIONS):
            return node.type != shapes.CLASS
        if _writes_outward(values, step) or any(map(self._may_be_shared, _stores(step))):
            return True
        bound = [name for name in names_of(file).inside(step.span) if name.binds]
        unused = bool(bound) and not any(map(values.is_used, bound))
        if node.type == "decorated_definition" or (unused and bound[0].is_member):
            return True
        if node.type == shapes.CLASS or node.type in shapes.IMPORTS:
            return not values.is_used(bound[0]) if bound else True
        return any(self._call_reaches(step, call, unused, direct) for call in step.calls)

    def _may_be_shared(self, target: Node) -> bool:
        """What a fixture or `getcontext()` gave may be shared. What `Cart()` made is not."""
        file, root = self._file, self._values.root(target)
        makers = [step.node for step in self._steps if root and self._values.of(root) in step.binds]
        made = (field(maker, "right") for maker in makers)
        return not makers or any(
            not _constructs(file, v) and shapes.root_of(v).type == "identifier" for v in made
        )

    def _call_reaches(self, step: Step, call: Node, unused: bool, direct: list[Step]) -> bool:
        file, values = self._file, self._values
        name = shapes.callee(file, call)
        checked = shapes.is_check(file, step.node) or self._repeats_failing_helper(step)
        managed = call in shapes.contexts(file, step.node)
        if managed and _SCOPED.fullmatch(name):
            return False
        for_effect = not checked and (
            unused or managed or step.node.type == "try_statement" or _is_bare(file, call)
        )
        if values.target(call) is Target.OPERANDS:
            return for_effect and self._acts_on_foreign_object(call, direct)
        if for_effect:
            return True

        reaching = [c for s in direct for c in s.calls if values.target(c) is Target.ANYTHING]
        functions = [c for c in reaching if not _constructs(file, c)]
        if any(not shapes.arguments_of(file, c) for c in functions):
            return True  # with no arguments, it can only be reading such state
        if twins := [c for c in reaching if shapes.callee(file, c) == name]:
            return any(file.text_of(c) == file.text_of(call) for c in twins if c in functions)
        if any(strings_in(file, call) & strings_in(file, c) for c in functions):
            return True
        if self._reads_foreign_object(direct):
            return True
        exposed = functions or any(FIXTURES in other.shares for other in direct)
        return bool(exposed) and not checked and not _constructs(file, call)

    def _repeats_failing_helper(self, step: Step) -> bool:
        """`check("a")` before a failing `check("b")` is an earlier assertion."""
        call, failing = shapes.bare_call(step.node), self._subject.failing
        if not call or len(failing) < 2 or not shapes.is_check(self._file, failing[-1]):
            return False
        return shapes.callee(self._file, call) == shapes.callee(self._file, failing[0])

    def _acts_on_foreign_object(self, call: Node, direct: list[Step]) -> bool:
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
        in_flow = {shapes.callee(file, c) for step in direct for c in step.calls}
        return not (checked and made_by and made_by <= in_flow)

    def _reads_foreign_object(self, direct: list[Step]) -> bool:
        """As in `assert "a" in REGISTRY`, or `len(app.handlers)`."""
        file, is_expected = self._file, covered_by(expectation(self._subject))
        called = covered_by(field(c, "function").byte_range for s in direct for c in s.calls)
        return any(
            self._values.is_foreign(name) and not name.is_member
            for step in direct
            for name in names_of(file).inside(step.span)
            if not name.binds and not called(name.start) and not is_expected(name.start)
        )


def _stores(step: Step) -> Iterator[Node]:
    """The attributes and items that a step assigns to, or deletes."""
    for node in descendants(step.node):
        if node.type in ("assignment", "augmented_assignment", "delete_statement"):
            targets = node.named_children[0]
            for target in targets.named_children if "list" in targets.type else [targets]:
                is_member = shapes.root_of(target).end_byte == target.end_byte
                if not is_member and within(target.byte_range, step.span):
                    yield target


def _writes_outward(values: Values, step: Step) -> bool:
    roots = map(values.root, _stores(step))
    return any(
        root is None
        or not values.is_own(root)
        or (root.variable.scope and root.variable.scope.type == "module")
        for root in roots
    )


def _is_bare(file: ParsedFile, call: Node) -> bool:
    return shapes.bare_call(file.statement_of(call)) == call


def _constructs(file: ParsedFile, call: Node) -> bool:
    return shapes.last_name(file, call)[:1].isupper()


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
        not _writes_outward(values, step)
        and all(
            _constructs(file, call)
            or not (_is_bare(file, call) or values.target(call) is Target.ANYTHING)
            for call in step.calls
        )
        for step in values.steps(body)
    )
