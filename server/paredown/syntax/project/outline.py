"""A file as nested pieces, each with the names that it defines and those that it mentions."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePosixPath

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.parsed import ParsedFile, ancestors, descendants
from paredown.syntax.project.dialects import Dialect, dialect_of, says
from paredown.syntax.project.marking import is_docstring, regions

_IDENTIFIER = re.compile(r".*identifier(?:_pattern)?|name|constant|word|variable_name")
_WORD = re.compile(rb"\w+")
_CLASS = re.compile("class|struct|interface|enum|trait|record|object_declaration")
_LEADS_TO_A_NAME = ("definition", "declaration", "name", "declarator", "left", "lhs", "property")
_HOLDS_DECLARATORS = re.compile(r".*(?:declarator|_spec|variable_declaration|type_alias)")
_EXPORTED = re.compile(rb"(?:module\.)?exports\.(\w+)\s*=")
_PLAIN_DECORATOR = re.compile(
    rb"@[\w.]*(?:property|setter|(?:static|class|abstract)method|contextmanager|cache|wraps\(.*)"
)
_PLAIN_CALL = re.compile(rb"\([^(\[)]*\)")
"""Other arguments may raise, after the member was looked up and before it is entered."""
_FACADES = ("__init__", "index", "mod", "lib")


class Kind(Enum):
    CODE = auto()
    NOTE = auto()
    """A docstring, or the bare declaration of a local variable's type."""
    ENTRY = auto()
    """Of a table. It has run if it was looked up."""
    ANNOTATION = auto()
    """Of Python, where nothing looks into it."""
    HEADING = auto()
    IMPORT = auto()
    UNNAMED_IMPORT = auto()


@dataclass(eq=False)
class Piece:
    """A statement without those inside it, or a part of one that can go alone."""

    file: ParsedFile
    node: Node
    kind: Kind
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
    def dialect(self) -> Dialect:
        dialect = dialect_of(self.file)
        assert dialect
        return dialect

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

    def adopt(self, node: Node, kind: Kind, function: Node | None, ran: bool) -> "Piece":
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


def module_name(path: str) -> bytes:
    file = PurePosixPath(path)
    return (file.parent.name if is_facade(path) else file.stem).encode(errors="replace")


def is_facade(path: str) -> bool:
    return PurePosixPath(path).stem in _FACADES


def outline(file: ParsedFile, dialect: Dialect, entered: Collection[int]) -> list[Piece]:
    """In source order. `entered` has the numbers of the regions that ran."""
    numbers = {region: number for number, region in enumerate(file.fact(regions))}
    statements, pieces = set(file.statements), []
    pending: list[tuple[Node, Piece | None, Node | None, bool]] = [(file.root, None, None, False)]
    while pending:
        node, piece, function, ran = pending.pop()
        if node in numbers:
            ran = numbers[node] in entered
            function = node if node.parent and node.parent.type in dialect.functions else function
        if node in statements:
            about = node, _kind(file, dialect, node)
            piece = piece.adopt(*about, function, ran) if piece else Piece(file, *about, ran=ran)
            pieces.append(piece)
            if piece.kind is Kind.CODE:
                piece.defines = set(_defined(file, node))
            elif not statements.intersection(list(descendants(node))[1:]):
                pieces += _imported(piece, dialect)
                continue
        elif piece and is_annotation(node):
            pieces.append(piece := piece.adopt(node, Kind.ANNOTATION, function, False))
        elif piece and node.type == "pair" and node in numbers:
            pieces.append(piece := piece.adopt(node, Kind.ENTRY, function, ran))
        elif piece and is_spare_clause(node) and (block := node.named_children[-1]) in numbers:
            pieces.append(
                piece := piece.adopt(node, Kind.CODE, function, numbers[block] in entered)
            )
        if piece and _IDENTIFIER.fullmatch(node.type) and not node.named_child_count:
            dot = b"." * file.text.endswith(b".", 0, node.start_byte)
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


def is_annotation(node: Node) -> bool:
    if node.type != "type" or not (owner := node.parent):
        return False
    if owner.type == "assignment":
        left = owner.child_by_field_name("left")
        is_unread = left and (left.type == "attribute" or _is_local(owner))
        return bool(is_unread and owner.child_by_field_name("right"))
    if owner.type in ("typed_parameter", "typed_default_parameter") and owner.parent:
        owner = owner.parent.parent
    if not (owner and owner.type == "function_definition" and owner.parent):
        return False
    decorators = (n for n in owner.parent.named_children if n.type == "decorator")
    return all(_PLAIN_DECORATOR.fullmatch(decorator.text or b"") for decorator in decorators)


def _is_local(node: Node) -> bool:
    scopes = (n.type for n in ancestors(node) if n.type.endswith("_definition"))
    return next(scopes, None) == "function_definition"


def _kind(file: ParsedFile, dialect: Dialect, statement: Node) -> Kind:
    text = file.text_of(statement).rstrip()
    if file.language.name == "python":
        is_bare = statement.type == "assignment" and not statement.child_by_field_name("right")
        if is_docstring(statement) or (is_bare and _is_local(statement)):
            return Kind.NOTE
    if says(dialect.heading, text) and statement.type != "explicit_constructor_invocation":
        return Kind.HEADING
    if says(dialect.imports, text):
        return Kind.UNNAMED_IMPORT if says(dialect.unnamed, text) else Kind.IMPORT
    return Kind.CODE


def _imported(statement: Piece, dialect: Dialect) -> list[Piece]:
    """A piece for each name that can go alone. With none, the statement defines its names."""
    file = statement.file
    if statement.kind in (Kind.NOTE, Kind.HEADING):
        return []
    lists = (file.language.collections | file.language.lists.keys()) - {"arguments"}
    for node in descendants(statement.node):
        parent = node.parent
        is_listed = parent and parent.type in lists and node in file.items(parent)
        if is_listed and node.type in dialect.names:
            words = set(re.findall(rb"\w+", file.text_of(node))) - {b"as", b"type"}
            name = statement.adopt(node, Kind.IMPORT, statement.function, statement.ran)
            name.defines = name.words = words
    own = b" ".join(file.text[start:end] for start, end in statement.own_spans)
    statement.words = set(re.findall(rb"\w+", own))
    if not statement.children:
        last_words = re.findall(rb"(\w+)(?:[./]v\d+)?\W*?(?:[,}]|$)", own.strip())
        statement.defines = set(_defined(file, statement.node)) or set(last_words)
    return statement.children


def _is_dotted(node: Node) -> bool:
    return node.named_child_count > 1


def _defined(file: ParsedFile, node: Node) -> Iterator[bytes]:
    """Nothing, for a statement that changes what was there."""
    if exported := _EXPORTED.match(file.text_of(node)[:200]):
        yield exported[1]
    elif _IDENTIFIER.fullmatch(node.type) and node.parent and not _is_dotted(node):
        if node.parent.type not in file.language.blocks:
            yield file.text_of(node)
    elif re.search("augmented|operator_assignment|attribute|subscript|call|command$", node.type):
        return
    elif parts := next(filter(None, map(node.children_by_field_name, _LEADS_TO_A_NAME)), None):
        yield from (name for part in parts for name in _defined(file, part))
    else:
        is_pattern = node.type.endswith(("pattern", "pattern_list", "_declaration"))
        for child in node.named_children:
            is_name = is_pattern and _IDENTIFIER.fullmatch(child.type)
            if is_name or _HOLDS_DECLARATORS.fullmatch(child.type):
                yield from _defined(file, child)
