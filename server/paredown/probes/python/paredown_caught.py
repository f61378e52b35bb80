"""Notes the errors that a framework may catch in silence. Runs in the user's interpreter."""

from __future__ import annotations

import re
import sys
import threading
from types import CodeType, FrameType
from typing import Any

from paredown_failures import project_path

_MISTAKES = (TypeError, AttributeError, NameError)
_SIGNALS = (StopIteration, StopAsyncIteration)


class CaughtErrors:
    """Any error in the tests' own code, or in the project's that calls it back.

    Elsewhere in the project, only those that a mistake would raise.
    """

    def __init__(self, tests: str) -> None:
        self._is_test = re.compile(tests).search
        self._raised: set[tuple[type, CodeType]] = set()
        self._calling_back: set[CodeType] = set()

    def start(self) -> None:
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> list[str]:
        sys.settrace(None)
        threading.settrace(None)
        found = set()
        for kind, code in list(self._raised):
            if self._is_of_a_test(code):
                found.add(kind.__name__)
            elif code in self._calling_back or issubclass(kind, _MISTAKES):
                found.add(f"{kind.__name__} in {code.co_name}")
        return sorted(found)

    def _is_of_a_test(self, code: CodeType) -> bool:
        return bool(self._is_test(project_path(code.co_filename) or ""))

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not project_path(frame.f_code.co_filename):
            return None
        caller = frame.f_back if self._is_of_a_test(frame.f_code) else None
        while caller and not self._is_of_a_test(caller.f_code):
            self._calling_back.add(caller.f_code)
            caller = caller.f_back
        frame.f_trace_lines = False
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        kind = argument[0] if event == "exception" else BaseException
        if issubclass(kind, Exception) and not issubclass(kind, _SIGNALS):
            self._raised.add((kind, frame.f_code))
        return self._on_event
