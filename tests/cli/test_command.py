"""The contract of `paredown test`: what it prints, what it writes and how it exits."""

import hashlib
import json
import os
import pty
import subprocess
import sys
from itertools import pairwise

import pytest

import paredown
from tests.projects import BUGGY, GOOD, NOISY_TEST, PAREDOWN, REDUCED_TEST, text

TARGET = "test_calc.py::test_double"


@pytest.fixture
def broken(project):
    return project.regress({"test_calc.py": NOISY_TEST})


def test_it_prints_the_reduced_file_and_touches_nothing(broken):
    before = broken.fingerprint()
    run = broken.run("test", TARGET)
    assert (run.status, run.output.decode()) == (0, text(REDUCED_TEST))
    assert broken.fingerprint() == before
    assert "\x1b" not in run.log
    assert "13 -> 5 lines" in run.log

    (folder,) = (broken.home / "state/paredown/results").iterdir()
    report = json.loads((folder / "report.json").read_text())
    assert str(folder) in run.log
    assert (folder / "files/test_calc.py").read_bytes() == run.output
    assert (folder / "original/test_calc.py").read_text() == text(NOISY_TEST)
    assert (report["schema"], report["status"], report["evidence"]) == (1, "minimal", "baseline")
    assert report["baseline"] == broken.git("rev-parse", "HEAD")
    assert (report["failure"]["type"], report["failure"]["message"]) == (
        "AssertionError",
        "assert 0 == 42",
    )
    assert report["files"][0]["sha256"] == hashlib.sha256(run.output).hexdigest()
    assert (report["files"][0]["bytes_before"], report["files"][0]["bytes_after"]) == (
        len(text(NOISY_TEST)),
        len(run.output),
    )
    assert 0 < report["candidates"] < report["runs"]
    assert report["warm"]
    assert text(REDUCED_TEST) in (folder / "report.md").read_text()
    assert {n["line"]: n["without"] for n in report["needed"]}[1] == "`double` would be undefined"


@pytest.mark.parametrize(
    "target", ["test_calc.py", "test_calc.py:11", "./test_calc.py::test_double"]
)
def test_targets(broken, target):
    run = broken.minimize(target, "--json")
    assert run.text == text(REDUCED_TEST)
    assert json.loads(run.output) == run.report


def test_events(broken):
    run = broken.minimize(TARGET, "--events")
    events = [json.loads(line) for line in run.output.splitlines()]
    assert (events[0]["event"], events[-1]["event"]) == ("started", "finished")
    assert events[-1]["report"] == run.report
    assert "progress" in {event["event"] for event in events}
    sizes = [event["bytes"] for event in events if event["event"] in ("started", "improved")]
    assert all(before > after for before, after in pairwise(sizes))
    assert sizes[-1] == len(text(REDUCED_TEST))


def test_progress_is_live_on_a_terminal(broken):
    ours, theirs = pty.openpty()
    command, env = [*PAREDOWN, "test", TARGET], broken.env | {"TERM": "xterm"}
    process = subprocess.Popen(
        command, cwd=broken.root, env=env, stdout=subprocess.PIPE, stderr=theirs
    )
    os.close(theirs)
    drawn = b""
    with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError):
        while True:
            drawn += terminal.read(4096)
    assert process.communicate()[0].decode() == text(REDUCED_TEST)
    assert b"\r\x1b[2K" in drawn
    assert b"running the test" in drawn


@pytest.mark.parametrize("budget", [("--max-candidates", "0"), ("--max-seconds", "0.001")])
def test_a_spent_budget_gives_the_best_so_far_confirmed(broken, budget):
    run = broken.minimize(TARGET, *budget)
    assert run.text == text(NOISY_TEST)
    assert (run.report["status"], run.report["candidates"]) == ("stopped", 0)
    assert "No passing version" not in run.report["explanation"]


def test_apply_replace(broken):
    (broken.root / "test_calc.py").chmod(0o755)
    broken.minimize(TARGET, "--apply", "replace")
    assert (broken.root / "test_calc.py").read_text() == text(REDUCED_TEST)
    assert os.access(broken.root / "test_calc.py", os.X_OK)


def test_apply_add_keeps_the_other_tests_and_the_line_ends(project):
    original = text(NOISY_TEST).replace("\n", "\r\n").encode()
    project.regress({"test_calc.py": original}).minimize(TARGET, "--apply", "add")
    added = b"\r\n\r\ndef test_double_minimal():\r\n    assert double(21) == 42\r\n"
    assert (project.root / "test_calc.py").read_bytes() == original + added


def test_apply_add_brings_along_a_helper_that_was_reduced(project):
    source = """
        from calc import double


        def twice(unused, n):
            return double(n)


        def test_double():
            assert twice(None, 20) + twice(None, 1) == 42
    """
    project.regress({"test_calc.py": source}).minimize(TARGET, "--apply", "add")
    assert (project.root / "test_calc.py").read_text() == text(source) + "\n\n" + text("""
        def twice_minimal(n):
            return double(n)


        def test_double_minimal():
            assert twice_minimal(20) + twice_minimal(1) == 42
    """)


def test_apply_leaves_a_file_that_changed_meanwhile(project):
    file = project.root / "test_calc.py"
    meddling = f"open({str(file)!r}, 'a').write('# typed\\n')\n"
    project.regress({"test_calc.py": NOISY_TEST, "conftest.py": meddling})
    run = project.minimize(TARGET, "--apply", "replace", "--allow-write", file)
    assert run.status == 2
    assert "changed meanwhile" in run.log
    assert file.read_text().startswith(text(NOISY_TEST))
    assert run.files == {"test_calc.py": text(REDUCED_TEST)}


