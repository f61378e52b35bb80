"""The warm worker: one pytest that forks for each run. Runs in the user's interpreter.

It forks at two points: before conftest.py files are loaded, and before collection, with the
heavy imports done. A point that has read a file which has since changed ends, and so hands the
run to the point before it. A point that holds threads, ports or children does not fork at all.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import importlib.util
import os
import re
import sys
import warnings
from collections.abc import Generator
from typing import Any

import paredown_forking as forking

_WORKSPACE = os.environ["PAREDOWN_WORKSPACE"]
_WATCHED = (
    os.path.join(os.environ["PAREDOWN_COPY"], ""),  # in a sandbox, the project's own path
    *(os.path.join(_WORKSPACE, name, "") for name in ("copy", "tmp")),
)
_LASTING = (
    os.path.join(os.path.dirname(_WORKSPACE), ""),
    "/dev/null",
    *filter(None, os.environ["PAREDOWN_LASTING"].split(os.pathsep)),
)
_WRITING = os.O_WRONLY | os.O_RDWR
_NAMING_A_FILE = frozenset({"open", "os.mkdir", "sqlite3.connect"})
_REQUESTS, _REPLIES = (int(fd) for fd in os.environ.pop("PAREDOWN_PIPES").split())


class Worker:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._touched: set[str] = set()
        self._written_elsewhere: set[str] = set()
        """The write guard undoes that after each run."""
        self._holds_a_port = False
        self._is_run = False
        self._preloaded: set[str] = set()
        sys.addaudithook(self._on_event)

    def before_conftests(self) -> None:
        self._note_files()
        _reply("ready")
        while True:
            self._await_request()
            if self._fork():
                importlib.invalidate_caches()
                return

    def before_collection(self) -> None:
        from paredown_watch import read_order

        order = read_order()
        generation = order["generation"]
        while True:
            self._preload(**order["preload"])
            self._note_files()
            if self._fork():
                break
            self._await_request()
            order = read_order()
            if order["generation"] != generation:
                self._retire()
        self._is_run = True
        os.close(_REQUESTS)
        os.close(_REPLIES)

    def _await_request(self) -> None:
        if not os.read(_REQUESTS, 1):
            os._exit(0)
        if any(_stamp(path) != stamp for path, stamp in self._stamps.items()):
            self._retire()

    def _retire(self) -> None:
        _reply("stale")
        os._exit(0)

    def _fork(self) -> bool:
        """True in the process that is to go on. The other returns once that has ended."""
        if not self._holds_a_port and forking.is_safe():
            random = sys.modules.get("random")
            state = random and random.getstate()
            sys.stdout.flush()
            gc.freeze()
            pid = os.fork()
            if pid:
                _reply("ended", pid, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
                return False
            os.setsid()
            if random:
                random.setstate(state)  # a fork reseeds it, undoing any seed set so far
        _reply("running", os.getpid())
        return True

    def _preload(
        self, modules: list[str], path: list[str], patterns: list[tuple[str, int]]
    ) -> None:
        wanted = [name for name in modules if name not in self._preloaded]
        self._preloaded.update(wanted)
        own_path, sys.path[:] = list(sys.path), path or sys.path
        for name in wanted:
            with contextlib.suppress(BaseException):  # the run will meet the error itself
                importlib.import_module(name)
        added = [entry for entry in sys.path if path and entry not in path]
        sys.path[:] = own_path + added
        with warnings.catch_warnings(), contextlib.suppress(Exception):
            warnings.simplefilter("error")  # one that warns must do so in the run
            for pattern, flags in patterns:
                re.compile(pattern, flags)

    def _note_files(self) -> None:
        if self._touched:
            from paredown_survey import loaded_files

            paths = {os.path.abspath(path) for path in (*self._touched, *loaded_files())}
            self._touched.clear()
            for path in paths - self._stamps.keys():
                is_reset = path.startswith(_WATCHED) or path in self._written_elsewhere
                if is_reset and "__pycache__" not in path:
                    self._stamps[path] = _stamp(path)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_run:
            return
        if event in _NAMING_A_FILE and isinstance(arguments[0], (str, os.PathLike)):
            self._touched.add(path := os.fsdecode(arguments[0]))
            if (event != "open" or arguments[2] & _WRITING) and not path.startswith(_LASTING):
                self._written_elsewhere.add(os.path.abspath(path))
        elif event == "socket.connect" or (event == "socket.bind" and arguments[1][1:2] != (0,)):
            self._holds_a_port = True


def _reply(*words: object) -> None:
    os.write(_REPLIES, " ".join(map(str, words)).encode() + b"\n")


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return (0, 0) if os.path.isdir(path) else (status.st_mtime_ns, status.st_size)


def main() -> None:
    worker = Worker()
    import pytest

    class ForkPoints:
        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
            worker.before_conftests()
            yield

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_collection(self) -> Generator[None, Any, None]:
            worker.before_collection()
            yield

    # As under `python -m pytest`. A spawned process would otherwise import this module again.
    program = sys.modules["__main__"]
    program.__spec__ = importlib.util.find_spec("pytest.__main__")
    program.__file__ = sys.argv[0] = os.path.join(os.path.dirname(pytest.__file__), "__main__.py")
    status = pytest.main(sys.argv[1:], plugins=[ForkPoints()])
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    os._exit(status)  # taking the interpreter down would cost more than the run did


if __name__ == "__main__":
    main()
