"""A test's statements as the flow analysis sees them: what each one binds, mentions and calls."""

import builtins
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, descendants, within
from paredown.syntax.python import shapes
from paredown.syntax.python.names import Name, Variable, names_of
from paredown.syntax.python.shapes import CLASS, FUNCTION, field
from paredown.syntax.python.slicing import is_standard

FIXTURES = "fixtures"
"""One value stands for all that is handed to a test, since any two fixtures may share state."""
_READING = re.compile(
    rb"len|isinstance|issubclass|str|repr|type|bool|int|float|hasattr|getattr|abs|round|id|hash"
    rb"|callable|print|range|(?:pytest\.)?(?:approx|raises|warns)|self\.subTest|subtests\.test"
)
_STATELESS_MODULES = frozenset(
    b"base64 collections copy dataclasses datetime decimal fractions functools hashlib io itertools"
    b" json math operator pprint re statistics string textwrap typing".split()
)
_STATELESS_BUILTINS = re.compile(
    rb"all|any|bytes|bytearray|chr|dict|divmod|enumerate|filter|format|frozenset|iter|list|map|max"
    rb"|min|next|object|ord|pow|reversed|set|sorted|sum|tuple|zip|\w+(?:Error|Exception)"
)
_STATELESS_CALLS = re.compile(rb"(?:.*\.)?(?:(?:Magic|Async)?Mock|Path|debug|info|sleep)")
_TOOLS = re.compile(rb"tmp_path|tmpdir|cap(?:sys|fd|log)\w*")


class Target(Enum):
    """What a call can reach."""

    NOTHING = auto()
    OPERANDS = auto()
    """Its receiver and arguments, as far as can be seen."""
    ANYTHING = auto()


@dataclass(frozen=True)
class Step:
    node: Node
    span: Span
    """A simple statement, or the head of a compound one, whose inner statements are steps too."""
    parent: "Step | None"
    binds: frozenset[Hashable]
    reads: frozenset[Hashable]
    shares: frozenset[Hashable]
    """The mutable values that it mentions, itself or through helpers."""
    hands_over: frozenset[Hashable]
    """Those of them that a call gets hold of."""
    calls: tuple[Node, ...]
    """Those that can reach something."""
    stores: tuple[Node, ...]
    """The attributes and items that it assigns to, or deletes."""


