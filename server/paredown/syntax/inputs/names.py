"""Which statements use what others define, going by spelling alone.

This only orders the search and bundles its edits. Where it errs, runs are lost, not results.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, covered_by, descendants, overlap

WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_NAME_FIELDS = ("name", "declarator", "left", "lhs", "pattern", "property", "definition")
_NAME = re.compile(r"(?:\w+_)?(?:identifier|name)|constant|word|primitive_type")
_IMPORT = re.compile("import|use_declaration")
_DEFINING = re.compile(
    "declar|definition|assignment|_item$|_spec(?:ifier|_list)?$|_def$|enumerator|^export_statement"
    "|^expression_(?:statement|list)|^(?:method|class|module)$|pattern"
)
_HAS_MEMBERS = re.compile("class|module|declaration_list|preproc")
_ASSIGNS = (b"<-", b"<<-", b"=")
_OUTSIDE = -1


def occurrences(file: ParsedFile) -> dict[bytes, list[int]]:
    """Where each word stands, but for those in comments and in strings of several words."""
    language = file.language
    strings = (node for node in file.queried(language.strings) if b" " in file.text_of(node))
    plain = (node for node in strings if not language.string_parts(node)[1])
    prose = [node.byte_range for node in (*file.queried(language.comments), *plain)]
    found, at = defaultdict(list), 0
    for start, end in [*sorted(prose), (len(file.text), 0)]:
        for word in WORD.finditer(file.text, at, start):
            found[word[0]].append(word.start())
        at = max(at, end)
    return dict(found)


def defined_by(file: ParsedFile, statement: Node) -> Iterator[Node]:
    """The names that a statement introduces."""
    pending = [statement]
    while pending:
        node = pending.pop()
        if _IMPORT.search(node.type):
            yield from (inner for inner in descendants(node) if not inner.named_child_count)
        elif file.text_of(node.child_by_field_name("operator")) in _ASSIGNS:
            yield from filter(_is_name, node.named_children[:1])
        elif _DEFINING.search(node.type) or node.type == "enumerator_list":
            named = [
                child for field in _NAME_FIELDS for child in node.children_by_field_name(field)
            ]
            yield from filter(_is_name, named)
            pending += (child for child in named if not _is_name(child))
            pending += _bodies_that_define(node) if named else node.named_children
            if (not named and "pattern" in node.type) or node.type == "expression_list":
                yield from filter(_is_name, node.named_children)


def _is_name(node: Node) -> bool:
    return bool(_NAME.fullmatch(node.type))


def _bodies_that_define(node: Node) -> list[Node]:
    """C's `typedef struct tag {…} name` and `enum tag {A, B}` define more than one name."""
    parts = (node.child_by_field_name("type"), node.child_by_field_name("body"))
    return [
        part
        for part in parts
        if part and (part.type == "enumerator_list" or part.child_by_field_name("body"))
    ]


class Uses:
    """The statements of one block, and which of them mention which."""

    def __init__(
        self,
        file: ParsedFile,
        block: Node,
        anchors: Sequence[Span],
        is_wanted: Callable[[bytes], bool],
    ) -> None:
        self.items = file.items(block)
        self.anchored = {
            at
            for at, item in enumerate(self.items)
            if any(overlap(item.byte_range, anchor) for anchor in anchors)
        }
        """The statements that were running at the failure."""
        self._mentions: dict[int, list[tuple[int, Sequence[int]]]] = defaultdict(list)
        """For each statement, where it mentions others, and which."""
        if not file.language.is_data:
            self._link(file, block, is_wanted)
        used = {at for user in self._mentions for at in self.used_by(user)}
        free = set(range(len(self.items))) - used
        reached = self._depths([*free, *self.anchored, _OUTSIDE])
        self.roots = free | self.anchored | (used - reached.keys())
        """Those that nothing else needs, and those that only need each other."""
        self.depths = self._depths([*self.roots, _OUTSIDE])
        """How many steps of use lie between each statement and a root."""

    def used_by(self, user: int) -> set[int]:
        return {at for _, used in self._mentions.get(user, ()) for at in used if at != user}

    def orphans(self, gone: Iterable[Span]) -> list[Node]:
        """The statements that nothing needs once these spans are gone."""
        if not self._mentions:
            return []
        is_gone = covered_by(gone)
        alive = self._depths([*self.roots, _OUTSIDE], is_gone)
        lost = (item for at, item in enumerate(self.items) if at not in alive)
        return [item for item in lost if not is_gone(item.start_byte)]

    def _depths(
        self, roots: list[int], is_gone: Callable[[int], bool] = lambda offset: False
    ) -> dict[int, int]:
        depths = dict.fromkeys(roots, 0)
        for user in (queue := list(depths)):
            for offset, used in self._mentions.get(user, ()):
                if (new := [at for at in used if at not in depths]) and not is_gone(offset):
                    depths |= dict.fromkeys(new, depths[user] + 1)
                    queue += new
        return depths

    def _link(self, file: ParsedFile, block: Node, is_wanted: Callable[[bytes], bool]) -> None:
        definers: dict[bytes, list[int]] = defaultdict(list)
        defining = set()
        owner = block.parent
        is_public = not owner or _HAS_MEMBERS.search(f"{owner.type} {block.type}")
        for at, item in enumerate(self.items):
            for node in defined_by(file, item):
                if word := WORD.search(file.text, *node.byte_range):
                    definers[word[0]].append(at)
                    defining.add(word.start())
        starts = [item.start_byte for item in self.items]
        for name, used in definers.items():
            offsets = file.fact(occurrences).get(name, [])
            if not is_public:
                first, last = (bisect_left(offsets, edge) for edge in block.byte_range)
                offsets = offsets[first:last]
            elif is_wanted(name):
                self._mentions[_OUTSIDE].append((_OUTSIDE, used))
            for offset in offsets:
                if offset not in defining:
                    user = bisect_right(starts, offset) - 1
                    is_inside = user >= 0 and offset < self.items[user].end_byte
                    self._mentions[user if is_inside else _OUTSIDE].append((offset, used))
