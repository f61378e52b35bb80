"""`r = shop.buy(2)` loses its `r =`, where nothing reads that value."""

from collections.abc import Iterator
from functools import lru_cache

from paredown.analysis.layout import layout_of
from paredown.analysis.semantics import semantics_of
from paredown.analysis.stores import Store, Stores, dead_stores
from paredown.analysis.subject import Subject
from paredown.analysis.tokens import tokens_of
from paredown.core.version import Source
from paredown.languages.registry import parse
from paredown.syntax.edit import Batch, Nature, Odds
from paredown.syntax.parsed import covered_by, holds


def unread_names(subject: Subject) -> Iterator[Batch]:
    file, is_ours = subject.file, covered_by(layout_of(subject).territory)
    edits = [
        file.rewrite("target", patches, nature=_nature(subject, store))
        for store, patches in dead_stores(file).items()
        if is_ours(store.head[0])
    ]
    yield Batch("names that nothing reads", edits, Odds.LIKELY)


def _nature(subject: Subject, store: Store) -> Nature:
    """A name may be there to keep a new object alive, or one that the original never read."""
    file, semantics = subject.file, semantics_of(subject.file)
    if not semantics.names_keep_alive or any(holds(store.statement, f) for f in subject.failing):
        return Nature.SAME
    call = max(tokens_of(file).calls(store.statement.byte_range), key=lambda call: call.span[1])
    may_matter = subject.seen.lifetimes_matter or semantics.constructors.fullmatch(call.path)
    if may_matter or not subject.strictness.keeps_the_slice:
        return Nature.CUT
    original, origin = _stores_in(file.path, file.source.unreduced), file.source.origins
    was = (old for old in original.all if old.name.start_byte == origin[store.name.start_byte])
    return Nature.SAME if any(map(original.is_read, was)) else Nature.CUT


@lru_cache(maxsize=4)
def _stores_in(path: str, text: bytes) -> Stores:
    return Stores(parse(path, Source.original(text)))
