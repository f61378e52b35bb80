"""Whole new texts for a file, as edits in which every unchanged word keeps its identity."""

import re
from collections.abc import Iterator
from itertools import accumulate

from paredown.core.encoding import encode_like
from paredown.core.version import INSERTED, Patch, Source
from paredown.diff.matching import Matcher
from paredown.passes.inputs.text import TOKEN
from paredown.syntax.edit import Edit, Key, Nature


def edit_towards(path: str, source: Source, proposal: str) -> Edit | None:
    """The edit that gives a proposed text, in the file's encoding. None if it is the same."""
    old, newline = source.text, "\r\n" if b"\r\n" in source.text else "\n"
    lines = re.split(r"\r\n|\n", proposal.strip("\r\n"))
    new = encode_like(newline.join(lines) + (newline if old.endswith(b"\n") else ""), old)
    patches = tuple(_patches(old, new))
    key = Key(path, INSERTED, f"proposal {proposal}")
    return Edit(key, patches=patches, nature=Nature.COUPLED) if patches else None


def _patches(old: bytes, new: bytes) -> Iterator[Patch]:
    ours, theirs = TOKEN.findall(old), TOKEN.findall(new)
    offsets = [0, *accumulate(map(len, ours))]
    for change, first, last, start, end in Matcher(ours, theirs).get_opcodes():
        text, at = b"".join(theirs[start:end]), offsets[first]
        if change == "insert":  # it takes in the next piece, so that the guards have a span to see
            following = offsets[min(first + 1, len(ours))]
            yield Patch(at, following, (text, (at, following)))
        elif change != "equal":
            yield Patch(at, offsets[last], (text,) if text else ())
