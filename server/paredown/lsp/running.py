"""Runs a job without blocking the event loop."""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator
from typing import Any, TypedDict, TypeVar

from pygls.exceptions import JsonRpcException

from paredown.core.errors import UNGUARDED
from paredown.jobs.client import JobProcess, unguarded
from paredown.jobs.events import Ending, Event, Failed
from paredown.jobs.requests import Request
from paredown.lsp.documents import Document, Documents
from paredown.lsp.editor import Editor
from paredown.lsp.settings import Settings

_Ending = TypeVar("_Ending", bound=Ending)


class Target(TypedDict):
    """The fields that every request has."""

    file: str
    directory: str
    options: dict[str, Any]
    buffers: dict[str, str]


async def _events_of(request: Request, stop: asyncio.Event) -> AsyncIterator[Event]:
    loop = asyncio.get_running_loop()
    heard: asyncio.Queue[Event | Exception] = asyncio.Queue()
    job = await asyncio.to_thread(JobProcess, request)

    def listen() -> None:
        try:
            for event in job.events():
                loop.call_soon_threadsafe(heard.put_nowait, event)
        except Exception as error:
            if not loop.is_closed():
                loop.call_soon_threadsafe(heard.put_nowait, error)

    async def pass_on_stop() -> None:
        await stop.wait()
        job.stop()

    threading.Thread(target=listen, daemon=True).start()
    stopper = asyncio.create_task(pass_on_stop())
    try:
        while True:
            event = await heard.get()
            if isinstance(event, Exception):
                raise event
            yield event
            if isinstance(event, Ending):
                return
    finally:
        stopper.cancel()
        job.abort()


class Runner:
    def __init__(self, editor: Editor, documents: Documents, settings: Settings) -> None:
        self._editor = editor
        self._documents = documents
        self._settings = settings

    async def options(self, document: Document) -> dict[str, Any]:
        folder = self._documents.workspace_folder(document.path)
        folder = folder or self._documents.start_folder(document.path)
        return await self._settings.options(document.uri, folder)

    async def target(self, document: Document, buffers: dict[str, str]) -> Target:
        start, options = self._documents.start_folder(document.path), await self.options(document)
        return Target(
            file=str(document.path), directory=str(start), options=options, buffers=buffers
        )

    async def events_of(self, request: Request, stop: asyncio.Event) -> AsyncIterator[Event]:
        """The job's events, up to and including its ending. It runs unconfined only if agreed."""
        async for event in _events_of(request, stop):
            if isinstance(event, Failed) and event.code == UNGUARDED:
                with contextlib.suppress(JsonRpcException):  # the editor cannot ask
                    if await self._editor.agrees(event.message, "Run unconfined"):
                        async for later in _events_of(unguarded(request), stop):
                            yield later
                        return
            yield event

    async def finish(self, title: str, request: Request, expected: type[_Ending]) -> _Ending:
        """Run a short job under a progress bar. Raises its refusal."""
        stop = asyncio.Event()
        async with self._editor.progress(title, stop.set):
            *_, ending = [event async for event in self.events_of(request, stop)]
        if isinstance(ending, Failed):
            raise ending.error()
        assert isinstance(ending, expected)
        return ending
