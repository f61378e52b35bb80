"""A project as its developer has it, on which pytest and paredown are run as commands."""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE

from tests.benchmarks.build import BuiltCase
from tests.benchmarks.reduction import Reduction, Step
from tests.benchmarks.size import visible_bytes

PAREDOWN = Path(sys.executable).with_name("paredown")
GIT_STATE = (["status", "--porcelain", "--ignored"], ["diff"], ["show-ref", "--head"])


@dataclass(frozen=True)
class Project:
    root: Path
    test: str
    python: Path
    paredown: Path = PAREDOWN
    env: dict[str, str] | None = None

    def plain_seconds(self) -> float:
        start = time.monotonic()
        run = subprocess.run(
            [self.python, "-m", "pytest", self.test], cwd=self.root, capture_output=True
        )
        if run.returncode != 1:
            raise RuntimeError(f"{self.test} should simply fail:\n{run.stdout.decode()}")
        return time.monotonic() - start

    def git_state(self) -> list[bytes]:
        return [subprocess.check_output(["git", *words], cwd=self.root) for words in GIT_STATE]

    def reduce(self, *options: str, watch: Callable[[int], None] | None = None) -> Reduction:
        """Time `paredown test` from its start to its exit. `watch` is given its process id."""
        file = self.test.partition("::")[0]
        steps, candidates, finished, confirmed = [], 0, False, None
        with tempfile.TemporaryDirectory() as out:
            command = [self.paredown, "test", self.test, "--events"]
            command += ["--python", self.python, "--out", out, *options]
            start = time.monotonic()
            pipes = {"stdout": PIPE, "stderr": DEVNULL}
            with subprocess.Popen(command, cwd=self.root, env=self.env, **pipes) as process:
                if watch:
                    watch(process.pid)
                for line in process.stdout or ():
                    if confirmed is None and _is_confirmed(Path(out, "report.json")):
                        confirmed = time.monotonic() - start
                    match json.loads(line):
                        case {"event": "progress", "candidates": candidates}:
                            pass
                        case {"event": "improved", "files": [{"text": text}, *_]}:
                            size = visible_bytes(text.encode())
                            steps.append(Step(candidates, time.monotonic() - start, size))
                        case {"event": "finished", "report": report}:
                            candidates = report["candidates"]
                            finished = report["status"] == "minimal"
                        case {"error": {"message": message}}:
                            print(f"paredown gave up on {self.test}: {message}")
            seconds = time.monotonic() - start
            reduced = Path(out, "files", file)
            result = (reduced if reduced.exists() else self.root / file).read_bytes()
        return Reduction(result, finished, candidates, seconds, steps, confirmed)


def _is_confirmed(report: Path) -> bool:
    with contextlib.suppress(OSError):
        return bool(json.loads(report.read_bytes())["status"] != "unconfirmed")
    return False


@contextlib.contextmanager
def working_copy(built: BuiltCase) -> Iterator[Project]:
    """The test has just been seen to fail there, so its bytecode is cached."""
    with tempfile.TemporaryDirectory(prefix="project-") as folder:
        root = shutil.copytree(built.home / "project", Path(folder, built.case.id))
        project = Project(root, built.case.test, built.python)
        project.plain_seconds()
        yield project
