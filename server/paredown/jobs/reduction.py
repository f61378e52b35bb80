"""The stages of reducing one test, from its first run to the smallest version that holds."""

import contextlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from paredown.engine.engine import Engine
from paredown.errors import nothing_to_reduce
from paredown.gate.gate import Gate, Verdict
from paredown.gate.outcome import Outcome, Side
from paredown.gate.signature import Signature
from paredown.jobs.baseline import Baseline, Contender, find_baseline
from paredown.jobs.events import Tried
from paredown.jobs.learning import Lesson, WarmDisagrees, survey, user_match
from paredown.jobs.narrator import Narrator
from paredown.jobs.project import Bench
from paredown.jobs.refusals import unsteady
from paredown.jobs.scope import rules_for, support_files, test_files
from paredown.sandbox.processes import Cancelled
from paredown.search.search import Candidate, Moves, Search
from paredown.syntax.moves import FileRules, OrderMoves, size
from paredown.syntax.version import Source, Version

_SHORTEST_TIMEOUT = 3
_TIMEOUT_FACTOR = 4
_ACCEPTANCES_THAT_PROVE_THE_WORKER = 3  # by the last of these it has preloaded all that it will


@dataclass(frozen=True)
class Accepted:
    version: Version
    outcome: Outcome
    gate: Gate
    """The gate that it passed."""


@dataclass(frozen=True)
class Stage:
    """The reduction of some files, and where it ended."""

    rules: FileRules
    result: Accepted


