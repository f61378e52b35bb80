"""Follows the names that some code mentions to where they are defined, in any file."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence

from paredown.syntax.project.outline import Kind, Piece, is_facade, module_name

_EXPORT = re.compile(rb"export\b|module\.exports|pub\b")
_EXPLICIT = ("python", "javascript", "typescript", "tsx")
"""In these a member follows a dot, and any other name is the file's own or is imported."""
_Name = tuple[bytes, str]
"""With the path of the file in which it holds, unless it holds in all."""


def with_definitions(every: Sequence[Piece], seeds: Sequence[Piece]) -> set[Piece]:
    """The seeds, what stands around them, and what they name.

    A fix may take a branch that this run did not, so a function that they name stays whole. What
    that one calls in its turn stays only where a compiler or an import would ask for it.
    """
    closure = _Closure(every)
    closure.add(seeds)
    imports = [p for p in every if p.ran and p.kind in (Kind.IMPORT, Kind.UNNAMED_IMPORT)]
    paths = sorted({piece.file.path for piece in seeds})
    for path in paths:  # a module may be imported only for what it does
        name = module_name(path)
        naming = [piece for piece in imports if name in piece.words and piece.file.path != path]
        if naming and closure.pieces.keys().isdisjoint(naming):
            closure.add((naming[0].children or naming)[:1])
            paths.append(naming[0].file.path)
    return set(closure.pieces)


class _Closure:
    def __init__(self, every: Sequence[Piece]) -> None:
        self.pieces: dict[Piece, bool] = {}
        """Each with whether it lies in a function that never ran."""
        self._named: dict[_Name, bool] = {}
        """Each with whether only such pieces name it."""
        self._defining: dict[_Name, list[Piece]] = defaultdict(list)
        self._importing: dict[bytes, list[Piece]] = defaultdict(list)
        self._import_all = {p.file for p in every if p.kind is Kind.UNNAMED_IMPORT}
        for piece in every:
            if piece.kind is Kind.IMPORT:
                for word in piece.defines:
                    self._importing[word].append(piece)
            elif (piece.body or not piece.function) and not _is_unloaded(piece):
                for name in _names_of(piece):
                    self._defining[name].append(piece)

    def add(self, seeds: Iterable[Piece]) -> None:
        pending = deque((piece, False) for piece in seeds)
        while pending:
            piece, is_aside = pending.popleft()
            if piece.kind is not Kind.NOTE and self.pieces.get(piece, 2) > is_aside:
                self.pieces[piece] = is_aside
                needed = self._needed_by(piece, is_aside)
                pending.extendleft((p, is_aside and p.function is not None) for p in needed)
                unreached = (inner for inner in piece.body if not inner.ran)
                pending += ((p, True) for inner in unreached for p in inner.family())

    def _needed_by(self, piece: Piece, is_aside: bool) -> Iterator[Piece]:
        if piece.parent:
            yield piece.parent
        for member in piece.children if piece.is_class else ():
            if not any(inner.body for inner in member.family()):
                yield from member.family()
            elif any(_may_follow(member, self._named.get(name)) for name in _names_of(member)):
                yield member
        words = set(piece.words)
        if piece.parent and piece.parent.is_class and not piece.body:
            words |= {b"." + word for word in words}
        around = piece.parent.words if piece.parent and piece.kind is Kind.IMPORT else set()
        is_local = _is_explicit(piece) and piece.kind is Kind.CODE
        home = piece.file.path if is_local and piece.file not in self._import_all else ""
        for word in words:
            for other in self._importing.get(word, ()):
                is_named = module_name(other.file.path) in around | words
                if other.file is piece.file or is_named or _passes_it_on(other):
                    yield other
            if self._named.get(name := (word, "" if word[:1] == b"." else home), 2) > is_aside:
                self._named[name] = is_aside
                for other in self._defining.get(name, ()):
                    owners = (p for p in other.lineage() if p.is_class and p is not other)
                    if all(p in self.pieces for p in owners) and _may_follow(other, is_aside):
                        yield other


def _is_explicit(piece: Piece) -> bool:
    return piece.file.language.name in _EXPLICIT


def _names_of(definition: Piece) -> list[_Name]:
    names = [(b"." + name, "") for name in definition.defines]
    if not (_is_explicit(definition) and definition.parent and definition.parent.is_class):
        names += [
            (name, home) for name in definition.defines for home in ("", definition.file.path)
        ]
    return names


def _may_follow(definition: Piece, from_aside: bool | None) -> bool:
    is_optional = definition.body and definition.dialect.is_script
    return from_aside is not None and not (from_aside and is_optional)


def _is_unloaded(piece: Piece) -> bool:
    return piece.dialect.is_script and not [*piece.lineage()][-1].ran


def _passes_it_on(name: Piece) -> bool:
    statement = name.file.text_of((name.parent or name).node)
    return is_facade(name.file.path) or bool(_EXPORT.match(statement))
