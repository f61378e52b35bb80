"""For output in no known form: the line that is most likely to say what went wrong."""

import re

from paredown.readers.traces.site import Site

_SIGNS = (
    r"(?i)\b(?:\w*error|fatal|\w*exception|panic|assert\w*|abort\w*|bug)\b(?:\[\w+\])?(?::| at\b)",
    r"(?i)\b(?:\w*error|fatal|\w*exception|panic\w*|assert\w*|abort\w*|crash\w*|fail\w*|not ok)\b",
    r"(?i)\b(?:invalid|unexpected|illegal|cannot|can't|could not|unable|bad|wrong|mismatch)\b",
)
_CRASH = re.compile(
    r"(?i)\binternal (?:\w+ )?(?:error|exception|failure)\b|\bpanic(?:ked\b|:)|\bcrashed\b"
    r"|\bsegmentation fault\b|\bstack overflow\b|\bun(?:handled|caught) exception\b"
    r"|\bassertion\b.{0,500}\bfailed\b|\bthis is a bug\b|(?-i:\b(?:ICE|BUG):)"
)
_QUOTED = re.compile(r"""^\s.*|^\d+ +\|.*|(?<!\w)(?:'[^']*'|"[^"]*"|`[^`']*[`'])""")
_ORDINARY = re.compile(r"(?i)(?<!fatal )\berror(?:\[\w+\]| \w+\d)?:")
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


def tells_of_a_crash(line: str) -> bool:
    """In the tool's own words, not in those that it quotes from its input."""
    return bool(_CRASH.search(_QUOTED.sub("", line[:_LONGEST_LINE]))) and not _HARMLESS.search(line)


def without_findings(text: str) -> str:
    """For a tool that has crashed, and had reported ordinary errors until then."""
    lines = text.splitlines()
    return "\n".join(line for line in lines if not _ORDINARY.search(line) or tells_of_a_crash(line))


def error_line(text: str, site: Site, or_the_last: bool = True) -> str:
    lines = [line[:_LONGEST_LINE] for line in text.splitlines() if line.strip()]
    telling = [line for line in lines if not _HARMLESS.search(line)]
    found = (line for sign in map(re.compile, _SIGNS) for line in telling if sign.search(line))
    line = next(found, lines[-1] if lines and or_the_last else "")
    if not is_a_check(line):
        line = next(filter(tells_of_a_crash, lines), line)
    return _CLOCK.sub("<time>", site.normalize(line))
