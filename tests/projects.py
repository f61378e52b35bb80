"""Small real projects, and the real command run in them."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from textwrap import dedent
from unittest import mock

import psutil

from paredown.jobs.client import JobProcess

REPOSITORY = Path(__file__).parent.parent
PAREDOWN = [sys.executable, "-P", "-m", "paredown"]
GOOD = "def double(n):\n    return n * 2\n"
BUGGY = "def double(n):\n    return n * 2 if n < 10 else 0\n"
NOISY_TEST = """
    import json

    from calc import double


    def test_other():
        assert json.dumps(1) == "1"


    def test_double():
        assert double(1) == 2
        assert double(21) == 42
        assert double(2) == 4
"""
REDUCED_TEST = """
    from calc import double


    def test_double():
        assert double(21) == 42
"""
_MANY_FILES = 25


def text(source):
    return dedent(source).removeprefix("\n")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


@dataclass
class Run:
    status: int
    output: bytes
    log: str
    out: Path

    @property
    def text(self):
        assert self.status == 0, self.log
        return self.files[self.report["files"][0]["path"]]

    @property
    def report(self):
        assert (self.out / "report.json").exists(), self.log
        return json.loads((self.out / "report.json").read_text())

    @property
    def files(self):
        paths = (file["path"] for file in self.report["files"])
        return {path: (self.out / "files" / path).read_text() for path in paths}


class Project:
    timeout = 300

    def __init__(self, home, name="project"):
        self.home, self.root, self.temp = home, home / name, home / "temp"
        self.root.mkdir()
        self.temp.mkdir(exist_ok=True)
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("PYTEST_", "GIT_"))},
            "TMPDIR": str(self.temp),
            "XDG_STATE_HOME": str(home / "state"),
            "VIRTUAL_ENV": sys.prefix,
            # The plugins installed here would triple each run's time. Tests of plugins undo this.
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }

    def lasting(self, name):
        """A path that runs may write for good, by which they talk to a test or to each other."""
        (folder := self.home / "lasting").mkdir(exist_ok=True)
        return folder / name

    def write(self, files):
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else text(content).encode())
        return self

    def git(self, *arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        command = ["git", *identity, "-c", "commit.gpgsign=no", *arguments]
        return subprocess.check_output(command, cwd=self.root, env=self.env, text=True).strip()

    def commit(self, files):
        if not (self.root / ".git").exists():
            self.git("init", "--quiet", "--initial-branch=main")
        self.write(files).git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=Change")
        return self

    def regress(self, files):
        """HEAD is good, and the work tree has the bug."""
        return self.commit({"calc.py": GOOD, **files}).write({"calc.py": BUGGY})

    def start(self, *arguments, cwd="."):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        command = [*PAREDOWN, *map(str, arguments)]
        if (self.home / "lasting").exists() and arguments[0] != "check":
            command[len(PAREDOWN) + 1 : len(PAREDOWN) + 1] = ["--allow-write", self.lasting("")]
        if os.name == "nt" and arguments[0] != "check":
            command.insert(len(PAREDOWN) + 1, "--no-write-guard")
        return subprocess.Popen(command, cwd=self.root / cwd, env=self.env, **pipes)

    def run(self, *arguments, cwd=".", out=None):
        process = self.start(*arguments, cwd=cwd)
        output, log = process.communicate(timeout=self.timeout)
        assert b"Traceback" not in log, log.decode()
        paths = (path for path in self.root.rglob("*") if ".git" not in path.parts)
        if next(islice(paths, _MANY_FILES, None), None):
            eventually(lambda: not self.leftovers())  # such copies go after the answer
        assert self.leftovers() == []
        return Run(process.returncode, output, log.decode(), out)

    def minimize(self, target, *options, cwd="."):
        out = self.home / f"out-{len(list(self.home.glob('out-*')))}"
        return self.run("test", target, "--out", out, *options, cwd=cwd, out=out)

    def leftovers(self):
        """Copies and processes that a job should have taken with it."""
        processes = [
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("TMPDIR", "").startswith(f"{self.temp}{os.sep}")
        ]
        return [*self.temp.iterdir(), *processes]

    def fingerprint(self):
        """Every byte and time stamp, those of .git included."""
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def events_of(project, request):
    """What an editor hears of a job."""
    with mock.patch.dict(os.environ, project.env, clear=True):
        return list(JobProcess(request).events())
