"""Runs unittest's tests and writes down what happens. Runs in the user's interpreter.

With PAREDOWN_PIPES it is a server, which forks for each run before any of the project is loaded.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib
import os
import platform
import runpy
import sys
import threading
import unittest
from collections.abc import Iterator
from io import FileIO
from os.path import join
from traceback import walk_tb
from typing import Any

import paredown_failures as failures
import paredown_forking as forking
import paredown_survey as survey
from paredown_django import reuse_migrated_databases
from paredown_watch import Watch, read_order

_HOME = os.environ["PAREDOWN_WORKSPACE"]
_VERSIONS = {"Python": platform.python_version()}
_PHASES = {"_callSetUp": "setup", "_callTearDown": "teardown", "_callCleanup": "teardown"}


class Recorder(unittest.TestResult):
    def __init__(self, order: dict[str, Any]) -> None:
        super().__init__()
        self._order, self.watch = order, Watch(order)
        self.write = self.watch.write
        self.waiting: list[unittest.TestCase] = []
        self.files: dict[int, str] = {}
        """By the id of each test."""
        self._method, self._is_target = "", False

    def name_of(self, test: unittest.TestCase) -> str:
        owner = type(test).__qualname__.rpartition(">.")[2].replace(".", "::")
        file = self.files.get(id(test), self._order["files"][0])
        return f"{file}::{owner}::{test._testMethodName}"

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.waiting = [other for other in self.waiting if other is not test]
        self._method = test._testMethodName
        self._is_target = _is_named(self.name_of(test), self._order["tests"][-1])
        self.watch.expect(self._method)
        self.write("test", name=self.name_of(test), function=self.name_of(test))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.write("result", outcome="passed", phase="call", text="")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        for phase in self._blamed(test):
            self._failed(err[1], phase)

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err:
            self._failed(err[1], None, failures.normalize(subtest._subDescription()))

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
            if self.testsRun:
                yield "teardown"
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
        words = {"text": failures.full_text(error), "account": failures.account(error)}
        self.write("result", outcome="failed", phase=phase, failure=failure, **words)
        if self._is_target and self._order["until_failure"]:
            self.stop()


def _is_named(test: str, name: str) -> bool:
    """A name stands for what is inside it, too."""
    return f"{test}::".startswith(f"{name}::")


def _asserts(frame: Any) -> bool:
    return "__unittest" in frame.f_globals and frame.f_code.co_name.startswith("assert")


def _flattened(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flattened(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def _load(name: str, file: str, recorder: Recorder) -> list[unittest.TestCase]:
    try:
        module = importlib.import_module(name)
        if failures.project_path(module.__file__ or "") != file:
            raise ImportError(f"{name} is another module here: {module.__file__}")
        tests = list(_flattened(unittest.defaultTestLoader.loadTestsFromModule(module)))
    except (Exception, SystemExit) as error:
        skipped = isinstance(error, unittest.SkipTest)
        text = str(error) if skipped else failures.full_text(error)
        recorder.write("uncollected", skipped=skipped, text=text, file=file)
        return []
    recorder.files.update(dict.fromkeys(map(id, tests), file))
    return tests


def _chosen(names: list[str], order: dict[str, Any]) -> list[int]:
    """The numbers of the named tests, and of all before them if the order says so."""
    wanted = [
        at for test in order["tests"] for at, name in enumerate(names) if _is_named(name, test)
    ]
    return list(
        range(max(wanted) + 1) if order["preceded_by"] and wanted else dict.fromkeys(wanted)
    )


def _collect(order: dict[str, Any], recorder: Recorder) -> unittest.TestSuite:
    files = zip(order["modules"], order["files"])
    tests = [test for module, file in files for test in _load(module, file, recorder)]
    names = list(map(recorder.name_of, tests))
    recorder.waiting = [tests[at] for at in _chosen(names, order)]
    if order["is_suite"]:
        names = list(map(recorder.name_of, recorder.waiting))
    recorder.write("collected", names=names, chosen=len(recorder.waiting))
    return unittest.TestSuite(recorder.waiting)


def _execute(suite: unittest.TestSuite, recorder: Recorder) -> Recorder:
    with recorder.watch.over_the_tests():
        suite.run(recorder)
    recorder.watch.write_uses()
    return recorder


def _run_under_django(order: dict[str, Any], recorder: Recorder) -> None:
    """The project's script and test runner set up and tear down as ever, around our suite."""
    runner = importlib.import_module("django.test.runner").DiscoverRunner

    def build_suite(self: Any, *_: object, **__: object) -> unittest.TestSuite:
        self.interactive, self.parallel = False, 0  # a killed run leaves its database behind
        return _collect(order, recorder)

    reuse_migrated_databases(order["code"])
    runner.build_suite = build_suite
    runner.run_suite = lambda self, suite, **_: _execute(suite, recorder)
    recorder.write("tools", versions={**_VERSIONS, "Django": sys.modules["django"].__version__})
    sys.argv[:] = order["script"]
    sys.path.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as error:
        if isinstance(error.code, str):
            print(error, file=sys.stderr)


def run() -> None:
    order = read_order()
    sys.path[:] = [*order["path"], *sys.path[1:]]
    recorder, imports = Recorder(order), survey.Imports()
    recorder.write("tools", versions=_VERSIONS)
    if order["script"]:
        _run_under_django(order, recorder)
    else:
        _execute(_collect(order, recorder), recorder)
    with FileIO(join(_HOME, "libraries"), "w") as libraries:
        libraries.write(" ".join(n for n, path in imports.found().items() if not path).encode())


def _preload() -> bool:
    """The libraries that the last run imported. False if they brought what a fork cannot share."""
    with contextlib.suppress(OSError), open(join(_HOME, "libraries"), encoding="utf-8") as file:
        for name in file.read().split():
            with contextlib.suppress(BaseException):  # the run will meet the error itself
                importlib.import_module(name)
    has_the_project = any(map(failures.project_path, survey.loaded_files()))
    return not has_the_project and forking.is_safe()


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
        os.write(replies, f"{status} {'spent' if is_spent else ''}\n".encode())


if __name__ == "__main__":
    if pipes := os.environ.pop("PAREDOWN_PIPES", None):
        serve(*map(int, pipes.split()))
    else:
        run()
