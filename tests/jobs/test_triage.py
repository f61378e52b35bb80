import json
import signal
import subprocess
import sys

import pytest

from tests.projects import eventually

SECRET = "c0rrect-horse-battery"
GOOD = """
    def price(n):
        return n * 3


    def has(n):
        return n > 0


    def lacks(n):
        return n < 0


    def tax(n):
        return {"home": 1}[n]
"""
BUGGY = GOOD.replace("* 3", "* 4").replace("> 0", "> 99").replace("< 0", "< -99")
HEAD = "import os, unittest\nfrom shop import *\n\ndef check(ok):\n    assert ok\n\n"


def cases(head=HEAD, **bodies):
    methods = (f"    def test_{name}(self):\n        {body}\n" for name, body in bodies.items())
    return f"{head}class T(unittest.TestCase):\n{''.join(methods)}".encode()


def triage(project, *arguments):
    out = project.home / f"out-{len(list(project.home.glob('out-*')))}"
    return project.run("triage", "--out", out, *arguments, out=out)


def causes(run):
    """The tests of each, by their last names, with its verdict and its lines or earlier tests."""
    return {
        " ".join(sorted(test.rpartition("::test_")[2] for test in cause["tests"])): (
            cause["verdict"],
            *(f"{change['path']}:{change['line']}" for change in cause["changes"]),
            *cause["after"],
        )
        for cause in run.report["causes"]
    }


@pytest.fixture
def shop(project):
    """unittest's runs cost a fraction of pytest's."""
    return project.write({"paredown.toml": 'runner = "unittest"', ".gitignore": "__pycache__"})


def test_it_groups_by_cause_and_not_by_message(shop):
    tests = cases(
        one="assert price(1) == 3, os.environ['TOKEN']",
        two="self.assertEqual(price(2), 6, 'two of them' + ' cost six')",
        raises="assert ['a', 'b', 'c', 'd'][price(1)] == 'd', 'an IndexError'",
        has="check(has(1))",
        lacks="check(lacks(-1))",
        either="check(has(1) and lacks(-1))",
        abroad="tax('abroad')",
        at_sea="tax('at sea')",
        fine="check(True)",
    )
    shop.commit({"shop.py": GOOD, "test_shop.py": tests})
    shop.commit({"shop.py": GOOD.replace("* 3", "* 4")})
    shop.write({"shop.py": BUGGY + "\n\n    def dozen():\n        return price(12)\n"})
    new = cases("import unittest\nfrom shop import dozen\n", new="assert dozen() == 36, 'x' * 50")
    shop.write({"test_new.py": new}).env["TOKEN"] = SECRET
    before = shop.fingerprint()

    run = triage(shop)
    assert (run.status, run.report["kind"], run.report["status"]) == (0, "triage", "minimal")
    assert causes(run) == {
        "new one raises two": ("regression", "shop.py:2"),
        "either has": ("regression", "shop.py:6"),
        "lacks": ("regression", "shop.py:10"),
        "abroad at_sea": ("pre-existing",),
    }
    by_size = run.report["causes"]
    assert [(len(c["tests"]), c["guess"]) for c in by_size] == [
        *((4, False), (2, False), (2, True), (1, False))
    ]
    assert by_size[0]["changes"][0]["commit"]["subject"] == "Change"
    assert "not enough for test_shop.py::T::test_either" in by_size[1]["explanation"]
    assert run.report["runs"] <= 30 * len(by_size)
    for cause in by_size:
        result = json.loads((run.out / cause["result"] / "report.json").read_text())
        assert (result["test"], cause["text"].count("def test_")) == (cause["tests"][0], 1)

    assert "    4  regression    shop.py:2 " in run.output.decode()
    assert "| 4 | regression | `shop.py:2` |" in (run.out / "report.md").read_text()
    assert shop.fingerprint() == before
    files = (file for file in run.out.rglob("*") if file.is_file())
    assert not any(SECRET.encode() in file.read_bytes() for file in files)

    assert shop.run("check", run.out).status == 0
    assert shop.run("replay", run.out).status == 2
    assert shop.run("replay", run.out, "--yes").status == 0
    (run.out / by_size[0]["result"] / "files/test_shop.py").write_text("")
    assert b"files/test_shop.py has changed" in shop.run("check", run.out).output


@pytest.mark.heavy
def test_a_test_that_takes_two_changes_to_fail_does_not_join_them(shop):
    tests = cases(
        both="check(has(1) or lacks(-1))",
        has="self.assertTrue(has(1), 'a longer test, and so a later choice')",
        lacks="self.assertTrue(lacks(-1), 'a longer test, and so a later choice')",
    )
    run = triage(shop.commit({"shop.py": GOOD, "test_shop.py": tests}).write({"shop.py": BUGGY}))
    assert sorted(causes(run).values()) == [
        ("regression", "shop.py:10"),
        ("regression", "shop.py:6"),
    ]


@pytest.mark.heavy
def test_lines_that_cannot_be_undone_without_their_neighbours_still_make_one_cause(shop):
    good = "def f(n):\n    m = n\n    n += m\n    return n\n\n\ndef g():\n    return 1\n"
    tests = cases(a="assert f(1) == 2", b="self.assertEqual(f(2), 4)", c="assert g() == 1")
    shop.commit({"shop.py": good, "test_shop.py": tests})
    run = triage(shop.write({"shop.py": "def f(n):\n    return n\n\n\ndef g():\n    return 2\n"}))
    assert causes(run) == {"a b": ("regression", "shop.py:2"), "c": ("regression", "shop.py:6")}
    assert "not enough" not in run.report["causes"][0]["explanation"]


