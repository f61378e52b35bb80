"""A pytest plugin that stops before collection, and forks a run for each request of the referee."""

import gc
import importlib
import os
import resource
import signal
import socket
import tempfile

import pytest

# Processor time comes first, so that a busy machine does not change a verdict.
CPU_SECONDS = 2
WALL_SECONDS = 20
MEMORY_BYTES = 4 << 30


@pytest.hookimpl(tryfirst=True)
def pytest_collection():
    for module in ("asyncio", "unittest.mock", os.environ["REFEREE_PACKAGE"]):
        importlib.import_module(module)
    gc.freeze()
    referee = socket.socket(fileno=int(os.environ["REFEREE_SOCKET"]))
    while temporary_folder := referee.recv(4096).decode():
        if os.fork() == 0:
            os.environ["TMPDIR"] = tempfile.tempdir = temporary_folder
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            signal.alarm(WALL_SECONDS)
            return
        os.wait()
        referee.send(b".")
    os._exit(0)


@pytest.hookimpl(trylast=True)
def pytest_sessionfinish():
    os._exit(0)
