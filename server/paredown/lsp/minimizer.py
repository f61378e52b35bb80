"""Starts minimizing jobs, follows their events, and remembers their results."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from paredown.errors import bad_input, system_error
from paredown.jobs.events import Failed, Improved, Notice, TestResult, Tried
from paredown.jobs.requests import Minimize
from paredown.lsp import wording
from paredown.lsp.documents import Documents, path_of
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.minimization import Minimization, ShrinkingFile, without_file
from paredown.lsp.outline import Outliner
from paredown.lsp.protocol import MinimizeTest
from paredown.lsp.running import Runner, events_of
from paredown.lsp.views import View

_TICK_SECONDS = 0.5


class Minimizer:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        outliner: Outliner,
        failures: Failures,
        runner: Runner,
        view: Callable[[], View],
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._failures = failures
        self._runner = runner
        self._view = view
        self._jobs: dict[str, Minimization] = {}

    async def start(self, command: MinimizeTest) -> Minimization:
        """Asked again for a test that is being minimized, it gives the job that runs."""
        source, unsaved = self._documents.get(command.uri), self._documents.unsaved()
        name = without_file(command.test) if command.test else None
        line = command.position.line if command.position and not name else None
        function = None if line is None else (await self._outliner.outline(source.text)).at(line)
        test = name or (function.name if function else "")
        for other in self.jobs_for(source.path):
            if other.running and other.test == test:
                return other
        job = Minimization(source, test, unsaved)
        self._jobs[job.id] = job
        self._editor.in_background(self._run(job, name, None if line is None else line + 1))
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

    async def _run(self, job: Minimization, name: str | None, line: int | None) -> None:
        try:
            await self._follow(job, name, line)
        except Exception as error:
            message = f"The job broke off: {error}. Your files are unchanged; try again."
            job.hear(Failed.of(system_error("internal", message)))
        if job.report:
            failed = [TestResult(job.test, "failed")]
            await self._failures.learn(job.source, failed, whole_file=False)
        elif job.refusal and job.refusal.code == "passes":
            await self._failures.forget(job.source, job.test)
        self._view().draw(job)
        self._editor.refresh_lenses.now()
        if job.refusal:
            self._editor.refuse(job.refusal.message)

    async def _follow(self, job: Minimization, name: str | None, line: int | None) -> None:
        target = await self._runner.target(job.source, job.unsaved)
        title = f"Minimizing {wording.name_of(job)}"
        async with self._editor.progress(title, job.stop.set) as report:
            ticker = asyncio.create_task(self._tick(job, report))
            try:
                async for event in events_of(Minimize(**target, name=name, line=line), job.stop):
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


def _key(uri: str) -> Path | str:
    return path_of(uri) or unquote(uri)
