"""One input file of one version, with all that its passes share."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import heappop, heappush
from itertools import count

from tree_sitter import Node

from paredown.analysis.observations import Observations
from paredown.analysis.orphans import orphans
from paredown.analysis.spelling import UseGraph
from paredown.analysis.subject import Subject
from paredown.core.version import Span
from paredown.passes.inputs.view import InputView
from paredown.syntax.edit import Edit
from paredown.syntax.parsed import ParsedFile, ancestors

_SPARING = " alone"


class Input:
    def __init__(
        self,
        view: InputView,
        seen: Observations,
        parsed_at_first: bool,
        is_wanted: Callable[[bytes], bool],
    ) -> None:
        """`is_wanted` says whether another file mentions a name."""
        self.view, self.file, self.seen = view, view.file, seen
        self.language = self.file.language
        self._parsed_at_first, self._is_wanted = parsed_at_first, is_wanted
        self._uses: dict[Node, UseGraph] = {}

    @cached_property
    def must_parse(self) -> bool:
        """Whether candidates must parse. Code must, once what the grammar choked on is gone."""
        language = self.language
        is_trusted = language.has_table and (self._parsed_at_first or not language.is_data)
        return is_trusted and self.file.parses

    def admits(self, candidate: ParsedFile) -> bool:
        return not self.must_parse or candidate.is_as_valid_as(self.file)

    @cached_property
    def failing(self) -> list[Span]:
        return Subject(self.file, self.seen).failing_spans

    def uses(self, block: Node) -> UseGraph:
        if block not in self._uses:
            self._uses[block] = UseGraph(self.file, block, self.failing, self._is_wanted)
        return self._uses[block]

    def is_code_block(self, node: Node) -> bool:
        return node.type in self.language.blocks and not self.language.is_data

    def walk(self) -> Iterator[Node]:
        """Named nodes from the top down: users before what they use, and then the heaviest first.

        So nothing is polished and then deleted, and no more of a large tree is visited than needed.
        """
        order = count()
        pending = [(0, 0, 0, self.file.root)] if self.file.has_tree else []
        while pending:
            tier, _, _, node = heappop(pending)
            yield node
            depths = {}
            if self.is_code_block(node):
                uses = self.uses(node)
                depths = {item: uses.depths[at] for at, item in enumerate(uses.items)}
            for child in node.named_children:
                rank = tier + depths.get(child, 0), -child.descendant_count, next(order)
                heappush(pending, (*rank, child))

    def orphans(self, edits: Sequence[Edit]) -> list[Edit]:
        """Removals of the definitions that only the text which these edits delete has used."""
        if not self.language.blocks or self.language.is_data or spares(edits[0]):
            return []
        gone = [span for edit in edits for span in edit.spans]
        ends = {edits[0].spans[0], edits[-1].spans[0]}
        nodes = filter(None, (self.file.root.named_descendant_for_byte_range(*end) for end in ends))
        blocks = {b for node in nodes for b in (node, *ancestors(node)) if self.is_code_block(b)}
        found: list[Edit] = []
        for block in sorted(blocks, key=lambda block: (block.descendant_count, block.start_byte)):
            lost = orphans(gone, self.uses(block).mentions)
            gone += (orphan.byte_range for orphan in lost)
            found += map(self.file.removal, lost)
        return found


def sparing(edit: Edit) -> Edit:
    """The edit, but leaving the definitions that it seems to orphan."""
    return replace(edit, key=edit.key._replace(kind=edit.key.kind + _SPARING))


def spares(edit: Edit) -> bool:
    return edit.key.kind.endswith(_SPARING)
