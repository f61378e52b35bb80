"""A copy of a package that holds every possible change, each behind `planted(number)`.

That function also notes which changes a test reaches, so no coverage tool is needed.
"""

import contextlib
import json
import os
import re
import socket
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.planted.packages import Package
from tests.benchmarks.planted.running import PYTEST_ENV, PYTEST_OPTIONS, RUNNERS, GoTest, Runner

# Both end the process after a million calls, which is how a change that loops is given up.
JAVASCRIPT = """
function planted(number) {
  const state = (globalThis.plantedState ??= { calls: 0, seen: new Set(), ...process.env });
  if (++state.calls > 1e6) process.kill(process.pid, "SIGKILL");
  if (state.seen.size < state.seen.add(number).size)
    process.getBuiltinModule("fs").appendFileSync(state.PLANTED_LOG, `${number}\\n`);
  return number === Number(state.PLANTED);
}
"""
GO = """
import ("fmt"; "os"; "strconv"; "sync"; "sync/atomic")

var plantedCalls int64
var plantedSeen sync.Map
var plantedNumber, _ = strconv.Atoi(os.Getenv("PLANTED"))
var plantedLog, _ = os.OpenFile(os.Getenv("PLANTED_LOG"), os.O_WRONLY|os.O_APPEND, 0)

func planted(number int) bool {
	if atomic.AddInt64(&plantedCalls, 1) > 1e6 {
		os.Exit(3)
	}
	if _, seen := plantedSeen.LoadOrStore(number, true); !seen {
		fmt.Fprintln(plantedLog, number)
	}
	return number == plantedNumber
}
"""
NO_CHANGE = -1


class Try(NamedTuple):
    passed: bool
    output: str
    reached: list[int]


Switchboard = Callable[[str, int], Try]
"""Runs a test with one change turned on."""


@contextlib.contextmanager
def switchboard(
    package: Package, root: Path, venv: Path | None, sources: list[str], tests: list[str]
) -> Iterator[Switchboard]:
    """`root` is the copy. Its `sources` already call `planted`, which is defined here."""
    if package.language == "Python":
        with _forking(root, venv, tests) as board:
            yield board
    elif package.language == "Go":
        for file in (root / source for source in sources):
            clause = re.search(r"(?m)^package \w+", file.read_text())[0]
            file.with_name("planted.go").write_text(clause + GO)
        yield _starting(_GoBuiltOnce(root, venv))
    else:
        for file in (root / source for source in sources):
            file.write_text(file.read_text() + JAVASCRIPT)
        yield _starting(RUNNERS[package.runner](root, venv))


class _GoBuiltOnce(GoTest):
    def _built(self, folder: Path, binary: Path) -> Path:
        binary = self.root / folder / "planted.test"
        return binary if binary.exists() else super()._built(folder, binary)


def _starting(runner: Runner) -> Switchboard:
    log = runner.root / "planted.log"

    def attempt(test: str, number: int) -> Try:
        log.write_text("")
        outcome = runner.run(test, PLANTED=str(number), PLANTED_LOG=str(log))
        return Try(outcome.passed, outcome.output, [*map(int, log.read_text().split())])

    return attempt


@contextlib.contextmanager
def _forking(root: Path, venv: Path, tests: list[str]) -> Iterator[Switchboard]:
    answer, (ours, theirs) = root / "planted.json", socket.socketpair()
    command = [venv / "bin/python", "-m", "pytest", "-p", "planted_switch", "--assert=plain"]
    env = PYTEST_ENV | {"PLANTER_SOCKET": str(theirs.fileno()), "TMPDIR": str(root.parent)}
    with theirs:
        pytest = subprocess.Popen(
            [*command, *PYTEST_OPTIONS, *tests],
            cwd=root,
            env=os.environ | env,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
    with pytest, ours, ours.makefile("rw") as link:

        def attempt(test: str, number: int) -> Try:
            answer.write_text("")
            print(json.dumps([test, number, str(answer)]), file=link, flush=True)
            if not link.readline():
                raise RuntimeError("pytest has ended. Check the package's `tests` and `needs`.")
            return Try(*json.loads(answer.read_text() or '[false, "", []]'))

        yield attempt
