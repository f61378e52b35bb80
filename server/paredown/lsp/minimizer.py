"""Starts jobs, and follows their events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from msgspec.structs import replace
from pygls.exceptions import JsonRpcException

from paredown.core.errors import interrupted, system_error
from paredown.core.test_id import TestId
from paredown.jobs.events import (
    CauseFound,
    Event,
    Failed,
    Improved,
    Notice,
    Started,
    TestResult,
    Tried,
)
from paredown.jobs.requests import Request, Resume
from paredown.lsp import protocol, wording
from paredown.lsp.board import Board
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.fixes import CodeWithTheBug
from paredown.lsp.minimization import Minimization, without_file
from paredown.lsp.running import Runner
from paredown.lsp.screen import Screen
from paredown.lsp.stored import take_reduced_test

_TICK_SECONDS = 0.5

Ended = Callable[[Minimization], Awaitable[None]]


class Minimizer:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        dialogs: Dialogs,
        failures: Failures,
        runner: Runner,
        board: Board,
        screen: Screen,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._dialogs = dialogs
        self._failures = failures
        self._runner = runner
        self._board = board
        self._screen = screen

    def start(self, job: Minimization, then: Ended) -> Minimization:
        """Asked again for what is being done already, it gives the job that runs."""
        for other in self._board.listed():
            if other.running and _task(other) == _task(job):
                self._screen.open(other, take_focus=False)
                return other
        self._board.add(job)
        self._editor.in_background(self._run(job, then))
        return job

    async def _run(self, job: Minimization, then: Ended) -> None:
        self._screen.open(job, take_focus=False)
        try:
            await self._follow(job)
        except Exception as error:
            message = f"The job broke off: {error}. Your files are unchanged; try again."
            job.hear(Failed.of(system_error("internal", message)))
        await self._learn_from(job)
        self._screen.end(job)
        await then(job)

    async def _follow(self, job: Minimization) -> None:
        async with self._editor.progress(wording.doing(job), job.stop.set) as report:
            ticker = asyncio.create_task(self._tick(job, report))
            try:
                async for event in self._events(job):
                    job.hear(event)
                    self._act_on(job, event)
            finally:
                ticker.cancel()

    async def _events(self, job: Minimization) -> AsyncIterator[Event]:
        """Where several cases of the test fail, the job goes on with the one that is picked."""
        async for event in self._runner.events_of(await self._request(job), job.stop):
            if not (isinstance(event, Failed) and event.code == "several-cases"):
                yield event
            elif case := await self._one_of(job, [without_file(each) for each in event.cases]):
                job.test, job.request = case, replace(job.request, name=case, line=None)
                self._screen.open(job, take_focus=False)
                async for later in self._events(job):
                    yield later
            else:
                yield Failed.of(interrupted())

    async def _one_of(self, job: Minimization, cases: list[str]) -> str | None:
        failed = [TestResult(case, "failed") for case in cases]
        await self._failures.learn(job.source, failed, whole_file=False)
        question = f"{len(cases)} cases fail, and may be different bugs. Which one?"
        try:
            picked = await self._dialogs.pick(question, [*map(protocol.PickItem, cases)])
        except JsonRpcException:
            picked = 0
        return None if picked is None or job.stop.is_set() else cases[picked]

    async def _request(self, job: Minimization) -> Request:
        options = await self._runner.options(job.source)
        if job.resumes:
            return Resume(directory=job.request.directory, options=options, result=job.resumes)
        return replace(job.request, options=options | job.request.options)

    def _act_on(self, job: Minimization, event: Event) -> None:
        match event:
            case Started() if job.kind.name == "test" and not (job.is_for_a_fix or job.resumes):
                self._editor.in_background(self._keep_the_code(job))
            case Improved():
                self._screen.draw(job)
            case CauseFound(cause=cause):
                take_reduced_test(job, Path(event.folder), cause.result, self._documents.uri_of)
                self._screen.draw(job)
            case Notice():
                self._editor.notice(event.message)
            case Tried():
                verdict = "kept" if event.accepted else "rejected"
                self._editor.log(f"{event.edit}: {verdict}, {event.reason}")

    async def _keep_the_code(self, job: Minimization) -> None:
        job.with_the_bug = await asyncio.to_thread(
            CodeWithTheBug.of, job.root, job.source.path, job.request.buffers
        )

    async def _learn_from(self, job: Minimization) -> None:
        if job.report and job.test:
            today = [TestResult(job.test, "passed" if job.is_for_a_fix else "failed")]
            await self._failures.learn(job.source, today, whole_file=False)
        elif job.refusal and job.refusal.code == "passes" and job.refusal.cases:  # only its row
            failed = [TestResult(without_file(case), "failed") for case in job.refusal.cases]
            await self._failures.learn(job.source, failed, whole_file=False)
        elif job.refusal and job.refusal.code == "passes" and job.test:
            await self._failures.forget(job.source, job.test)
        by_file: dict[str, list[TestResult]] = {}
        for test in (TestId.parse(test) for cause in job.causes for test in cause.tests):
            if test.name:
                by_file.setdefault(test.file, []).append(TestResult(test.name, "failed"))
        for path, failed in by_file.items():
            if document := self._documents.find(self._documents.uri_of(job.root / path)):
                await self._failures.learn(document, failed, whole_file=False)

    async def _tick(self, job: Minimization, report: Callable[[str], None]) -> None:
        self._editor.refresh_lenses.now()
        while job.running:
            report(" · ".join(filter(None, [wording.figures(job), job.doing])))
            self._screen.draw(job)
            await asyncio.sleep(_TICK_SECONDS)
            running = (each for each in self._board.listed() if each.running)
            files = (each.source.path for each in running if each.kind.name != "triage")
            self._editor.refresh_lenses.once_drawn(files)


def _task(job: Minimization) -> object:
    return job.subject, job.request.line, job.request.options.get("broken")
