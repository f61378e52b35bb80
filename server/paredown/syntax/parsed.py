"""A file with its syntax tree, and the questions that every pass asks of one."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from tree_sitter import Node

from paredown.core.version import INSERTED, Patch, Source, Span
from paredown.syntax.edit import Edit, Key, Nature
from paredown.syntax.facts import Facts
from paredown.syntax.grammars import nodes_of_types, tree_of
from paredown.syntax.language import Language
from paredown.syntax.lines import LineIndex
from paredown.syntax.nesting import is_too_deep


class ParsedFile(LineIndex, Facts):
    def __init__(self, path: str, source: Source, language: Language) -> None:
        super().__init__(source.text)
        self.path = path
        self.source = source
        self.language = language

    # The tree

    @cached_property
    def root(self) -> Node:
        assert self.language.grammar, "plain text has no tree"
        text = self.language.without_macros(self.text) if self.has_tree else b""
        root = tree_of(text, self.language.grammar)
        if root.has_error and (disguised := self.language.disguise(text)) != text:
            other = tree_of(disguised, self.language.grammar)
            return root if other.has_error else other
        return root

    @cached_property
    def has_tree(self) -> bool:
        language = self.language
        return bool(language.grammar) and not is_too_deep(self.text, language.tracks_indents)

    @property
    def parses(self) -> bool:
        return self.has_tree and not self.root.has_error

    @cached_property
    def is_sound(self) -> bool:
        """Whether it is valid, as far as that can be told without a run."""
        language = self.language
        return language.has_table and self.parses and language.compiles(self.text)

    def is_as_valid_as(self, before: "ParsedFile") -> bool:
        """Whether it parses and compiles, as far as an earlier version does."""
        if not (before.language.has_table and before.parses):
            return True
        return self.is_sound if before.is_sound else self.parses

    @cached_property
    def _by_type(self) -> dict[str, list[Node]]:
        nodes = defaultdict(list)
        for node in descendants(self.root) if self.language.grammar else ():
            nodes[node.type].append(node)
        return nodes

    def nodes(self, types: Iterable[str]) -> list[Node]:
        """The named nodes of these types, in source order."""
        found = [node for name in types for node in self._by_type.get(name, ())]
        return sorted(found, key=outermost_first)

    def queried(self, types: frozenset[str]) -> list[Node]:
        """As `nodes`, without a walk through all of a large tree."""
        grammar = self.language.grammar
        return nodes_of_types(self.root, grammar, types) if grammar else []

    def node_at(self, span: Span, kind: str) -> Node:
        node = self.root.named_descendant_for_byte_range(*span)
        while node and node.type != kind:
            node = node.parent
        assert node, f"no {kind} at {span}"
        return node

    def items(self, parent: Node) -> list[Node]:
        """The statements, elements or operands of a node."""
        language = self.language
        if field := language.lists.get(parent.type):
            children = parent.children_by_field_name(field)
            return [c for c in children if c.is_named and c.end_byte > c.start_byte]
        has_head = parent.type in language.blocks or parent.type in language.vanish_when_empty
        heads = language.heads if has_head else frozenset()
        aside = language.comments | language.prefixes | heads
        in_head = {child for field in heads for child in parent.children_by_field_name(field)}
        return [
            child
            for child in parent.named_children
            if (child.is_error or not child.is_extra)
            and child.end_byte > child.start_byte
            and child.type not in aside
            and child not in in_head
            and not (child.type in language.texts and self.text_of(child).isspace())
        ]

    def text_of(self, node: Node | None) -> bytes:
        return self.text[node.start_byte : node.end_byte] if node else b""

    @cached_property
    def tokens(self) -> int:
        """A string counts as one; comments and the filler of an empty block do not count."""
        found = leaves(self.root, self.language.strings) if self.language.grammar else ()
        return sum(not n.is_extra and self.text_of(n) != self.language.empty_block for n in found)

    # Statements

    @cached_property
    def statements(self) -> list[Node]:
        found = [item for block in self.nodes(self.language.blocks) for item in self.items(block)]
        return sorted(found, key=lambda node: node.start_byte)

    def statement_of(self, node: Node) -> Node:
        while node.parent and node.parent.type not in self.language.blocks:
            node = node.parent
        return node

    def statement_at(self, span: Span) -> Node:
        return self.statement_of(self.root.named_descendant_for_byte_range(*span) or self.root)

    def blocks_of(self, statement: Node) -> list[Node]:
        """Its own blocks, those of its clauses included."""
        found, between = [], self.language.clauses | self.language.shells
        for child in statement.named_children:
            if child.type in self.language.blocks:
                found.append(child)
            elif child.type in between or child.child_by_field_name("body"):
                found += self.blocks_of(child)
        return found

    def header(self, statement: Node) -> Span:
        """A statement up to its first block; all of it, if it has none."""
        is_block = statement.type in self.language.blocks
        blocks = self.items(statement) if is_block else self.blocks_of(statement)
        if not blocks:
            return statement.byte_range
        last = blocks[0].prev_sibling
        while last and last.is_extra:
            last = last.prev_sibling
        return statement.start_byte, last.end_byte if last else blocks[0].start_byte

    def statement_on_line(self, line: int) -> Span:
        """The innermost statement that a runner means by a line. Several, if they share it."""
        start, end = self.line_span(line)
        touching = [s for s in self.statements if s.start_byte < end and s.end_byte > start]
        heads = [h for h in map(self.header, touching) if h[0] < end and h[1] > start]
        # A statement that began further up gives way to those in its callbacks.
        heads = [h for h in heads if h[0] >= start or h == heads[-1] or h[1] <= heads[-1][0]]
        if heads:
            return heads[0][0], max(end for _, end in heads)
        return self.header(touching[-1]) if touching else (start, end)

    # Comments

    @cached_property
    def comments(self) -> dict[int, Node]:
        """By line. Directives are code, and so are left out, like the end of a kept region."""
        return {
            self.line_of(node.start_byte): node
            for node in self.queried(self.language.comments)
            if b"keep-end" not in self.text_of(node) and not self.is_directive(node)
        }

    def is_directive(self, comment: Node) -> bool:
        """Those that start with `#` count only in the first two lines."""
        text = self.text_of(comment)
        too_late = text.startswith(b"#") and self.line_of(comment.start_byte) > 2
        return not too_late and bool(re.match(self.language.directive, text))

    # Edits

    def key(self, span: Span, kind: str) -> Key:
        origins = self.source.origins
        inherited = (origins[at] for at in range(*span) if origins[at] != INSERTED)
        return Key(self.path, next(inherited, INSERTED), kind)

    def removal(self, *nodes: Node, nature: Nature = Nature.CUT) -> Edit:
        kind = nodes[0].type if len(nodes) == 1 else f"{len(nodes)} nodes"
        return Edit(
            self.key(nodes[0].byte_range, kind),
            removed=tuple((node.byte_range, node.type) for node in nodes),
            weight=sum(node.descendant_count for node in nodes),
            nature=nature,
        )

    def rewrite(
        self,
        kind: str,
        patches: Iterable[Patch],
        removed: Iterable[Node] = (),
        nature: Nature = Nature.CUT,
    ) -> Edit:
        patches = tuple(patches)
        nodes = tuple((node.byte_range, node.type) for node in removed)
        spans = [span for span, _ in nodes] + [(p.start, p.end) for p in patches if p.end > p.start]
        return Edit(
            self.key(spans[0], kind),
            removed=nodes,
            patches=patches,
            weight=sum(end - start for start, end in spans),
            nature=nature,
        )


def descendants(node: Node) -> Iterator[Node]:
    """The node and all named nodes in it, in source order. No recursion: code can nest deeply."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.named_children)


