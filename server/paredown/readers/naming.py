"""Which test in the source a runner's report means. Every runner spells names in its own way."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Protocol, TypeVar

from paredown.analysis.titles import HOLE
from paredown.languages.javascript import JavaScript
from paredown.languages.registry import TEST_SUFFIXES, semantics_at
from paredown.readers.junit import ReportedCase

_BETWEEN_NAMES = r"(?:::| [>\u203a] |[ /.$#])"
_LONGEST_TITLE = 500


class Declared(Protocol):
    @property
    def patterns(self) -> tuple[str, ...]: ...


_Test = TypeVar("_Test", bound=Declared)


def declared_as(title: str, tests: Iterable[_Test]) -> _Test | None:
    """The one of a file's tests that this name from a run fits most closely."""
    return max((test for test in tests if _fits(test, title)), key=_closeness, default=None)


def source_of(case: ReportedCase, tests: Iterable[tuple[str, _Test]]) -> tuple[str, _Test] | None:
    """Among tests with their paths. Few reports name the file, so the likeliest is taken."""
    title, place = f"{case.owner} {case.name}", set(re.findall(r"\w+", f"{case.owner} {case.file}"))

    def likeness(found: tuple[str, _Test]) -> tuple[int, tuple[int, int], int]:
        words = set(re.findall(r"\w+", found[0]))
        return len(words & place), _closeness(found[1]), -len(words)

    return max((found for found in tests if _fits(found[1], title)), key=likeness, default=None)


def may_be_in(case: ReportedCase, path: str) -> bool:
    """False if the report places the case in another file than this, a path within its module."""
    file = PurePosixPath(path)
    named = (case.file or case.owner).replace("\\", "/")
    if named.endswith(TEST_SUFFIXES) and (case.file or isinstance(semantics_at(named), JavaScript)):
        return f"/{named}".endswith(f"/{path}") or f"/{path}".endswith(f"/{named}")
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


def _fits(test: Declared, title: str) -> bool:
    return bool(_spelling(test.patterns).search(title[:_LONGEST_TITLE]))


def _closeness(test: Declared) -> tuple[int, int]:
    return len(test.patterns), len("".join(test.patterns).replace(HOLE, ""))


@lru_cache(maxsize=4096)
def _spelling(patterns: tuple[str, ...]) -> re.Pattern[str]:
    names = _BETWEEN_NAMES.join(part.replace(" ", "[ _]") for part in patterns)  # Go has no spaces
    return re.compile(rf"(?<!\w)(?:{names})(?:$|[\[(/]|::)")
