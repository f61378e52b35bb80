"""The ways in which programs print a value, and where a text has one, whole or in part."""

import base64
import html
import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, quote_plus

from paredown.jobs.privacy.values import is_a_word, is_unmistakable

_GRAM, _TELLING = 4, 8
"""The shortest piece that is found beside a cut, and the shortest that is found anywhere."""
_CUT = ("..", "…", "[", "]", "**")
_SHORTEST_CUT_TEXT = 200
_IN_A_WORD = re.compile(r"(?<=[^\W_])(?<!\\[nrt])(?<!%\w\w)[^\W_]")


class Spelling(NamedTuple):
    label: str
    text: str
    is_secret: bool
    """If it only may be one, a piece of it counts only where it was plainly cut."""


class Found(NamedTuple):
    start: int
    end: int
    spelling: Spelling


def spellings_of(value: str) -> dict[str, str]:
    """By their names. The value itself comes first, under ""."""
    data = value.encode(errors="backslashreplace")
    escaped = {"repr": repr(value + "'\"")[1:-4], "json": json.dumps(value)[1:-1]}
    found = {
        "": value,
        **escaped,
        **{f"{how}-twice": json.dumps(text)[1:-1] for how, text in escaped.items()},
        "python": repr(value)[1:-1],
        "python-twice": repr(repr(value))[2:-2].removeprefix("'").removesuffix("\\"),
        "bytes": repr(data)[2:-1],
        "string": json.dumps(value, ensure_ascii=False)[1:-1],
        "go-json": re.sub("[<>&]", lambda c: f"\\u{ord(c[0]):04x}", escaped["json"]),
        "php-json": escaped["json"].replace("/", "\\/"),
        "url": quote(data, safe=""),
        "url-path": quote(data),
        "url-component": quote(data, safe="!*'()"),
        "form": quote_plus(data),
        "html": html.escape(value),
        "shell": value.replace("'", "'\"'\"'"),
    }
    for shift in range(3):  # as in `Authorization: Basic`, after a user name of any length
        whole = (shift + len(data)) * 4 // 3
        found[f"base64-{shift}"] = base64.b64encode(bytes(shift) + data).decode()[
            shift + bool(shift) : whole
        ]
    if is_unmistakable(value):
        found |= {"upper": value.upper(), "lower": value.lower(), "hex": data.hex()}
    return found


class Finder:
    def __init__(self, spellings: Iterable[Spelling]) -> None:
        """Of those with the same text, the first counts."""
        distinct: dict[str, Spelling] = {}
        for spelling in spellings:
            distinct.setdefault(spelling.text, spelling)
        self._having: dict[str, list[Spelling]] = defaultdict(list)
        for text, spelling in distinct.items():
            for gram in {text[at : at + _GRAM] for at in range(len(text) - _GRAM + 1)}:
                self._having[gram].append(spelling)

    def find(self, text: str) -> Iterator[Found]:
        """From left to right, each as long as can be."""
        having, done = self._having, 0
        for at in range(len(text) - _GRAM + 1 if having else 0):
            if (gram := text[at : at + _GRAM]) in having and at >= done and not gram[0].isspace():
                pieces = (Found(at, _end(text, at, s.text), s) for s in having[gram])
                telling = [piece for piece in pieces if _gives_away(text, piece)]
                if telling:
                    yield (found := max(telling, key=lambda p: (p.end, _is_whole(p))))
                    done = found.end


def _end(text: str, start: int, spelled: str) -> int:
    """Of the longest piece of `spelled` that stands at `start`."""
    ends = range(start + 1, min(start + len(spelled), len(text)) + 1)
    length = bisect_left(ends, True, key=lambda end: text[start:end] not in spelled)
    return start + len(text[start : start + length].rstrip())


def _is_whole(found: Found) -> bool:
    return found.end - found.start == len(found.spelling.text)


def _gives_away(text: str, found: Found) -> bool:
    start, end, (_, spelled, is_secret) = found
    piece = text[start:end]
    is_plain = len(piece) < _TELLING or is_a_word(piece)
    if len(piece) < _GRAM or (is_secret and not is_plain):
        return len(piece) >= _GRAM
    # A diff prints each line of a value by itself.
    before, _, after = spelled.partition(piece)
    is_head = not before.rpartition("\n")[2].strip()
    is_tail = spelled.endswith(piece) or not after.partition("\n")[0].strip()
    if is_head and is_tail:
        return not (is_plain and (_IN_A_WORD.match(text, start) or _IN_A_WORD.match(text, end)))
    cut_before = text.endswith(_CUT, 0, start)
    cut_after = text.startswith(_CUT, end) or end == len(text) >= _SHORTEST_CUT_TEXT
    is_middle = cut_before and cut_after and not is_a_word(piece)
    return (is_head and cut_after) or (cut_before and is_tail) or is_middle
