"""Cuts inside long strings: by lines, balanced groups and words. Short strings are left alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from paredown.analysis.subject import Subject
from paredown.core.version import Patch, Span
from paredown.passes.structure import LONG
from paredown.syntax.edit import Batch, Odds
from paredown.syntax.language import OPENER_OF
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.rewriting import cut

_FEW_LINES = 3
_DEEPEST = 50
_ATOM = re.compile(
    rb"""(?P<newline>\\?(?:\r\n|\r|\n)|\\r\\n|\\n)
      | (?P<space>[ \t]+|\\t|[,;&|]\ *)
      | (?P<open>[(\[{]|<(?P<tag>[%\w][\w:.-]*)(?:\s[^<>]*)?(?<!/)>)
      | (?P<close>[)\]}]|</(?P<end_tag>[%\w][\w:.-]*)>)
      | (?P<quoted>(?<!\w)(?:"[^"\\\n]{0,60}"|'[^'\\\n]{0,60}'))
      | \\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|[0-7]{1,3}|.) | [\xc2-\xf4][\x80-\xbf]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_LINE_BREAK = re.compile(rb"(?:\r\n?|\n|\\n)[ \t]*")
_WORD_BREAK = re.compile(rb"[\s,;&|]|\\[nt]")


@dataclass
class _Atom:
    """A character, an escape, a field, or a balanced group of those."""

    start: int
    end: int
    kind: str = ""
    inside: list["_Atom"] = field(default_factory=list)


def string_contents(subject: Subject) -> Iterator[Batch]:
    file = subject.file
    strings = sorted(file.nodes(file.language.strings), key=lambda n: n.start_byte - n.end_byte)
    for string in strings:
        original = file.source.as_it_was(string.byte_range)
        if len(original) > LONG or len(_LINE_BREAK.findall(original)) >= _FEW_LINES:
            pending = [_atoms(file, string)]
            while pending:
                yield from _cuts(file, pending.pop(0), pending)


def _cuts(file: ParsedFile, atoms: list[_Atom], pending: list[list[_Atom]]) -> Iterator[Batch]:
    """Batches for the top level of `atoms`. What lies deeper is added to `pending`."""
    if not atoms:
        return
    lines = _split(atoms, "newline")
    if len(lines) > 1:
        if _is_blank(file, lines[0]):  # the break after the opening quote or bracket
            lines = lines[1:]
        if lines and lines[-1][-1].kind != "newline" and _is_blank(file, lines[-1]):
            lines = lines[:-1]
        paragraphs = _by_indentation(file, lines)
        spans = [(paragraph[0][0].start, paragraph[-1][-1].end) for paragraph in paragraphs]
        yield Batch("lines of a string", [cut(file, s, "lines") for s in spans])
        blank = [_span(line) for line in lines if _is_blank(file, line)]
        yield Batch("blank lines", [cut(file, span, "blank line") for span in blank], Odds.LIKELY)
        for head, *rest in paragraphs:
            pending.append(head)
            if not all(_is_blank(file, line) for line in rest):
                pending.append([head[-1], *(atom for line in rest for atom in line)])
                yield Batch("lines of a string", [cut(file, _span(head), "first line")])
        return

    groups = [atom for atom in atoms if atom.inside]
    tall = [group for group in groups if b"\n" in file.text[group.start : group.end]]
    if not _was_long(file, _stripped(atoms)[0], _LINE_BREAK):
        groups = tall
    elif not tall:
        words = _split(_stripped(atoms), "space")
        if atoms[-1].kind == "space" and not _ends_as_it_did(file, atoms[-1]):
            trailing = (_stripped(atoms)[-1].end, atoms[-1].end)
            if trailing[0] < trailing[1]:
                yield Batch("words of a string", [cut(file, trailing, "end")])
        if len(words) > 1:
            yield Batch("words of a string", [cut(file, s, "word") for s in _word_spans(words)])
            pending += map(_stripped, words)
            return
        if _was_long(file, _stripped(atoms)[0], _WORD_BREAK):
            edits = [cut(file, (atom.start, atom.end), "character") for atom in _stripped(atoms)]
            yield Batch("a long run in a string", edits)
    pending += [group.inside for group in groups]
    unwrapped = [
        [Patch(group.start, group.inside[0].start), Patch(group.inside[-1].end, group.end)]
        for group in groups
    ]
    edits = [file.rewrite("brackets", patches) for patches in unwrapped]
    yield Batch("brackets in a string", edits, Odds.ALONE)