class Values:
    """Tells a function's values apart. Rebinding a name starts a new value."""

    def __init__(self, file: ParsedFile) -> None:
        self._file = file
        self._names = names_of(file)
        self._shared: dict[Variable, frozenset[Hashable]] = {}

    def steps(self, block: Node, parent: Step | None = None) -> Iterator[Step]:
        file = self._file
        for statement in file.items(block):
            # These only make sense whole.
            whole = shapes.expects_error(file, statement) or statement.type not in (
                *("for_statement", "while_statement", "with_statement"),
                *(() if statement.child_by_field_name("alternative") else ("if_statement",)),
            )
            step = self._step(
                statement, statement.byte_range if whole else file.header(statement), parent
            )
            yield step
            for inner in [] if whole else file.blocks_of(statement):
                yield from self.steps(inner, step)

    def of(self, name: Name) -> Hashable:
        if name.is_member:
            return name.text
        fresh = [at for at in self._fresh_starts.get(name.variable, ()) if at[0] <= name.start]
        if fresh and not name.binds and name.start < fresh[-1][1]:  # on the right of `x = f(x)`
            fresh.pop()
        return name.variable, len(fresh)

    def is_used(self, name: Name) -> bool:
        return self.of(name) in self._used

    def target(self, call: Node) -> Target:
        file = self._file
        text = shapes.callee(file, call)
        if _READING.fullmatch(text) or shapes.is_check_call(file, call):
            return Target.NOTHING
        root = self.root(call)
        if root is None or _STATELESS_BUILTINS.fullmatch(text) or _STATELESS_CALLS.fullmatch(text):
            return Target.OPERANDS
        bindings = self._names.bindings.get(root.variable, [])
        if len(bindings) == 1 and text.endswith(root.text) and self._only_compares(bindings[0]):
            return Target.NOTHING
        if any(b.imported.partition(b".")[0] in _STATELESS_MODULES for b in bindings):
            return Target.OPERANDS
        is_method = field(call, "function").end_byte > root.node.end_byte
        is_given = FIXTURES in self._shares(root) and not _TOOLS.fullmatch(root.text)
        is_plain = is_method and self.is_own(root) and not is_given
        return Target.OPERANDS if is_plain else Target.ANYTHING

    def root(self, node: Node) -> Name | None:
        root = shapes.root_of(node)
        return self._names.at.get(root.start_byte) if root.type == "identifier" else None

    def is_own(self, name: Name) -> bool:
        """A variable of the test's own, as against an import or a definition."""
        bindings = self._names.bindings.get(name.variable, [])
        return bool(bindings) and not any(b.imported or self._defines(b) for b in bindings)

    def writes_outward(self, step: Step) -> bool:
        """Into something that is not a local variable's."""
        roots = map(self.root, step.stores)
        return any(
            root is None or not self.is_own(root) or root.variable.scope == self._file.root
            for root in roots
        )

    def is_foreign(self, name: Name) -> bool:
        """It comes from the code under test, as far as one can tell."""
        bindings = self._names.bindings.get(name.variable, [])
        if not bindings:
            return not hasattr(builtins, name.text.decode(errors="replace"))
        return any(b.imported and not is_standard(b.imported) for b in bindings)

    def _step(self, statement: Node, span: Span, parent: Step | None) -> Step:
        names = self._names.inside(span)
        calls = [
            call
            for call in shapes.calls_in(statement)
            if within(call.byte_range, span) and self.target(call) is not Target.NOTHING
        ]
        # A comprehension gives its items to calls under names of its own.
        indirect = calls and any(name.scope.type in shapes.COMPREHENSIONS for name in names)
        handed = names if indirect else [n for c in calls for n in self._names.inside(c.byte_range)]
        return Step(
            statement,
            span,
            parent,
            binds=frozenset(self.of(name) for name in names if name.binds),
            reads=frozenset(self.of(name) for name in names if not name.binds),
            shares=frozenset(value for name in names for value in self._shares(name)),
            hands_over=frozenset(value for name in handed for value in self._shares(name)),
            calls=tuple(calls),
            stores=tuple(_stores(statement, span)),
        )

    def _shares(self, name: Name) -> frozenset[Hashable]:
        bindings = self._names.bindings.get(name.variable, [])
        if not bindings:
            inherited = name.is_member and not re.match(rb"assert|subTest|fail", name.text)
            return frozenset({FIXTURES, name.text} if inherited else ())
        if bindings[0].imported or name.text in (b"self", b"cls"):
            return frozenset({FIXTURES} if name.text == b"self" else ())
        value = self._names.value_of(name)
        if value and (shapes.is_constant(value) or self._file.text_of(value).startswith(b"range(")):
            return frozenset()
        if self._defines(bindings[0]) and bindings[0].scope.type != FUNCTION:
            return self._shared_by_helper(bindings[0])
        if any(binding.start in self._fixture_parameters for binding in bindings):
            return frozenset({FIXTURES, self.of(name)})
        return frozenset({self.of(name)})

    def _shared_by_helper(self, binding: Name) -> frozenset[Hashable]:
        if binding.variable not in self._shared:
            self._shared[binding.variable] = frozenset()  # it may call itself
            helper = self._file.statement_of(binding.node).byte_range
            outer = [
                name
                for name in self._names.inside(helper)
                if not (name.variable.scope and within(name.variable.scope.byte_range, helper))
            ]
            self._shared[binding.variable] = frozenset().union(*map(self._shares, outer))
        return self._shared[binding.variable]

    def _only_compares(self, binding: Name) -> bool:
        """A helper that is nothing but assertions on values at hand."""
        file, helper = self._file, binding.node.parent
        if not helper or helper.type != FUNCTION or shapes.decorators(helper):
            return False
        body = field(helper, "body")
        return all(
            s.type == "string" or shapes.is_check(file, s) for s in file.items(body)
        ) and all(
            _READING.fullmatch(shapes.callee(file, call)) or shapes.is_check_call(file, call)
            for call in shapes.calls_in(body)
        )

    def _defines(self, binding: Name) -> bool:
        parent = binding.node.parent
        return bool(parent and parent.type in (FUNCTION, CLASS))

    @cached_property
    def _used(self) -> set[Hashable]:
        return {self.of(name) for name in self._names.all if not name.binds}

    @cached_property
    def _fixture_parameters(self) -> set[int]:
        file, found = self._file, set()
        for function in file.nodes([FUNCTION]):
            if parameters := shapes.parameters_of(file, function):
                marks = b" ".join(map(file.text_of, shapes.decorators(function)))
                columns = set(re.findall(rb"\w+", marks)) if b"parametrize" in marks else set()
                if not shapes.enclosing(function, FUNCTION):
                    nodes = map(shapes.parameter_name, parameters)
                    found |= {n.start_byte for n in nodes if file.text_of(n) not in columns}
        return found

    @cached_property
    def _fresh_starts(self) -> dict[Variable, list[Span]]:
        """The assignments after which a local variable's earlier value cannot be seen."""
        found = defaultdict(list)
        for variable, bindings in self._names.bindings.items():
            function = variable.scope
            if len(bindings) == 1 or not function or function.type != FUNCTION:
                continue
            if any(
                use.scope.type in (FUNCTION, "lambda") and use.scope != function
                for use in self._names.uses.get(variable, ())
            ):
                continue
            for binding in bindings:
                statement = self._file.statement_of(binding.node)
                unconditional = all(
                    node.type in ("block", "with_statement")
                    and not shapes.expects_error(self._file, node)
                    for node in shapes.between(statement, function)
                )
                if statement.type == "assignment" and binding.scope == function and unconditional:
                    found[variable].append(statement.byte_range)
        return found


def _stores(statement: Node, span: Span) -> Iterator[Node]:
    for node in descendants(statement):
        if node.type in ("assignment", "augmented_assignment", "delete_statement"):
            targets = node.named_children[0]
            for target in targets.named_children if "list" in targets.type else [targets]:
                is_a_name = shapes.root_of(target).end_byte == target.end_byte
                if not is_a_name and within(target.byte_range, span):
                    yield target


def strings_in(file: ParsedFile, node: Node) -> set[bytes]:
    values = (shapes.string_value(file, inner) for inner in descendants(node))
    return set(filter(None, values))
