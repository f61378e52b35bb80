"""Asks the user. An editor that has only LSP's buttons gets those, where they will do."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types

from paredown.lsp import protocol
from paredown.lsp.dispatch import Dispatcher
from paredown.lsp.editor import Editor, as_text
from paredown.lsp.offers import Offer


class Dialogs:
    def __init__(self, editor: Editor, dispatcher: Dispatcher) -> None:
        self._editor = editor
        self._dispatcher = dispatcher

    async def pick(self, title: str, choices: Sequence[protocol.PickItem]) -> int | None:
        """Raises JsonRpcException if the editor cannot ask."""
        choices = [protocol.PickItem(as_text(c.label), as_text(c.description)) for c in choices]
        if self._editor.has_a_window:
            picked = await self._editor.call(protocol.Pick(title, choices))
            return picked if isinstance(picked, int) else None
        labels = [" · ".join(filter(None, (c.label, c.description))) for c in choices]
        answer = await self._editor.ask(title, labels)
        return labels.index(answer) if answer in labels else None

    async def text(self, question: protocol.InputBox) -> str | None:
        answer = await self._editor.call(question)
        return answer.strip() or None if isinstance(answer, str) else None

    async def new_folder(self, title: str, proposed: Path) -> str | None:
        answer = await self._editor.call(protocol.SaveAs(title, str(proposed)))
        return answer if isinstance(answer, str) else None

    async def menu(self, title: str, offered: Sequence[tuple[Offer, str]]) -> None:
        """Each comes with a description. The one that is picked is carried out."""
        picked = await self.pick(title, [protocol.PickItem(o.title, about) for o, about in offered])
        if picked is not None:
            await self._dispatcher.run(offered[picked][0].command)

    async def tell(
        self,
        message: str,
        offered: Sequence[Offer],
        kind: types.MessageType = types.MessageType.Info,
    ) -> None:
        """Only a window has buttons that do not hold the user up."""
        if not (offered and self._editor.has_a_window):
            self._editor.tell(message, kind)
            return
        commands = {as_text(offer.title): offer.command for offer in offered}
        if answer := await self._editor.choose(message, list(commands), kind):
            await self._dispatcher.run(commands[answer])