class Reduction:
    def __init__(self, bench: Bench, engine: Engine, narrator: Narrator, lesson: Lesson) -> None:
        failure = user_match(bench.project) or Signature.learn(lesson.version, lesson.outcome)
        self.first = lesson
        self.baseline: Baseline | None = None
        self.history = [Accepted(lesson.version, lesson.outcome, Gate(failure))]
        self.stages: list[Stage] = []
        self.is_minimal = False
        self.on_improvement: Callable[[], None] = lambda: None
        self._bench, self._engine, self._narrator, self._lesson = bench, engine, narrator, lesson
        self._runner, self._options = bench.runner, bench.project.options

    @property
    def best(self) -> Accepted:
        return self.history[-1]

    def run(self, contenders: list[Contender]) -> None:
        """Go on until nothing more can be cut, or the budget ends."""
        with contextlib.suppress(Cancelled):
            self._set_timeout()
            self._say_if_starts_are_slow()
            if len(self.best.version.tests) > 1 and not self._find_the_tests_that_matter():
                return
            self._narrator.originals |= support_files(self._bench, self._lesson)
            self._settle_evidence(contenders)
            self._runner.prepare(None, self.best.version)
            self.is_minimal = self._reduce(test_files(self.best.version)) and self._reduce_support()

    def _find_the_tests_that_matter(self) -> bool:
        self._check_steadiness()
        if not self._search(OrderMoves):
            return False
        version = self.best.version
        if earlier := ", ".join(version.tests[:-1]):
            self._narrator.notice(f"It fails in this way only after {earlier}.")
        self._watch_best()
        self._include({path: self._bench.project.read(path) for path in test_files(version)[1:]})
        self._set_timeout()
        return True

    def _settle_evidence(self, contenders: list[Contender]) -> None:
        self._narrator.doing("looking for a passing version" if contenders else "running it again")
        with ThreadPoolExecutor(1) as pool:
            look = pool.submit(find_baseline, self._bench, self.best.version, contenders)
            if not self._bench.runs_may_overlap:
                look.result()
            self._check_steadiness()
            self._check_canary()
            self.baseline = look.result()
        if self.baseline:
            self._change_gate(self.best.gate.with_baseline())

    def _check_steadiness(self) -> None:
        """A second run shows what in the message is noise, and whether the failure repeats."""
        version, failure = self.best.version, self.best.gate.failure
        repeat = self._engine.outcome(version, Side.CURRENT)
        if isinstance(failure, Signature) and repeat.failure:
            failure = failure.allowing_for(repeat.failure)
        if failure.objection(version, repeat):
            raise WarmDisagrees if self._runner.warm else unsteady(self.first.outcome.test)
        self._change_gate(Gate(failure))

    def _check_canary(self) -> None:
        """With its file emptied the test cannot fail, unless something else is what runs."""
        file = self._bench.project.file
        emptied = Version({file: Source.original(b"")}, self.best.version.tests[-1:])
        outcome = self._runner.execute(emptied, Side.CURRENT)
        if not self.best.gate.failure.objection(emptied, outcome):
            raise nothing_to_reduce(
                "gate-cannot-say-no",
                f"The failure still shows with {file} emptied, so every candidate would be "
                "accepted. Describe it more narrowly, or reduce the file that it comes from.",
            )

    def _reduce(self, paths: list[str]) -> bool:
        rules = rules_for(self._bench, self._lesson, self.best.gate, paths)
        if self._bench.project.file in set(paths) - set(rules.paths):
            self._narrator.notice(f"`keep` matches {self._bench.project.file}, so it stays whole.")
        is_minimal = self._search(rules)
        self.stages.append(Stage(rules, self.best))
        return is_minimal

    def _reduce_support(self) -> bool:
        """It comes last, so that the reduced test also holds with the user's own support files."""
        may_use_more = len(self._narrator.originals) > len(self.best.version.files)
        if not may_use_more and len(self.history) > _ACCEPTANCES_THAT_PROVE_THE_WORKER:
            return True
        self._narrator.doing("seeing what else it uses")
        self._watch_best(trace=may_use_more)
        used = support_files(self._bench, self._lesson)
        files = {path: text for path, text in self._narrator.originals.items() if path in used}
        self._include(files)
        return not files or self._reduce(list(files))

    def _search(self, moves: Callable[[Version], Moves]) -> bool:
        gate, narrator = self.best.gate, self._narrator

        def judged(candidate: Candidate, verdict: Verdict) -> None:
            if self._options.verbose:
                reason = verdict.objection or "it fails the same way"
                narrator.emit(Tried(candidate.label, verdict.objection is None, reason))
            if verdict.objection is None:
                self.history.append(Accepted(candidate.version, verdict.outcome, gate))
                self.on_improvement()

        search, overlap = Search(self.best.version, moves, size), self._bench.runs_may_overlap
        return self._engine.reduce(search, gate, narrator.trying, judged, overlap).is_minimal

    def _watch_best(self, trace: bool = True) -> None:
        """This also shows that the worker was sound through all those rejections."""
        self._lesson = survey(self._bench, self.best.version, trace=trace)
        if self.best.gate.failure.objection(self.best.version, self._lesson.outcome):
            raise WarmDisagrees if self._runner.warm else Cancelled

    def _include(self, files: dict[str, bytes]) -> None:
        """Bring more files under reduction."""
        if files:
            self._narrator.originals |= files
            sources = {path: Source.original(text) for path, text in files.items()}
            self._lesson = replace(self._lesson, version=self.best.version.with_files(sources))
            version, outcome = self._lesson.version, self._lesson.outcome
            self.history.append(
                Accepted(version, outcome, self.best.gate.following(version, outcome))
            )

    def _change_gate(self, gate: Gate) -> None:
        self.history[-1] = replace(self.best, gate=gate)

    def _say_if_starts_are_slow(self) -> None:
        if self._runner.warm and not self._runner.starts_harmlessly:
            self._narrator.notice(
                "Starting pytest takes a thread, a port or a process, which a fork cannot share. "
                "So that part of every run is cold."
            )

    def _set_timeout(self) -> None:
        if self._options.timeout is None and not self._options.hang:
            crowding = max(1, self._options.jobs / (os.cpu_count() or 1))
            seconds = _SHORTEST_TIMEOUT + _TIMEOUT_FACTOR * self._lesson.seconds
            self._runner.limits.timeout = seconds * crowding
