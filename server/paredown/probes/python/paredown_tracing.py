"""Notes the lines of a test that run. Runs in the user's interpreter."""

from __future__ import annotations

import re
import sys
import threading
from types import FrameType
from typing import Any

from paredown_failures import project_path


class Tracer:
    """Notes the lines that run in the project's files that match a pattern."""

    def __init__(self, pattern: str) -> None:
        self.test_name = ""
        self._pattern = re.compile(pattern)
        self._ran: dict[str, set[int]] = {}
        self._paths: dict[str, str | None] = {}

    def start(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> dict[str, Any] | None:
        """What was seen; nothing, if the test had a tracer of its own."""
        undisturbed = sys.gettrace() == self._on_call
        sys.settrace(None)
        threading.settrace(None)
        ran = {path: sorted(lines) for path, lines in self._ran.items()}
        return {"ran": ran} if undisturbed else None

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        """This runs for every call in the process, so it does as little as it can."""
        filename = frame.f_code.co_filename
        if filename not in self._paths:
            path = project_path(filename)
            self._paths[filename] = path if path and self._pattern.search(path) else None
        return (path := self._paths[filename]) and self._line_tracer(path, frame)

    def _line_tracer(self, path: str, frame: FrameType) -> Any:
        add = self._ran.setdefault(path, set()).add

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line" and frame.f_lineno:
                add(frame.f_lineno)
            return on_line

        return on_line
