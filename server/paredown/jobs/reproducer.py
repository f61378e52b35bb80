"""How a version becomes the files of a result. Each kind of job has a subclass."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from paredown.core.errors import ParedownError, nothing_to_reduce
from paredown.core.outcome import Outcome
from paredown.core.version import Source, Version
from paredown.jobs.progress import ProgressView, line_count
from paredown.jobs.session import Session
from paredown.results.report import Report


@dataclass(frozen=True)
class Reproducer:
    session: Session
    originals: Mapping[str, bytes]
    """All that is, or may come to be, under reduction. The main file is first."""
    leans_on_the_project: ClassVar[bool] = False
    """Whether its files need others beside the code under test, which a report should show."""

    def canaries(self, version: Version) -> Mapping[str, Version]:
        """Versions that cannot show the failure, each with words for it: "with a.py emptied"."""
        emptied = dict.fromkeys(self.originals, Source.original(b""))
        words = f"with {', '.join(emptied)} emptied"
        return {words: Version({**emptied}, version.tests[-1:])} if emptied else {}

    def cannot_say_no(self, canary: str, outcome: Outcome) -> ParedownError:
        """The error for a canary that shows the failure."""
        return nothing_to_reduce(
            "gate-cannot-say-no",
            f"The failure still shows {canary}, so every candidate would be accepted.",
            "Describe it more narrowly with --match, or reduce the file that it comes from.",
        )

    def files(self, version: Version) -> dict[str, bytes]:
        """What `files/` holds."""
        sources = version.sources
        return {path: sources[path].text for path in self.originals if path in sources}

    def links(self, version: Version) -> dict[str, str]:
        """The links that it holds, and where they lead."""
        return {}

    def original(self, path: str) -> bytes:
        return self.originals[path] if path in self.originals else self.session.read(path)

    def saving(self, version: Version) -> int:
        """The bytes that have been cut."""
        return sum(
            len(self.originals.get(path, source.unreduced)) - len(source.text)
            if source
            else len(self.original(path))
            for path, source in version.files.items()
        )

    def view(self, version: Version) -> ProgressView:
        files, (main, before) = self.files(version), next(iter(self.originals.items()))
        total = sum(map(len, self.originals.values())) - self.saving(version)
        sources = {path: version.sources[path] for path in files}
        return ProgressView(total, line_count(files.get(main, b"")), line_count(before), sources)

    def attachments(self, version: Version) -> dict[str, bytes]:
        """The rest of the result folder, by path from it."""
        return {f"original/{path}": self.original(path) for path in self.files(version)}

    def describe(self, report: Report, version: Version, outcome: Outcome) -> Report:
        """The report with the fields that are this kind's own."""
        return report

    def final(self, version: Version) -> Self:
        """What it becomes once nothing more will be cut."""
        return self
