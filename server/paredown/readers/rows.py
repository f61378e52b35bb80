"""The name that paredown's own runs give a test or one of its rows, from a runner's name for it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Protocol

from paredown.analysis.titles import HOLE
from paredown.readers import googletest
from paredown.readers.junit import ReportedCase
from paredown.readers.jvm.names import case_in
from paredown.readers.naming import Declared, closeness

SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
JVM = (".java", ".kt", ".groovy")
CPP = (".cc", ".cpp", ".cxx")
WITHIN = " \u203a "
"""What Jest and Playwright put between a group and what is in it."""
_LONGEST_TITLE = 500


class Named(Declared, Protocol):
    @property
    def name(self) -> str: ...


def of_title(title: str, tests: Sequence[Named], file: str) -> str | None:
    """`title` has all the test's groups. None if it is none of these tests."""
    suffix = PurePosixPath(file).suffix
    if suffix == ".go":
        return _of_go(title, tests)
    if suffix in CPP:
        return _of_cpp(title, tests)
    if suffix in SCRIPTS:
        return _split(title, tests, WITHIN if WITHIN in title else " > ")
    if suffix.lower() == ".r":
        return _split(title, tests, "(?:: | / )")
    is_declared = any(f"{title}[".startswith((f"{t.name}[", f"{t.name}::")) for t in tests)
    return title if is_declared else None


def of_reported(case: ReportedCase, test: Named, file: str) -> str:
    """For a report's case of this test. The test's own name, if its row cannot be told."""
    suffix, name, own = PurePosixPath(file).suffix, case.name.strip(), test.name
    method = own.rpartition("::")[2]
    if suffix in SCRIPTS:
        between = "(?: [>\u203a] | )" if not re.search(" [>\u203a] ", name) else " [>\u203a] "
        titles = (_split(title, [test], between, surely=True) for title in (name, case.title))
        return next(filter(None, titles), own)
    if suffix in JVM:
        return own + case_in(name.removeprefix(method)) if name.startswith(method) else own
    if suffix == ".rs":
        return name[name.rfind(own) :] if own in name else own
    if suffix in CPP:
        return _of_cpp(f"{case.owner}.{name}".lstrip("."), [test]) or own
    return _of_go(name, [test]) or own if suffix == ".go" else own


def without_parents(cases: Sequence[ReportedCase], file: str) -> Sequence[ReportedCase]:
    """In Go, a test fails with its subtests, and passes though some of them were not chosen."""
    if not file.endswith(".go"):
        return cases
    echoes = {(c.owner, parent, c.outcome) for c in cases for parent in _parents_of(c.name)}
    return [case for case in cases if (case.owner, case.name, case.outcome) not in echoes]


def _parents_of(subtest: str) -> list[str]:
    return [subtest[: slash.start()] for slash in re.finditer("/", subtest)]


def _of_go(title: str, tests: Sequence[Named]) -> str | None:
    """A row's name may hold slashes. The subtests that a helper starts follow their test."""
    own = (test for test in tests if title.startswith(test.name.partition("::")[0]))
    for test in sorted(own, key=lambda test: (len(test.patterns), closeness(test)), reverse=True):
        top, *inner = (pattern.replace(" ", "_") for pattern in test.patterns)
        levels = (top, *(rf"{pattern}(?:#\d\d+)?" for pattern in inner))
        if found := _levels(levels, "/", "(?:/(.*))?").fullmatch(title[:_LONGEST_TITLE]):
            *parts, rest = found.groups()
            return "::".join([*parts, *(rest.split("/") if rest else ())])
    return None


def _of_cpp(title: str, tests: Sequence[Named]) -> str | None:
    names = {test.name for test in tests}
    suite, dot, name = title.partition(".")
    if dot and (test := googletest.test_of("", suite, name, [])).function.name in names:
        return test.id.name
    if own := names & {title, title.removeprefix("Scenario: ")}:
        return max(own, key=len)
    return title if any(title.startswith(f"{name} - ") for name in names) else None


def _split(title: str, tests: Sequence[Named], between: str, *, surely: bool = False) -> str | None:
    """A title may hold what separates titles, so only the source tells where they part."""
    title = title[:_LONGEST_TITLE]
    fitting = (test for test in tests if _levels(test.patterns, between).fullmatch(title))
    if (test := max(fitting, key=closeness, default=None)) is None:
        return None
    lazy = tuple(pattern.replace(HOLE, f"{HOLE}?") for pattern in test.patterns)
    first, last = (_levels(each, between).fullmatch(title) for each in (lazy, test.patterns))
    assert first and last
    return None if surely and first.groups() != last.groups() else "::".join(first.groups())


@lru_cache(maxsize=2**14)
def _levels(patterns: tuple[str, ...], between: str, end: str = "") -> re.Pattern[str]:
    return re.compile(between.join(f"({pattern})" for pattern in patterns) + end)
