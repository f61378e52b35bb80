"""A real Dask scheduler and workers, each a process of its own on loopback."""

import contextlib
import json
import subprocess
import sys

from tests.projects import eventually

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def cluster(home, env, workers):
    """Yields the address and the processes by name. Each has `WORKER` set to its name."""
    processes, file = [], home / "scheduler.json"

    def start(program, *arguments, name):
        (temp := home / name).mkdir()
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
        variables = env | {"TMPDIR": str(temp), "WORKER": name}
        with (home / f"{name}.log").open("w") as log:
            processes.append(subprocess.Popen(command, env=variables, cwd=temp, stderr=log))

    def log_says(name, words):
        return words in (home / f"{name}.log").read_text()

    try:
        start("scheduler", "--port", "0", "--scheduler-file", file, name="scheduler")
        names = [f"worker-{number}" for number in range(workers)]
        for name in names:
            start("worker", "--scheduler-file", file, "--no-nanny", "--nthreads", "1", name=name)
        eventually(lambda: all(log_says(name, "Registered to") for name in names), 180)
        named = dict(zip(["scheduler", *names], processes, strict=True))
        yield json.loads(file.read_text())["address"], named
    finally:
        for process in processes:
            process.kill()
            process.wait()
