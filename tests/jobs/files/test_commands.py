import shutil
import subprocess
import sys

import pytest

from tests.projects import PAREDOWN, REPOSITORY

PYTHON = (sys.executable, "-S")
LINES = "one\ntwo\nboom\nthree\n"
CRASH = ("sh", "-c", "if grep -q boom {}; then echo 'error: it broke' >&2; exit 3; fi")


def reduce(project, *arguments, cwd="."):
    out = project.home / f"out-{len(list(project.home.glob('out-*')))}"
    return project.run("file", "--out", out, *arguments, cwd=cwd, out=out)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is a cap on memory enforced")
def test_an_input_whose_tree_would_not_fit_in_memory_is_refused(project):
    project.write({"a.json": b"[%b0]" % (b"[]," * 10**6)})
    capped = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh"]
    command = [*capped, *PAREDOWN, "file", "a.json", "--", *CRASH]
    run = subprocess.run(command, cwd=project.root, env=project.env, capture_output=True)
    assert run.returncode == 4 and b"--language text" in run.stderr


def test_a_regression_becomes_a_permanent_check(project):
    shutil.copytree(REPOSITORY / "docs/examples/settings", project.root, dirs_exist_ok=True)
    old = f"'{sys.executable}' -S check.py old_settings.py {{}}"
    arguments = (
        "app.conf",
        "--baseline-command",
        old,
        "--",
        *PYTHON,
        "check.py",
        "settings.py",
        "{}",
    )
    run = reduce(project, *arguments)
    assert (run.output, run.report["evidence"]) == (b"retries=\nretries=3", "baseline")
    assert project.run("check", run.out).status == 0
    assert project.run("replay", run.out, "--yes", "--expect", "pass").status == 3

    shutil.copy(project.root / "old_settings.py", project.root / "settings.py")
    assert project.run("replay", run.out, "--yes", "--expect", "pass").status == 0
    again = reduce(project, *arguments)
    assert again.status == 1 and "succeeds" in again.log


def test_a_syntax_error_stays_the_same_one(project):
    project.write({"in é.json": '{\r\n  "a": [1, 2],\r\n  "b": [3, ?, 4]\r\n}\r\n'})
    project.write({"load.py": "import json, sys\njson.load(open(sys.argv[1]))\n"})
    before = project.fingerprint()
    run = reduce(project, "in é.json", "--", *PYTHON, project.root / "load.py", "{}")
    assert (run.text, run.report["failure"]["type"]) == ("?", "JSONDecodeError")
    assert run.report["command"][-2:] == ["./load.py", "in é.json"]
    assert project.fingerprint() == before


def test_several_files_are_replaced_but_not_the_kept_one(project):
    project.write({"a": LINES, "b": "x\nbang\ny\n", "c": LINES})
    script = "grep -q boom a && grep -q bang b && exit 3; exit 0"
    run = reduce(project, *"abc", "--keep", "c", "--apply", "replace", "--", "sh", "-c", script)
    assert run.output.decode() == f"{run.out}\n"
    assert [(project.root / name).read_text() for name in "abc"] == ["boom", "bang", LINES]
    assert (run.out / "original/a").read_text() == LINES


def test_a_binary_file_from_outside_the_project(project):
    project.commit({"README": ""})
    (file := project.home / "blob").write_bytes(b"\0\1\2\xff\xfe\0\7")
    script = 'od -An -tx1 "$0" | grep -q "ff fe" && kill -SEGV $$; exit 0'
    run = reduce(project, file, "--", "sh", "-c", f"ulimit -c 0; {script}", file)
    assert (run.out / "files/blob").read_bytes() == b"\xff\xfe"
    assert (run.output.decode(), run.report["failure"]["type"]) == (f"{run.out}\n", "SIGSEGV")
    assert "```text\nff fe\n```" in (run.out / "report.md").read_text()


