"""Follows the names that some code mentions to where they are defined, in any file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from paredown.analysis.project.outline import Piece, PieceKind, is_facade, module_name
from paredown.syntax.parsed import ParsedFile

_SMALL, _LEAST_SPARE = 4000, 1000
"""Code that never ran may fill a result up to so many bytes, and may always add so many."""
_EXPORT = re.compile(rb"export\b|module\.exports|pub\b")
_DIRECT = re.compile(rb"from\s+\.*\w")
"""An import that names its module, and so comes through no other package's facade."""
_Name = tuple[bytes, str]
"""With the path of the file in which it holds, unless it holds in all."""


class Closure:
    """Some pieces, what stands around them, and what they name."""

    def __init__(self, every: Sequence[Piece], seeds: Sequence[Piece]) -> None:
        self.pieces: dict[Piece, None] = {}
        self._size = 0
        self._named: set[_Name] = set()
        self._defining: dict[_Name, list[Piece]] = defaultdict(list)
        self._waiting: dict[Piece, list[Piece]] = defaultdict(list)
        self._uncalled: dict[_Name, list[Piece]] = defaultdict(list)
        """Methods of a script that never ran. A call does not need them, but a fix may."""
        self._importing: dict[bytes, list[Piece]] = defaultdict(list)
        self._import_all = {p.file for p in every if p.kind is PieceKind.UNNAMED_IMPORT}
        for piece in every:
            if piece.kind is PieceKind.IMPORT:
                for word in () if piece.function else piece.defines:
                    self._importing[word].append(piece)
            elif (piece.body or not piece.function) and not _is_idle(piece):
                for name in _names_of(piece):
                    (self._uncalled if _is_uncalled(piece) else self._defining)[name].append(piece)
        self._add(seeds)
        self._keep_loaded(
            every, sorted({piece.file for piece in seeds}, key=lambda file: file.path)
        )
        self.is_crowded = not self._add_what_a_fix_may_run(every)

    def _keep_loaded(self, every: Sequence[Piece], files: list[ParsedFile]) -> None:
        """Keeps an import of each of these files: it may be imported only for what it does."""
        imports = [
            p for p in every if p.ran and p.kind in (PieceKind.IMPORT, PieceKind.UNNAMED_IMPORT)
        ]
        for file in files:  # it grows
            name = module_name(file)
            naming = [piece for piece in imports if name in piece.words and piece.file is not file]
            if naming and self.pieces.keys().isdisjoint(naming):
                self._add((naming[0].children or naming)[:1])
                files.append(naming[0].file)

    def _add_what_a_fix_may_run(self, every: Sequence[Piece]) -> bool:
        """Untaken branches, then what they call, and so on; the shortest first. True if all fit."""
        limit = max(_SMALL, self._size + _LEAST_SPARE)
        idle = [piece for piece in every if not piece.ran and piece.kind is not PieceKind.NOTE]
        while branches := self._branches(idle):
            for branch in sorted(
                branches, key=lambda b: (b[0].kind is PieceKind.ANNOTATION, _bytes(b))
            ):
                if self._size + _bytes(branch) > limit:
                    return False
                self._add(inner for piece in branch for inner in piece.family())
        return True

    def _branches(self, idle: Sequence[Piece]) -> list[list[Piece]]:
        """The statements of each block that has been passed over; each such method."""
        found = defaultdict(list)
        for piece in idle:
            is_code = piece.function or piece.kind in (PieceKind.ANNOTATION, PieceKind.ENTRY)
            if is_code and piece not in self.pieces and piece.parent in self.pieces:
                found[piece.file, piece.node.parent].append(piece)
        named = (m for name, own in self._uncalled.items() if name in self._named for m in own)
        methods = [[m] for m in named if m not in self.pieces and m.parent in self.pieces]
        return [*found.values(), *methods]

    def _add(self, seeds: Iterable[Piece]) -> None:
        pending = list(seeds)
        while pending:
            if (piece := pending.pop()) not in self.pieces and piece.kind is not PieceKind.NOTE:
                self.pieces[piece] = None
                own = (piece.file.text[start:end] for start, end in piece.own_spans)
                self._size += sum(len(text.strip()) for text in own)
                pending += [*self._parts_of(piece), *self._named_by(piece)]

    def _parts_of(self, piece: Piece) -> Iterator[Piece]:
        if piece.parent:
            yield piece.parent
        if piece.semantics.compiled:  # a compiler asks for a function's whole body
            yield from (p for inner in piece.body if not inner.ran for p in inner.family())
        if piece.node.type == "try_statement":  # whether these fail is the question
            inner = (p for p in piece.family() if p.function == piece.function)
            yield from (p for p in inner if p.ran and p.kind is not PieceKind.CODE)
        yield from (
            entry for entry in piece.children if entry.kind is PieceKind.ENTRY and entry.ran
        )
        for member in piece.children if piece.is_class else ():
            if not any(inner.body for inner in member.family()):
                yield from member.family()
        yield from self._with_owners(self._waiting.pop(piece, ()))

    def _named_by(self, piece: Piece) -> Iterator[Piece]:
        words, taken = piece.words | piece.quoted, set[bytes]()
        if b"getattr" in words:
            taken = {b"." + word for word in piece.quoted}
        if piece.parent and piece.parent.is_class and not piece.body:
            taken = {b"." + word for word in words}
        words |= taken
        for word in sorted(taken | piece.taken):
            methods = self._uncalled.get((word, ""), ())
            yield from self._with_owners(m for m in methods if word in taken or not _is_property(m))
        around = piece.parent.words if piece.parent and piece.kind is PieceKind.IMPORT else set()
        is_local = piece.semantics.imports_explicitly and piece.kind in (
            PieceKind.CODE,
            PieceKind.ANNOTATION,
            PieceKind.ENTRY,
        )
        is_local &= piece.file not in self._import_all
        is_direct = bool(around and piece.parent and _DIRECT.match(piece.parent.text))
        for word in words:
            for other in self._importing.get(word, ()):
                is_named = module_name(other.file) in around | words
                looks_outside = not is_local or b"." + word in words
                is_on_the_way = is_named or (_passes_on(other) and not is_direct)
                if other.file is piece.file or (looks_outside and is_on_the_way):
                    yield other
            name = (word, piece.file.path if is_local and word[:1] != b"." else "")
            if name not in self._named:
                self._named.add(name)
                yield from self._with_owners(self._defining.get(name, ()))

    def _with_owners(self, definitions: Iterable[Piece]) -> Iterator[Piece]:
        """The definitions whose classes are in the closure. The others wait for theirs."""
        for definition in definitions:
            owners = (p for p in definition.lineage() if p.is_class and p is not definition)
            if missing := next((owner for owner in owners if owner not in self.pieces), None):
                self._waiting[missing].append(definition)
            else:
                yield definition


def _bytes(pieces: Sequence[Piece]) -> int:
    return sum(piece.node.end_byte - piece.node.start_byte for piece in pieces)


def _names_of(definition: Piece) -> list[_Name]:
    names = [(b"." + name, "") for name in definition.defines]
    if not (
        definition.semantics.imports_explicitly and definition.parent and definition.parent.is_class
    ):
        homes = ("", definition.file.path)
        names += [(name, home) for name in definition.defines for home in homes]
    return names


def _is_uncalled(definition: Piece) -> bool:
    is_method = (
        definition.semantics.imports_explicitly and definition.parent and definition.parent.is_class
    )
    return bool(is_method and definition.body) and not any(inner.ran for inner in definition.body)


def _is_property(method: Piece) -> bool:
    return not method.words.isdisjoint((b"property", b"cached_property", b".setter"))


def _is_idle(definition: Piece) -> bool:
    """Whether its file never loaded, or it is only there for type checkers."""
    is_unloaded = not definition.semantics.compiled and not [*definition.lineage()][-1].ran
    return is_unloaded or bool(definition.body and b"overload" in definition.words)


def _passes_on(name: Piece) -> bool:
    return is_facade(name.file) or bool(_EXPORT.match((name.parent or name).text))
