"""The stages of reducing a project. Each is queued again when another has made progress."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING

from paredown.jobs.export.caution import caution_for, compares, consumed, frames_of
from paredown.jobs.export.watching import Seen, watch
from paredown.jobs.minimizing.scope import rules_for, test_files
from paredown.search.search import Moves
from paredown.syntax.parsed import ParsedFile
from paredown.syntax.project.dialects import dialect_of
from paredown.syntax.project.files import Deletions
from paredown.syntax.project.holding import Caution, Holding, hold
from paredown.syntax.project.manifests.moves import EntryCuts
from paredown.syntax.project.manifests.needs import Manifests
from paredown.syntax.project.manifests.table import LOCK_FILE
from paredown.syntax.project.marking import regions
from paredown.syntax.project.modules import Twins
from paredown.syntax.project.other_tests import OtherTests, removals_of_tests
from paredown.syntax.project.source import DeadCode, ParameterCuts, SourceCuts, SourceRules
from paredown.syntax.settings import FILE_OF_SETTINGS
from paredown.syntax.version import Version

if TYPE_CHECKING:
    from paredown.jobs.export.reduction import ProjectReduction

_LARGEST_SOURCE = 4 * 2**20
_TEST_NAME = re.compile(r"(?i)(?<!conf)test|spec")
_HOLD_THEIR_TESTS = (".rs",)
_Stage = tuple[str, Callable[[Version], Moves]]


class Stages:
    def __init__(self, job: "ProjectReduction") -> None:
        self._job, self._tree = job, job.tree
        command = job.runner.command(job.best.version.tests)
        self._twins = Twins(job.tree, list(job.installed.twins))
        self._tests = test_files(job.best.version)
        self._fixed = {*job.fixed, *self._tests}
        """Never deleted. It grows, once a run has shown what is reached."""
        self._manifests = Manifests(job.tree, command, job.installed.package, self._fixed)
        self.caution: Caution | None = None

    def run(self) -> bool:
        """Nearly all bytes go with the first candidate. False if the budget ended first."""
        job = self._job
        job.narrator.doing("seeing which files it reads")
        touched = watch(job.bench, job.best, self._paths).touched
        if not self._search(self._deleting(set(self._paths) - touched)):
            return False
        own = self._test_stages()
        job.follow_frames()
        if not all(map(self._search, own)):
            return False

        job.narrator.doing("seeing which code it reaches")
        seen = watch(job.bench, job.best, self._paths, self._code())
        holding = self._holding(seen)
        frozen = self._consumed(seen, holding)
        if job.runner.needs_services:
            frozen |= set(filter(FILE_OF_SETTINGS.search, seen.touched))
        self._fixed |= holding.anchors | frozen
        paths = [path for path in self._sources() if path not in frozen]
        source = SourceRules(self._tree, paths, holding)
        unused = set(self._paths) - seen.touched | holding.idle
        return self._search(self._deleting(unused)) and self._settle(
            ("source", partial(DeadCode, source)),
            self._deleting([*self._tree.sizes, *self._tree.links]),
            ("manifests", partial(EntryCuts, self._manifests, job.kept)),
            ("parameters", partial(ParameterCuts, source)),
            ("source", partial(SourceCuts, source)),
            *own[: bool(job.project.file)],
        )

    def _settle(self, *stages: _Stage) -> bool:
        """Until every one has ended on the best version."""
        ended_on: dict[int, bytes] = {}
        while due := [n for n in range(len(stages)) if ended_on.get(n) != self._version.key]:
            # Files and dead code go first each time, so that nothing is polished and then deleted.
            if not self._search(stages[due[0]]):
                return False
            ended_on[due[0]] = self._version.key
        return True

    def _search(self, stage: _Stage) -> bool:
        return self._job.search(*stage, self._tree.size)

    def _deleting(self, paths: Collection[str]) -> _Stage:
        def spared(version: Version, going: set[str]) -> set[str]:
            twins = self._twins.spared(version, going)
            return twins | self._manifests.spared(version, going - twins)

        return "files", partial(Deletions, self._tree, set(paths) - self._fixed, spared)

    def _test_stages(self) -> list[_Stage]:
        """What other tests reach must not count as reached, so they go before that is asked."""
        job = self._job
        if job.project.file:
            rules = rules_for(job.bench, job.lesson, job.best.gate, self._tests)
            lines, code = job.lesson.record.lines, [file.path for file in self._code()]
            aside = [
                p for p in code if lines and p not in lines.ran and job.runner.support.search(p)
            ]
            return [("test", rules), self._deleting(aside)]
        code = [file.path for file in self._code() if file.path not in job.kept]
        own = [path for path in code if self._is_test_file(path)]
        mixed = [path for path in code if path.endswith(_HOLD_THEIR_TESTS)]
        return [
            self._deleting(own),
            ("test", partial(OtherTests, self._tree, sorted({*own, *mixed}))),
        ]

    def _is_test_file(self, path: str) -> bool:
        is_support = path in self._tests or self._job.runner.support.search(path)
        if not is_support or path.endswith(_HOLD_THEIR_TESTS):
            return False
        if path in self._tests or _TEST_NAME.search(path.rpartition("/")[2]):
            return True
        return bool(self._tree.file(self._version, path).fact(removals_of_tests))

    def _holding(self, seen: Seen) -> Holding:
        job, code, entered = self._job, self._code(), seen.entered
        failure = job.best.outcome.failure
        if compares(failure) and not any(entered.values()):
            entered = {}  # something must have run, so its marks could not be written
        if unknown := [file for file in code if file.path not in entered]:
            job.narrator.notice(
                f"Nothing shows which code of {unknown[0].path}"
                f"{f' and {len(unknown) - 1} more files' * (len(unknown) > 1)} runs, so all of it "
                "counts as reached. With --match, any code may be cut."
            )
        entered = entered | {file.path: set(range(len(file.fact(regions)))) for file in unknown}
        own = {file.path for file in code if self._is_test_file(file.path)}
        self.caution = caution_for(job.best, own)
        frames = [(frame.path, frame.line) for frame in frames_of(failure)]
        return hold(code, entered, frames, own, self.caution, job.runner.needs_services)

    def _consumed(self, seen: Seen, holding: Holding) -> set[str]:
        job = self._job
        if holding.caution is not Caution.ASSERTION:
            return set()
        read = [p for p in self._paths if p in seen.touched and p not in holding.marks]
        paths = [p for p in read if p not in self._manifests.includers and not LOCK_FILE.search(p)]
        gate = job.best.gate
        return consumed(job.best, paths, lambda v: job.engine.judge(v, gate).objection is None)

    @property
    def _version(self) -> Version:
        return self._job.best.version

    @property
    def _paths(self) -> list[str]:
        return self._tree.paths(self._version)

    def _texts(self) -> list[str]:
        small = (path for path in self._paths if self._tree.sizes[path] <= _LARGEST_SOURCE)
        return [
            path
            for path in small
            if not (path in self._manifests.includers or LOCK_FILE.search(path))
            and not path.startswith(".git/")
            and b"\0" not in self._tree.source(self._version, path).text
        ]

    def _sources(self) -> list[str]:
        return [path for path in self._texts() if path not in self._job.kept]

    def _code(self) -> list[ParsedFile]:
        files = (self._tree.file(self._version, path) for path in self._texts())
        return [file for file in files if dialect_of(file)]
