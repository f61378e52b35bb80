"""A tiny job of each kind, the moments at which to strike it, and what must hold afterwards."""

import os
import time

import psutil

from paredown.results.checking import problems_of
from paredown.results.folder import ResultFolder
from tests.projects import NOISY_TEST, Project, eventually

IN_FULL = os.environ.get("PAREDOWN_FAULTS") == "all"
KINDS = ("test", "file", "change", "project")
CHECK = """
    grep -q apple fruit.txt && grep -q pear fruit.txt || exit 0
    echo "error: mixed fruit"
    exit 1
"""
FRUIT = "fig\nkiwi\napple\nlime\nplum\ndate\npear\nyuzu\n"
COMMAND = ("--", "sh", "check.sh")
_OTHERS = {"docs/a.txt": "a\n", "docs/b.txt": "b\n", "notes.txt": "one\ntwo\n"}
_ARGUMENTS = {
    "test": ("test_calc.py::test_double",),
    "file": ("fruit.txt", *COMMAND),
    "change": COMMAND,
    "project": ("--keep", "check.sh", *COMMAND),
}


class Subject(Project):
    def __init__(self, home, kind, check=CHECK, options=("--timeout", "200")):
        super().__init__(home)
        self.kind, self.options, self.out = kind, options, home / "results" / "out"
        self.out.parent.mkdir(exist_ok=True)
        if kind == "test":
            self.regress({"test_calc.py": NOISY_TEST})
        else:
            self.commit({"check.sh": check, "fruit.txt": "kiwi\nlime\ndate\n"})
            self.write({"fruit.txt": FRUIT, **_OTHERS})
        self.before = self.state()

    def state(self):
        return self.fingerprint(), {path: path.lstat().st_mode for path in self.root.rglob("*")}

    def journal_lines(self):
        try:
            return (self.out / "journal.jsonl").read_bytes().count(b"\n")
        except FileNotFoundError:
            return 0

    def go_on(self):
        """Resume the job if it has begun, and otherwise start it."""
        if self.journal_lines():
            return self.start("resume", self.out)
        return self.start(self.kind, "--out", self.out, *self.options, *_ARGUMENTS[self.kind])

    def finish(self, client=None):
        """The reduced files, and what was said of them."""
        client = client or self.go_on()
        log = client.communicate(timeout=600)[1].decode()
        assert client.returncode == 0, log
        assert self.look_at_the_result() == "valid"
        eventually(lambda: not self.leftovers())
        report, files = ResultFolder(self.out).read()
        return report.status, report.evidence, report.failure.message, report.candidates, files

    def look_at_the_result(self):
        assert self.state() == self.before
        folder = ResultFolder(self.out)
        if (folder.home_of("report.json") / "report.json").exists():
            assert problems_of(folder) == []
            return "valid"
        return "resumable" if self.journal_lines() else "absent"

    def wait_for_a_moment(self, client, chance):
        """Returns the job, or None if it ended first.

        Moments are tied to its progress, so that they are spread alike on a machine of any speed.
        """
        copies, lines = set(os.listdir(self.temp)), self.journal_lines() + chance.randint(1, 6)
        moments = [
            lambda: True,
            lambda: set(os.listdir(self.temp)) - copies,
            lambda: self.journal_lines() >= lines,
            (self.out / ".staged").exists,
        ]
        (has_come,) = chance.choices(moments, weights=[1, 2, 5, 3])
        delay = chance.choice([0, 0.002, 0.03]) * chance.random()
        jobs = eventually(lambda: client.poll() is not None or _children(client))
        while client.poll() is None and not has_come():
            time.sleep(0.002)
        time.sleep(delay)
        return jobs[0] if client.poll() is None and is_alive(jobs[0]) else None


def _children(client):
    try:
        return psutil.Process(client.pid).children()
    except psutil.NoSuchProcess:
        return []


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
