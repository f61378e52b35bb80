"""The result of `paredown test`: the test's files, and the support files that were cut."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from msgspec import structs

from paredown.analysis.observations import Strictness
from paredown.core.outcome import Outcome
from paredown.core.version import Version
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.state import Accepted
from paredown.jobs.storing.reporting import reduced_files
from paredown.passes.rules import FileRules
from paredown.results.report import Needed, Report
from paredown.results.tree import Content


@dataclass(frozen=True)
class ReducedFiles:
    """The reduction of some files, and where it ended."""

    rules: FileRules
    result: Accepted
    needed: Sequence[Needed]
    """Why each statement is still there."""


@dataclass(frozen=True)
class TestReproducer(Reproducer):
    reduced: tuple[ReducedFiles, ...] = ()
    """The test's own files come first."""
    deeper: Version | None = None

    def files(self, version: Version) -> dict[str, bytes]:
        tests, files = version.test_files, super().files(version)
        return {p: text for p, text in files.items() if p in tests or text != self.originals[p]}

    def final(self, version: Version) -> Self:
        """Support files from which nothing was cut drop out of the count."""
        return replace(self, originals={p: self.originals[p] for p in self.files(version)})

    def attachments(self, version: Version) -> dict[str, bytes]:
        unverified = {f"unverified/{path}": text for path, text in self._unverified.items()}
        return super().attachments(version) | unverified

    def describe(self, report: Report, version: Version, outcome: Outcome) -> Report:
        listed = self.files(version) if report.status != "unconfirmed" else {}
        needed = [
            each
            for reduced in self.reduced
            for each in reduced.needed
            if each.path in listed
            and reduced.result.version.sources[each.path] is version.sources[each.path]
        ]
        contents = {path: Content(text) for path, text in self._unverified.items()}
        has_none = report.evidence == "failure"
        return structs.replace(
            report,
            explanation=self._guarantee(report, outcome) if has_none else report.explanation,
            needed=needed,
            unverified=reduced_files(contents, self.original),
        )

    @property
    def _unverified(self) -> dict[str, bytes]:
        return self.files(self.deeper) if self.deeper else {}

    def _guarantee(self, report: Report, outcome: Outcome) -> str:
        if not self.reduced and report.bytes_after == report.bytes_before:
            return "It was stopped before any text could be cut."
        looked = "found" if self.session.project.options.baseline == "auto" else "consulted"
        if any(reduced.rules.strictness is Strictness.CRASH for reduced in self.reduced):
            kept = "every step that feeds the crash was kept, and only data was cut"
        else:
            is_assertion = outcome.failure and outcome.failure.is_assertion
            end = "assertion" if is_assertion else "failing statement"
            kept = f"all that feeds the {end} was kept"
        what = "passing version" if report.difference is None else "baseline"
        return f"No {what} was {looked}, so {kept}."
