"""The result of `paredown change`: a patch, and the files of the baseline with it applied."""

import os
import stat
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from paredown.core.outcome import Outcome
from paredown.core.overlay import Layer
from paredown.core.version import Source, Version
from paredown.diff.files import File, FileDifference
from paredown.diff.git_patch import patch
from paredown.diff.hunks import merged
from paredown.diff.partial import PartialPatch, distance, weight
from paredown.jobs.change.places import changes
from paredown.jobs.progress import ProgressView
from paredown.jobs.reproducer import Reproducer
from paredown.results.folder import PATCH
from paredown.results.report import Change, ChangeCommit, ChangedPackage, Report, ReportedFailure

_SHA256_DIGITS = 64


@dataclass(frozen=True)
class Difference:
    """All of the change since the baseline."""

    files: Sequence[FileDifference]
    today: PartialPatch
    baseline: Layer
    failure: ReportedFailure
    """With today's lines. A part of the change may fail there with other values."""


@dataclass(frozen=True)
class PatchReproducer(Reproducer):
    whole: Difference | None = None
    """None until a baseline has been found."""
    packages: list[ChangedPackage] | None = None
    """In its place, where the baseline is another environment."""
    commits: Mapping[Change, ChangeCommit] = field(default_factory=dict)

    def canaries(self, version: Version) -> Mapping[str, Version]:
        """The baseline's passing shows that the copy is what runs, and that the gate can say no."""
        return {}

    def files(self, version: Version) -> dict[str, bytes]:
        """Every changed file as it is on the patched baseline, so that a replay runs just that."""
        sources = version.sources
        regular = (p for p in self._paths if p in sources and sources[p].mode != stat.S_IFLNK)
        return {path: sources[path].text for path in regular}

    def links(self, version: Version) -> dict[str, str]:
        links = ((p, s) for p, s in version.sources.items() if s.mode == stat.S_IFLNK)
        return {path: os.fsdecode(source.text) for path, source in links}

    def original(self, path: str) -> bytes:
        source = self.whole and self.whole.today.files.get(path)
        return source.text if source else b""

    def saving(self, version: Version) -> int:
        return self.view(self.whole.today).bytes - self.view(version).bytes if self.whole else 0

    def view(self, version: Version) -> ProgressView:
        if not (self.whole and isinstance(version, PartialPatch)):
            return ProgressView()
        lines, before = distance(version)[0], distance(self.whole.today)[0]
        return ProgressView(weight(self.whole.files, version), lines, before)

    def attachments(self, version: Version) -> dict[str, bytes]:
        if self.packages is not None:
            return {}
        ends = (self._ends(one.there, one.with_parts(parts)) for one, parts in self._left(version))
        return {PATCH: b"".join(patch(old, new, self._hash) for old, new in ends)}

    def changes(self, version: Version) -> list[Change]:
        left = (change for one, parts in self._left(version) for change in changes(one, parts))
        return [replace(change, commit=self.commits.get(change)) for change in left]

    def describe(self, report: Report, version: Version, outcome: Outcome) -> Report:
        if self.packages is not None:
            return replace(report, packages=self.packages)
        if not self.whole:
            return replace(
                report, status="unconfirmed", explanation="No baseline was found in time."
            )
        left = self.changes(version)
        commits = dict.fromkeys(change.commit for change in left if change.commit)
        sentences = [
            f"It passes {self.whole.baseline.label}, and fails there with this patch.",
            *(f'It came with {c.id[:7]}, by {c.author}: "{c.subject}".' for c in commits),
        ]
        return replace(
            report,
            evidence="baseline",
            explanation=" ".join(sentences),
            failure=replace(self.whole.failure, message=report.failure.message),
            changes=left,
            deleted=[path for path in self._paths if path not in version.sources],
        )

    @property
    def _paths(self) -> list[str]:
        files = self.whole.files if self.whole else ()
        return sorted({end.path for one in files for end in one.ends if end})

    def _left(self, version: Version) -> list[tuple[FileDifference, Set[int]]]:
        """The files that the version still changes, each with the parts that it keeps."""
        if not (self.whole and isinstance(version, PartialPatch)):
            return []
        left = ((one, version.left_in(number)) for number, one in enumerate(self.whole.files))
        return [(one, parts) for one, parts in left if parts]

    def _ends(self, old: File | None, new: File | None) -> tuple[File | None, File | None]:
        """Where tests share a file with the code, runs have today's. The patch is without them."""
        file = self.session.project.file
        real = self.whole and self.whole.baseline.files.get(file)
        if not (old and new and old.path == file and isinstance(real, Path)):
            return old, new
        before = real.read_bytes()
        after = merged(old.source.text, before, new.source.text)
        return (
            File(old.path, Source.original(before, old.source.mode)),
            File(new.path, Source.original(after, new.source.mode)),
        )

    @cached_property
    def _hash(self) -> str:
        repository = self.session.project.repository
        heads = repository.commits(["HEAD"]) if repository else []
        return "sha256" if heads and len(heads[0].id) == _SHA256_DIGITS else "sha1"
