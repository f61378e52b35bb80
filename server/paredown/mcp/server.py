"""Speaks the protocol, and runs a job for each call."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from paredown import __version__
from paredown.core.errors import ParedownError, from_the_system
from paredown.jobs.client import JobProcess
from paredown.jobs.configuration import checked_options
from paredown.jobs.events import Event, Failed, Finished, Progress
from paredown.jobs.requests import Request, Triage
from paredown.mcp.answers import answer_to, refusal
from paredown.mcp.tools import DEFAULT_SECONDS, TOOLS, request_for

_INSTRUCTIONS = (
    "paredown cuts failing tests and inputs down to what shows the bug, and finds the lines that "
    "broke them. It runs the project's code in private copies, and changes none of its files. An "
    "answer says whether the reproducer is proven. Where one names a flag such as --max-seconds, "
    "the argument is max_seconds."
)
_SECONDS_BETWEEN_REPORTS, _SECONDS_TO_END = 1, 5
_LEAST_OVERTIME, _SHARE_OF_OVERTIME = 18, 0.4
"""After its budget a job confirms its result. If that takes longer than this, it is left undone."""


def create_server(granted: Mapping[str, Any]) -> Server[Any]:
    granted = {"max-seconds": DEFAULT_SECONDS, **checked_options(dict(granted))}
    hints = types.ToolAnnotations(destructive_hint=False)
    tools = [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=tool.schema(granted["max-seconds"]),
            annotations=hints,
        )
        for name, tool in TOOLS.items()
    ]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name not in TOOLS:
            message = f"There is no tool {call.name!r}. Use one of: {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        try:
            request = request_for(TOOLS[call.name], call.arguments or {}, granted)
            ending = await _run(request, context.session.report_progress)
            if isinstance(ending, Finished):
                return _result(answer_to(ending.report), is_error=False)
            assert isinstance(ending, Failed)
            is_green = isinstance(request, Triage) and ending.code == "passes"
            return _result(refusal(ending), is_error=not is_green)
        except OSError as error:
            return _result(from_the_system(error).message, is_error=True)
        except ParedownError as error:
            return _result(error.message, is_error=True)

    return Server(
        "paredown",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve_stdio(granted: Mapping[str, Any]) -> None:
    server = create_server(granted)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def _run(request: Request, report: Callable[[float, None, str], Awaitable[None]]) -> Event:
    """The job's last event. If the call is cancelled, the job ends with all that it started."""
    job, started, status = JobProcess(request), time.monotonic(), "starting"
    budget = request.options["max-seconds"]
    limit = budget + max(_LEAST_OVERTIME, _SHARE_OF_OVERTIME * budget)

    def listen() -> Event:
        nonlocal status
        for event in job.events():
            if isinstance(event, Progress):
                status = f"{event.doing} ({event.runs} runs)"
        return event

    def end() -> None:
        job.abort()
        (killer := threading.Timer(_SECONDS_TO_END, job.kill)).daemon = True
        killer.start()

    listener = ThreadPoolExecutor(max_workers=1)  # its own, since an unheard job stands still
    ending = asyncio.wrap_future(listener.submit(listen))
    listener.shutdown(wait=False)
    try:
        while not ending.done():
            await report(seconds := time.monotonic() - started, None, status)
            if seconds > limit:
                end()
            await asyncio.wait([ending], timeout=_SECONDS_BETWEEN_REPORTS)
    finally:
        if not ending.done():
            end()
    return ending.result()


def _result(text: str, is_error: bool) -> types.CallToolResult:
    """JSON-RPC cannot carry the lone surrogates that stand for bytes in a file's name."""
    content = types.TextContent(text=text.encode(errors="backslashreplace").decode())
    return types.CallToolResult(content=[content], is_error=is_error)
