"""A file as nested pieces, each with the names that it defines and those that it mentions."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.analysis.project.marking import regions
from paredown.analysis.scopes import imported_names
from paredown.analysis.semantics import Semantics, semantics_of
from paredown.analysis.spelling import defined_by, is_identifier
from paredown.core.encoding import to_bytes
from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, descendants, outermost_first

_WORD = re.compile(rb"\w+")
_CLASS = re.compile("class|struct|interface|enum|trait|record|object_declaration")
_EXPORTED = re.compile(rb"(?:module\.)?exports\.(\w+)\s*=")
_PLAIN_CALL = re.compile(rb"\([^(\[)]*\)")
"""Other arguments may raise, after the member was looked up and before it is entered."""


class PieceKind(Enum):
    CODE = auto()
    NOTE = auto()
    """A docstring, or the bare declaration of a local variable's type."""
    ENTRY = auto()
    """Of a table. It has run if it was looked up."""
    ANNOTATION = auto()
    """A type that nothing looks at in a run."""
    HEADING = auto()
    IMPORT = auto()
    UNNAMED_IMPORT = auto()


@dataclass(eq=False)
class Piece:
    """A statement without those inside it, or a part of one that can go alone."""

    file: ParsedFile
    node: Node
    kind: PieceKind
    parent: "Piece | None" = None
    children: list["Piece"] = field(default_factory=list)
    defines: set[bytes] = field(default_factory=set)
    words: set[bytes] = field(default_factory=set)
    """One that follows a dot is there both with and without it."""
    taken: set[bytes] = field(default_factory=set)
    """The members that it may need without entering them, each with its dot."""
    quoted: set[bytes] = field(default_factory=set)
    """Strings that could be names."""
    function: Node | None = None
    """The body of the innermost one around it."""
    ran: bool = False
    """The innermost region around it was entered."""

    @property
    def semantics(self) -> Semantics:
        return semantics_of(self.file)

    @property
    def text(self) -> bytes:
        return self.file.text_of(self.node)

    @cached_property
    def is_class(self) -> bool:
        node = self.node
        inner = node.child_by_field_name("definition") or node.child_by_field_name("declaration")
        return bool(_CLASS.search((inner or node).type))

    @cached_property
    def body(self) -> list["Piece"]:
        """The statements of the functions that stand in its own text."""
        return [child for child in self.children if child.function != self.function]

    def adopt(self, node: Node, kind: PieceKind, function: Node | None, ran: bool) -> "Piece":
        self.children.append(Piece(self.file, node, kind, self, function=function, ran=ran))
        return self.children[-1]

    @property
    def own_spans(self) -> list[Span]:
        inner = (edge for child in self.children for edge in child.node.byte_range)
        edges = [self.node.start_byte, *inner, self.node.end_byte]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def lineage(self) -> Iterator["Piece"]:
        piece: Piece | None = self
        while piece:
            yield piece
            piece = piece.parent

    def family(self) -> Iterator["Piece"]:
        pending = [self]
        while pending:
            yield (piece := pending.pop())
            pending += piece.children


def module_name(file: ParsedFile) -> bytes:
    path = PurePosixPath(file.path)
    return to_bytes(path.parent.name if is_facade(file) else path.stem)


def is_facade(file: ParsedFile) -> bool:
    """Whether it stands for its folder."""
    return PurePosixPath(file.path).stem in semantics_of(file).facades