def leaves(node: Node, whole: Container[str]) -> Iterator[Node]:
    """Its tokens in source order. A node whose type is in `whole` counts as one."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.child_count and node.type not in whole:
            pending += reversed(node.children)
        else:
            yield node


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def covered_by(spans: Iterable[Span]) -> Callable[[int], bool]:
    """A quick test of whether an offset lies in any of the spans."""
    starts: list[int] = []
    ends: list[int] = []
    for start, end in sorted(spans):
        if ends and start <= ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            starts.append(start)
            ends.append(end)
    return lambda offset: (at := bisect_right(starts, offset)) > 0 and offset < ends[at - 1]


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def enclosing(node: Node, *types: str) -> Node | None:
    return next((parent for parent in ancestors(node) if parent.type in types), None)


def between(node: Node, outer: Node) -> Iterator[Node]:
    """The ancestors of `node` below `outer`."""
    return takewhile(lambda parent: parent != outer, ancestors(node))


def named_children(node: Node | None) -> list[Node]:
    """Its named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def right_side(node: Node) -> Node | None:
    """The value in an assignment or a declaration."""
    return next(filter(None, map(node.child_by_field_name, ("value", "right", "rhs"))), None)


def undecorated(statement: Node) -> Node:
    """A function or a class without its decorators; any other statement as it is."""
    return statement.child_by_field_name("definition") or statement


def outermost_first(node: Node) -> tuple[int, int, int]:
    """A sort key for source order."""
    return node.start_byte, -node.end_byte, -node.descendant_count


def all_but(spans: Iterable[Span], whole: Span) -> list[Span]:
    """The parts of `whole` that lie outside these spans."""
    rest, done = [], whole[0]
    for start, end in sorted(spans):
        rest.append((done, start))
        done = max(done, end)
    return [(start, end) for start, end in [*rest, (done, whole[1])] if start < end]
