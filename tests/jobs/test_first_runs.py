"""The failure that is reduced is the one that the user's own command shows."""

import shlex

import pytest

from tests.projects import text
from tests.runners.sessions import runner_for

OPTION = "def pytest_addoption(parser):\n    parser.addoption('--size', type=int, default=1)\n"
SIZED = """
    from calc import double


    def test_it(request):
        n = request.config.getoption("size")
        assert double(n) == n * 2
"""


def test_runner_args_reach_every_run_the_report_and_a_replay(project):
    project.regress({"conftest.py": OPTION, "test_it.py": SIZED})
    run = project.minimize("test_it.py", "--runner-arg", "--size=21", "--max-candidates", "0")
    assert (run.text, run.report["runner_args"]) == (text(SIZED), ["--size=21"])
    assert run.report["command"][-2:] == ["--size=21", "test_it.py::test_it"]
    assert project.run("replay", run.out, "--yes").status == 0
    assert project.run("replay", run.out, "--yes", "--runner-arg=--size=2").status != 0


def first_runs(project, target, *options):
    return project.minimize(target, "--max-candidates", "0", *options)


def test_what_is_above_the_root_can_be_read_but_not_changed(project):
    (limits := project.home / "limits.txt").write_text("10")
    source = """
        from pathlib import Path


        def test_it():
            limits = Path(__file__).parents[1] / "limits.txt"
            before = limits.read_text()
            assert before == "20"
    """
    project.write({"test_it.py": source})
    assert first_runs(project, "test_it.py").report["failure"]["message"] == "assert '10' == '20'"
    unguarded = first_runs(project, "test_it.py", "--no-write-guard")
    assert (unguarded.status, "for want of ../limits.txt" in unguarded.log) == (2, True)
    project.write({"test_it.py": source.replace("read_text()", "write_text('5')")})
    first_runs(project, "test_it.py")
    assert limits.read_text() == "10"


def test_an_export_that_needs_what_is_above_the_root_says_so(project):
    (project.home / "limit").write_text("exit 3")
    project.commit({"a.sh": ". ../limit\n"})
    options = ("--out", project.home / "out", "--max-candidates", "0")
    assert "needs files above" in project.run("project", *options, "--", "sh", "a.sh").log


def test_a_failure_for_want_of_an_ignored_file_is_refused(project):
    project.write({"data/a.txt": "", "test_it.py": "def test_it():\n    open('data/a.txt')\n"})
    run = first_runs(project, "test_it.py", "--ignore", "data/")
    assert (run.status, "--ignore does not name data" in run.log) == (2, True)


@pytest.mark.parametrize(
    "in_a_fork", ["raise OSError", pytest.param("time.sleep(600)", marks=pytest.mark.heavy)]
)
def test_a_worker_that_fails_in_its_own_way_is_not_used(project, in_a_fork):
    source = f"""
        import os, time
        from conftest import STARTED_AS

        def test_it():
            if os.getpid() != STARTED_AS:
                {in_a_fork}
            assert 1 == 2
    """
    project.write({"conftest.py": "import os\nSTARTED_AS = os.getpid()\n", "test_it.py": source})
    report = first_runs(project, "test_it.py").report
    assert (report["failure"]["message"], report["warm"]) == ("assert 1 == 2", False)


def test_a_test_that_needs_an_earlier_one_keeps_the_failure_that_its_file_shows(project):
    source = """
        from calc import double

        made = {}

        def test_make():
            made["n"] = 21

        def test_use():
            assert double(made["n"]) == 42
    """
    project.regress({"test_it.py": source})
    report = first_runs(project, "test_it.py::test_use").report
    assert (report["failure"]["message"], report["after"]) == (
        "assert 0 == 42",
        ["test_it.py::test_make"],
    )
    run = first_runs(project, "test_it.py::test_use", "--baseline", "none")
    assert "fails in another way: AssertionError: assert 0 == 42" in run.log


@pytest.mark.heavy
def test_a_file_that_loads_only_alone_is_traced_to_its_cause(project):
    fine = "def test_it():\n    pass\n"
    files = dict.fromkeys(("test_a.py", "test_c.py"), fine) | {
        "test_b.py": f"import sys\nsys.modules['ledger'] = sys\n{fine}",
        "test_d.py": f"from ledger import record\n{fine}",
    }
    run = first_runs(project.write({"ledger.py": "record = 1\n", **files}), "test_d.py::test_it")
    assert "cannot be loaded after test_b.py:\n  ImportError: cannot import name" in run.log
    assert project.run(*shlex.split(run.log.rpartition("run: paredown")[2])).status == 0


@pytest.mark.heavy
def test_a_polluter_that_acts_only_now_and_then_is_found(project):
    polluter = f"""
        import os

        def test_fill():
            with open({str(project.lasting("runs"))!r}, "a") as runs:
                runs.write("x")
                os.environ["FILLED"] = "" if runs.tell() % 3 else "yes"
    """
    victim = "import os\n\ndef test_read():\n    assert not os.getenv('FILLED')\n"
    project.write({"test_a.py": polluter, "test_b.py": victim})
    run = first_runs(project, "test_b.py::test_read", "--runs", "9")
    assert "test_a.py::test_fill" in run.report["after"]


def test_a_run_that_ends_early_is_not_said_to_pass(project):
    source = "import os\n\ndef test_a():\n    pass\n\ndef test_b():\n    os._exit(0)\n"
    with runner_for(project.write({"test_it.py": source}), "test_it.py", cold=True) as runner:
        assert runner.adapter.refusal(runner.run(), runner.plan()).code == "did-not-run"


def test_a_test_that_is_collected_under_another_name_is_found_by_the_worker_too(project):
    conftest = """
        import pytest

        def pytest_pycollect_makeitem(collector, name, obj):
            if name == "check":
                return pytest.Function.from_parent(collector, name="renamed", callobj=obj)
    """
    project.write({"conftest.py": conftest, "test_it.py": "def check():\n    assert 1 == 2\n"})
    report = first_runs(project, "test_it.py::renamed").report
    assert (report["failure"]["message"], report["warm"]) == ("assert 1 == 2", True)
