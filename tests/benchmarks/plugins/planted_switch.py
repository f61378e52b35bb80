"""A pytest plugin that collects once, and forks a run for each change that the planter tries."""

import builtins
import gc
import json
import os
import resource
import signal
import socket

from _pytest.runner import runtestprotocol

CPU_SECONDS = 1
WALL_SECONDS = 20
MEMORY_BYTES = 4 << 30

builtins.planted = lambda number: False


def pytest_runtestloop(session):
    items = {item.nodeid: item for item in session.items}
    gc.freeze()
    with socket.socket(fileno=int(os.environ["PLANTER_SOCKET"])).makefile("rw") as planter:
        for line in planter:
            test, number, answer = json.loads(line)
            if test in items and os.fork() == 0:
                try:
                    _try(items[test], number, answer)
                finally:
                    os._exit(0)
            if test in items:
                os.wait()
            print(file=planter, flush=True)
    os._exit(0)


def _try(item, chosen, answer):
    reached = set()
    builtins.planted = lambda number: reached.add(number) or number == chosen
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    signal.alarm(WALL_SECONDS)
    reports = runtestprotocol(item, log=False)
    passed = all(report.passed for report in reports)
    with open(answer, "w") as out:
        json.dump([passed, "".join(report.longreprtext for report in reports), [*reached]], out)
