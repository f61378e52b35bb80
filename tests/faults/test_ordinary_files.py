"""Files and names as people have them give the result of clean ones, with their bytes kept."""

import json
import os
import sys

import pytest

from paredown.results.checking import problems_of
from paredown.results.folder import ResultFolder
from tests.faults.subjects import IN_FULL
from tests.projects import BUGGY, GOOD, Project

NOT_UTF_8 = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"
TEST = """# coding: utf-8
from calc import double
import unittest

class TestDouble(unittest.TestCase):
    def test_it(self):
        self.assertEqual(double(1), 2)
        self.assertEqual(double(21), 42, "é")
"""
REDUCED = TEST.replace("        self.assertEqual(double(1), 2)\n", "")
SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "mixed line ends": lambda text: text.replace(":\n", ":\r\n").replace("8\n", "8\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.replace("utf-8", "latin-1").encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "all at once": lambda text: SAVED["latin-1"](
        text.replace("    ", "\t").replace("\n", "\r\n")
    ).rstrip(),
}
FOR_CODE = [name for name in SAVED if name != "utf-16"] if IN_FULL else ["all at once"]
FOR_DATA = ["crlf", "bom", "latin-1", "no final newline", "utf-16"] if IN_FULL else ["bom"]


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path, f"my {NOT_UTF_8} 日本")
    project.write({f"docs/{NOT_UTF_8}.txt": "", "docs/a b\nc 'é'.txt": ""})
    return project


def reduce(project, kind, *arguments):
    """Stopped, resumed, checked and replayed, in a folder with an odd name."""
    out, before = project.home / f"résultat {NOT_UTF_8}", project.fingerprint()
    run = project.run(kind, "--out", out, "--timeout", 200, "--max-candidates", 1, *arguments)
    assert run.status == 0, run.log
    run = project.run("resume", out, "--max-candidates", 999, "--json")
    assert run.status == 0, run.log
    report = json.loads(run.output)
    assert (report["status"], report["path"]) == ("minimal", str(out))
    assert problems_of(ResultFolder(out)) == []
    assert project.run("replay", out, "--yes").status == 0
    assert project.fingerprint() == before
    return ResultFolder(out).read()[1]


@pytest.mark.parametrize("form", FOR_CODE)
def test_a_test(project, record_property, form):
    name, saved = "test_é b.py", SAVED[form]
    project.commit({"calc.py": GOOD, name: saved(TEST)}).write({"calc.py": BUGGY})
    (text,) = reduce(project, "test", f"{name}::TestDouble::test_it").values()
    assert text in (saved(REDUCED), saved(REDUCED.replace(', "é"', "")))
    record_property("jobs on ordinary files that were stopped, resumed, checked and replayed", 1)


@pytest.mark.parametrize("form", FOR_DATA)
@pytest.mark.parametrize("kind", ["file", "change", "project"])
def test_data(project, record_property, kind, form):
    name, saved = f"my {NOT_UTF_8}.txt", SAVED[form]
    check = 'tr -d "\\000" < "$1" | grep -aq "pear" || exit 0; echo "error: $1"; exit 1\n'
    project.commit({"check.sh": check, name: saved("figé\nkiwi\nlime\n")})
    project.write({name: saved("date\nfigé\nkiwi\npear\nlime\n")})
    own = {"file": [name], "project": ["--keep", "check.sh"]}.get(kind, [])
    files = reduce(project, kind, *own, "--", "sh", "check.sh", name)
    if form == "utf-16" and kind != "file":
        assert files[name] == (project.root / name).read_bytes()
    elif kind == "change":
        assert files == {name: saved("figé\nkiwi\npear\nlime\n")}
    else:
        assert files.keys() - {"check.sh"} == {name}
        line = b"pear\n" if form == "no final newline" else saved("pear\n")
        assert files[name] in (saved("pear"), line)
    record_property("jobs on ordinary files that were stopped, resumed, checked and replayed", 1)


def test_a_message_may_hold_half_a_character(project):
    project.write({"test_it.py": 'def test_it():\n    raise ValueError("a\\ud83d")\n'})
    run = project.minimize("test_it.py", "--max-candidates", "0")
    assert (run.status, run.report["failure"]["type"]) == (0, "ValueError"), run.log
