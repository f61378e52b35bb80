"""Carries a user's later edits of a file over to a version from which lines were cut."""

from paredown.diff.hunks import LINES, hunks, split
from paredown.diff.matching import Matcher


def carried(original: bytes, reduced: bytes, edited: bytes) -> bytes:
    """`reduced`, with those edits that are in lines which it still has, or beside such lines."""
    old, left, new = (split(text, LINES) for text in (original, reduced, edited))
    if sum(map(len, hunks(left, new))) < sum(map(len, hunks(old, new))):
        return edited  # it has been replaced by the reduced version
    blocks = Matcher(old, left).get_matching_blocks()
    now = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
    lines = [[line] for line in left]
    added: list[list[bytes]] = [[] for _ in range(len(left) + 1)]
    for hunk in hunks(old, new):
        gone = range(hunk[0].old.start, hunk[-1].old.stop)
        come = new[hunk[0].new.start : hunk[-1].new.stop]
        if not gone:
            if (at := _place_for(come, gone.start, old, now)) is not None:
                added[at] += come
        elif any(at in now and old[at].strip() for at in gone):
            at = min(now[at] for at in gone if at in now)
            for step in hunk:
                own = new[step.new.start : step.new.stop]
                if not step.old:
                    added[at] += own
                elif step.old.start in now:
                    lines[now[step.old.start]], at = own, now[step.old.start] + 1
    pairs = zip(added, [*lines, []], strict=True)
    return b"".join(line for before, own in pairs for line in (*before, *own))


def _place_for(lines: list[bytes], at: int, old: list[bytes], now: dict[int, int]) -> int | None:
    """New lines go before the next line that is left, if what holds them is left too."""
    depth = min((_depth(line) for line in lines if line.strip()), default=0)
    above = (n for n in reversed(range(at)) if old[n].strip() and _depth(old[n]) < depth)
    if (holder := next(above, None)) is not None and holder not in now:
        return None
    return max((now[n] + 1 for n in now if n < at), default=0)


def _depth(line: bytes) -> int:
    return len(line) - len(line.lstrip())
