"""Between the names of the source (`Outer::Inner::method`) and those of a run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from paredown.analysis.model import FoundTest
from paredown.core.encoding import to_text
from paredown.core.test_id import TestId

_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*", re.DOTALL)
_PACKAGE = re.compile(rb"\bpackage\s+([^\s;]+)")
_DISPLAY_NAME = re.compile(rb'@DisplayName\(\s*(?:value\s*=\s*)?"((?:\\.|[^"\\])*)"')
_PARAMETERS = re.compile(r"^(?:\([^)]*\)|\{[^}]*\})")
_NUMBERS = re.compile(r"(?:\[\d+\])+")


@dataclass(frozen=True)
class Names:
    """Of one version of a test file."""

    file: str
    text: bytes
    declared: Sequence[FoundTest]

    @cached_property
    def package(self) -> str:
        """With its final dot."""
        found = _PACKAGE.search(_COMMENT.sub(b"", self.text))
        return f"{to_text(found[1]).replace('`', '')}." if found else ""

    def in_full(self, tests: Sequence[TestId]) -> list[TestId]:
        """From methods, `Class#method`s, `Class.method`s or display names."""
        return [self._in_full(test) for test in tests]

    def _in_full(self, test: TestId) -> TestId:
        name = test.name
        if not name or any(found.name == name for found in self.declared):
            return test
        if shown := self._shown_as(name):
            return self.test(shown.name)
        own, bracket, case = name.removeprefix(self.package).partition("[")
        parts = tuple(re.split(r"::|[#.$]", own.partition("(")[0]))
        fitting = [found.name for found in self.declared if found.parts[-len(parts) :] == parts]
        if fitting:
            return self.test(f"{min(fitting, key=len)}{bracket}{case}")
        return test

    def selectors(self, tests: Sequence[TestId]) -> list[tuple[str, str]]:
        """Each class, as the JVM names it, with a method; or with "" for all of them."""
        chosen = []
        for test in (each.without_case for each in tests):
            *owners, method = test.parts
            groups = {found.parts[:-1] for found in self.declared}
            inside = sorted(g for g in groups if g[: len(test.parts)] == test.parts)
            if not test.name or inside:
                chosen += [(group, "") for group in inside or sorted({*groups, (self._stem,)})]
            else:
                chosen.append((tuple(owners or [self._stem]), method))
        return list(dict.fromkeys((self.package + "$".join(g), method) for g, method in chosen))

    def of_case(
        self, owner: str, name: str, selected: Sequence[TestId]
    ) -> tuple[TestId, str] | None:
        """A reported case's function, and what tells it from the other cases of that."""
        owners = tuple(owner.removeprefix(self.package).split("$"))
        fitting = [
            found
            for found in self.declared
            if name.startswith(found.parts[-1])
            and name[len(found.parts[-1]) :][:1] in ("", "(", "{", "[")
        ]
        if self._declares(owner):
            fitting = [found for found in fitting if found.parts[:-1] == owners]
        elif self.is_foreign(owner):
            return None
        else:
            owners = (self._stem,)
        if fitting:
            found = max(fitting, key=lambda f: (len(f.parts[-1]), self.test(f.name) in selected))
            return self.test(found.name), case_in(name[len(found.parts[-1]) :])
        if shown := self._shown_as(name):
            return self.test(shown.name), ""
        if inherited := re.match(r"[\w$]+(?=$|[({\[])", name):
            return TestId.of(self.file, *owners, inherited[0]), case_in(name[inherited.end() :])
        only = [found for found in self.declared if self.test(found.name) in selected]
        return (self.test(only[0].name), f"[{name}]") if len(only) == 1 else None

    def is_foreign(self, owner: str) -> bool:
        """Whether it is the name of another file's class, and no display name."""
        is_a_class = re.fullmatch(r"(?:[a-z_]\w*\.)+[A-Z][\w$]*", owner) or (
            not self.package and re.fullmatch(r"[A-Z][\w$]*Test[\w$]*|Test[A-Z][\w$]*", owner)
        )
        return bool(is_a_class) and not self._declares(owner)

    def _declares(self, owner: str) -> bool:
        outermost = owner.removeprefix(self.package).partition("$")[0]
        return outermost == self._stem or any(f.parts[0] == outermost for f in self.declared)

    def test(self, name: str) -> TestId:
        return TestId(self.file, name)

    @property
    def _stem(self) -> str:
        return PurePosixPath(self.file).stem

    def _shown_as(self, name: str) -> FoundTest | None:
        for found in self.declared:
            shown = _DISPLAY_NAME.search(self.text, found.start, found.name_start)
            if shown and to_text(re.sub(rb"\\(.)", rb"\1", shown[1])) == name:
                return found
        return None


def case_in(rest: str) -> str:
    """`[2]`, from `(int)[2]`, `{int}[2]` or `(int)[2] a title`."""
    rest = _PARAMETERS.sub("", rest).strip()
    return numbers[0] if (numbers := _NUMBERS.match(rest)) else rest
