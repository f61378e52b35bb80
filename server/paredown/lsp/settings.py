"""The user's settings for a document: `initializationOptions`, under the `paredown` section."""

import os
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from paredown.jobs.options import OPTIONS

SECTION = "paredown"
# The editor decides when the project is written to, and a result folder serves only once.
_OPTIONS = OPTIONS.keys() - {"apply", "out"}


class Settings:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._initial: dict[str, Any] = {}
        self._pushed: dict[str, Any] = {}
        self._lens: str | None = None

    def initialize(self, options: object) -> None:
        self._initial = _section(options) or _set_values(options)

    def change(self, settings: object) -> None:
        self._pushed = _section(settings)
        self._lens = None

    async def lens(self) -> str:
        """Which tests get a lens: `failing`, `all` or `off`."""
        if self._lens is None:
            self._lens = str((await self._read(None)).get("lens", "failing"))
        return self._lens

    async def options(self, uri: str, folder: Path) -> dict[str, Any]:
        """Options for a job. An interpreter's relative path starts at `folder`."""
        options = {
            name: value for name, value in (await self._read(uri)).items() if name in _OPTIONS
        }
        for name in "python", "baseline-python":
            if isinstance(python := options.get(name), str) and os.path.dirname(python):
                python = python.replace("${workspaceFolder}", str(folder))
                options[name] = str(folder / os.path.expanduser(python))
        return options

    async def _read(self, uri: str | None) -> dict[str, Any]:
        workspace = self._server.client_capabilities.workspace
        if not (workspace and workspace.configuration):
            return self._initial | self._pushed
        wanted = types.ConfigurationParams([types.ConfigurationItem(uri, SECTION)])
        try:
            answers = await self._server.workspace_configuration_async(wanted)
        except JsonRpcException:
            answers = []
        return self._initial | self._pushed | _set_values(answers[0] if answers else None)


def _section(settings: object) -> dict[str, Any]:
    return _set_values(_set_values(settings).get(SECTION))


def _set_values(settings: object) -> dict[str, Any]:
    """Editors spell "not set" as null or as an empty string."""
    if not isinstance(settings, dict):
        return {}
    return {name: value for name, value in settings.items() if value not in (None, "")}
