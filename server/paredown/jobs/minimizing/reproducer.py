"""The result of `paredown test`: the test's files, and the support files that were cut."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from msgspec import structs

from paredown.analysis.layout import layout_of
from paredown.analysis.observations import Strictness
from paredown.analysis.semantics import has_scopes
from paredown.core.outcome import Outcome
from paredown.core.version import Patch, Source, Version
from paredown.jobs.progress import ProgressView
from paredown.jobs.reproducer import Reproducer
from paredown.jobs.state import Accepted
from paredown.jobs.storing.reporting import reduced_files
from paredown.languages.registry import parse
from paredown.passes.rules import FileRules
from paredown.results.folder import UNVERIFIED
from paredown.results.report import Needed, Report, Spare
from paredown.results.tree import Content

_WORD = re.compile(rb"\w+")


@dataclass(frozen=True)
class ReducedFiles:
    """The reduction of some files, and where it ended."""

    rules: FileRules
    result: Accepted
    needed: Sequence[Needed]
    """Why each statement is still there."""
    unproven: int


@dataclass(frozen=True)
class TestReproducer(Reproducer):
    leans_on_the_project = True
    reduced: tuple[ReducedFiles, ...] = ()
    """The test's own files come first."""
    short: Version | None = None
    pinned: Mapping[str, Source] = field(default_factory=dict)
    """A file with an example written into it, which versions take for their original."""

    def view(self, version: Version) -> ProgressView:
        view = super().view(version)
        own = {
            path: pinned.patched([Patch(0, len(pinned.text), tuple(source.pieces()))])
            for path, pinned in self.pinned.items()
            if (source := view.sources.get(path))
        }
        return replace(view, sources=view.sources | own)

    def files(self, version: Version) -> dict[str, bytes]:
        tests, files = version.test_files, super().files(version)
        return {p: text for p, text in files.items() if p in tests or text != self.originals[p]}

    def final(self, version: Version) -> Self:
        """Support files from which nothing was cut drop out of the count."""
        return replace(self, originals={p: self.originals[p] for p in self.files(version)})

    def attachments(self, version: Version) -> dict[str, bytes]:
        unverified = {f"{UNVERIFIED}/{path}": text for path, text in self._unverified.items()}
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
            spare=[
                lines
                for path in contents
                if self.short
                for lines in _spare(path, version, self.short)
            ],
            unproven=sum(reduced.unproven for reduced in self.reduced),
            test_lines_before=max(
                (_test_lines(r.rules, r.rules.original) for r in self.reduced), default=0
            ),
            test_lines_after=max((_test_lines(r.rules, version) for r in self.reduced), default=0),
        )

    @property
    def _unverified(self) -> dict[str, bytes]:
        return self.files(self.short) if self.short else {}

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


def _test_lines(rules: FileRules, version: Version) -> int:
    """Those of the target's own definition."""
    paths = (path for path in rules.paths if path in version.sources)
    subjects = (s for path in paths if (s := rules.subject(version, path)).tests)
    tests = [d.node for s in subjects if has_scopes(s.file) for d in layout_of(s).running[-1:]]
    return max((node.end_point.row - node.start_point.row + 1 for node in tests), default=0)


def _spare(path: str, version: Version, short: Version) -> Iterator[Spare]:
    """The statements of the result that the short version has nothing of."""
    file, left = parse(path, version.sources[path]), short.sources[path].surviving
    end = 0
    for statement in file.statements:
        words = _WORD.finditer(file.text, *statement.byte_range)
        if statement.start_byte >= end and not any(
            file.source.origins[w.start()] in left for w in words
        ):
            end = statement.end_byte
            yield Spare(path, file.line_of(statement.start_byte), file.line_of(end - 1))
