"""The finest cuts: inside strings and comments, single tokens, and plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from paredown.core.version import Span
from paredown.passes.inputs import text
from paredown.passes.inputs.context import Input
from paredown.syntax.edit import Batch, Odds
from paredown.syntax.parsed import ParsedFile, leaves
from paredown.syntax.rewriting import cut

_SHORT = 20
"""A string in code, or a word in any string, with no more bytes than this reads well as it is."""
_MOST_TOKENS_AT_ONCE, _PARTS_OF_A_COMMENT = 3, 4
_LINE_OF_STRING = re.compile(rb"(?s)(?:\\[^n]|[^\\\n])*+(?:\\n|\n|\\?\Z)(?<=.)")
_WORD_OF_STRING = re.compile(
    rb"\\u[dD][89abAB]\w\w\\u\w{4}|\\(?:x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|[ -~])|&#?\w+;|"
    + text.TOKEN.pattern.removeprefix(b"(?s)"),
    re.DOTALL,
)
_WORD_OF_COMMENT = re.compile(rb"[\w\x80-\xff](?:(?!\*/|-->)\S)*")
_LETTER = re.compile(rb"[\w\x80-\xff]|\\[uUx]|&#")
_TRAILING_SPACE = re.compile(rb"(?<![ \t])[ \t]++(?=[\r\n]|\Z)")


def strings(it: Input) -> Iterator[Batch]:
    """All of a string, then its lines and words. Only a long word is cut into."""
    file = it.file
    nodes = (node for node in it.walk() if node.type not in it.language.comments)
    insides = sorted(span for node in nodes if (span := _inside(file, node)))
    yield Batch("strings", [cut(file, span, "string") for span in insides])
    for span in sorted(insides, key=lambda span: span[0] - span[1]):
        lines = sorted(set(text.edges_of(_LINE_OF_STRING, file, span)))
        if len(lines) > 2:
            yield from text.pieces(file, lines, "line of a string")
        yield from _words(file, span)


def needed_comments(it: Input) -> Iterator[Batch]:
    """A comment that could not go is cut in a few parts, which get finer as it shrinks."""
    file = it.file
    for comment in file.queried(it.language.comments):
        if span := _inside(file, comment):
            words = list(_WORD_OF_COMMENT.finditer(file.text, *span))
            size = -(-len(words) // _PARTS_OF_A_COMMENT)
            parts = (words[at : at + size] for at in range(0, len(words), size or 1))
            spans = [_with_space(file, part[0].start(), part[-1].end()) for part in parts]
            yield Batch("words of a comment", [cut(file, s, f"{size} words") for s in spans])


def _words(file: ParsedFile, span: Span) -> Iterator[Batch]:
    """Words with what follows them, then words and signs alone. No two words are joined."""
    edges = text.edges_of(_WORD_OF_STRING, file, span)
    atoms = list(pairwise(edges))
    words = [atom for atom in atoms if _LETTER.match(file.text, atom[0])]
    if len(words) > 1:
        yield from text.pieces(file, [*(start for start, _ in words), span[1]], "phrase")
    if len(atoms) > 1:
        dividing = {start for start, _ in words[1:]}
        yield Batch("words", [cut(file, atom, "word") for atom in atoms if atom[1] not in dividing])
        yield from text.brackets(file, span)
    yield from text.characters(file, edges, longer_than=_SHORT)


def _inside(file: ParsedFile, node: Node) -> Span | None:
    language = file.language
    if node.type in language.strings:
        start, end = language.string_parts(node)[0]
    elif node.type in language.texts or node.type in language.comments:
        start, end = node.start_byte, node.start_byte + len(file.text_of(node).rstrip())
    else:
        return None
    if start >= end or (node.type in language.comments and file.is_directive(node)):
        return None
    is_name = file.text.startswith(b":", end + (node.type in language.strings))
    was_long = len(file.source.as_it_was(node.byte_range)) > _SHORT
    return (start, end) if was_long or (language.is_data and not is_name) else None


def lines(it: Input) -> Iterator[Batch]:
    """Cuts of indented blocks, where the tree is missing, broken or only a hint."""
    if not it.must_parse and not it.view.is_binary:
        yield from text.indented_blocks(it.file)


def single_lines(it: Input) -> Iterator[Batch]:
    """White space and single lines, as far as what is left still parses."""
    file = it.file
    if not it.must_parse:
        return
    spans = list(pairwise(text.line_edges(file)))
    blanks = [cut(file, span, "blank") for span in _needless_space(file, spans)]
    yield Batch("white space", blanks, Odds.LIKELY)
    filled = (span for span in spans if file.text[slice(*span)].strip())
    yield Batch("lines", [cut(file, span, "single line") for span in filled], Odds.ALONE)


def tokens(it: Input) -> Iterator[Batch]:
    """Cuts of a few tokens at a time, as far as what is left still parses."""
    file = it.file
    if not it.must_parse or file.language.is_data:
        return
    found = leaves(file.root, file.language.strings)
    spans = [node.byte_range for node in found if file.text_of(node).strip() and not node.is_extra]
    for width in range(1, _MOST_TOKENS_AT_ONCE + 1):
        runs = zip(spans, spans[width - 1 :], strict=False)
        patches = (text.apart(file, _with_space(file, first[0], last[1])) for first, last in runs)
        edits = [file.rewrite(f"{width} tokens", [patch]) for patch in patches]
        yield Batch("tokens", edits, Odds.ALONE)


def _needless_space(file: ParsedFile, lines: list[Span]) -> list[Span]:
    """Blank lines, but for one between two others; the first line's margin; space at line ends."""
    start, _ = text.whole(file)
    first, last = len(file.text) - len(file.text[start:].lstrip()), len(file.text.rstrip())
    spans = [(start, first)] if start < first else []
    spans += (match.span() for match in _TRAILING_SPACE.finditer(file.text, first))
    for above, line in pairwise(lines):
        before = file.text[slice(*above)].strip()
        is_needless = not before or before.endswith((b":", b"{")) or line[0] >= last
        if line[0] >= first and is_needless and not file.text[slice(*line)].strip():
            spans.append(line)
    return sorted(spans)


def _with_space(file: ParsedFile, start: int, end: int) -> Span:
    """Of the spaces on its two sides, one goes too."""
    before, after = file.text[start - 1 : start], file.text[end : end + 1]
    if after == b" " and (before in b" \t\r\n([" or not start):
        return start, end + 1
    is_last = before == b" " and after in b"\r\n;,)]" and file.indent(start) is None
    return start - is_last, end


def plain_text(it: Input) -> Iterator[Batch]:
    file = it.file
    if it.view.is_binary:
        edges = range(len(file.text) + 1)
        yield from text.pieces(file, edges, "byte")
        yield from text.windows(file, edges)
    elif not it.must_parse:
        span, line_edges = text.whole(file), text.line_edges(file)
        yield from text.pieces(file, line_edges, "single line")
        words = text.edges_of(text.TOKEN, file, span)
        yield from text.brackets(file, span)
        yield from text.pieces(file, words, "word")
        yield from text.windows(file, words)
        yield from text.characters(file, words)
