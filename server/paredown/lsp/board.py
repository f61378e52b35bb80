"""The jobs that the editor knows of: those that run, and the latest result about each subject."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from paredown.core.errors import bad_input
from paredown.lsp.documents import path_of
from paredown.lsp.minimization import Minimization, ShrinkingFile

MOST_REMEMBERED = 50


class Board:
    def __init__(self) -> None:
        self._jobs: list[Minimization] = []
        """The newest first."""

    def add(self, job: Minimization) -> None:
        """It takes over the diff of the last job about its subject."""
        for earlier in self.listed():
            if earlier.subject == job.subject and not earlier.running:
                job.tab = earlier.tab
        self._jobs = sorted([job, *self._jobs], key=lambda each: -each.began)
        for old in [each for each in self._jobs if not each.running][MOST_REMEMBERED:]:
            self.remove(old)

    def remove(self, job: Minimization) -> None:
        self._jobs.remove(job)

    def get(self, job: str) -> Minimization:
        for each in self.everything():
            if each.id == job:
                return each
        raise bad_input("no-such-job", "That job is no longer known. Minimize the test again.")

    def everything(self) -> Iterator[Minimization]:
        for job in self._jobs:
            yield from (job, *job.reduced.values())

    def listed(self) -> list[Minimization]:
        """The newest first. A job that is refused leaves the result before it in its place."""
        jobs, subjects, tabs = [], set(), set()
        for job in self._jobs:
            if job.running or (job.report and job.subject not in subjects and job.tab not in tabs):
                jobs.append(job)
                subjects.add(job.subject)
                tabs.add(job.tab)
        return jobs

    def current(self) -> list[Minimization]:
        """Those that are listed, with the reduced tests of each triage."""
        return [each for job in self.listed() for each in (job, *job.reduced.values())]

    def about(self, path: Path) -> list[Minimization]:
        newest_first = reversed(self.current())
        latest = {job.id if job.running else job.subject: job for job in newest_first}
        return [job for job in reversed(latest.values()) if job.source.path == path]

    def previewed_at(self, uri: str) -> tuple[Minimization, ShrinkingFile] | None:
        for job in self.current():
            for file in job.files:
                preview = job.previews.get(file.original.path)
                if preview and _key(preview) == _key(uri):
                    return job, file
        return None


def _key(uri: str) -> Path | str:
    return path_of(uri) or unquote(uri)
