"""Runs tests as they are, and says how they did."""

from lsprotocol import types

from paredown.core.phrases import counted
from paredown.jobs.events import Tested, TestResult
from paredown.jobs.requests import RunTests
from paredown.lsp import offers, wording
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.minimization import Minimization, without_file
from paredown.lsp.running import Runner
from paredown.lsp.screen import Screen


class Checks:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        dialogs: Dialogs,
        failures: Failures,
        runner: Runner,
        screen: Screen,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._failures = failures
        self._runner = runner
        self._dialogs = dialogs
        self._screen = screen

    async def find_failures(self, uri: str) -> None:
        document = self._documents.get(uri)
        results = await self._run_in_place(document, [])
        failed = sum(result.outcome == "failed" for result in results)
        total = counted(len(results), "test")
        self._editor.tell(f"{document.path.name}: {failed or 'none'} of {total} failed.")

    async def run(self, job: Minimization) -> None:
        reduced = await self._run_reduced(job)
        job.is_fixed = job.is_fixed and _passed(reduced)
        self._screen.redraw(job)
        self._editor.tell(f"The reduced test {_verdict(reduced)}")

    async def confirm_fix(self, job: Minimization) -> None:
        reduced = await self._run_reduced(job)
        names = [*map(without_file, job.result().after), job.test]
        results = await self._run_in_place(self._documents.get(job.source.uri), names)
        original = [result for result in results if result.name == job.test]
        job.is_fixed = _passed(reduced) and _passed(original)
        self._screen.redraw(job)
        if job.is_fixed:
            message = f"Fixed: both the reduced test and the original {job.test} pass."
            next_steps = [o for o in offers.for_job(job, copies=True) if o.action == "regression"]
            await self._dialogs.tell(message, next_steps)
        else:
            self._editor.tell(
                f"Not fixed yet. The reduced test {_verdict(reduced)} "
                f"The original {_verdict(original)}",
                types.MessageType.Warning,
            )

    async def _run_reduced(self, job: Minimization) -> list[TestResult]:
        target = await self._runner.target(job.source, self._documents.unsaved())
        target["options"] |= {"short": job.is_short}
        request = RunTests(**target, result=job.result().path)
        tested = await self._runner.finish("Running the reduced test", request, Tested)
        name = without_file(job.result().reduced_test)
        return [result for result in tested.results if result.name == name]

    async def _run_in_place(self, document: Document, names: list[str]) -> list[TestResult]:
        target = await self._runner.target(document, self._documents.unsaved())
        request = RunTests(**target, names=names)
        tested = await self._runner.finish(f"Running {document.path.name}", request, Tested)
        await self._failures.learn(document, tested.results, whole_file=not names)
        return tested.results


def _passed(results: list[TestResult]) -> bool:
    return bool(results) and all(result.outcome == "passed" for result in results)


def _verdict(results: list[TestResult]) -> str:
    for result in results:
        if result.outcome == "failed":
            return f"fails: {wording.brief(result.message).rstrip('.')}."
    return "passes." if _passed(results) else "did not run."
