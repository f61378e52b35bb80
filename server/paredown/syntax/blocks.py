"""Coarse cuts of a very long list, whatever its pieces are."""

from collections.abc import Iterator, Sequence

from paredown.core.version import INSERTED, Patch, Source
from paredown.syntax.edit import Batch, Edit, Key

_MANY, _SAMPLES = 512, 4096
_BLOCK_SIZES = (2**25, 2**20, 2**15, 2**10, 2**5)


def in_blocks(path: str, source: Source, starts: Sequence[int], kind: str) -> Iterator[Batch]:
    """Very many pieces go by blocks first, so that only few of them ever become edits.

    A block is named by where it stood in the original. The last piece is in none.
    """
    if len(starts) <= _MANY:
        return
    sample = [(at, source.origins[at]) for at in starts[: -1 : len(starts) // _SAMPLES + 1]]
    for size in _BLOCK_SIZES:
        by_block = {origin // size: at for at, origin in reversed(sample)}
        firsts = sorted(by_block.items(), key=lambda block: block[1])
        if _MANY // 32 <= len(firsts) <= len(starts) // 2:
            ends = [*(start for _, start in firsts[1:]), starts[-1]]
            edits = [
                Edit(Key(path, INSERTED, f"{kind} {size} {n}"), (), (Patch(start, end),))
                for (n, start), end in zip(firsts, ends, strict=True)
            ]
            yield Batch("blocks", edits)
