"""Which of a project's code must stay, lest the bug go and the failure remain."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from paredown.analysis.keep import Keep, KeepSet
from paredown.analysis.observations import Strictness
from paredown.analysis.project.closure import Closure
from paredown.analysis.project.marking import can_be_marked
from paredown.analysis.project.outline import Piece, PieceKind, outline
from paredown.analysis.project.slice import bearing_on
from paredown.analysis.settings import settings
from paredown.syntax.parsed import ParsedFile, overlap


@dataclass(frozen=True)
class ProjectKeepSet:
    strictness: Strictness
    files: Mapping[str, KeepSet]
    """For each file of code."""
    anchors: frozenset[str]
    """The files that must not be deleted."""
    idle: frozenset[str]
    """Those that are all dead."""
    is_crowded: bool
    """So much has run that there is no room for all that lies beside its path."""


def protect_project(
    files: Sequence[ParsedFile],
    entered: Mapping[str, Collection[int]],
    frames: Collection[tuple[str, int]],
    tests: Collection[str],
    strictness: Strictness,
    keeps_settings: bool = False,
) -> ProjectKeepSet:
    """`entered` has the regions of each file that ran, and `frames` has paths and lines."""
    outlines = {
        file.path: outline(file, entered.get(file.path, ()))
        for file in files
        if can_be_marked(file)
    }
    pieces = [piece for own in outlines.values() for piece in own]
    reached = _reached(pieces)
    testing = [piece for path in sorted(tests) for piece in _whole_tests(outlines.get(path, []))]
    failing = [piece for path, line in frames for piece in _on_line(outlines.get(path, []), line)]
    if keeps_settings:
        testing += [piece for piece in pieces if piece.ran and _holds_a_setting(piece)]
    vital = reached
    if strictness is Strictness.BASELINE:
        vital = [piece for piece in reached if not piece.function or piece.file.path in tests]
    elif strictness is not Strictness.FULL:
        vital = bearing_on(failing, reached) if strictness is Strictness.CRASH else failing
        vital += [piece for piece in reached if piece.file.path in tests]
    everything = Closure(pieces, reached + failing + testing)
    alive = held = set(everything.pieces)
    if strictness is Strictness.UNVERIFIED:
        held = {outer for piece in vital + testing for outer in piece.lineage()}
    elif strictness is not Strictness.FULL:
        held = set(Closure(pieces, vital + failing + testing).pieces)
    kept = {
        f.path: _keep_set(f, outlines[f.path], alive, held) for f in files if f.path in outlines
    }
    anchors = frozenset(piece.file.path for piece in held if piece.ran or piece in failing)
    loaded = {piece.file.path for piece in pieces if piece.ran or piece in alive}
    return ProjectKeepSet(
        strictness, kept, anchors, frozenset(kept.keys() - loaded), everything.is_crowded
    )


def _reached(pieces: Sequence[Piece]) -> list[Piece]:
    """Those that ran. A definition counts only if the project's own code decorates it."""
    called = {name for p in pieces if any(inner.ran for inner in p.body) for name in p.defines}
    busy = {piece.file for piece in pieces if piece.ran}

    def is_reached(piece: Piece) -> bool:
        if piece.kind is not PieceKind.CODE:
            return piece.ran and piece.function is not None and piece.kind is not PieceKind.NOTE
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
    """All of each function that was entered: what never ran may be the very complaint."""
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


def _keep_set(
    file: ParsedFile, pieces: Sequence[Piece], alive: set[Piece], held: set[Piece]
) -> KeepSet:
    def level(piece: Piece) -> Keep:
        if piece in held or piece.kind is PieceKind.HEADING:
            return Keep.SLICE
        return Keep.FREE if piece in alive or piece.kind is PieceKind.UNNAMED_IMPORT else Keep.DEAD

    layers = [(level(piece), piece.own_spans) for piece in pieces]
    return KeepSet(file, [(Keep.DEAD, [(0, len(file.text))]), *layers])
