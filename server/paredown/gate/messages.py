"""Whether two messages tell of one failure, when the input that they speak of has been cut."""

import re
from collections.abc import Callable
from itertools import combinations

Contains = Callable[[str], bool]
"""Whether an input has a word."""

_POSITION = re.compile(
    r"(?i)((?<![a-z])(?:lines?|lineno|col|column|char|character|pos|position|offset|byte|row|record"
    r"|index|item|entry|token)s?[ :=#]{1,3}|\w\.\w+[:(]|<\w+>:|\bat )\d+(?:[-:,]\d+)*"
    r"|(?<=\[)\d+(?:[:,]\d+)*(?=\]\.|\]\[)|\(\d+:\d+\)|^\d+:\d+"
)
_EXCERPT = re.compile(
    r'(?s:(?:\.\.\.)?".*"(?:\.\.\.)?(?= is not valid JSON))'  # V8
    r"|(?:\n.*\n[ \t|]*[-~]*\^[~^]*$)|\n *>? *\d+ \|.*",  # a line of the input, and a mark below it
    re.MULTILINE,
)
_NUMBER = re.compile(
    r"(?<!\w)(?<!\w\.)(?<![Ee]rror )(?<!code )(?<!status )(?<!rrno )\d+(?:\.\d+)?\b"
)
_SPELLED_NUMBER = re.compile(
    r"\b0x0*(?P<hex>[0-9a-fA-F]{1,6})\b|['\"`](?P<range>\d+\.\.[.=<]?\d+)['\"`]"
    r"|\b(?P<unit>\d+)(?:st|nd|rd|th|_?[ui](?:size|8|16|32|64)|[BL])\b"
    r"|\bL(?P<line>\d+)(?::?C(?P<column>\d+))?\b"
)
_QUOTED = re.compile(r"""(?<!\w)[br]?(?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|‘[^’\n]*’)""")  # noqa: RUF001
_WORD = re.compile(r"\w+")
_SPELLING = re.compile(r"\\(?:x\w\w|u\w{4}|.)|\b(?:None|True|False|nan|nil|undefined)\b")
_COMPARISONS = [
    r"(?s)\bleft: (.*?)[,\n] +right: (.*)",
    r"(?is)\bexpected:? ?(.*?)[,;\s]+(?:but )?(?:was|got|received|actual|found)\b:?(.*)",
    r"(?is)(?:\bgot\b:?| = )(.*?)[,;\s]+(?:but )?(?:want|wanted|expected)\b:?(.*)",
    r"(?m)^(?:.*?assert )?(.*?) (?:===?|!==?|[<>]=?|(?:not )?in|is(?: not)?(?= [A-Z])|vs\.?) (.*)",
    r"(?s)^expected (.*?) to (?:be|(?:deeply |strictly )?equal) (.*)",
]
_MOST_NUMBERS = 8


def without_positions(message: str) -> str:
    return _POSITION.sub(lambda found: f"{found[1] or ''}#", _EXCERPT.sub("", message))


def tell_of_one_error(wanted: str, seen: str, before: Contains, now: Contains) -> bool:
    """Positions may move, counts may change, and quoted pieces of the input may shrink."""
    wanted, seen = without_positions(wanted), without_positions(seen)
    if is_cut_down(wanted, seen, before, now):
        return True
    wanted, seen = (_SPELLED_NUMBER.sub(_in_digits, message) for message in (wanted, seen))
    ours, theirs = (_outside_quotes(_NUMBER, "#", message) for message in (wanted, seen))
    flips = any(a * b < 0 for a, b in zip(_order(wanted), _order(seen), strict=False))
    return not flips and is_cut_down(ours, theirs, before, now)


def tell_of_one_assertion(wanted: str, seen: str, before: Contains, now: Contains) -> bool:
    """Where one side of a comparison stays and the other moves, any cut would fail it.

    Where both move, it states something that holds for every input, such as a round trip.
    """
    wanted, seen = without_positions(wanted), without_positions(seen)
    ours, theirs = sides(wanted), sides(seen)
    if ours and theirs:
        return ours == theirs or (ours[0] != theirs[0] and ours[1] != theirs[1])
    return not ours and is_cut_down(wanted, seen, before, now)


def sides(message: str) -> tuple[str, str] | None:
    """What was compared."""
    if "+ actual - expected" in message:
        lines = message.partition("+ actual - expected")[2].splitlines()
        return (
            "".join(line[1:] for line in lines if not line.startswith("-")),
            "".join(line[1:] for line in lines if not line.startswith("+")),
        )
    found = next(filter(None, (re.search(form, message) for form in _COMPARISONS)), None)
    return (found[1].strip(), found[2].strip()) if found else None


def is_cut_down(wanted: str, seen: str, before: Contains, now: Contains) -> bool:
    """`seen` is `wanted`, less some of what it took from the input."""
    rest = iter(wanted)
    if wanted == seen or not all(character in rest for character in seen):
        return wanted == seen
    if _empty_quotes(seen) > _empty_quotes(wanted):  # a missing value is another failure
        return False
    ours, theirs = (set(_WORD.findall(_SPELLING.sub(" ", text))) for text in (wanted, seen))
    return all(map(before, ours - theirs)) and all(map(now, theirs - ours))


def _in_digits(number: re.Match[str]) -> str:
    return str(int(number["hex"], 16)) if number["hex"] else ":".join(filter(None, number.groups()))


def _empty_quotes(message: str) -> int:
    quoted = (found.lstrip("br")[1:-1] for found in _QUOTED.findall(message))
    return sum(not re.sub(r"\\[nrt]|\s", "", text) for text in quoted)


def _outside_quotes(pattern: re.Pattern[str], replacement: str, message: str) -> str:
    either = f"(?P<quoted>{_QUOTED.pattern})|{pattern.pattern}"
    return re.sub(either, lambda found: found["quoted"] or replacement, message)


def _order(message: str) -> list[int]:
    """Too many fields and too few are two failures, even in the same words."""
    numbers = map(float, _NUMBER.findall(_QUOTED.sub("", message))[:_MOST_NUMBERS])
    return [(one > other) - (one < other) for one, other in combinations(numbers, 2)]
