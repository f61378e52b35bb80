"""A file as a row of tokens. Calls are read from it, since a macro's arguments have no tree."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from paredown.core.version import Span
from paredown.syntax.language import kinds
from paredown.syntax.parsed import ParsedFile

_ACCESSORS = (b".", b"?.", b"::", b":::", b"$")
_ARGUMENTS = kinds("arguments argument_list value_arguments token_tree")
_KEYWORD_NAMES = kinds("this self super")
_CLOSERS = {b")": b"(", b"]": b"[", b"}": b"{", b"]]": b"[["}


@dataclass(frozen=True)
class Call:
    names: tuple[Node, ...]
    """Of `a.b().c(x)`: a, b and c."""
    path: bytes
    arguments: Node
    on_result: bool
    """Its receiver is what another call or a literal gave."""

    @property
    def name(self) -> bytes:
        return self.path.rpartition(b".")[2]

    @property
    def span(self) -> Span:
        return (self.names[0] if self.names else self.arguments).start_byte, self.arguments.end_byte


class Tokens:
    def __init__(self, file: ParsedFile) -> None:
        self._file = file
        self.all: list[Node] = []
        """A string is one, followed by the tokens of any code in it."""
        pending = [file.root]
        while pending:
            node = pending.pop()
            if node.type in file.language.strings:
                self.all.append(node)
                code = file.language.string_parts(node)[1]
                pending += [child for child in node.children[::-1] if child.byte_range in code]
            elif node.type in file.language.comments:
                continue
            elif node.child_count:
                pending += node.children[::-1]
            elif node.end_byte > node.start_byte:
                self.all.append(node)
        self._starts = [token.start_byte for token in self.all]

    def text(self, index: int) -> bytes:
        return self._file.text_of(self.all[index]) if 0 <= index < len(self.all) else b""

    def is_member(self, index: int) -> bool:
        """Only in C++ does an arrow lead to one."""
        before = self.text(index - 1)
        return before in _ACCESSORS or (before == b"->" and self._file.language.name == "cpp")

    def index(self, offset: int) -> int:
        """Of the first token at or after an offset."""
        return bisect_left(self._starts, offset)

    def inside(self, span: Span) -> list[Node]:
        return self.all[self.index(span[0]) : self.index(span[1])]

    def calls(self, span: Span) -> list[Call]:
        """In the order of their opening brackets."""
        first, last = (bisect_left(self._calls, at, key=_opening) for at in span)
        return self._calls[first:last]

    def arguments(self, call: Call) -> list[Span]:
        groups: list[list[Node]] = [[]]
        for child in call.arguments.children[1:-1]:
            if self._file.text_of(child) == b",":
                groups.append([])
            elif not child.is_extra:
                groups[-1].append(child)
        return [(group[0].start_byte, group[-1].end_byte) for group in groups if group]

    @cached_property
    def _calls(self) -> list[Call]:
        brackets = ((at, t.parent) for at, t in enumerate(self.all) if t.type == "(")
        calls = (self._call(at, node) for at, node in brackets if node and node.type in _ARGUMENTS)
        return [call for call in calls if call.names or call.arguments.type != "token_tree"]

    def _call(self, at: int, arguments: Node) -> Call:
        """Walk back from the bracket, along the chain."""
        names: list[Node] = []
        on_result, at = False, self._before_generics(at - 1 - (self.text(at - 1) == b"!"))
        while at >= 0:
            if is_name(self.all[at]):
                names.insert(0, self.all[at])
                if not self.is_member(at):
                    break
                at -= 2
            elif self.text(at) in _CLOSERS and (names or arguments.type != "token_tree"):
                on_result = on_result or self.text(at) == b")"
                at = self._before_generics(self._opener(at, _CLOSERS[self.text(at)]) - 1)
            elif self.text(at) in (b"?", b"!", b"await") and names:
                at -= 2 if self.text(at - 1) == b"." else 1
            else:
                on_result = True
                break
        return Call(tuple(names), b".".join(map(self._file.text_of, names)), arguments, on_result)

    def _before_generics(self, at: int) -> int:
        parent = self.all[at].parent if self.text(at) == b">" else None
        if not parent or parent.type not in ("type_arguments", "template_argument_list"):
            return at
        at = self.index(parent.start_byte) - 1
        return at - (self.text(at) == b"::")

    def _opener(self, closer: int, opener: bytes) -> int:
        parent = self.all[closer].parent
        siblings = parent.children if parent else []
        found = [child for child in siblings if self._file.text_of(child) == opener]
        return self.index(found[0].start_byte) if found else 0


def tokens_of(file: ParsedFile) -> Tokens:
    return file.fact(Tokens)


def is_name(token: Node) -> bool:
    return "identifier" in token.type or token.type in _KEYWORD_NAMES


def _opening(call: Call) -> int:
    return call.arguments.start_byte
