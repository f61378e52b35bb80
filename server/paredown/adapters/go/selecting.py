"""How go spells the names of tests, and the flags that choose them."""

import re
from collections.abc import Iterable, Sequence

from paredown.analysis.model import FoundTest
from paredown.analysis.titles import HOLE, escaped
from paredown.core.encoding import to_text
from paredown.core.test_id import TestId

_TWIN = r"(?:#\d\d+)?"
_CONSTRAINT = re.compile(rb"^(?:\xef\xbb\xbf)?//go:build (.*)", re.MULTILINE)
_SET_BY_GO = re.compile(
    r"go1\.\d+|goexperiment\.\w+|cgo|gc|gccgo|race|msan|asan|ignore|unix|aix|android|darwin"
    r"|dragonfly|\w+bsd|hurd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos"
    r"|(?:386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(?:\..*)?"
)
_ESCAPES = {"\a": r"\a", "\b": r"\b"}


def spelled(name: str) -> str:
    """As `testing` rewrites a subtest's name."""
    return "".join(map(_spelled, name))


def _spelled(letter: str) -> str:
    if letter.isspace() and letter not in "\x1c\x1d\x1e\x1f":
        return "_"
    escape = f"\\u{ord(letter):04x}" if "\x80" <= letter <= "\xff" else ascii(letter)[1:-1]
    return letter if letter.isprintable() else _ESCAPES.get(letter, escape)


def flat(test: TestId) -> str:
    """One spelling for `TestA::some case` and `TestA/some_case`."""
    return "/".join(map(spelled, test.parts))


def runs_as(found: FoundTest, parts: Sequence[str]) -> bool:
    return len(parts) == len(found.parts) and all(
        re.fullmatch(_as_spelled(pattern) + _TWIN, part)
        for pattern, part in zip(found.patterns, parts, strict=True)
    )


def _as_spelled(pattern: str) -> str:
    fixed = (re.sub(r"\\(.)", r"\1", part, flags=re.S) for part in pattern.split(HOLE))
    return HOLE.join(re.escape(spelled(part)) for part in fixed)


def filter_for(parts: Iterable[str], twins: bool = False) -> str:
    """For -run, which splits at every slash. `twins` adds those that go numbers to tell apart."""
    levels = (escaped(level) for part in parts for level in part.split("/"))
    return "/".join(f"^{level}{_TWIN if twins and n else ''}$" for n, level in enumerate(levels))


def fixed_parts(found: FoundTest) -> list[str]:
    """Up to the first name that is computed, since that may hold any number of slashes."""
    holes = (at for at, pattern in enumerate(found.patterns) if HOLE in pattern)
    return [spelled(part) for part in found.parts[: next(holes, None)]]


def build_tags(text: bytes) -> list[str]:
    """Those without which the file would be left out."""
    constraint = _CONSTRAINT.search(text)
    asked = re.sub(r"!\s*(?:\([^()]*\)|[\w.]+)", "", to_text(constraint[1])) if constraint else ""
    return [tag for tag in re.findall(r"[\w.]+", asked) if not _SET_BY_GO.fullmatch(tag)]
