"""Answers the editor's questions about a document: its lenses, code actions and hovers."""

from lsprotocol import types

from paredown.jobs.spawning import spawn_ahead
from paredown.lsp import offers, previews, protocol, wording
from paredown.lsp.board import Board
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor
from paredown.lsp.failures import Failures
from paredown.lsp.guilt import Guilt
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.outline import Function, Outline, Outliner
from paredown.lsp.positions import start_of
from paredown.lsp.settings import Settings

_LONGEST_CASE = 24


class Annotations:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        settings: Settings,
        outliner: Outliner,
        failures: Failures,
        board: Board,
        guilt: Guilt,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._settings = settings
        self._outliner = outliner
        self._failures = failures
        self._board = board
        self._guilt = guilt

    async def lenses(self, uri: str) -> list[types.CodeLens]:
        if previewed := self._board.previewed_at(uri):
            job, file = previewed
            text = file.text if job.report else ""
            outline = await self._outliner.outline(text, file.original.path.suffix)
            return previews.lenses(job, file, outline, copies=self._editor.wants_updates)
        if (document := self._documents.find(uri)) is None:
            return []
        shown = await self._settings.lens()
        outline = await self._outliner.of(document)
        failing = await self._failing(document, outline) if shown != "off" else {}
        jobs = await self._jobs(document, outline)
        lenses = await self._guilt.lenses(document)
        for function in (None, *outline.functions):
            tests = failing.get(function, []) if function else []
            is_marked = bool(function and (tests or (shown == "all" and function.named_as_test)))
            row = self._row(uri, function, tests if is_marked else None, jobs.get(function, []))
            line = start_of(function.first_line if function else 0)
            lenses += [types.CodeLens(line, offer.as_command()) for offer in row]
        self._editor.refresh_lenses.asked_for(document.path)
        if failing and not any(job.running for job in self._board.current()):
            spawn_ahead()  # loading takes about as long as a test's run
        return lenses

    async def actions(self, uri: str, line: int) -> list[types.CodeAction | types.Command]:
        offered = await self.offers_at(uri, line)
        return [self._editor.as_action(offer.as_command()) for offer, _ in offered]

    def hover(self, uri: str, line: int) -> types.Hover | None:
        previewed = self._board.previewed_at(uri)
        return previewed and previews.hover(*previewed, line, self._editor.codec)

    async def offers_at(self, uri: str, line: int | None) -> list[tuple[Offer, str]]:
        """All that can be done there, each with the result that it is for, if any."""
        if previewed := self._board.previewed_at(uri):
            return self._for_jobs([previewed[0]], None)
        if (document := self._documents.find(uri)) is None:
            return []
        outline = await self._outliner.of(document)
        jobs = await self._jobs(document, outline)
        if line is None or (function := outline.at(line)) is None:
            # An editor that draws updates has menus for this, and would light a bulb on every line.
            anywhere = Offer("Minimize this file…", protocol.MinimizeFile(document.uri)), ""
            offered = self._for_jobs(jobs.get(None, []), None)
            return offered if self._editor.wants_updates else [*offered, anywhere]
        tests = (await self._failing(document, outline)).get(function, [])
        if not (tests or function.named_as_test):
            return []
        cases = {test: offers.case_of(test, function) for test in tests if test != function.name}
        starts = [
            offers.minimize(document.uri, line),
            *(
                offers.minimize(document.uri, line, test, f"{offers.MINIMIZE} {case}")
                for test, case in cases.items()
            ),
        ]
        return [
            *((offer, "") for offer in starts),
            *self._for_jobs(jobs.get(function, []), function),
            *((offer, "") for offer in offers.investigations(document.uri, line)),
        ]

    def _row(
        self,
        uri: str,
        function: Function | None,
        failing: list[str] | None,
        jobs: list[Minimization],
    ) -> list[Offer]:
        """The jobs that run; else a way to start one, and what the reduced test is likely for."""
        copies = self._editor.wants_updates
        position = protocol.Position(function.name_line, 0) if function else None
        more = protocol.More(uri=uri, position=position)
        if running := [job for job in jobs if job.running]:
            stops = [offer for job in running for offer in offers.for_job(job, copies=copies)]
            return offers.within_a_row(stops, more, is_all=len(running) == len(jobs))
        starts, likely = [], []
        if function and failing is not None:
            done = {function.name, *(job.test for job in jobs if job.has_a_diff)}
            starts = [offers.minimize(uri, function.name_line)] + [
                offers.minimize(uri, function.name_line, test, _case(test, function))
                for test in failing
                if test not in done
            ]
        for job in sorted(jobs, key=lambda job: not job.has_a_diff)[:1]:
            first, *rest = (o for o in offers.likely(job, copies=copies) if o.action != "more")
            likely = [_told_apart(first, job, [*(failing or ()), *_tests(jobs)], function), *rest]
        row = [*starts[:1], *likely, *starts[1:]]
        return offers.within_a_row(row, more, is_all=not jobs)

    def _for_jobs(
        self, jobs: list[Minimization], function: Function | None
    ) -> list[tuple[Offer, str]]:
        has_a_diff_to_open = self._editor.has_a_window
        return [
            (
                _told_apart(offer, job, _tests(jobs), function),
                wording.title(job) if len(jobs) > 1 else "",
            )
            for job in jobs
            for offer in (
                *offers.for_job(job, copies=self._editor.wants_updates),
                *[offers.showing(job)] * (job.has_a_diff and has_a_diff_to_open),
            )
        ]

    async def _failing(self, document: Document, outline: Outline) -> dict[Function, list[str]]:
        failing: dict[Function, list[str]] = {}
        for test in await self._failures.of(document.path):
            if function := outline.defining(test):
                failing.setdefault(function, []).append(test)
        return failing

    async def _jobs(
        self, document: Document, outline: Outline
    ) -> dict[Function | None, list[Minimization]]:
        """For each function, the jobs that run and the results that are still of use."""
        failing = await self._failures.of(document.path)
        jobs: dict[Function | None, list[Minimization]] = {}
        for job in self._board.about(document.path):
            function = outline.defining(job.test) if job.test else None
            # Nothing would ever take the lens of these away, so an old one is only in the view.
            lasts = job.is_for_a_fix or job.is_fixed or job.kind.name == "file"
            is_of_use = job.test in failing or (lasts and not job.is_stored)
            if job.running or (is_of_use and (function or not job.test)):
                jobs.setdefault(function, []).append(job)
        return jobs


def _tests(jobs: list[Minimization]) -> list[str]:
    return [job.test for job in jobs]


def _case(test: str, function: Function) -> str:
    return wording.brief(offers.case_of(test, function), _LONGEST_CASE)


def _told_apart(
    offer: Offer, job: Minimization, tests: list[str], function: Function | None
) -> Offer:
    """Where several cases of a function are in question, a title says which is meant."""
    if function is None or {*tests} <= {job.test} or not (case := _case(job.test, function)):
        return offer
    return offer._replace(title=f"{offer.title} {case if case[0] == '[' else f'[{case}]'}")
