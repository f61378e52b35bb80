"""Starts minimizing jobs, follows their events, and remembers their results."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from paredown.core.errors import bad_input, system_error
from paredown.jobs.events import Failed, Improved, Notice, TestResult, Tried
from paredown.jobs.requests import Request, Resume
from paredown.lsp import wording
from paredown.lsp.documents import path_of
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.findings import show_finding
from paredown.lsp.minimization import Minimization, ShrinkingFile
from paredown.lsp.running import Runner
from paredown.lsp.views import View

_TICK_SECONDS = 0.5
_MOST_REMEMBERED = 50


class Minimizer:
    def __init__(
        self,
        editor: Editor,
        failures: Failures,
        runner: Runner,
        view: Callable[[], View],
    ) -> None:
        self._editor = editor
        self._failures = failures
        self._runner = runner
        self._view = view
        self._jobs: dict[str, Minimization] = {}
        self.on_crash: Callable[[], None] = lambda: None

    def start(self, job: Minimization) -> Minimization:
        """Asked again for what is being done already, it gives the job that runs."""
        for other in self.jobs_for(job.source.path):
            if other.running and _subject(other) == _subject(job):
                return other
        self._jobs[job.id] = job
        for old in [each for each in self._jobs.values() if not each.running][:-_MOST_REMEMBERED]:
            del self._jobs[old.id]
        self._editor.in_background(self._run(job))
        return job

    def get(self, job: str) -> Minimization:
        if job not in self._jobs:
            raise bad_input("no-such-job", "That job is no longer known. Minimize the test again.")
        return self._jobs[job]

    def jobs_for(self, path: Path) -> list[Minimization]:
        """Oldest first."""
        return [job for job in self._jobs.values() if job.source.path == path and not job.refusal]

    def previewed_at(self, uri: str) -> tuple[Minimization, ShrinkingFile] | None:
        for job in self._jobs.values():
            for file in job.files:
                preview = job.previews.get(file.original.path)
                if preview and _key(preview) == _key(uri):
                    return job, file
        return None

    async def _run(self, job: Minimization) -> None:
        try:
            await self._follow(job)
        except Exception as error:
            message = f"The job broke off: {error}. Your files are unchanged; try again."
            job.hear(Failed.of(system_error("internal", message)))
        if job.report and job.test:
            today = [TestResult(job.test, "passed" if job.is_for_a_fix else "failed")]
            await self._failures.learn(job.source, today, whole_file=False)
        elif job.refusal and job.refusal.code == "passes" and not job.kind.is_an_input:
            await self._failures.forget(job.source, job.test)
        self._view().draw(job)
        self._editor.refresh_lenses.now()
        if job.refusal:
            self._editor.refuse(job.refusal.message)
            if job.refusal.code == "crashed":
                self.on_crash()
        elif not job.has_a_diff:
            await show_finding(self._editor, job, 0 if job.result().changes else None)

    async def _request(self, job: Minimization) -> Request:
        options = await self._runner.options(job.source)
        if job.resumes:
            return Resume(directory=job.request.directory, options=options, result=job.resumes)
        return replace(job.request, options=options | job.request.options)

    async def _follow(self, job: Minimization) -> None:
        request, title = await self._request(job), wording.doing(job)
        async with self._editor.progress(title, job.stop.set) as report:
            ticker = asyncio.create_task(self._tick(job, report))
            try:
                async for event in self._runner.events_of(request, job.stop):
                    job.hear(event)
                    match event:
                        case Improved():
                            self._view().draw(job)
                        case Notice():
                            self._editor.tell(event.message)
                        case Tried():
                            verdict = "kept" if event.accepted else "rejected"
                            self._editor.log(f"{event.edit}: {verdict}, {event.reason}")
            finally:
                ticker.cancel()

    async def _tick(self, job: Minimization, report: Callable[[str], None]) -> None:
        self._editor.refresh_lenses.now()
        while job.running:
            report(" · ".join(filter(None, [wording.figures(job), job.doing])))
            self._view().draw(job)
            await asyncio.sleep(_TICK_SECONDS)
            running = (each.source.path for each in self._jobs.values() if each.running)
            self._editor.refresh_lenses.once_drawn(running)


def _subject(job: Minimization) -> object:
    return job.kind, job.test, job.request.options.get("broken")


def _key(uri: str) -> Path | str:
    return path_of(uri) or unquote(uri)