def _atoms(file: ParsedFile, string: Node) -> list[_Atom]:
    (at, end), fields = file.language.string_parts(string)
    field_ends = dict(fields)
    atoms: list[_Atom] = []
    open_groups: list[tuple[bytes, int]] = []
    while at < end:
        if at in field_ends:
            atoms.append(_Atom(at, field_ends[at]))
        else:
            limit = min([start for start in field_ends if start > at], default=end)
            match = _ATOM.match(file.text, at, limit)
            assert match
            atoms.append(_Atom(*match.span(), match.lastgroup or ""))
            if match["open"] and len(open_groups) < _DEEPEST:
                open_groups.append((match["tag"] or match[0], len(atoms) - 1))
            elif match["close"]:
                _close_group(atoms, open_groups, match["end_tag"] or OPENER_OF[match[0]])
        at = atoms[-1].end
    return atoms


def _close_group(atoms: list[_Atom], open_groups: list[tuple[bytes, int]], opener: bytes) -> None:
    if any(name == opener for name, _ in open_groups):
        name, first = open_groups.pop()
        while name != opener:  # those that were never closed are plain text
            name, first = open_groups.pop()
        atoms[first:] = [_Atom(atoms[first].start, atoms[-1].end, inside=atoms[first + 1 : -1])]


def _split(atoms: list[_Atom], separator: str) -> list[list[_Atom]]:
    """Parts that end with their separator."""
    parts: list[list[_Atom]] = [[]]
    for atom in atoms:
        ended = parts[-1] and parts[-1][-1].kind == separator
        if ended and (separator == "newline" or atom.kind != separator):
            parts.append([])
        parts[-1].append(atom)
    return parts if atoms else []


def _word_spans(words: list[list[_Atom]]) -> list[Span]:
    """Each word with the separator after it; the last one, with that before it."""
    spans = list(map(_span, words))
    spans[-1] = (_span(_stripped(words[-2]))[1], spans[-1][1])
    return spans


def _by_indentation(file: ParsedFile, lines: list[list[_Atom]]) -> list[list[list[_Atom]]]:
    """Each line with the blank and more deeply indented ones that follow it."""
    paragraphs: list[list[list[_Atom]]] = []
    depth = 0
    for line in lines:
        text = file.text[slice(*_span(line))]
        indent = len(text) - len(text.lstrip(b" \t"))
        if paragraphs and (_is_blank(file, line) or indent > depth):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
            depth = len(file.text) if _is_blank(file, line) else indent
    return paragraphs


def _stripped(atoms: list[_Atom]) -> list[_Atom]:
    solid = [at for at, atom in enumerate(atoms) if atom.kind not in ("space", "newline")]
    return atoms[solid[0] : solid[-1] + 1] if solid else atoms


def _is_blank(file: ParsedFile, line: list[_Atom]) -> bool:
    return all(a.kind == "newline" or file.text[a.start : a.end].isspace() for a in line)


def _span(atoms: list[_Atom]) -> Span:
    return atoms[0].start, atoms[-1].end


def _was_long(file: ParsedFile, atom: _Atom, boundary: re.Pattern[bytes]) -> bool:
    """Whether it stood in a long line or word of the original, which is then cut to the end."""
    text, at = file.source.unreduced, file.source.origins[atom.start]
    before = boundary.split(text[max(0, at - LONG) : at])[-1]
    return at >= 0 and len(before) + len(boundary.split(text[at : at + LONG + 1])[0]) > LONG


def _ends_as_it_did(file: ParsedFile, atom: _Atom) -> bool:
    origins = file.source.origins
    return origins[atom.end] == origins[atom.end - 1] + 1
