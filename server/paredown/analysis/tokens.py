"""A file as a row of tokens. Calls are read from it, since a macro's arguments have no tree."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from paredown.analysis.model import Call
from paredown.analysis.semantics import semantics_of
from paredown.core.version import Span
from paredown.syntax.language import OPENER_OF, Language, kinds
from paredown.syntax.parsed import ParsedFile, leaves

_KEYWORD_NAMES = kinds("this self super")


class Tokens:
    def __init__(self, file: ParsedFile) -> None:
        self._file, self._semantics = file, semantics_of(file)
        self.all = list(tokens_in(file.root, file.language))
        """A string is one, followed by the tokens of any code in it."""
        self._starts = [token.start_byte for token in self.all]
        self._texts = [file.text[token.start_byte : token.end_byte] for token in self.all]

    def text(self, index: int) -> bytes:
        return self._texts[index] if 0 <= index < len(self._texts) else b""

    def is_member(self, index: int) -> bool:
        """Whether the token follows a dot, or the like."""
        return self.text(index - 1) in self._semantics.accessors

    def index(self, offset: int) -> int:
        """The index of the first token at or after an offset."""
        return bisect_left(self._starts, offset)

    def inside(self, span: Span) -> list[Node]:
        return self.all[self.index(span[0]) : self.index(span[1])]

    def calls(self, span: Span) -> list[Call]:
        """The calls in a span, in the order of their opening brackets."""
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
        calls, chains = [], dict[Node, Call]()
        for at, token in enumerate(self.all):
            if (
                token.type == "("
                and token.parent
                and self._semantics.is_argument_list(token.parent)
            ):
                call = self._call(at, token.parent)
                if call.names and (first := chains.setdefault(call.names[0], call)) is not call:
                    call = replace(call, first=first)
                if call.names or call.arguments.type != "token_tree":
                    calls.append(call)
        return calls

    def _call(self, at: int, arguments: Node) -> Call:
        """The call whose bracket is at this index, read backward along its chain."""
        names: list[Node] = []
        on_result, at = False, self._before_generics(at - 1 - (self.text(at - 1) == b"!"))
        whole = arguments.parent
        start = whole.start_byte if whole and whole.child_by_field_name("function") else 0
        while at >= 0 and self._starts[at] >= start:
            if is_name(self.all[at]):
                names.insert(0, self.all[at])
                if not self.is_member(at):
                    break
                at -= 2
            elif self.text(at) in OPENER_OF and (names or arguments.type != "token_tree"):
                on_result = on_result or self.text(at) == b")"
                at = self._before_generics(self._opener(at, OPENER_OF[self.text(at)]) - 1)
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


def tokens_in(node: Node, language: Language) -> Iterator[Node]:
    for leaf in leaves(node, language.strings | language.comments):
        if leaf.type in language.strings:
            yield leaf
            code = language.string_parts(leaf)[1]
            for child in (child for child in leaf.children if child.byte_range in code):
                yield from tokens_in(child, language)
        elif leaf.type not in language.comments and leaf.end_byte > leaf.start_byte:
            yield leaf


def _opening(call: Call) -> int:
    return call.arguments.start_byte
