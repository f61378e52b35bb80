"""Which test in the source a runner's report means. Every runner spells names in its own way."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Protocol, TypeVar
from urllib.parse import unquote

from paredown.analysis.titles import HOLE
from paredown.languages.javascript import JavaScript
from paredown.languages.registry import TEST_SUFFIXES, semantics_at
from paredown.readers.junit import ReportedCase

_BETWEEN_NAMES = r"(?:::| [>\u203a] |[ /.$#])"
_LONGEST_TITLE = 500
_FRAME = re.compile(r"^[ \t]+at (?:async )?(?:[^(\n]* \()?(.{1,500}?):\d+:\d+\)?(?: \{)?\r?$", re.M)
_TEST_SCRIPT = re.compile(r"[._-](?:test|spec)\.[cm]?[jt]sx?$")


class Declared(Protocol):
    @property
    def patterns(self) -> tuple[str, ...]: ...


_Test = TypeVar("_Test", bound=Declared)


def declared_as(title: str, tests: Iterable[_Test]) -> _Test | None:
    """The one of a file's tests that this name from a run fits most closely."""
    return max((test for test in tests if _fits(test, title)), key=closeness, default=None)


def source_of(case: ReportedCase, tests: Iterable[tuple[str, _Test]]) -> tuple[str, _Test] | None:
    """Among tests with their paths. Few reports name the file, so the likeliest is taken."""
    place = set(re.findall(r"\w+", f"{case.owner} {case.file}"))

    def likeness(found: tuple[str, _Test]) -> tuple[bool, int, tuple[int, int], int]:
        words = set(re.findall(r"\w+", found[0]))
        return may_be_in(case, found[0]), len(words & place), closeness(found[1]), -len(words)

    fitting = (found for found in tests if not case.is_whole and _fits(found[1], case.title))
    return max(fitting, key=likeness, default=None)


def files_named_by(case: ReportedCase) -> list[str]:
    """Where the report says that it is: as a path from any folder, or else in its stack."""
    is_a_script = case.owner != case.name and isinstance(semantics_at(case.owner), JavaScript)
    named = case.file or (case.owner if is_a_script else "")
    if named.endswith(TEST_SUFFIXES):
        return [named.replace("\\", "/")]
    return [path for path in files_in_the_stack(case) if _TEST_SCRIPT.search(path)]


def files_in_the_stack(case: ReportedCase) -> list[str]:
    """As JavaScript prints it."""
    found = (path for problem in case.problems for path in _FRAME.findall(problem.text))
    paths = (unquote(path[7:]) if path.startswith("file://") else path for path in found)
    return [path.replace("\\", "/") for path in paths if "node_modules" not in path]


def may_be_in(case: ReportedCase, path: str) -> bool:
    """False if the report places the case in another file than this, a path within its module."""
    file = PurePosixPath(path)
    if named := files_named_by(case):
        return any(f"/{n}".endswith(f"/{path}") or f"/{path}".endswith(f"/{n}") for n in named)
    if file.suffix == ".java":
        return file.stem in case.owner
    if file.suffix == ".go":
        return not file.parent.name or case.owner.endswith(f"/{file.parent}")
    if file.suffix == ".rs":
        is_a_root = file.stem in ("lib", "main")
        module = file.parent.name if file.stem == "mod" else file.stem
        if is_a_root:
            return "::" not in case.owner.replace("::bin/", "") and case.name.count("::") < 2
        return module in re.split(r"::| ", f"{case.owner} {case.name}".replace("-", "_"))
    return True


def is_all_of(title: str, test: Declared) -> bool:
    """Whether the test and its groups account for the whole title."""
    return bool(_spelling(test.patterns).match(title[:_LONGEST_TITLE]))


def closeness(test: Declared) -> tuple[int, int]:
    """A name that is computed fits anything, so what is spelled out counts first."""
    return len("".join(test.patterns).replace(HOLE, "")), len(test.patterns)


def _fits(test: Declared, title: str) -> bool:
    return bool(_spelling(test.patterns).search(title[:_LONGEST_TITLE]))


@lru_cache(maxsize=2**16)
def _spelling(patterns: tuple[str, ...]) -> re.Pattern[str]:
    names = _BETWEEN_NAMES.join(part.replace(" ", "[ _]") for part in patterns)  # Go has no spaces
    return re.compile(rf"(?<!\w)(?:{names})(?:$|[\[(/]|::)")
