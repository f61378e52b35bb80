"""The server for coding agents: a tool's call in, a job's ending out as a short text."""

from collections.abc import Mapping
from typing import Any


def serve(granted: Mapping[str, Any]) -> None:
    """Speak MCP on stdin and stdout. `granted` has the user's own options, for every call."""
    import asyncio

    from paredown.mcp.server import serve_stdio  # slow to import

    asyncio.run(serve_stdio(granted))
