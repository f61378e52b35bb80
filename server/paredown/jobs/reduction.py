"""What every kind of reduction shares: a failure to keep, searches, and the versions that held.

A kind says where it starts, which searches it makes, and how its result looks. The driver does
the rest: budgets, the journal, confirmation and the result folder.
"""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from paredown.engine.engine import Engine
from paredown.errors import bad_input
from paredown.gate.gate import Gate, Verdict
from paredown.gate.sampling import patience
from paredown.gate.signature import Signature
from paredown.jobs import evidence
from paredown.jobs.baseline import Baseline, contenders
from paredown.jobs.bench import Bench
from paredown.jobs.events import Tried
from paredown.jobs.learning import WarmDisagrees, learn, requested_tests, survey, user_match
from paredown.jobs.ledger import Accepted, Ledger
from paredown.jobs.narrator import Narrator, View, line_count
from paredown.jobs.network import settle_network
from paredown.jobs.project import Project
from paredown.jobs.requests import Aimed
from paredown.jobs.steadiness import ComesAndGoes, comes_and_goes, steadied
from paredown.results.report import Certificate, JobKind, ModelFigures, Report
from paredown.sandbox.processes import Cancelled
from paredown.search.search import Candidate, Moves, Search
from paredown.syntax.moves import OrderMoves
from paredown.syntax.version import Source, Version

R = TypeVar("R", bound=Aimed)
Measure = Callable[[Version], tuple[int, ...]]

_SHORTEST_TIMEOUT = 3
_TIMEOUT_FACTOR = 4


