"""Traces the failures of a JUnit report to the tests of a project. Few reports name the file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from paredown.analysis.discovery import declarations
from paredown.analysis.model import FoundTest
from paredown.core.encoding import for_display
from paredown.core.test_id import TestId
from paredown.core.version import Source
from paredown.languages.registry import TEST_SUFFIXES, parse
from paredown.readers.junit import ReportedCase
from paredown.readers.jvm.names import Names
from paredown.readers.naming import (
    closeness,
    declared_as,
    files_in_the_stack,
    files_named_by,
    is_all_of,
    may_be_in,
)

_JVM = (".java", ".kt", ".groovy")
_DOTTED = re.compile(r"[\w$-]+(?:\.[\w$-]+)*")
_ONLY_THAT_IT_FAILED = re.compile(r"(?:\s*(?:===|---) .*\n?)*")
_JVM_FRAME = re.compile(r"^\s+at (?:\S+/)?([\w.$]+)\.([^.(\n]+)\(", re.MULTILINE)
_CRATE = r"^\[package\][^\0]*?^name *= *.([\w-]+)"
_MOST_NEIGHBOURS = 20


class Traced(NamedTuple):
    case: ReportedCase
    test: TestId | None
    """A test, or the group or file that failed as a whole. None if its source was not found."""


class Tracer:
    """A project's files, by their paths from where the runner started. Only a few are read."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], bytes]) -> None:
        self._paths = dict.fromkeys(sorted(paths))
        self._read, self._declared = cache(read), cache(self._parse)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_suffix: dict[str, list[str]] = defaultdict(list)
        for path in (path for path in self._paths if path.endswith(TEST_SUFFIXES)):
            self._by_stem[PurePosixPath(path).stem].append(path)
            self._by_suffix[PurePosixPath(path).suffix].append(path)

    def failures(self, cases: Sequence[ReportedCase]) -> list[Traced]:
        """Each once, those that passed on another try included."""
        around_one = {
            (case.owner, case.name[: slash.start()])
            for case in cases
            if case.problems
            for slash in re.finditer("/", case.name)
        }
        traced: dict[tuple[TestId | None, str], Traced] = {}
        for index, case in enumerate(cases):
            # Go fails a test for its subtest's failure.
            is_an_echo = (case.owner, case.name) in around_one and all(
                _ONLY_THAT_IT_FAILED.fullmatch(problem.text) for problem in case.problems
            )
            if (case.problems or case.is_flaky) and not is_an_echo:
                test = self._test_of(cases, index)
                traced.setdefault((test, case.title), Traced(case, test))
        return list(traced.values())

    def _test_of(self, cases: Sequence[ReportedCase], index: int) -> TestId | None:
        case = cases[index]
        exact = (self._of_python, self._of_jvm, self._of_go, self._of_rust)
        found = next(filter(None, (trace(case) for trace in exact)), None)
        return found or self._by_title(cases, index)

    def _of_python(self, case: ReportedCase) -> TestId | None:
        """`tests.test_cart.TestCart` is a path and then classes, which may inherit the test."""
        words = (f"{case.owner}.{case.name}" if case.is_whole else case.owner).strip(".").split(".")
        own = [] if case.is_whole else [case.name]
        if own and not (case.owner and re.fullmatch(r"[\w.]+(?:\[.*\])?", case.name, re.DOTALL)):
            return None
        places = [
            (_shared_end(words[:end], path.removesuffix(".py").split("/")), end, path)
            for end, word in enumerate(words, 1)
            for path in self._by_stem.get(word, ())
            if path.endswith(".py")
        ]
        for _, end, path in sorted(places, key=lambda p: (-p[0], p[2].count("/"), -p[1])):
            first = [*words[end:], case.name.partition("[")[0]][0]
            is_a_doctest = "." in first or first == words[end - 1]
            if not own or is_a_doctest or first in for_display(self._read(path)):
                return TestId.of(path, *words[end:], *own)
        return None

    def _of_jvm(self, case: ReportedCase) -> TestId | None:
        if not _DOTTED.fullmatch(case.owner):
            return None
        package, dot, classes = case.owner.rpartition(".")
        outer = classes.partition("$")[0]
        declares = re.compile(rb"\b(?:class|object) +%b\b" % re.escape(outer.encode()))
        named = [path for path in self._by_stem.get(outer, ()) if path.endswith(_JVM)]
        for path in (*named, *self._ending_in(*_JVM)):
            text = self._read(path)
            if declares.search(text) and Names(path, text, ()).package == package + dot:
                if case.is_whole or case.name == case.owner:
                    return TestId.of(path, *classes.split("$"))
                return _of_a_class(case, Names(path, text, self._tests(path)))
        return None

    def _of_go(self, case: ReportedCase) -> TestId | None:
        """The owner is the package's import path, or the end of that."""
        function = re.match(r"(?:Test|Example|Fuzz|Benchmark)\w*(?=/|$)", case.name)
        if not function:
            return None
        declares = b"func " + (b"" if case.is_whole else f"{function[0]}(".encode())
        files = [path for path in self._ending_in(".go") if path.endswith("_test.go")]
        files = [path for path in files if declares in self._read(path)]
        wanted = case.owner.split("/")
        files = _best(files, lambda path: self._import_path(path) == wanted)
        files = _best(files, lambda path: _shared_end(self._import_path(path), wanted))
        if not files or self._import_path(files[0])[-1:] not in (wanted[-1:], []):
            return None
        if case.is_whole:
            said = "".join(problem.text for problem in case.problems)
            return TestId(_best(files, lambda path: posixpath.basename(path) in said)[0])
        found = declared_as(case.name, self._tests(files[0]))
        return TestId(files[0], found.name if found else function[0])

    def _import_path(self, path: str) -> list[str]:
        module, within = self._in_package(path, "go.mod", r'^module\s+"?([^\s"]+)')
        return [*filter(None, module.split("/")), *within[:-1]]

    def _of_rust(self, case: ReportedCase) -> TestId | None:
        """The owner is `crate`, `crate::test` or `crate::bin/name`. The name starts in that."""
        crate, _, binary = case.owner.partition("::")
        kind, _, binary = binary.rpartition("/")
        folder = "tests" if binary and not kind else "src" if kind in ("", "bin") else f"{kind}s"
        wanted, ranked = case.name.split("::"), []
        for path in self._ending_in(".rs") if _DOTTED.fullmatch(crate) else ():
            name, within = self._in_package(path, "Cargo.toml", _CRATE)
            if name not in (crate, "") or not any(w.encode() in self._read(path) for w in wanted):
                continue
            root, modules = _modules(within, binary)
            if found := declared_as("::".join(wanted), self._tests(path)):
                full = [*modules, *found.parts]  # a macro may add the name of a case
                is_exact = wanted[: len(full)] == full
                is_its_root = (root == "main") == (kind == "bin")
                rank = (is_exact, within[0] == folder, root == binary, is_its_root)
                ranked.append((rank, TestId(path, found.name)))
        return max(ranked, key=lambda each: each[0])[1] if ranked else None

    def _in_package(self, path: str, manifest: str, name: str) -> tuple[str, tuple[str, ...]]:
        """The name in the nearest manifest, and the path from there."""
        file = PurePosixPath(path)
        for folder in file.parents:
            if str(folder / manifest) in self._paths:
                found = re.search(name, for_display(self._read(str(folder / manifest))), re.M)
                return found[1] if found else "", file.relative_to(folder).parts
        return "", file.parts

    def _by_title(self, cases: Sequence[ReportedCase], index: int) -> TestId | None:
        case = cases[index]
        named = [path for name in files_named_by(case) for path in self._files_at(name)]
        if case.is_whole:
            return TestId(named[0]) if named else None
        seen = [path for name in files_in_the_stack(case) for path in self._files_at(name)]
        # What a file of the stack has spelled out spares reading all the others.
        found = self._fitting(case, named or seen)
        if not named and not any(closeness(test)[0] for test in found.values()):
            possible = (path for path in self._ending_in(*TEST_SUFFIXES) if may_be_in(case, path))
            found = self._fitting(case, possible) or found
        if not found:  # its title is made elsewhere
            return TestId.of(named[0], *case.name.strip().split(" > ")) if named else None
        path = self._among_namesakes(list(found), cases, index)
        return TestId(path, found[path].name)

    def _fitting(self, case: ReportedCase, paths: Iterable[str]) -> dict[str, FoundTest]:
        """The best by its title, in each of the files that have an equally good one."""
        found = {
            path: test
            for path in paths
            if (test := declared_as(case.title, self._tests(path)) or self._group(case, path))
        }
        name = case.name.strip()
        best = _best(found, lambda path: (closeness(found[path]), is_all_of(name, found[path])))
        return {path: found[path] for path in sorted(best)}

    def _among_namesakes(self, paths: list[str], cases: Sequence[ReportedCase], index: int) -> str:
        case = cases[index]
        if len(paths) == 1:
            return paths[0]
        if not case.owner:  # `node --test` goes through its files in order
            namesakes = [number for number, other in enumerate(cases) if other.name == case.name]
            if len(namesakes) == len(paths):
                return paths[namesakes.index(index)]
        near = cases[max(0, index - _MOST_NEIGHBOURS) : index + _MOST_NEIGHBOURS]
        titles = [other.title for other in near if other.suite == case.suite]
        words = set(re.findall(r"\w+", case.owner))

        def likeness(path: str) -> tuple[int, int]:
            declared = sum(bool(declared_as(title, self._tests(path))) for title in titles)
            return declared, len(words.intersection(re.findall(r"\w+", path)))

        return max(paths, key=likeness)

    def _group(self, case: ReportedCase, path: str) -> FoundTest | None:
        """Vitest lists one whose hook failed."""
        groups = self._declared(path)[1] if case.owner != case.name else ()
        return declared_as(case.name, (group for group in groups if is_all_of(case.name, group)))

    def _files_at(self, named: str) -> list[str]:
        """The report may have been written in another folder, or on another machine."""
        parts = named.split("/")
        shared = {
            path: count
            for path in self._by_stem.get(PurePosixPath(named).stem, ())
            if (count := _shared_end(parts, path.split("/"))) in (len(parts), path.count("/") + 1)
            or (count > 1 and PureWindowsPath(named).root)
        }
        return _best(shared, lambda path: (shared[path], path == named))

    def _ending_in(self, *suffixes: str) -> list[str]:
        return [path for suffix in suffixes for path in self._by_suffix.get(suffix, ())]

    def _tests(self, path: str) -> list[FoundTest]:
        return self._declared(path)[0]

    def _parse(self, path: str) -> tuple[list[FoundTest], list[FoundTest]]:
        """Its tests, and its groups."""
        text = self._read(path)
        may_have_some = re.search(rb"(?i)test|\bit\b", text)
        found = declarations(parse(path, Source.original(text))) if may_have_some else []
        return [d.found for d in found if d.is_test], [d.found for d in found if not d.is_test]


