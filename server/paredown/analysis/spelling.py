"""Which statements use what others define, going by spelling alone.

It stands in for scopes in inputs, which may be huge, broken or of any language, and across the
files of a project.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from tree_sitter import Node

from paredown.analysis.graph import reachable
from paredown.analysis.orphans import Definition
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, descendants, overlap

WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_NAME_FIELDS = ("name", "declarator", "left", "lhs", "pattern", "property", "definition")
_NAME = re.compile(r"(?:\w+_)?(?:identifier(?:_pattern)?|name)|constant|word")
_IMPORT = re.compile("import|use_declaration")
_DEFINING = re.compile(
    "declar|definition|assignment|_item$|_spec(?:ifier|_list)?$|_def$|enumerator|^export_statement"
    "|^expression_(?:statement|list)|^(?:singleton_)?(?:method|class|module)$|pattern|type_alias"
    "|^(?:setter|scope_resolution|ERROR)$"
)
_UPDATING = re.compile("augmented|operator_assignment|compound_assignment")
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
        elif _UPDATING.search(node.type):
            continue
        elif _DEFINING.search(node.type) or node.type == "enumerator_list":
            named = [
                child for field in _NAME_FIELDS for child in node.children_by_field_name(field)
            ]
            yield from filter(_is_name, named)
            pending += (child for child in named if not _is_name(child))
            pending += _bodies_that_define(node) if named else node.named_children
            is_pattern = node.type.endswith(("pattern", "pattern_list", "_declaration"))
            if (not named and is_pattern) or node.type == "expression_list":
                yield from filter(_is_name, node.named_children)


def is_identifier(node: Node) -> bool:
    """Whether it is a name, by the types that any grammar gives to one."""
    return bool(_NAME.fullmatch(node.type))


def _is_name(node: Node) -> bool:
    """A `typedef` may also define a type that its grammar takes for a built-in one."""
    return is_identifier(node) or node.type == "primitive_type"


def _bodies_that_define(node: Node) -> list[Node]:
    """`typedef struct tag {…} name` and `enum tag {A, B}` define more than one name."""
    parts = (node.child_by_field_name("type"), node.child_by_field_name("body"))
    return [
        part
        for part in parts
        if part and (part.type == "enumerator_list" or part.child_by_field_name("body"))
    ]


class UseGraph:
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
        self._used: dict[int, set[int]] = defaultdict(set)
        """For each statement, the others that it mentions."""
        self._mentions: list[tuple[int, Sequence[int]]] = []
        """Each offset at which statements are mentioned, in order."""
        self._uses: dict[int, list[int]] = defaultdict(list)
        if not file.language.is_data:
            self._link(file, block, is_wanted)
        used = {at for user in self._used for at in self.used_by(user)}
        free = set(range(len(self.items))) - used
        reached = reachable([*free, *self.anchored, _OUTSIDE], self.used_by)
        self.roots = free | self.anchored | (used - reached.keys())
        """Those that nothing else needs, and those that only need each other."""
        self.depths = reachable([*self.roots, _OUTSIDE], self.used_by)
        """How many steps of use lie between each statement and a root."""

    def used_by(self, user: int) -> set[int]:
        return self._used.get(user, set()) - {user}

    def mentions(self, span: Span) -> Iterator[tuple[int, Definition]]:
        """The statements that a span uses, other than roots."""
        first, last = (bisect_left(self._mentions, at, key=_offset) for at in span)
        for offset, used in self._mentions[first:last]:
            for at in used:
                if at not in self.roots:
                    yield offset, Definition(self.items[at], self._uses[at])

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
                self._note(_OUTSIDE, _OUTSIDE, used)
            for offset in offsets:
                if offset not in defining:
                    user = bisect_right(starts, offset) - 1
                    is_inside = user >= 0 and offset < self.items[user].end_byte
                    self._note(user if is_inside else _OUTSIDE, offset, used)
        self._mentions.sort(key=_offset)

    def _note(self, user: int, offset: int, used: Sequence[int]) -> None:
        self._used[user].update(used)
        self._mentions.append((offset, used))
        for at in used:
            self._uses[at].append(offset)


def _offset(mention: tuple[int, object]) -> int:
    return mention[0]
