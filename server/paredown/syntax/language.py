"""What the rest of paredown knows of a language: a table, and hooks for what no table can say."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.edit import Batch, Edit

if TYPE_CHECKING:
    from paredown.syntax.focus import Subject
    from paredown.syntax.parsed import ParsedFile

Pass = Callable[["Subject"], Iterable[Batch]]
"""Lists edits, the most promising first. It runs nothing, and remembers nothing."""


@dataclass(frozen=True)
class Semantics:
    """What a language's code means, as far as the guards need to know."""

    strands: Callable[["ParsedFile", Sequence[Span]], str | None] = lambda file, gone: None
    """A name that would still be used, but no longer defined, once these spans are gone."""
    orphans: Callable[["Subject", Sequence[Span]], list[Edit]] = lambda subject, gone: []
    """Removals of the inert definitions that only these spans use."""
    flow: Callable[["Subject"], list[Span]] = lambda subject: [(0, len(subject.file.text))]
    """All that could bear on the failure. Without a baseline, it must stay."""
    expectation: Callable[["Subject"], list[Span]] = lambda subject: []
    """The parts of the failing statement that say what was expected."""
    safeguards: Callable[["Subject"], list[tuple[Span, Span]]] = lambda subject: []
    """Statements that keep the test from doing harm, each with the span that it may leave with."""
    required: Callable[["Subject"], list[Span]] = lambda subject: []
    """The target's case, and the definitions that other files ask for."""
    intact: Callable[["Subject"], list[tuple[Span, Span]]] = lambda subject: []
    """Text that no edit may touch, each with the span that it may leave with."""
    mends: Callable[["ParsedFile", "ParsedFile"], list[Edit]] = lambda before, after: []
    """What must follow an edit for the file to compile. It changes no meaning."""
    ways_to_add: Callable[["ParsedFile", "ParsedFile", str], Iterable[tuple[str, bytes]]] = (
        lambda file, reduced, test: ()
    )
    """The file with the reduced test beside the original, and its name; the simplest first."""
    asks_for: bytes = rb"[\w\x80-\xff]+"
    """Matches the words by which a file may ask for a definition in another."""
    looks_up: bytes = rb"(?!)"
    """Finds the names in a test's file that a fixture reaches for."""
    compiles: Callable[[bytes], bool] = lambda text: True


@dataclass(frozen=True)
class Language:
    passes: Sequence[Pass]
    """For a file that holds a test."""
    support_passes: Sequence[Pass]
    """For a file that a test leans on."""
    grammar: str | None = None
    suffixes: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """Its other names, its interpreters and its well-known file names, in lower case."""
    is_rows: bool = False
    """A file of records, which only its own passes may cut."""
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
    directive: bytes = rb"(?!)"
    """Matches the comments that are code."""
    is_data: bool = False
    """It has no names to follow, and even its short strings are worth cutting."""
    semantics: Semantics = Semantics()

    @property
    def name(self) -> str:
        return self.grammar or (self.suffixes[0][1:] if self.is_rows else "text")

    @property
    def has_table(self) -> bool:
        """Without one, a grammar's tree is only a hint at where to cut."""
        return bool(self.blocks or self.collections)


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())
