"""`paredown change`, on real repositories."""

import subprocess
import sys

import pytest

from tests.projects import BUGGY, GOOD, NOISY_TEST
from tests.toolchains import need

TARGET = "test_calc.py::test_double"


def change(project, *arguments):
    out = project.home / "out"
    return project.run("change", "--out", out, *arguments, out=out)


def edited(run):
    assert run.status == 0, run.log
    lines = (run.out / "change.patch").read_text().splitlines()
    return [
        line for line in lines if line.startswith(("+", "-")) and line[:3] not in ("+++", "---")
    ]


def places(run):
    return [(c["path"], c["kind"], c["line"], c["end_line"]) for c in run.report["changes"]]


def test_one_line_among_renames_and_a_refactoring(project):
    maths = "def scale(n, by):\n    by = int(by)\n    check(by)\n    return n // by\n\n\n"
    checks = "def check(by):\n    assert by >= 0\n"
    project.commit(
        {
            "calc.py": "from maths import scale\n\n\ndef double(n):\n    return scale(n * 4, 2)\n",
            "maths.py": maths + checks,
            "notes.txt": "old\n",
            "test_calc.py": NOISY_TEST,
        }
    )
    for path in "maths.py", "notes.txt":
        (project.root / path).unlink()
    broken = maths.replace("scale", "divide").replace("int(by)", "int(by) - 2")
    project.write(
        {
            "calc.py": "from sums import divide\n\n\ndef double(n):\n    return divide(n * 4, 2)\n",
            "sums.py": f'"""Sums."""\n\n\n{broken}{checks}',
            "logo.bin": b"\0\1",
        }
    )
    before = project.fingerprint()
    run = change(project, TARGET)

    assert edited(run) == ["-    by = int(by)", "+    by = int(by) - 2"]
    assert places(run) == [("sums.py", "changed", 5, 5)]
    assert run.output == (run.out / "change.patch").read_bytes()
    assert (run.report["status"], run.report["evidence"]) == ("minimal", "baseline")
    assert run.report["failure"]["raised_in"] == "sums.py:7 in divide"
    assert "+    by = int(by) - 2" in (run.out / "report.md").read_text()
    assert project.fingerprint() == before

    assert project.run("check", run.out).status == 0
    assert project.run("replay", run.out, "--yes").status == 0

    project.git("stash", "--include-untracked")
    project.git("apply", str(run.out / "change.patch"))
    plain = subprocess.run(
        [sys.executable, "-c", "import calc; calc.double(1)"], cwd=project.root, capture_output=True
    )
    assert b"ZeroDivisionError" in plain.stderr


def test_one_line_of_a_hunk_that_other_hunks_need(project):
    table = "RATES = {{\n    'a': 1,\n    'double': {},\n    'b': 3,\n}}\n"
    code = "from rates import {0}\n\n\ndef double(n):\n    return n * {0}['double']\n"
    files = {"rates.py": table.format(2), "calc.py": code.format("RATES")}
    project.commit({**files, "test_calc.py": NOISY_TEST})
    reformatted = table.format(3).replace("    ", "  ").replace("RATES", "FACTORS")
    project.write({"rates.py": reformatted, "calc.py": code.format("FACTORS")})
    run = change(project, TARGET)
    assert edited(run) == ["-    'double': 2,", "+  'double': 3,"]
    assert run.report["candidates"] <= 20
    assert run.report["changes"][0]["commit"] is None


def test_two_committed_lines_that_fail_only_together(project):
    code = "from limits import LIMIT\n\n\ndef double(n):\n    return {}\n"
    files = {"calc.py": code.format("n * 2"), "limits.py": "LIMIT = 99\nNAME = 'a'\n"}
    project.commit({**files, "test_calc.py": NOISY_TEST})
    project.commit({"calc.py": code.format("min(n * 2, LIMIT)")})
    project.commit({"limits.py": "LIMIT = 9\nNAME = 'b'\n"})
    run = change(project, TARGET, "--baseline", "HEAD~2")
    assert places(run) == [("calc.py", "changed", 5, 5), ("limits.py", "changed", 1, 1)]


def test_a_command_and_a_mode_change(project):
    project.write({"tool": "#!/bin/sh\necho ok\n", "build.sh": "test -x tool\n", "a.txt": "a\n"})
    (project.root / "tool").chmod(0o755)
    project.commit({}).write({"tool": "#!/bin/sh\necho fine\n", "a.txt": "b\n"})
    (project.root / "tool").chmod(0o644)
    run = change(project, "--", "sh", "build.sh")
    assert run.output == b"diff --git a/tool b/tool\nold mode 100755\nnew mode 100644\n", run.log
    assert places(run) == [("tool", "mode changed", 1, 1)]


