"""For output in no known form: the line that is most likely to say what went wrong."""

import re

from paredown.readers.traces.site import Site

_SIGNS = (
    r"(?i)\b(?:\w*error|fatal|\w*exception|panic|assert\w*|abort\w*|bug)\b(?:\[\w+\])?(?::| at\b)",
    r"(?i)\b(?:\w*error|fatal|\w*exception|panic\w*|assert\w*|abort\w*|crash\w*|fail\w*|not ok)\b",
    r"(?i)\b(?:invalid|unexpected|illegal|cannot|can't|could not|unable|bad|wrong|mismatch)\b",
)
_HARMLESS = re.compile(r"(?i)\bwarning:|\b(?:0|no) (?:errors?|fail\w*)\b")
_CLOCK = re.compile(
    r"\b(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
    r"|(?:(?<=\bin )|(?<=\bafter )|(?<=\btook )|(?<=\())\d+(?:\.\d+)? ?(?:[mµn]?s|seconds?)\b"
)
_CHECK = re.compile(
    r"(?i)assert|mismatch|(?-i:\bFAIL)|\bnot ok\b|\bwant\b|\bvs\b| != |expected.*\bgot\b"
)
_LONGEST_LINE = 2000


def is_a_check(line: str) -> bool:
    """Whether it reads as a test's verdict."""
    return bool(_CHECK.search(line))


def error_line(text: str, site: Site, or_the_last: bool = True) -> str:
    lines = [line[:_LONGEST_LINE] for line in text.splitlines() if line.strip()]
    telling = [line for line in lines if not _HARMLESS.search(line)]
    found = (line for sign in map(re.compile, _SIGNS) for line in telling if sign.search(line))
    line = next(found, lines[-1] if lines and or_the_last else "")
    return _CLOCK.sub("<time>", site.normalize(line))