@pytest.mark.parametrize(
    "configuration",
    [
        {"paredown.toml": b'\xef\xbb\xbfbaseline = "none"\r\nmax-candidates = 0\r\n'},
        {"pyproject.toml": '[tool.paredown]\nbaseline = "none"\nmax_candidates = 0\n'},
    ],
)
def test_the_configuration_file_yields_to_the_command_line(broken, configuration):
    report = broken.write(configuration).minimize(TARGET, "--max-candidates", "1").report
    assert (report["evidence"], report["candidates"]) == ("failure", 1)


def test_env_reaches_the_test_and_ignored_files_are_not_copied(project):
    source = "import os\n\n\ndef test_it():\n    assert os.environ['A'] == os.path.exists('big')\n"
    project.write({"test_it.py": source, "big/data": "x"})
    run = project.minimize("test_it.py", "--env", "A=b=c", "--ignore", "big")
    assert run.report["failure"]["message"] == "assert 'b=c' == False"


def test_the_python_api(broken, monkeypatch):
    monkeypatch.chdir(broken.root)
    report = paredown.minimize_test(TARGET, out=broken.home / "api", python=sys.executable)
    assert (report.status, report.path) == ("minimal", str(broken.home / "api"))
    with pytest.raises(paredown.ParedownError, match="is not empty"):
        paredown.minimize_test(TARGET, out=broken.home / "api")


MARKED = "import pytest\n\n\n@pytest.mark.{}\ndef test_double():\n    assert 0\n"
REFUSALS = {
    "passes": ({"calc.py": GOOD}, [TARGET], 1, "passes, so there is no failure"),
    "no-such-test": ({}, ["test_calc.py::test_doubel"], 1, "Did you mean test_double?"),
    "no-such-test line": ({}, ["test_calc.py:1"], 2, "not inside a test"),
    "no-such-file": ({}, ["test_gone.py::test_it"], 2, "does not exist"),
    "skipped": ({"test_calc.py": MARKED.format("skip(reason='later')")}, [TARGET], 1, "(later)"),
    "skipped xfail": ({"test_calc.py": MARKED.format("xfail")}, [TARGET], 1, "--runxfail"),
    "cannot-collect": ({"calc.py": "import missing"}, [TARGET], 1, "No module named 'missing'"),
    "cannot-collect conftest": ({"conftest.py": "def"}, [TARGET], 1, 'File "conftest.py"'),
    "did-not-run": (
        {"calc.py": "from os import _exit\ndouble = lambda n: _exit(0)"},
        [TARGET],
        1,
        "exited early",
    ),
    "killed": (
        {"calc.py": "def double(n):\n  while 1: pass"},
        [TARGET, "--timeout", "2"],
        1,
        "--hang",
    ),
    "no-match": ({}, [TARGET, "--match", "KeyError"], 1, "assert 0 == 42"),
    "gate-cannot-say-no": ({"conftest.py": "1 / 0"}, [TARGET, "--match", "Zero"], 1, "emptied"),
    "out-not-empty": ({}, [TARGET, "--out", "."], 2, "is not empty"),
    "no-interpreter": ({}, [TARGET, "--python", "./nowhere"], 2, "not a Python interpreter"),
    "no-interpreter program": ({}, [TARGET, "--python", "/bin/ls"], 2, "not a Python interpreter"),
    "cannot-collect exit": (
        {"conftest.py": "import pytest\ndef pytest_collection_modifyitems(): pytest.exit('no DB')"},
        [TARGET],
        1,
        "no DB",
    ),
    "bad-baseline": ({}, [TARGET, "--baseline", "v9"], 2, "neither a commit nor a folder"),
    "bad-option": ({}, [TARGET, "--jobs", "0"], 2, "`jobs`"),
    "bad-option regex": ({}, [TARGET, "--match", "("], 2, "not a regular expression"),
    "bad-option typo": ({"paredown.toml": "job = 2"}, [TARGET], 2, "Did you mean `jobs`?"),
    "bad-option apply": ({"paredown.toml": "apply = 'add'"}, [TARGET], 2, "may not decide"),
    "bad-config": ({"paredown.toml": "jobs ="}, [TARGET], 2, "not valid TOML"),
    "usage": ({}, [TARGET, "--fast"], 2, "--fast"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusals(project, name):
    files, arguments, status, words = REFUSALS[name]
    project.write({"calc.py": BUGGY, "test_calc.py": NOISY_TEST, **files})
    run = project.run("test", *arguments, "--json")
    error = json.loads(run.output)["error"]
    assert (run.status, error["code"]) == (status, name.split()[0]), run.log
    assert words in error["message"]
    assert error["message"] in run.log
    assert not any(project.home.glob("state/paredown/results/*"))


def test_a_missing_pytest_is_named(broken):
    subprocess.run(
        [sys.executable, "-m", "venv", "--without-pip", broken.home / "bare"], check=True
    )
    run = broken.minimize(TARGET, "--python", broken.home / "bare")
    assert run.status == 2
    assert f"pytest is not installed for {broken.home}/bare/bin/python" in run.log


def test_a_message_cannot_steer_the_terminal_or_break_out_of_the_report(project):
    project.write({"test_it.py": 'def test_it():\n    raise ValueError("\\x1b[2J[b]```<i>")\n'})
    run = project.minimize("test_it.py")
    assert "\\x1b[2J[b]```<i>" in run.log
    assert "````text\nValueError: \x1b[2J[b]```<i>\n````" in (run.out / "report.md").read_text()
