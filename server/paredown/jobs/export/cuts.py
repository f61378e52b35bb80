"""The searches that can be made in a project, as it stands after some stage."""

import re
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import NamedTuple

from paredown.analysis.project.marking import can_be_marked
from paredown.core.encoding import is_binary
from paredown.core.version import Version
from paredown.jobs.export.reproducer import ProjectReproducer
from paredown.jobs.state import State
from paredown.languages.registry import semantics_at
from paredown.manifests.needs import Manifests
from paredown.manifests.shadowing import Twins
from paredown.manifests.table import LOCK_FILE
from paredown.passes.project.files import Deletions
from paredown.passes.project.other_tests import OtherTests, removals_of_tests
from paredown.search.search import Moves
from paredown.syntax.parsed import ParsedFile

_LARGEST_SOURCE = 4 * 2**20
_TEST_NAME = re.compile(r"(?i)(?<!conf)test|spec")


class Cut(NamedTuple):
    name: str
    moves: Callable[[Version], Moves]


class Cuts:
    def __init__(self, state: State[ProjectReproducer], fixed: Collection[str] = ()) -> None:
        """`fixed` are further files that may not be deleted."""
        self._state, self._export, self._version = state, state.reproducer, state.best.version
        export, adapter = self._export, self._export.session.adapter
        self._tree, self._support = export.tree, adapter.support
        self._twins = Twins(export.tree, list(export.installed.twins))
        self._fixed = {*export.fixed, *self._version.test_files, *fixed}
        command = adapter.command(state.plan.of(self._version))
        self.manifests = Manifests(export.tree, command, export.installed.package, self._fixed)

    @cached_property
    def paths(self) -> list[str]:
        return self._tree.paths(self._version)

    @cached_property
    def texts(self) -> list[str]:
        """The files whose content may be cut as source, were they not kept."""
        small = (path for path in self.paths if self._tree.sizes[path] <= _LARGEST_SOURCE)
        return [
            path
            for path in small
            if not (self.is_manifest(path) or path.startswith(".git/"))
            and not is_binary(self._tree.source(self._version, path).text)
        ]

    @cached_property
    def code(self) -> list[ParsedFile]:
        files = (self._tree.file(self._version, path) for path in self.texts)
        return [file for file in files if can_be_marked(file)]

    def is_manifest(self, path: str) -> bool:
        return path in self.manifests.includers or bool(LOCK_FILE.search(path))

    def is_test_file(self, path: str) -> bool:
        is_named = path in self._version.test_files
        if not (is_named or self._support.search(path)) or semantics_at(path).tests_share_files:
            return False
        if is_named or _TEST_NAME.search(path.rpartition("/")[2]):
            return True
        return bool(self._tree.file(self._version, path).fact(removals_of_tests))

    def deleting(self, paths: Collection[str]) -> Cut:
        def spared(version: Version, going: set[str]) -> set[str]:
            twins = self._twins.spared(version, going)
            return twins | self.manifests.spared(version, going - twins)

        return Cut("files", partial(Deletions, self._tree, set(paths) - self._fixed, spared))

    def of_idle_support(self) -> Cut:
        """Deletes the tests and helpers of which no line ran."""
        lines, code = self._state.latest.record.lines, (file.path for file in self.code)
        return self.deleting(
            [p for p in code if lines and p not in lines.ran and self._support.search(p)]
        )

    def of_other_tests(self) -> list[Cut]:
        """For a command, which names no one test."""
        code = [file.path for file in self.code if file.path not in self._export.kept]
        own = list(filter(self.is_test_file, code))
        mixed = [path for path in code if semantics_at(path).tests_share_files]
        tests = partial(OtherTests, self._tree, sorted({*own, *mixed}))
        return [self.deleting(own), Cut("test", tests)]
