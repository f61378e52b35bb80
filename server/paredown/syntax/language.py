"""The table of a language's node types, which drives the generic passes and the repair."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from paredown.core.version import Span

OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{", b"]]": b"[["}
"""The brackets that no language uses as operators."""


@dataclass(frozen=True, eq=False)
class Language:
    grammar: str | None = None
    suffixes: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """Its other names, its interpreters and its well-known file names, in lower case."""
    is_rows: bool = False
    """A file of records, which only its own passes may cut."""
    has_cells: bool = False
    """A notebook, whose cells hold code in another language."""
    separator: bytes = b""
    """The usual one between the cells of a record. Without one, a record is a line of JSON."""
    blocks: frozenset[str] = frozenset()
    """Nodes whose children are statements."""
    heads: frozenset[str] = frozenset()
    """The types and fields of those children of a block that are not statements."""
    shells: frozenset[str] = frozenset()
    """Nodes that may stand between a statement and its blocks."""
    prefixes: frozenset[str] = frozenset()
    """Nodes that belong to the item after them, and leave with it."""
    empty_block: bytes = b""
    clauses: frozenset[str] = frozenset()
    """Optional parts of a statement that hold statements."""
    optional: frozenset[str] = frozenset()
    """Other parts that can be left out, each as `type` or as `parent_type.field`."""
    leaders: tuple[bytes, ...] = (b"else", b"=", b"->", b":", b"as", b"with")
    """Tokens that only introduce an optional part, and leave with it."""
    collections: frozenset[str] = frozenset()
    sequences: frozenset[str] = frozenset()
    """The collections whose items are usually records of one kind."""
    lists: Mapping[str, str | None] = field(default_factory=dict)
    """Other nodes with separated items, and the field of those items, if not all children are."""
    token_lists: frozenset[str] = frozenset()
    """Nodes in which only the commas tell the items apart, such as a macro's arguments."""
    vanish_when_empty: frozenset[str] = frozenset()
    comma_when_single: frozenset[str] = frozenset()
    wrappers: frozenset[str] = frozenset()
    """Statements that one of their blocks can replace."""
    operations: frozenset[str] = frozenset()
    """Expressions that one of their operands can replace."""
    calls: frozenset[str] = frozenset()
    """Calls, lookups and the like, which their receiver or an argument can replace."""
    simplest: bytes = b""
    """What can stand in for any expression."""
    stand_ins: Mapping[str, bytes] = field(default_factory=dict)
    """What can stand in for other nodes, each given as `type` or as `parent_type.field`."""
    terminator: bytes = b""
    """What makes a statement of an expression."""
    values: frozenset[str] = frozenset()
    """In data, the nodes that can take each other's place."""
    strings: frozenset[str] = frozenset()
    string_parts: Callable[[Node], tuple[Span, list[Span]]] = lambda node: (
        (node.start_byte + 1, node.end_byte - 1),
        [],
    )
    """A string's inside, and the fields in it, which are code."""
    texts: frozenset[str] = frozenset()
    """Text without quotes."""
    comments: frozenset[str] = frozenset({"comment"})
    line_comment: str = "#"
    """What starts a remark in an excerpt that is shown to the user."""
    directive: bytes = rb"(?!)"
    """Matches the comments that are code."""
    disguise: Callable[[bytes], bytes] = lambda text: text
    """Respells syntax that is newer than the grammar as something that it knows, just as long."""
    compiles: Callable[[bytes], bool] = lambda text: True
    """A stricter check than the grammar's, where one can be made in this process."""
    without_macros: Callable[[bytes], bytes] = lambda text: text
    """A text of the same length, in which the grammar can parse what macros stand for."""
    is_data: bool = False
    """It has no names to follow, and even its short strings are worth cutting."""
    tracks_indents: bool = True
    """Its parser may keep a stack of indentations, which deep nesting overruns."""

    @property
    def name(self) -> str:
        return self.grammar or (self.suffixes[0][1:] if self.is_rows else "text")

    @property
    def has_table(self) -> bool:
        """Whether its node types are listed. If not, a tree is only a hint at where to cut."""
        return bool(self.blocks or self.collections)

    def with_prefixes(self, node: Node) -> Node:
        """The first of the attributes that stand before a node; the node, if there are none."""
        if node.type in self.prefixes:
            return node
        before = node
        while self.prefixes and (previous := before.prev_named_sibling):
            before = previous
            if before.type in self.prefixes:
                node = before
            elif before.type not in self.comments:
                break
        return node


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())
