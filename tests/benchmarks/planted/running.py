"""Runs one test with its runner's own command. It shares no code with paredown."""

import json
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

PLUGINS = Path(__file__).parents[1] / "plugins"
PYTEST_OPTIONS = ("-q", "--tb=native", "--maxfail=0", "-p", "no:cacheprovider")
PYTEST_ENV = {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(PLUGINS)}
TIMEOUT_SECONDS = 60


class Outcome(NamedTuple):
    """A test that did not run to an end has neither passed nor failed."""

    passed: bool = False
    failure: str | None = None
    """Its kind, without the words and values that a reduction may change."""
    output: str = ""


class Runner:
    def __init__(self, root: Path, venv: Path | None) -> None:
        self.root, self.venv = root, venv

    def run(self, test: str, **env: str) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="referee-") as scratch:
            return self._run(test, Path(scratch, "report"), env | {"TMPDIR": scratch})

    def _run(self, test: str, report: Path, env: dict[str, str]) -> Outcome:
        raise NotImplementedError

    def _call(self, command: list, env: dict[str, str], folder: str | Path = ".") -> str:
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen(
            command,
            cwd=self.root / folder,
            env=os.environ | env,
            start_new_session=True,
            stderr=subprocess.STDOUT,
            **pipes,
        ) as process:
            try:
                return process.communicate(timeout=TIMEOUT_SECONDS)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return ""


class Pytest(Runner):
    def _run(self, test, report, env):
        command = [self.venv / "bin/python", "-m", "pytest", "-p", "referee_record", test]
        env |= PYTEST_ENV | {"REFEREE_OUTCOMES": str(report)}
        output = self._call([*command, *PYTEST_OPTIONS], env)
        match json.loads(report.read_text()).get(test) if report.exists() else None:
            case ["passed"]:
                return Outcome(passed=True)
            case [*kind, _]:
                return Outcome(failure=" ".join(kind), output=output)
        return Outcome()


class NodeTest(Runner):
    def _run(self, test, report, env):
        file, *_, title = test.split("::")
        options = ["--test-reporter=tap", f"--test-name-pattern=^{_escaped(title)}$"]
        output = self._call(["node", *options, file], env)
        verdict = re.search(rf"(?m)^ *(not )?ok \d+ - {re.escape(title)}$", output)
        if verdict and verdict[1]:
            details = dict(re.findall(r"(?m)^ +(name|code): '(.*)'$", output)[::-1])
            stack = output.partition("stack:")[2]  # before it, the test's first line is named
            return Outcome(failure=details.get("name") or details["code"], output=stack)
        return Outcome(passed=bool(verdict))


class Jest(Runner):
    COMMAND = ("node_modules/.bin/jest", "--json", "--runInBand")

    def _run(self, test, report, env):
        file, *_, title = test.split("::")
        self._call(
            [*self.COMMAND, file, f"--outputFile={report}", "-t", f"{_escaped(title)}$"], env
        )
        files = json.loads(report.read_text())["testResults"] if report.exists() else []
        for result in (each for file in files for each in file["assertionResults"]):
            if result["title"] == title and result["status"] == "failed":
                message = result["failureMessages"][0]
                return Outcome(failure=message.partition(":")[0], output=message)
            if result["title"] == title:
                return Outcome(passed=result["status"] == "passed")
        return Outcome()


class Vitest(Jest):
    COMMAND = ("node_modules/.bin/vitest", "run", "--reporter=json", "--no-cache")


class GoTest(Runner):
    def _run(self, test, report, env):
        file, name = test.split("::")
        folder = Path(file).parent
        if not (binary := self._built(folder, report)).exists():
            return Outcome()
        options = ["-test.v", "-test.timeout=20s", f"-test.run=^{name}$"]
        output = self._call([binary, *options], env, folder)
        if f"--- FAIL: {name} " not in output:
            return Outcome(passed=f"--- PASS: {name} " in output)
        # A test goes on after a failed check, and may then panic. The first failure counts.
        first = re.search(r"(?m)^ +\S+\.go:\d+: |^(panic): ", output)
        return Outcome(failure="panic" if first and first[1] else "check", output=output)

    def _built(self, folder: Path, binary: Path) -> Path:
        self._call(["go", "test", "-c", "-vet=off", "-trimpath", "-o", binary], {}, folder)
        return binary


def _escaped(title: str) -> str:
    """For JavaScript's regular expressions."""
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", title)


RUNNERS = {"pytest": Pytest, "node": NodeTest, "jest": Jest, "vitest": Vitest, "go": GoTest}
