"""Works out which job the user means, for an action that is asked for by its name alone."""

from paredown.lsp import offers, protocol, wording
from paredown.lsp.annotations import Annotations
from paredown.lsp.board import Board
from paredown.lsp.dialogs import Dialogs
from paredown.lsp.dispatch import Dispatcher
from paredown.lsp.documents import Documents
from paredown.lsp.editor import Editor
from paredown.lsp.minimization import Minimization
from paredown.lsp.offers import Offer
from paredown.lsp.outline import Outliner

_HARMLESS = ("show", "stop", "resume")
"""With only one job to apply to, these need no question, wherever the cursor is."""


class Acting:
    def __init__(
        self,
        editor: Editor,
        documents: Documents,
        outliner: Outliner,
        board: Board,
        annotations: Annotations,
        dialogs: Dialogs,
        dispatcher: Dispatcher,
    ) -> None:
        self._editor = editor
        self._documents = documents
        self._outliner = outliner
        self._board = board
        self._annotations = annotations
        self._dialogs = dialogs
        self._dispatcher = dispatcher

    async def act(self, command: protocol.ActCommand) -> None:
        offered = {
            job: offer
            for job in self._board.current()
            for offer in self._all_for(job)
            if offer.action == command.action
        }
        if not offered:
            self._editor.tell("No result offers that. Minimize a test first.")
            return
        here, is_in_a_test = await self._jobs_at(command)
        meant = [job for job in here if job in offered]
        is_plain = bool(meant) or not is_in_a_test or command.action in _HARMLESS
        jobs = meant or list(offered)
        if is_plain and len(jobs) == 1:
            await self._dispatcher.run(offered[jobs[0]].command)
        else:
            choices = [(offered[j]._replace(title=wording.title(j)), _about(j)) for j in jobs]
            action = offered[jobs[0]].title.rpartition(" · ")[2]
            await self._dialogs.menu(f"{action}: which one?", choices)

    async def more(self, command: protocol.More) -> None:
        if command.job:
            job = self._board.get(command.job)
            offered = offers.for_job(job, copies=self._editor.wants_updates)
            await self._dialogs.menu(wording.title(job), [(offer, "") for offer in offered])
        elif command.uri:
            line = command.position.line if command.position else None
            await self._dialogs.menu(
                "paredown", await self._annotations.offers_at(command.uri, line)
            )

    def _all_for(self, job: Minimization) -> list[Offer]:
        more = Offer(offers.MORE, protocol.More(job.id), "more")
        return [offers.showing(job), more, *offers.for_job(job, copies=self._editor.wants_updates)]

    async def _jobs_at(self, command: protocol.ActCommand) -> tuple[list[Minimization], bool]:
        """Those of the diff, the test or else the file; and whether it is one of the first two."""
        if previewed := self._board.previewed_at(command.uri or ""):
            return [previewed[0]], True
        if (document := self._documents.find(command.uri or "")) is None:
            return [], False
        jobs, outline = self._board.about(document.path), await self._outliner.of(document)
        function = outline.at(command.position.line) if command.position else None
        own = [job for job in jobs if function and outline.is_within(job.test, function)]
        return (own, True) if own or (function and function.named_as_test) else (jobs, False)


def _about(job: Minimization) -> str:
    return f"{job.source.path.name} · {wording.outcome(job)}"