def test_a_c_reduce_script_finds_the_file_in_its_directory(project):
    project.write({"src/in.txt": LINES, "interesting.sh": "#!/bin/sh\ngrep -q boom in.txt\n"})
    (project.root / "interesting.sh").chmod(0o755)
    run = reduce(project, "src/in.txt", "--exit-code", "0", "--", "./interesting.sh")
    assert (run.text, run.report["evidence"]) == ("boom", "match")
    assert "./interesting.sh" in (run.out / "report.md").read_text()


def test_a_killed_run_never_matches(project):
    project.write({"in": LINES})
    script = "grep boom {}; grep -q two {} || kill -KILL $$"
    run = reduce(project, "in", "--match", "bo+m", "--", "sh", "-c", script)
    assert "boom" in run.text and "two" in run.text


def test_an_editable_install_leads_to_the_copy(project):
    project.commit({"lib/rules.py": "a = 1\nb = 1 / 0\n"})
    code = f"import sys; sys.path.append({str(project.root / 'lib')!r}[:]); import rules"
    project.commit({"main.py": code})
    assert reduce(project, "lib/rules.py", "--", sys.executable, "main.py").text.strip() == "1 / 0"


@pytest.mark.heavy
def test_a_hang_is_kept_in_its_function(project):
    program = """
        import sys
        def spin():
            while True: pass
        def wait():
            while True: pass
        text = open(sys.argv[1]).read()
        spin() if "b" in text else wait()
    """
    project.write({"in": "ab", "hang.py": program})
    run = reduce(project, "in", "--hang", "--timeout", "3", "--", *PYTHON, "hang.py", "{}")
    assert (run.text, run.report["failure"]["raised_in"]) == ("b", "hang.py:3 in spin")


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("in", "--", "false"), 1, "still shows with in empty"),
        (("in", "--", "no-such-program", "{}"), 2, "missing or cannot be run"),
        (("in", "--hang", "--timeout", "0.2", "--", "sleep", "60"), 1, "does not show where"),
        (("in", "--timeout", "0.2", "--", "sleep", "60"), 1, "pass --hang"),
        (("in", "--match", "other", "--", *CRASH), 1, "not what --match"),
        (("in", "--apply", "add", "--", *CRASH), 2, "only --apply replace"),
        (("in", "--keep", "in", "--", *CRASH), 1, "kept"),
        (("in",), 2, "Give the failing command"),
        (("gone", "--", *CRASH), 2, "does not exist"),
        (("main.py",), 2, "helper.py is not in the private copy"),
        (
            ("in", "--", *PYTHON, "mian.py", "{}"),
            2,
            "mian.py, which is not found. Did you mean main.py?",
        ),
    ],
)
def test_refusals(project, arguments, status, said):
    project.write({"in": LINES, "main.py": "__import__('hel' + 'per')\n1 / 0\n", "helper.py": ""})
    run = reduce(project, *arguments)
    assert (run.status, said in run.log, run.out.exists()) == (status, True, False), run.log


SHOUTS = ("sh", "-c", "echo careful >&2; sed s/boom/BOOM/ {}; test -s {} || echo")


def test_the_failure_may_be_that_two_outputs_differ(project):
    project.write({"a.txt": LINES})
    run = reduce(
        project, "a.txt", "--outputs-differ", "--baseline-command", "cat {}", "--", *SHOUTS
    )
    assert run.text == "boom"
    assert run.report["failure"]["message"] == "'BOOM' where the baseline command prints 'boom'"
    assert "It also runs: cat a.txt" in project.run("replay", run.out).log
    assert project.run("replay", run.out, "--yes").status == 0


@pytest.mark.parametrize(
    ("other", "status", "words"),
    [
        ("", 2, "needs a --baseline-command"),
        ("false", 1, "the baseline command fails"),
        ("sed s/boom/BOOM/ {}", 1, "prints what the baseline command prints"),
        ("od -N8 /dev/urandom", 1, "something else each time"),
    ],
)
def test_outputs_that_cannot_be_compared(project, other, status, words):
    project.write({"a.txt": LINES})
    run = reduce(project, "a.txt", "--outputs-differ", "--baseline-command", other, "--", *SHOUTS)
    assert run.status == status and words in run.log
