"""Takes the order, and keeps the record of a run. Runs in the user's interpreter.

The record is one JSON object a line, written at once, so that a run which dies still says how far
it came.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import logging
import os
from collections.abc import Iterator
from io import FileIO
from os.path import dirname, join
from time import sleep
from typing import Any

import paredown_survey as survey
from paredown_caught import CaughtErrors
from paredown_django import spared
from paredown_failures import project_path
from paredown_tracing import Tracer

OUTPUT = os.environ["PAREDOWN_OUTPUT"]


def read_order() -> dict[str, Any]:
    with open(join(dirname(OUTPUT), "order.json"), encoding="utf-8") as file:
        return dict(json.load(file))


def _mark_as_loaded() -> None:
    """If asked. Files are dated in ticks, so the mark waits for the next, but not for long."""
    mark = join(dirname(OUTPUT), "loaded")
    with contextlib.suppress(OSError):
        if os.stat(mark).st_mtime_ns == 0:
            os.utime(mark)
            tick = os.stat(mark).st_mtime_ns
            for _ in range(20):
                os.utime(mark)
                if os.stat(mark).st_mtime_ns > tick:
                    break
                sleep(0.001)


def _tracer(order: dict[str, Any]) -> Tracer:
    if not order["effects"]:
        return Tracer(order["trace"])
    from paredown_effects import EffectTracer  # few runs need it

    return EffectTracer(order["trace"])


class Watch:
    def __init__(self, order: dict[str, Any]) -> None:
        # Opened now, since a test may patch `open`, `os` or `json`, or fake the file system.
        self._record, self._encode = FileIO(join(OUTPUT, "record"), "a"), json.JSONEncoder().encode
        self._dump_after = order["dump_after"]
        self._caught = CaughtErrors(order["caught_errors"]) if order["caught_errors"] else None
        self._tracer = _tracer(order) if order["trace"] else None
        self._opened = survey.OpenedFiles(order["files"]) if order["survey"] else None

    def write(self, record: str, **fields: object) -> None:
        self._record.write(self._encode({"record": record, **fields}).encode() + b"\n")

    def expect(self, test_name: str) -> None:
        if self._tracer:
            self._tracer.test_name = test_name

    @contextlib.contextmanager
    def over_the_tests(self) -> Iterator[None]:
        _mark_as_loaded()
        with open(join(OUTPUT, "stack"), "wb") as stack, self._noting_logged_errors():
            faulthandler.enable(stack)
            cancel = faulthandler.cancel_dump_traceback_later
            if self._dump_after:  # a process has one such timer, which pytest too may want
                faulthandler.dump_traceback_later(self._dump_after, file=stack)
                for name in ("dump_traceback_later", "cancel_dump_traceback_later"):
                    setattr(faulthandler, name, lambda *_, **__: None)
            if self._opened:
                self._opened.tests_are_running = True
            if self._tracer:
                self._tracer.start()
            if self._caught:
                self._caught.start()
            yield
            for name in self._caught.stop() if self._caught else ():
                self.write("error", type=name)
            if self._tracer and (seen := self._tracer.stop()):
                self.write("lines", **seen)
            cancel()
            faulthandler.disable()

    @contextlib.contextmanager
    def _noting_logged_errors(self) -> Iterator[None]:
        """No handler would hear them all, and one more would change what is printed."""
        call_handlers = logging.Logger.callHandlers

        def noting(logger: logging.Logger, record: logging.LogRecord) -> None:
            if isinstance(record.exc_info, tuple) and record.exc_info[0]:
                self.write("error", type=record.exc_info[0].__name__)
            elif (record.levelno or 0) >= logging.ERROR:
                self.write("error", type="a logged error")
            call_handlers(logger, record)

        logging.Logger.callHandlers = noting  # type: ignore[method-assign,assignment]
        yield
        logging.Logger.callHandlers = call_handlers  # type: ignore[method-assign]

    def write_uses(self, **more: object) -> None:
        if self._opened:
            modules = sorted(filter(None, map(project_path, survey.loaded_files())))
            more |= {"opened": self._opened.found(), "leaks": survey.leaks()}
            self.write("uses", modules=modules, spared=sum(spared), **more)

    def close(self) -> None:
        self._record.close()