def test_a_deleted_file_and_a_link(project):
    project.write({"a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n"})
    (project.root / "now").symlink_to("a.txt")
    project.commit({})
    for path in "now", "b.txt", "c.txt":
        (project.root / path).unlink()
    (project.root / "now").symlink_to("b.txt")
    run = change(project, "--", "cat", "now")
    assert places(run) == [("b.txt", "file deleted", 1, 1), ("now", "file replaced", 1, 1)]
    assert project.run("replay", run.out, "--yes").status == 0


def test_a_file_that_became_a_folder(project):
    project.commit({"conf": "a\n", "data/x": "b\n"})
    project.git("rm", "-rq", ".")
    project.write({"conf/y": "1\n", "data": "2\n"})
    run = change(project, "--", "test", "-f", "conf")
    assert places(run) == [("conf", "file deleted", 1, 1)]


@pytest.mark.heavy
def test_tests_in_the_file_of_the_code_are_no_part_of_the_patch(project):
    need("cargo")
    code = "pub fn double(n: i32) -> i32 {{\n    n * {}\n}}\n\n#[cfg(test)]\nmod tests {{\n{}}}\n"
    test = "    #[test]\n    fn doubles() {\n        assert_eq!(super::double(21), 42);\n    }\n"
    manifest = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
    project.commit({"Cargo.toml": manifest, "src/lib.rs": code.format(2, "    // None yet.\n")})
    project.write({"src/lib.rs": "//! Sums.\n" + code.format(3, test)})
    run = change(project, "src/lib.rs::tests::doubles")
    assert edited(run) == ["-    n * 2", "+    n * 3"]
    assert places(run) == [("src/lib.rs", "changed", 3, 3)]
    project.git("stash")
    project.git("apply", str(run.out / "change.patch"))


def test_an_unsaved_buffer_is_part_of_the_change(project, monkeypatch):
    from paredown.jobs.client import JobProcess
    from paredown.jobs.requests import FindChange

    project.commit({"calc.py": GOOD, "test_calc.py": NOISY_TEST})
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    buffers = {str(project.root / "calc.py"): f"# Doubles.\n{BUGGY}"}
    request = FindChange(directory=str(project.root), file="test_calc.py", buffers=buffers)
    *_, ending = JobProcess(request).events()
    assert [(c.path, c.line) for c in ending.report.changes] == [("calc.py", 3)]


@pytest.mark.parametrize(
    ("files", "options", "status", "words"),
    [
        ({"calc.py": BUGGY}, (), 1, "passes on none of the recent commits"),
        ({"calc.py": GOOD}, ("--baseline", "none"), 2, "Give --baseline a commit"),
        (None, (), 2, "not in a git repository"),
    ],
)
def test_it_needs_a_baseline(project, files, options, status, words):
    if files:
        project.commit(files)
    project.write({"calc.py": f"# New.\n{BUGGY}", "test_calc.py": NOISY_TEST})
    run = change(project, TARGET, *options)
    assert (run.status, run.out.exists()) == (status, False)
    assert words in run.log


def test_hunks_that_only_alter_the_wrong_value_are_undone(project):
    code = "def double(n):\n    cents = n * {0}\n    total = cents\n    total *= 2\n{1}"
    code += "    assert total\n    return total // {0}\n"
    project.commit({"calc.py": code.format(10, ""), "test_calc.py": NOISY_TEST})
    project.write({"calc.py": code.format(100, "    total -= 50 * (n > 9)\n")})
    run = change(project, TARGET)
    assert edited(run) == ["+    total -= 50 * (n > 9)"]
    assert run.report["failure"]["message"].startswith("assert 37 == 42")
    assert project.run("replay", run.out, "--yes").status == 0


def test_a_statement_stays_whole(project):
    project.commit({"calc.py": GOOD, "test_calc.py": NOISY_TEST})
    lines = ["    n = min(", "        n,", "        99,", "        9,", "    )"]
    added = "\n".join(["    unused = 1", *lines, "    return"])
    project.write({"calc.py": GOOD.replace("    return", added)})
    assert edited(change(project, TARGET)) == [f"+{line}" for line in lines]


@pytest.mark.parametrize(
    "broken",
    [pytest.param("    n += 1\n    n += 1\n", marks=pytest.mark.heavy), "    n -= 2\n", ""],
)
def test_the_commit_is_named(project, broken):
    code = "def double(n):\n{}    return n * 2 - 2\n"
    project.commit({"calc.py": code.format("    n += 1\n"), "test_calc.py": NOISY_TEST})
    project.write({"calc.py": code.format(broken)})
    project.git("commit", "--all", "--message=Tidy up")
    culprit = project.git("rev-parse", "HEAD")
    project.commit({"calc.py": "# Sums.\n" + code.format(broken)})
    project.write({"calc.py": "# More.\n# Sums.\n" + code.format(broken)})
    run = change(project, TARGET)
    [only] = run.report["changes"]
    assert only["commit"] == {"id": culprit, "author": "Test", "subject": "Tidy up"}
    assert f'{culprit[:7]}, by Test: "Tidy up"' in run.log
