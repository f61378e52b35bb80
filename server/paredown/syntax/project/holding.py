"""Which of a project's code must stay, lest the bug go and the failure remain."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum

from paredown.syntax.guards import kept_spans
from paredown.syntax.parsed import ParsedFile, overlap
from paredown.syntax.project.definitions import Closure
from paredown.syntax.project.dialects import dialect_of
from paredown.syntax.project.flow import bearing_on
from paredown.syntax.project.outline import Kind, Piece, outline
from paredown.syntax.settings import settings


class Caution(Enum):
    ASSERTION = "It would also fail with the code gone, so only code that it never reached was cut."
    EXCEPTION = "It fails in the same frames, and all that could feed them was kept."
    MATCH = "It fails as you described. Nothing shows that it would pass on correct code."


class Hold(IntEnum):
    DEAD = 0
    """It never ran, and nothing that ran names it."""
    OPEN = 1
    HELD = 2
    KEPT = 3


@dataclass(frozen=True)
class Holding:
    caution: Caution
    marks: Mapping[str, bytes]
    """A `Hold` for each byte of the original of each file of code."""
    anchors: frozenset[str]
    """The files that must not be deleted."""
    idle: frozenset[str]
    """Those that are all dead."""
    is_crowded: bool
    """So much has run that there is no room for all that lies beside its path."""


def hold(
    files: Sequence[ParsedFile],
    entered: Mapping[str, Collection[int]],
    frames: Collection[tuple[str, int]],
    tests: Collection[str],
    caution: Caution,
    keeps_settings: bool = False,
) -> Holding:
    """`entered` has the regions of each file that ran, and `frames` has paths and lines."""
    outlines = {
        file.path: outline(file, dialect, entered.get(file.path, ()))
        for file in files
        if (dialect := dialect_of(file))
    }
    pieces = [piece for own in outlines.values() for piece in own]
    reached = _reached(pieces)
    testing = [piece for path in sorted(tests) for piece in _whole_tests(outlines.get(path, []))]
    failing = [piece for path, line in frames for piece in _on_line(outlines.get(path, []), line)]
    if keeps_settings:
        testing += [piece for piece in pieces if piece.ran and _holds_a_setting(piece)]
    vital = reached
    if caution is not Caution.ASSERTION:
        vital = bearing_on(failing, reached) if caution is Caution.EXCEPTION else failing
        vital += [piece for piece in reached if piece.file.path in tests]
    everything = Closure(pieces, reached + failing + testing)
    alive = held = set(everything.pieces)
    if caution is Caution.MATCH:
        held = {outer for piece in vital + testing for outer in piece.lineage()}
    elif caution is Caution.EXCEPTION:
        held = set(Closure(pieces, vital + failing + testing).pieces)
    marks = {f.path: _marks(f, outlines[f.path], alive, held) for f in files if f.path in outlines}
    anchors = frozenset(piece.file.path for piece in held if piece.ran or piece in failing)
    loaded = {piece.file.path for piece in pieces if piece.ran or piece in alive}
    return Holding(caution, marks, anchors, frozenset(marks.keys() - loaded), everything.is_crowded)


def _reached(pieces: Sequence[Piece]) -> list[Piece]:
    """To define something is not to reach it, unless the project's own code decorates it."""
    called = {name for p in pieces if any(inner.ran for inner in p.body) for name in p.defines}
    busy = {piece.file for piece in pieces if piece.ran}

    def is_reached(piece: Piece) -> bool:
        if piece.kind is not Kind.CODE:
            return piece.ran and piece.function is not None and piece.kind is not Kind.NOTE
        if piece.node.type == "static_initializer":
            return piece.file in busy
        if piece.defines and (piece.body or not piece.function):
            decorators = (n for n in piece.node.named_children if n.type == "decorator")
            calls = (re.match(rb"@[\w.]*?(\w+)\(", piece.file.text_of(n)) for n in decorators)
            return piece.ran and any(call and call[1] in called for call in calls)
        is_member = piece.parent is not None and piece.parent.is_class
        does_something = not piece.children or piece.body
        is_filler = piece.text in (b"pass", b"...")
        is_effect = does_something and not (is_member or is_filler)
        return piece.ran and bool(piece.function or is_effect)

    return list(filter(is_reached, pieces))


def _whole_tests(pieces: Sequence[Piece]) -> list[Piece]:
    """In a test, what never ran may be the very complaint."""
    entered = (p for p in pieces if not p.function and any(inner.ran for inner in p.body))
    return [inner for piece in entered for inner in piece.family()]


def _holds_a_setting(piece: Piece) -> bool:
    spans = (node.byte_range for node in piece.file.fact(settings))
    return any(overlap(span, own) for span in spans for own in piece.own_spans)


def _on_line(pieces: Sequence[Piece], line: int) -> list[Piece]:
    if not pieces:
        return []
    start, end = pieces[0].file.statement_on_line(line)
    return [piece for piece in pieces if start <= piece.node.start_byte < end]


def _marks(file: ParsedFile, pieces: Sequence[Piece], alive: set[Piece], held: set[Piece]) -> bytes:
    now = bytearray(len(file.text))
    layers = [(_hold_on(piece, alive, held), piece.own_spans) for piece in pieces]
    for mark, spans in (*layers, (Hold.KEPT, kept_spans(file))):
        for start, end in spans:
            now[start:end] = bytes([mark]) * (end - start)
    marks = bytearray(len(file.source.unreduced))
    for at, (start, end) in file.source.origins.inherited():
        marks[start:end] = now[at : at + end - start]
    return bytes(marks)


def _hold_on(piece: Piece, alive: set[Piece], held: set[Piece]) -> Hold:
    if piece in held or piece.kind is Kind.HEADING:
        return Hold.HELD
    return Hold.OPEN if piece in alive or piece.kind is Kind.UNNAMED_IMPORT else Hold.DEAD
