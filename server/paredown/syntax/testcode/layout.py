"""The tests that run, their hooks, and the statements around them that are weighed one by one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.focus import Subject
from paredown.syntax.parsed import ParsedFile, ancestors, descendants, within
from paredown.syntax.repair import with_prefixes
from paredown.syntax.testcode.bindings import MEMBER_SCOPES
from paredown.syntax.testcode.dialects import dialect_of
from paredown.syntax.testcode.finding import Declaration, declarations
from paredown.syntax.testcode.tokens import tokens_of

_ALL_TESTS = re.compile(
    r"(?:^|/)(?:tests?|benches)/(?!(?:.*/)?src/)|[/_]tests?\.rs$|/test_\w+\.rs$"
)
_FOR_TESTS = re.compile(rb"#\[\s*cfg\s*\(\s*(?:all\s*\(.*)?\btest\b", re.DOTALL)


class Stage(Enum):
    LOADING = "outside any test or hook"
    SET_UP = "in a hook that runs first"
    TEST = "in a test that runs"
    TEAR_DOWN = "in a hook that runs afterwards"


@dataclass(frozen=True, eq=False)
class Step:
    """A statement. Of one whose blocks are taken apart, only what is outside them."""

    node: Node
    spans: tuple[Span, ...]
    parent: "Step | None"
    stage: Stage

    @property
    def is_open(self) -> bool:
        return len(self.spans) > 1


class Layout:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._file = subject, subject.file
        self._dialect, self._declared = dialect_of(self._file), self._file.fact(declarations)
        self.running = [test for name in subject.tests or ("",) for test in self._named(name)]
        self.path = [d for d in self._declared if self._leads_to_a_test(d)]
        """The tests that run, and the groups and tests that they run in."""
        self._opened = {
            block
            for node in (*map(self._inside, self.path), *self._plain_failures())
            for block in (node, *ancestors(node))
            if block.type in self._file.language.blocks
        }
        self.steps = list(self._steps(self._file.root, None, Stage.LOADING))

    def is_other_test(self, node: Node) -> bool:
        """Whether it declares tests, and none of them runs."""
        inside = [d for d in self._declared if within(d.node.byte_range, node.byte_range)]
        runs = any(within(node.byte_range, test.node.byte_range) for test in self.running)
        is_test = any(d.is_test or d.name_node.type != "identifier" for d in inside)
        return is_test and not runs and not any(d in self.path for d in inside)

    @cached_property
    def territory(self) -> list[Span]:
        """What may be reduced. In Rust, tests can share a file with the code that they test."""
        file = self._file
        whole = _ALL_TESTS.search(f"/{file.path}") or b"#![cfg(test)]" in file.text
        if file.language.name != "rust" or whole or not self._subject.tests:
            return [(0, len(file.text))]
        modules = [d for d in self.path if _FOR_TESTS.search(head_of(file, d.node))]
        named = [d for d in self.path if d.found.parts[-1] in ("test", "tests")]
        homes = (modules or named)[:1] or [d for d in self._declared if d.is_test]
        return [(home.found.start, home.found.end) for home in homes]

    @cached_property
    def suites(self) -> set[bytes]:
        """The types whose methods are the tests that run."""
        return {name for test in self.path if (name := extended_type(self._file, test.node))}

    def _named(self, name: str) -> list[Declaration]:
        """Of namesakes, the one that fails. A test may be inherited, or named by a helper."""
        tests = [d for d in self._declared if d.is_test]
        named = [d for d in tests if d.found.name == name]
        failing = [d for d in tests if any(holds(d.node, f) for f in self._subject.failing)]
        inherited = [d for d in tests if name.endswith(f"::{d.found.parts[-1]}")]
        return [d for d in named if d in failing] or named or failing[-1:] or inherited

    def _leads_to_a_test(self, declared: Declaration) -> bool:
        if any(holds(declared.node, test.node) for test in self.running):
            return True
        prefix = f"{declared.found.name}::"
        elsewhere = not self._dialect.hoists and not self._dialect.assigning_declares
        return elsewhere and any(name.startswith(prefix) for name in self._subject.tests)

    def _inside(self, declared: Declaration) -> Node:
        """Its own block. A test that only names another, as a suite's runner does, stays whole."""
        around = not declared.is_test or any(holds(declared.node, t.node) for t in self.running)
        return (around and self._block_in(declared.node)) or declared.node

    def _block_in(self, node: Node) -> Node | None:
        """Not one in the table of `each`, or in an annotation."""
        body = node.child_by_field_name("arguments") or node.child_by_field_name("body") or node
        blocks = self._file.language.blocks
        return next((inner for inner in descendants(body) if inner.type in blocks), None)

    def _plain_failures(self) -> Iterator[Node]:
        """For each failure in a test, the innermost statement that it always ends."""
        for failing in self._subject.failing:
            for test in (test for test in self.running if holds(test.node, failing)):
                between = [n for n in ancestors(failing) if holds(test.node, n) and n != test.node]
                yield [failing, *filter(self._stays_whole, between)][-1]

    def _stays_whole(self, node: Node) -> bool:
        """What follows a failure there may be meant to throw, or be another branch or a helper."""
        if node.type.startswith("try_") and node.type != "try_expression":
            return True
        if re.search("switch|^select_|^match_|^when_", node.type):
            return True
        if any(child.type in MEMBER_SCOPES for child in node.children):
            return True
        if node.type in self._dialect.functions:
            return "argument" not in (node.parent.type if node.parent else "")
        if node.type in self._file.language.lists and node.child_count:
            calls = tokens_of(self._file).calls(node.children[0].byte_range)
            return any(self._dialect.checks.fullmatch(call.path) for call in calls)
        return False

    def _steps(self, block: Node, parent: Step | None, stage: Stage) -> Iterator[Step]:
        for node in self._file.items(block):
            hook = self._hook(node) if stage is Stage.LOADING else None
            own_block = self._block_in(node) if hook or _is_grouped(node) else None
            inner = [own_block] if own_block else self._opened_in(node)
            edges = [at for part in inner for at in part.byte_range]
            edges = [with_prefixes(self._file, node).start_byte, *edges, node.end_byte]
            spans = tuple(zip(edges[::2], edges[1::2], strict=True))
            step = Step(node, spans, parent, hook or stage)
            yield step
            for part in inner:
                in_test = any(holds(test.node, part) for test in self.running)
                yield from self._steps(part, step, Stage.TEST if in_test else step.stage)

    def _opened_in(self, node: Node) -> list[Node]:
        inside = [block for block in self._opened if node in ancestors(block)]
        outermost = (b for b in inside if not any(o != b and holds(o, b) for o in inside))
        return sorted(outermost, key=lambda block: block.start_byte)

    def _hook(self, statement: Node) -> Stage | None:
        suite, text = extended_type(self._file, statement), self._file.text_of(statement)
        if suite and self.running and suite not in self.suites:
            return None
        if self._dialect.set_up.match(text):
            return Stage.SET_UP
        return Stage.TEAR_DOWN if self._dialect.tear_down.match(text) else None


def layout_of(subject: Subject) -> Layout:
    return subject.fact(Layout)


def holds(outer: Node, inner: Node) -> bool:
    return within(inner.byte_range, outer.byte_range)


def head_of(file: ParsedFile, node: Node) -> bytes:
    """The attributes before it."""
    return file.text[with_prefixes(file, node).start_byte : node.start_byte]


def extended_type(file: ParsedFile, node: Node) -> bytes | None:
    """The receiver of a Go method, or what a Rust `impl` is for."""
    field = dialect_of(file).extensions.get(node.type)
    named = node.child_by_field_name(field) if field else None
    types = (n for n in descendants(named) if n.type == "type_identifier") if named else iter(())
    return file.text_of(next(types, None)) or None


def all_but(spans: Iterable[Span], whole: Span) -> list[Span]:
    rest, done = [], whole[0]
    for start, end in sorted(spans):
        rest.append((done, start))
        done = max(done, end)
    return [(start, end) for start, end in [*rest, (done, whole[1])] if start < end]


def _is_grouped(statement: Node) -> bool:
    """Go's `import (...)` and `var (...)`."""
    return any(child.type.endswith("_spec_list") for child in statement.children)