def test_files_that_cannot_be_imported_are_one_cause_and_a_stopped_job_goes_on(shop):
    tests = cases("import unittest\nfrom shop import price\n", it="price(1)")
    shop.commit({"shop.py": GOOD, "test_a.py": tests, "test_b.py": tests})
    shop.write({"shop.py": BUGGY.replace("price", "cost")})
    stopped = triage(shop, "--max-candidates", "0")
    assert (stopped.status, stopped.report["unexplained"]) == (3, ["test_a.py", "test_b.py"])
    assert shop.run("check", stopped.out).status == 0

    run = shop.run("resume", stopped.out, "--max-candidates", "99", "--events", out=stopped.out)
    assert causes(run) == {"test_a.py test_b.py": ("regression", "shop.py:1")}
    events = map(json.loads, run.output.splitlines())
    streamed = [event["cause"]["result"] for event in events if event["event"] == "cause"]
    assert streamed == [None, run.report["causes"][0]["result"]] != [None, None]


def test_order_and_chance_without_git(shop):
    toss = f"""
        STATE = []


        def toss():
            with open({str(shop.lasting("tosses"))!r}, "a") as file:
                file.write("x")
                return file.tell() % 2 == 0
    """
    first = cases(a="pass", fails="STATE.append(1); 1 / 0", z="pass")
    victims = cases(v1="assert not STATE", v2="self.assertEqual(STATE, [])", luck="assert toss()")
    run = triage(shop.write({"shop.py": toss, "test_a.py": first, "test_b.py": victims}))
    assert causes(run) == {
        "v1 v2": ("order", "test_a.py::T::test_fails"),
        "fails": ("pre-existing",),
        "luck": ("flaky",),
    }


@pytest.mark.parametrize(
    "source", ["--junit=report.xml", pytest.param("--last-failed", marks=pytest.mark.heavy)]
)
def test_it_starts_from_what_the_runner_wrote(project, source):
    tests = """
        import pytest
        STATE = []
        def test_sets(): STATE.append(1)
        @pytest.mark.parametrize("n", [1, 2])
        def test_row(n): assert n == 1 or not STATE
        def test_mended(): assert False
        def test_unrun(): assert False
    """
    project.write({"test_it.py": tests})
    pytest_command = [sys.executable, "-m", "pytest", "--junitxml=report.xml", "-k", "not unrun"]
    subprocess.run(pytest_command, cwd=project.root, env=project.env, capture_output=True)
    if source == "--last-failed":
        (project.root / "report.xml").unlink()
    run = triage(project.write({"test_it.py": tests.replace("assert False", "pass", 1)}), source)
    assert causes(run) == {"row[2]": ("order", "test_it.py::test_sets")}
    assert "not failing here: test_it.py::test_mended." in run.log
    assert "def test_sets" in run.report["causes"][0]["text"]


def test_refusals(shop):
    assert "has no tests" in triage(shop).log
    shop.write({"shop.py": GOOD, "test_shop.py": cases(a="pass", b="pass"), "junk.xml": "<a"})
    green = triage(shop)
    assert (green.status, green.out.exists()) == (1, False)
    assert "All 2 tests pass" in green.log
    for arguments, said in {
        ("triage", "lost"): "lost does not exist",
        ("triage", "--junit", "junk.xml"): "has no test cases",
        ("triage", "--last-failed"): "No runner has left its results",
        ("test",): "`paredown triage`",
        ("test", "."): "`paredown triage .`",
        ("test", "a.py", "b.py"): "`paredown triage a.py b.py`",
    }.items():
        run = shop.run(*arguments)
        assert (run.status, said in run.log) == (2, True), run.log


@pytest.mark.heavy
def test_ctrl_c_keeps_the_causes_so_far(shop):
    tests = cases(price="assert price(1) == 3", has="check(has(1))", lacks="check(lacks(-1))")
    shop.commit({"shop.py": GOOD, "test_shop.py": tests}).write({"shop.py": BUGGY})
    client = shop.start("triage", "--out", out := shop.home / "out")
    eventually(lambda: any(b"Found" in line for line in client.stderr))
    client.send_signal(signal.SIGINT)
    assert (b"regression" in client.communicate()[0], client.returncode) == (True, 130)
    run = shop.run("resume", out, out=out)
    assert sorted(causes(run)) == ["has", "lacks", "price"]
    assert shop.run("check", out).status == 0


@pytest.mark.heavy
def test_the_runs_grow_with_the_causes_and_are_all_counted(project):
    counting = f"""
        def pytest_collection_finish():
            with open({str(project.lasting("runs"))!r}, "a") as file:
                file.write("x")
    """
    code = "".join(f"def f{n}(x):\n    return x + {n}\n\n\n" for n in range(5))
    project.commit({"conftest.py": counting, "shop.py": code})
    project.write({"shop.py": code.replace("x +", "100 * x +")})
    counts = []
    for times in (1, 10):
        for n, size in enumerate((25, 9, 5, 3, 1)):
            tests = (
                f"def test_{x}():\n    assert f{n}({x}) == {x + n}\n"
                for x in range(1, size * times + 1)
            )
            project.write({f"test_{n}.py": f"from shop import f{n}\n{''.join(tests)}"})
        project.lasting("runs").write_text("")
        report = triage(project).report
        assert [len(cause["tests"]) // times for cause in report["causes"]] == [25, 9, 5, 3, 1]
        assert len(project.lasting("runs").read_text()) <= report["runs"]
        counts.append(report["runs"])
    assert counts[0] <= 150
    assert counts[1] <= 2 * counts[0]