def outline(file: ParsedFile, entered: Collection[int]) -> list[Piece]:
    """A file's pieces in source order. `entered` has the numbers of the regions that ran."""
    numbers = {region: number for number, region in enumerate(file.fact(regions))}
    semantics, statements, pieces = semantics_of(file), set(file.statements), []
    pending: list[tuple[Node, Piece | None, Node | None, bool]] = [(file.root, None, None, False)]
    while pending:
        node, piece, function, ran = pending.pop()
        if node in numbers:
            ran = numbers[node] in entered
            function = (
                node if node.parent and node.parent.type in semantics.marked_functions else function
            )
        if node in statements:
            about = node, _kind(file, node)
            piece = piece.adopt(*about, function, ran) if piece else Piece(file, *about, ran=ran)
            pieces.append(piece)
            if piece.kind is PieceKind.CODE:
                piece.defines = _defined(file, node)
            elif not statements.intersection(list(descendants(node))[1:]):
                pieces += _imported(piece)
                continue
        elif piece and semantics.is_annotation(node):
            pieces.append(piece := piece.adopt(node, PieceKind.ANNOTATION, function, False))
        elif piece and node.type == "pair" and node in numbers:
            pieces.append(piece := piece.adopt(node, PieceKind.ENTRY, function, ran))
        elif piece and is_spare_clause(node) and (block := node.named_children[-1]) in numbers:
            pieces.append(
                piece := piece.adopt(node, PieceKind.CODE, function, numbers[block] in entered)
            )
        if piece and is_identifier(node) and not node.named_child_count:
            dot = b"." if file.text.endswith(b".", 0, node.start_byte) else b""
            piece.words |= {file.text_of(node), dot + file.text_of(node)}
            if dot and not _PLAIN_CALL.match(file.text, node.end_byte):
                piece.taken.add(dot + file.text_of(node))
        elif piece and node.type == "string_content" and _WORD.fullmatch(file.text_of(node)):
            piece.quoted.add(file.text_of(node))
        children = []
        for child in node.named_children:
            if child in statements and child in numbers:  # it stands for those after it as well
                ran = numbers[child] in entered
            children.append((child, piece, function, ran))
        pending += reversed(children)
    return pieces


def is_spare_clause(node: Node) -> bool:
    """Whether its statement can do without it. A `try` needs its first handler."""
    if node.type != "except_clause" or not node.parent:
        return node.type == "else_clause"
    return node != next(n for n in node.parent.named_children if n.type == node.type)


def link_items(file: ParsedFile, node: Node) -> list[Node]:
    """The items in a node that an import or an export could lose one by one, in source order."""
    lists = (file.language.collections | file.language.lists.keys()) - {"arguments"}
    types = semantics_of(file).link_items
    parents = (inner for inner in descendants(node) if inner.type in lists) if types else ()
    items = (item for parent in parents for item in file.items(parent) if item.type in types)
    return sorted(items, key=outermost_first)


def _kind(file: ParsedFile, statement: Node) -> PieceKind:
    semantics, text = semantics_of(file), file.text_of(statement).rstrip()
    if semantics.is_note(statement):
        return PieceKind.NOTE
    if semantics.heading.match(text) and statement.type != "explicit_constructor_invocation":
        return PieceKind.HEADING
    if semantics.links.match(text):
        return PieceKind.UNNAMED_IMPORT if semantics.unnamed_links.match(text) else PieceKind.IMPORT
    return PieceKind.CODE


def _imported(statement: Piece) -> list[Piece]:
    """A piece for each name that can go alone. With none, the statement defines its names."""
    file = statement.file
    if statement.kind in (PieceKind.NOTE, PieceKind.HEADING):
        return []
    for node in link_items(file, statement.node):
        words = set(re.findall(rb"\w+", file.text_of(node))) - {b"as", b"type"}
        name = statement.adopt(node, PieceKind.IMPORT, statement.function, statement.ran)
        name.defines = name.words = words
    own = b" ".join(file.text[start:end] for start, end in statement.own_spans)
    statement.words = set(re.findall(rb"\w+", own))
    if not statement.children:
        is_declaration = "declaration" in statement.node.type and b"=" in own
        declared = _defined(file, statement.node) if is_declaration else set()
        loaded = set(_WORD.findall(own)[-1:])  # `require 'json'` binds nothing, but brings `json`
        statement.defines = declared or _bound_by_import(file, statement.node) or loaded
    return statement.children


def _bound_by_import(file: ParsedFile, statement: Node) -> set[bytes]:
    """The words of its names, since the package at `go-cmp` may be called `cmp`."""
    imports = [node for node in descendants(statement) if node.type in semantics_of(file).imports]
    names = (text for node in imports or [statement] for text, _ in imported_names(file, node))
    return {word for name in names for word in _WORD.findall(name)}


def _defined(file: ParsedFile, statement: Node) -> set[bytes]:
    """The names that a statement defines. None, if it only changes what was there."""
    if exported := _EXPORTED.match(file.text_of(statement)[:200]):
        return {exported[1]}
    if statement.type in ("expression_statement", "assignment_statement"):
        return set()
    own = (name for name in defined_by(file, statement) if file.statement_of(name) == statement)
    return set(map(file.text_of, own))
