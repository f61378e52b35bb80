"""The stages of reducing one test: its own files, and then those that it leans on."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from paredown.jobs.applying import apply_result
from paredown.jobs.ledger import Accepted
from paredown.jobs.minimizing.deeper import cut_deeper
from paredown.jobs.minimizing.scope import public_test_files, rules_for, support_files, test_files
from paredown.jobs.model.consulting import search_and_consult
from paredown.jobs.reduction import Reduction
from paredown.jobs.reporting import reduced_files
from paredown.jobs.requests import Minimize
from paredown.results.report import Needed, Report
from paredown.results.tree import Content
from paredown.syntax.focus import Trust
from paredown.syntax.languages import parse
from paredown.syntax.moves import FileRules, size
from paredown.syntax.version import Version

_ACCEPTANCES_THAT_PROVE_THE_WORKER = 3  # by the last of these it has preloaded all that it will


@dataclass(frozen=True)
class Stage:
    """The reduction of some files, and where it ended."""

    rules: FileRules
    result: Accepted


class TestReduction(Reduction[Minimize]):
    kind = "test"
    _stages: tuple[Stage, ...] = ()
    _is_settled = False
    _deeper: Version | None = None

    def reduce(self) -> bool:
        paths = public_test_files(self.bench, self.best.version)
        self.originals |= {path: self.bench.read(path) for path in paths[1:]}
        self.include({path: self.originals[path] for path in paths[1:]})
        self.originals |= support_files(self.bench, self.lesson)
        self.narrator.view = self.view(self.best.version)
        self.settle_evidence()
        self._is_settled = True
        try:
            return self._reduce("test", paths) and self._reduce_support()
        finally:  # support files from which nothing was cut drop out of the count
            self.originals = {p: self.originals[p] for p in self.files(self.best.version)}

    def files(self, version: Version) -> dict[str, bytes]:
        """Those that hold its tests, and any other that was cut."""
        tests, files = test_files(version), super().files(version)
        return {p: text for p, text in files.items() if p in tests or text != self.originals[p]}

    def attachments(self, result: Accepted) -> dict[str, bytes]:
        unverified = {f"unverified/{path}": text for path, text in self._unverified().items()}
        return super().attachments(result) | unverified

    def describe(self, report: Report, result: Accepted) -> Report:
        is_final = report.status != "unconfirmed" and result is self.best
        contents = {path: Content(text) for path, text in self._unverified().items()}
        return replace(
            report,
            explanation=self._guarantee() if report.evidence == "failure" else report.explanation,
            needed=self._needed() if is_final else [],
            unverified=reduced_files(contents, self.original),
        )

    def afterwards(self, result: Accepted) -> Accepted | None:
        if self.options.deeper and result.gate.evidence == "failure":
            self._deeper = cut_deeper(self, self._stages[0].rules, self._stages[0].result)
        return result if self._deeper else None

    def apply(self, result: Path) -> str:
        return apply_result(self.bench, result)

    def _reduce(self, stage: str, paths: list[str]) -> bool:
        rules = rules_for(self.bench, self.lesson, self.best.gate, paths)
        if self.project.file in set(paths) - set(rules.paths):
            self.narrator.notice(f"`keep` matches {self.project.file}, so it stays whole.")
        is_minimal = search_and_consult(self, stage, rules, size)
        self._stages += (Stage(rules, self.best),)
        return is_minimal

    def _reduce_support(self) -> bool:
        """It comes last, so that the reduced test also holds with the user's own support files."""
        may_use_more = len(self.originals) > len(self.best.version.files)
        is_proven = not self.runner.warm or len(self.history) > _ACCEPTANCES_THAT_PROVE_THE_WORKER
        if is_proven and not may_use_more:
            return True
        self.narrator.doing("seeing what else it uses")
        self.watch_best(trace=may_use_more)
        used = support_files(self.bench, self.lesson)
        files = {path: text for path, text in self.originals.items() if path in used}
        self.include(files)
        return not files or self._reduce("support", list(files))

    def _unverified(self) -> dict[str, bytes]:
        return self.files(self._deeper) if self._deeper else {}

    def _guarantee(self) -> str:
        if not self._is_settled:
            return "It was stopped before any text could be cut."
        looked = "found" if self.options.baseline == "auto" else "consulted"
        if any(stage.rules.focus.trust is Trust.CRASH for stage in self._stages):
            kept = "every step that feeds the crash was kept, and only data was cut"
        else:
            failure = self.best.outcome.failure
            end = "assertion" if failure and failure.is_assertion else "failing statement"
            kept = f"all that feeds the {end} was kept"
        what = "baseline" if self.passing else "passing version"
        return f"No {what} was {looked}, so {kept}."

    def _needed(self) -> list[Needed]:
        """Why each statement is still there, from the verdicts of the last lap."""
        found, listed = [], self.files(self.best.version)
        for stage in self._stages:
            version, moves = stage.result.version, stage.rules(stage.result.version)
            for file in (parse(p, version.sources[p]) for p in stage.rules.paths if p in listed):
                for statement in file.statements:
                    edit = file.removal(statement)
                    without = moves.objection(edit)
                    if without is None and (smaller := moves.after([edit], sweep=False)):
                        verdict = self.engine.recall(smaller)
                        without = verdict.objection if verdict else None
                    if without:
                        start, end = file.header(statement)
                        lines = file.line_of(start), file.line_of(end - 1)
                        found.append(Needed(file.path, *lines, without))
        return found