def _of_a_class(case: ReportedCase, names: Names) -> TestId:
    """Gradle gives only a display name, such as `[2] pear`. Then the stack has the method."""
    classes = tuple(case.owner.removeprefix(names.package).split("$"))
    own = {test.parts[-1]: test for test in names.declared if test.parts[:-1] == classes}
    frames = (frame for problem in case.problems for frame in _JVM_FRAME.findall(problem.text))
    methods = [method for owner, method in frames if owner == case.owner and method in own]
    found = names.of_case(case.owner, case.name, ())
    if found and (not methods or found[0].parts[-1] in own or case.name.endswith(")")):
        return TestId(names.file, found[0].name + found[1])
    number = re.match(r"(?:\[\d+\])?", case.name)
    assert number
    return names.test(own[methods[-1]].name + number[0] if methods else "::".join(classes))


def _modules(path: Sequence[str], binary: str) -> tuple[str, list[str]]:
    """For a file of a crate: the root that it is or is under, and its modules from there."""
    folder, *names = (*path[:-1], path[-1].removesuffix(".rs"))
    if names[:1] == ["bin"]:
        del names[0]
    elif folder == "src" and names[:1] not in (["lib"], ["main"]):
        names.insert(0, "")
    if folder != "src" and names[:1] != [binary] and names[1:]:  # shared by several binaries
        names.insert(0, "")
    root, *modules = names or [""]
    return root, modules[:-1] if modules[-1:] in (["mod"], ["main"]) else modules


def _shared_end(these: Sequence[str], those: Sequence[str]) -> int:
    pairs = enumerate(zip(reversed(these), reversed(those), strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(these), len(those)))


def _best(paths: Iterable[str], rank: Callable[[str], Any]) -> list[str]:
    ranks = {path: rank(path) for path in paths}
    top = max(ranks.values(), default=None)
    return [path for path in ranks if ranks[path] == top]