class Reduction(ABC, Generic[R]):
    kind: ClassVar[JobKind]

    def __init__(
        self, request: R, bench: Bench, engine: Engine, narrator: Narrator, ledger: Ledger
    ) -> None:
        """Nothing is run yet."""
        self.request, self.bench, self.engine, self.narrator = request, bench, engine, narrator
        self.project, self.runner, self.options = bench.project, bench.runner, bench.project.options
        self.ledger = ledger
        self.start = self.project.version(*requested_tests(self.project, request))
        self.originals = {
            path: self.start.sources[path].text
            for path in self.project.inputs or self.start.sources
        }
        """All that is, or may come to be, under reduction. The main file is first."""
        self.contenders = contenders(self.project, look=self.looks_for_a_baseline)
        self.baseline: Baseline | None = None
        self.history: list[Accepted] = []
        self.is_minimal = False
        self.passing: Version | None = None
        """The nearest version that passes, once plain runs have confirmed the pair."""
        self.certificate: Certificate | None = None
        self.model: ModelFigures | None = None
        self.on_improvement: Callable[[], None] = lambda: None

    # What a kind supplies

    @classmethod
    def project_of(cls, request: R) -> Project:
        """The place to refuse bad input: nothing has been copied yet."""
        return Project.of(request)

    @property
    def looks_for_a_baseline(self) -> bool:
        """Whether `--baseline auto` looks in git."""
        return bool(self.project.file)

    @abstractmethod
    def reduce(self) -> bool:
        """Call `settle_evidence`, and then `search`. True if nothing more can be cut."""

    def canaries(self) -> Mapping[str, Version]:
        """Versions that cannot show the failure, each with words for it: "with a.py emptied"."""
        emptied = dict.fromkeys(self.originals, Source.original(b""))
        version = Version({**emptied}, self.best.version.tests[-1:])
        return {f"with {', '.join(emptied)} emptied": version}

    def files(self, version: Version) -> dict[str, bytes]:
        """What `files/` holds."""
        sources = version.sources
        return {path: sources[path].text for path in self.originals if path in sources}

    def links(self, version: Version) -> dict[str, str]:
        """The links that it holds, and where they lead."""
        return {}

    def original(self, path: str) -> bytes:
        return self.originals[path] if path in self.originals else self.bench.read(path)

    def saving(self, version: Version) -> int:
        """The bytes that have been cut."""
        return sum(
            len(source.unreduced) - len(source.text) if source else len(self.original(path))
            for path, source in version.files.items()
        )

    def view(self, version: Version) -> View:
        files, (main, before) = self.files(version), next(iter(self.originals.items()))
        size = sum(map(len, self.originals.values())) - self.saving(version)
        sources = {path: version.sources[path] for path in files}
        return View(size, line_count(files.get(main, b"")), line_count(before), sources)

    def attachments(self, result: Accepted) -> dict[str, bytes]:
        """The rest of the result folder, by path from it."""
        return {f"original/{path}": self.original(path) for path in self.files(result.version)}

    def describe(self, report: Report, result: Accepted) -> Report:
        """Fill in the fields that are this kind's own."""
        return report

    def afterwards(self, result: Accepted) -> Accepted | None:
        """More work on a confirmed, minimal result. What it returns must be confirmed too."""
        return None

    def apply(self, result: Path) -> str:
        """Do what --apply asks, and say what was done."""
        raise bad_input("usage", f"`paredown {self.kind}` has no --apply. Leave it out.")

    # What a kind builds on

    @property
    def best(self) -> Accepted:
        return self.history[-1]

    def settle_evidence(self) -> None:
        """Before the first cut: is it steady, can the gate say no, and is there a baseline?"""
        self.narrator.doing(
            "looking for a passing version" if self.contenders else "running it again"
        )
        self.history[-1], self.baseline = evidence.settle(
            self.bench,
            self.engine,
            self.best.version,
            self._steadied,
            self.canaries(),
            self.contenders,
        )
        self.runner.prepare(None, self.best.version)

    def search(self, stage: str, moves: Callable[[Version], Moves], measure: Measure) -> bool:
        """Shrink the best version. False if the budget ended first."""
        gate = self.best.gate

        def accept(version: Version, verdict: Verdict) -> None:
            self.history.append(Accepted(version, verdict.outcome, gate, stage, verdict.tally))
            self.on_improvement()

        return self.explore(stage, Search(self.best.version, moves, measure), gate, accept)

    def explore(
        self, stage: str, search: Search, gate: Gate, accept: Callable[[Version, Verdict], None]
    ) -> bool:
        """Any search, with any gate. It is told and counted, but the best version stays."""

        def judged(candidate: Candidate, verdict: Verdict, cached: bool) -> None:
            holds = verdict.objection is None
            self.ledger.enter(stage, holds, cached)
            if self.options.verbose:
                reason = verdict.objection or "it fails the same way"
                self.narrator.emit(Tried(candidate.label, holds, reason))
            if holds:
                accept(candidate.version, verdict)

        self.ledger.open(stage)
        overlap = self.bench.runs_may_overlap
        reduced = self.engine.reduce(search, gate, self.narrator.trying, judged, overlap)
        if not reduced.is_minimal and not self.engine.can_judge(gate):
            self.narrator.notice("--runs no longer suffices for --whole-job, so the search ends.")
        return reduced.is_minimal

    def watch_best(self, trace: bool = True) -> None:
        """Renew `lesson`. This also shows that the worker was sound through all the rejections."""
        version, gate = self.best.version, self.best.gate
        for _ in range(patience(gate.sampling.least_rate) if gate.sampling else 1):
            self.lesson = survey(self.bench, version, trace=trace)
            if gate.failure.objection(version, self.lesson.outcome) is None:
                return
        self.reconsider()
        raise Cancelled

    def include(self, files: Mapping[str, bytes]) -> None:
        """Bring more files under reduction. `lesson` must be of the best version."""
        if files:
            sources = {path: Source.original(text) for path, text in files.items()}
            self.lesson = replace(self.lesson, version=self.best.version.with_files(sources))
            version, outcome = self.lesson.version, self.lesson.outcome
            gate = self.best.gate.following(version, outcome)
            self.history.append(Accepted(version, outcome, gate))

    def change_gate(self, gate: Gate) -> None:
        self.history[-1] = replace(self.best, gate=gate)

    # What the driver calls

    def learn(self, in_doubt: bool = False) -> None:
        """`in_doubt` if the failure has been seen to come and go."""
        if policy := self.runner.confinement.policy:
            policy.start_learning()
        lesson = learn(self.bench, self.start, self.narrator)
        self.first = self.lesson = replace(lesson, was_elusive=lesson.was_elusive or in_doubt)
        self.bench.briefing.failing = lesson.version, lesson.outcome
        failure = user_match(self.project) or Signature.learn(lesson.version, lesson.outcome)
        self.history = [Accepted(lesson.version, lesson.outcome, Gate(failure))]
        self._set_timeout()
        settle_network(self.bench, self.narrator, lesson.version, failure)

    def run(self) -> None:
        """Go on until nothing more can be cut, or the budget ends."""
        with contextlib.suppress(Cancelled):
            if caveat := self.runner.caveat:
                self.narrator.notice(caveat)
            alone = len(self.best.version.tests) <= 1
            self.is_minimal = (alone or self._find_the_tests_that_matter()) and self.reduce()

    def reconsider(self) -> None:
        """A run has contradicted the best version. Raise if the job should start again."""
        was_steady = not self.best.gate.sampling and not self.first.was_elusive
        if was_steady and comes_and_goes(self.engine, self.best):
            raise ComesAndGoes
        if self.runner.warm:
            raise WarmDisagrees

    def _steadied(self) -> Accepted:
        if self.best.gate.sampling:
            return self.best
        return steadied(self.bench, self.engine, self.narrator, self.best, self.first)

    def _find_the_tests_that_matter(self) -> bool:
        self.history[-1] = self._steadied()
        if not self.search("earlier tests", OrderMoves, lambda version: (len(version.tests),)):
            return False
        if earlier := ", ".join(self.best.version.tests[:-1]):
            self.narrator.notice(f"It fails in this way only after {earlier}.")
        self.watch_best()
        self._set_timeout()
        return True

    def _set_timeout(self) -> None:
        if self.options.timeout is None and not self.options.hang:
            crowding = max(1, self.options.jobs / (os.cpu_count() or 1))
            seconds = _SHORTEST_TIMEOUT + _TIMEOUT_FACTOR * self.lesson.seconds
            self.runner.limits.timeout = seconds * crowding
