"""The tests that run, their hooks, and the statements around them that are weighed one by one."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.discovery import declarations
from paredown.analysis.model import Declaration
from paredown.analysis.semantics import semantics_of
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Span
from paredown.syntax.parsed import (
    ParsedFile,
    ancestors,
    descendants,
    holds,
    outermost_first,
    overlap,
)


class Phase(Enum):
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
    phase: Phase

    @property
    def is_open(self) -> bool:
        return len(self.spans) > 1

    def overlaps(self, span: Span) -> bool:
        return any(overlap(span, own) for own in self.spans)


class Layout:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._file = subject, subject.file
        self._semantics, self._declared = semantics_of(self._file), declarations(self._file)
        self._starts = [declared.node.start_byte for declared in self._declared]
        self.running = [test for name in subject.tests or ("",) for test in self._named(name)]
        leading = filter(self._leads_to_a_test, self._declared)
        nodes = {node for d in leading for node in self._semantics.family(self._file, d.node)}
        self.path = [declared for declared in self._declared if declared.node in nodes]
        """The tests that run, and the groups and tests that they run in."""

    @cached_property
    def steps(self) -> list[Step]:
        """In source order."""
        return list(self._steps(self._file.root, None, Phase.LOADING))

    @property
    def is_known(self) -> bool:
        """False if tests of this file run, and there is no telling where they are."""
        return bool(self.path) or not self._subject.tests

    def test_around(self, node: Node) -> Node | None:
        """The test that runs and holds it."""
        return next((test.node for test in self.running if holds(test.node, node)), None)

    def is_on_the_path(self, node: Node) -> bool:
        """Whether it is or holds a test that runs, or a group of one."""
        return any(holds(node, declared.node) for declared in self.path)

    def is_other_test(self, node: Node) -> bool:
        """Whether it declares tests, and none of them runs."""
        first, last = (bisect_left(self._starts, at) for at in node.byte_range)
        declares = any(
            d.found.named_as_test if d.is_test else d.name_node.type != "identifier"
            for d in self._declared[first:last]
            if holds(node, d.node)
        )
        return declares and not self.test_around(node) and not self.is_on_the_path(node)

    @cached_property
    def territory(self) -> list[Span]:
        """What may be reduced."""
        return self._semantics.territory(self._subject, self.path)

    @cached_property
    def suites(self) -> set[bytes]:
        """The types whose methods are the tests that run."""
        return {name for test in self.path if (name := extended_type(self._file, test.node))}

    def _named(self, name: str) -> list[Declaration]:
        """The declarations that a running test may stem from. Of namesakes, the one that fails."""
        tests = [d for d in self._declared if d.is_test]
        failing = [d for d in tests if any(holds(d.node, f) for f in self._subject.failing)]
        namesakes = [d for d in tests if name.endswith(f"::{d.found.parts[-1]}")]
        groups = (d.node for d in self._declared if d.found.name == name.rpartition("::")[0])
        family = (base for group in groups for base in self._semantics.family(self._file, group))
        by_base = ([d for d in namesakes if d.parent and d.parent.node == base] for base in family)
        named = [d for d in tests if d.found.name == name] or next(filter(None, by_base), [])
        return (
            [d for d in named if d in failing]
            or named
            or [d for d in failing if d.found.named_as_test][-1:]
            or namesakes
        )

    def _leads_to_a_test(self, declared: Declaration) -> bool:
        """Whether it holds a test that runs, or is a class or a suite in that test's name."""
        if any(holds(declared.node, test.node) for test in self.running):
            return True
        prefix = f"{declared.found.name}::"
        is_named = any(name.startswith(prefix) for name in self._subject.tests)
        return is_named and (self._semantics.compiled or declared.name_node.type == "identifier")

    @cached_property
    def _opened(self) -> dict[Node, list[Node]]:
        """For each node, the blocks in it that lead to a test that runs or to its failure."""
        blocks = {
            block
            for node in (*map(self._inside, self.path), *self._plain_failures())
            for block in (node, *ancestors(node))
            if block.type in self._file.language.blocks
        }
        found: dict[Node, list[Node]] = defaultdict(list)
        for block in sorted(blocks, key=outermost_first):
            for outer in ancestors(block):
                if not any(holds(other, block) for other in found[outer]):
                    found[outer].append(block)
        return found

    def _inside(self, declared: Declaration) -> Node:
        """Its own block. A test that only names another, as a suite's runner does, stays whole."""
        around = not declared.is_test or any(holds(declared.node, t.node) for t in self.running)
        return (around and self._block_in(declared.node)) or declared.node

    def _block_in(self, node: Node) -> Node | None:
        """Its first block, other than one in a table of cases or in an annotation."""
        body = node.child_by_field_name("arguments") or node.child_by_field_name("body") or node
        blocks = self._file.language.blocks
        return next((inner for inner in descendants(body) if inner.type in blocks), None)

    def _plain_failures(self) -> Iterator[Node]:
        """For each failure in a test, the innermost statement that it always ends."""
        for failing in self._subject.failing:
            for test in (test for test in self.running if holds(test.node, failing)):
                around = [n for n in ancestors(failing) if holds(test.node, n) and n != test.node]
                yield [failing, *filter(self._stays_whole, around)][-1]

    def _stays_whole(self, node: Node) -> bool:
        """Whether what follows a failure in it may be meant to throw, or be another branch."""
        file, semantics = self._file, self._semantics
        if node.type.startswith("try_") and node.type != "try_expression":
            return True
        if re.search("switch|^select_|^match_|^when_", node.type):
            return True
        if semantics.stays_whole(file, node):
            return True
        if node.type in semantics.functions:
            return "argument" not in (node.parent.type if node.parent else "")
        if node.type in file.language.lists and node.child_count:
            calls = tokens_of(file).calls(node.children[0].byte_range)
            return any(semantics.checks.fullmatch(call.path) for call in calls)
        return False

    def _steps(self, block: Node, parent: Step | None, phase: Phase) -> Iterator[Step]:
        for node in self._file.items(block):
            hook = self._hook(node) if phase is Phase.LOADING else None
            inner = self._blocks_to_open(node, phase, hook)
            edges = [at for part in inner for at in part.byte_range]
            edges = [self._file.language.with_prefixes(node).start_byte, *edges, node.end_byte]
            step = Step(
                node, tuple(zip(edges[::2], edges[1::2], strict=True)), parent, hook or phase
            )
            yield step
            for part in inner:
                yield from self._steps(
                    part, step, Phase.TEST if self.test_around(part) else step.phase
                )

    def _blocks_to_open(self, node: Node, phase: Phase, hook: Phase | None) -> list[Node]:
        is_grouped = any(child.type.endswith("_spec_list") for child in node.children)
        if (hook or is_grouped) and (own := self._block_in(node)):
            return [own]
        if phase in (Phase.SET_UP, Phase.TEST) and self._semantics.is_transparent(self._file, node):
            return self._file.blocks_of(node)
        return self._opened.get(node, [])

    def _hook(self, statement: Node) -> Phase | None:
        suite, text = extended_type(self._file, statement), self._file.text_of(statement)
        if suite and self.running and suite not in self.suites:
            return None
        if self._semantics.set_up.match(text):
            return Phase.SET_UP
        return Phase.TEAR_DOWN if self._semantics.tear_down.match(text) else None


def layout_of(subject: Subject) -> Layout:
    return subject.fact(Layout)


def extended_type(file: ParsedFile, node: Node) -> bytes | None:
    """The type to which one of the language's `extensions` adds."""
    field = semantics_of(file).extensions.get(node.type)
    named = node.child_by_field_name(field) if field else None
    types = (n for n in descendants(named) if n.type == "type_identifier") if named else iter(())
    return file.text_of(next(types, None)) or None
