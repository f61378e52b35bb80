"""Runs unittest's tests and writes down what happens. Runs in the user's interpreter.

With PAREDOWN_PIPES it is a server, which forks for each run before any of the project is loaded.
"""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import importlib
import json
import os
import platform
import sys
import threading
import unittest
from collections.abc import Iterator
from io import FileIO
from os.path import join
from traceback import walk_tb
from typing import Any

import paredown_failures as failures
import paredown_survey as survey
from paredown_tracing import Tracer

_OUTPUT, _HOME = os.environ["PAREDOWN_OUTPUT"], os.environ["PAREDOWN_WORKSPACE"]
_PHASES = {"_callSetUp": "setup", "_callTearDown": "teardown", "_callCleanup": "teardown"}


class Recorder(unittest.TestResult):
    def __init__(self, order: dict[str, Any]) -> None:
        super().__init__()
        # Opened now, since a test may patch `open`, `os` or `json`.
        self._file, self._encode = FileIO(join(_OUTPUT, "record"), "a"), json.JSONEncoder().encode
        self._order = order
        self.tracer = Tracer(order["trace"]) if order["trace"] else None
        self.waiting: list[unittest.TestCase] = []
        self._method = ""

    def write(self, record: str, **fields: object) -> None:
        self._file.write(self._encode({"record": record, **fields}).encode() + b"\n")

    def name_of(self, test: unittest.TestCase) -> str:
        owner = type(test).__qualname__.rpartition(">.")[2].replace(".", "::")
        return f"{self._order['file']}::{owner}::{test._testMethodName}"

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.waiting = [other for other in self.waiting if other is not test]
        self._method = test._testMethodName
        if self.tracer:
            self.tracer.test_name = self._method
        self.write("test", name=self.name_of(test), function=self.name_of(test))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.write("result", outcome="passed", phase="call", text="")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        for phase in self._blamed(test):
            self._failed(err[1], phase)

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err:
            self._failed(err[1], None, failures.steady(subtest._subDescription()))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if not hasattr(test, "test_case"):  # a subtest's skip is not its test's
            if not self._method and isinstance(test, unittest.TestCase):
                self.startTest(test)  # Python 3.12.1 leaves that out
            for phase in self._blamed(test):
                self.write("result", outcome="skipped", phase=phase or "call", text=str(reason))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.addSkip(test, "it is marked as an expected failure")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.addSkip(test, "it is marked as an expected failure, and passes")

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self._method = ""

    def _blamed(self, test: unittest.TestCase) -> Iterator[str | None]:
        """A phase for each test that an event is about. A fixture of a class stands in for many."""
        if isinstance(test, unittest.TestCase):
            yield None
        elif not str(test).startswith("setUp"):
            yield from ["teardown"] * bool(self.testsRun)
        else:
            owner = str(test).partition("(")[2][:-1]
            for blocked in [t for t in self.waiting if t.id().startswith(f"{owner}.")]:
                self.startTest(blocked)
                yield "setup"
                self.stopTest(blocked)

    def _failed(self, error: BaseException, phase: str | None, subtest: str | None = None) -> None:
        frames = [frame for frame, _ in walk_tb(error.__traceback__)]
        phases = (_PHASES.get(frame.f_code.co_name) for frame in frames)
        phase = phase or next(filter(None, phases), "call")
        asserting = next((f.f_locals for f in frames if _asserts(f)), {})
        compared = [
            failures.show(v) for name, v in asserting.items() if name not in ("self", "msg")
        ]
        failure = failures.describe(error, phase, " ".join(compared[:2]), self._method)
        failure["subtest"] = subtest
        text = failures.full_text(error)
        self.write("result", outcome="failed", phase=phase, text=text, failure=failure)


def _asserts(frame: Any) -> bool:
    return "__unittest" in frame.f_globals and frame.f_code.co_name.startswith("assert")


def _flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flattened(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def _load(order: dict[str, Any], recorder: Recorder) -> list[unittest.TestCase]:
    try:
        module = importlib.import_module(order["module"])
        if failures.project_path(module.__file__ or "") != order["file"]:
            raise ImportError(f"{order['module']} is another module here: {module.__file__}")
        return list(_flattened(unittest.defaultTestLoader.loadTestsFromModule(module)))
    except (Exception, SystemExit) as error:
        skipped = isinstance(error, unittest.SkipTest)
        text = str(error) if skipped else failures.full_text(error)
        recorder.write("uncollected", skipped=skipped, text=text)
        return []


def _chosen(names: list[str], order: dict[str, Any]) -> list[int]:
    """A name stands for what is inside it, too. With company, all before it are run."""
    wanted = [
        at
        for test in order["tests"]
        for at, name in enumerate(names)
        if f"{name}::".startswith(f"{test}::")
    ]
    return list(range(max(wanted) + 1) if order["company"] and wanted else dict.fromkeys(wanted))


def run() -> None:
    with open(join(_HOME, "order.json"), encoding="utf-8") as file:
        order = json.load(file)
    sys.path[:] = [*order["path"], *sys.path[1:]]
    recorder, imports = Recorder(order), survey.Imports()
    opened = survey.OpenedFiles([order["file"]]) if order["survey"] else None
    recorder.write("tools", versions={"Python": platform.python_version()})
    tests = _load(order, recorder)
    names = list(map(recorder.name_of, tests))
    recorder.waiting = [tests[at] for at in _chosen(names, order)]
    recorder.write("collected", names=names, chosen=len(recorder.waiting))
    with open(join(_OUTPUT, "stack"), "wb") as stack:
        faulthandler.enable(stack)
        if order["dump_after"]:
            faulthandler.dump_traceback_later(order["dump_after"], file=stack)
        if opened:
            opened.tests_are_running = True
        if recorder.tracer:
            recorder.tracer.start()
        unittest.TestSuite(recorder.waiting).run(recorder)
        if recorder.tracer and (seen := recorder.tracer.stop()):
            recorder.write("lines", **seen)
        faulthandler.cancel_dump_traceback_later()
        faulthandler.disable()
    if opened:
        modules = sorted(filter(None, map(failures.project_path, survey.loaded_files())))
        recorder.write("uses", opened=opened.found(), modules=modules, leaks=survey.leaks())
    with FileIO(join(_HOME, "libraries"), "w") as libraries:
        libraries.write(" ".join(n for n, path in imports.found().items() if not path).encode())


def _preload() -> bool:
    """The libraries that the last run imported. False if they brought what a fork cannot share."""
    with contextlib.suppress(OSError), open(join(_HOME, "libraries"), encoding="utf-8") as file:
        for name in file.read().split():
            with contextlib.suppress(BaseException):  # the run will meet the error itself
                importlib.import_module(name)
    has_the_project = any(map(failures.project_path, survey.loaded_files()))
    return not has_the_project and threading.active_count() == 1


def serve(requests: int, replies: int) -> None:
    unfit = join(_HOME, "no-preload")
    may_preload = not os.path.exists(unfit)
    while os.read(requests, 1):
        if (pid := os.fork()) == 0:
            os.close(requests)
            os.close(replies)
            importlib.invalidate_caches()
            run()
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
            sys.stdout.flush()
            os._exit(0)  # taking the interpreter down would cost more than the run did
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        is_spent = may_preload and not _preload()
        may_preload = False
        if is_spent:
            FileIO(unfit, "w").close()
        os.write(replies, f"{status} {'spent' * is_spent}\n".encode())


if __name__ == "__main__":
    if pipes := os.environ.pop("PAREDOWN_PIPES", None):
        serve(*map(int, pipes.split()))
    else:
        run()
