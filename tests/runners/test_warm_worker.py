import contextlib
import socket
import sys
from itertools import chain, repeat

import pytest

from paredown.core.errors import Cancelled
from paredown.core.test_id import TestId
from paredown.jobs.project import Project
from paredown.jobs.requests import Minimize
from paredown.jobs.session import open_session
from tests.projects import BUGGY, NOISY_TEST, REDUCED_TEST, text


@pytest.mark.parametrize("options", [("--cold",), ("--jobs", "3")])
def test_the_result_does_not_depend_on_how_it_is_run(project, options):
    run = project.regress({"test_calc.py": NOISY_TEST}).minimize("test_calc.py", *options)
    assert run.text == text(REDUCED_TEST)
    assert run.report["warm"] == ("--cold" not in options)


def test_the_project_is_imported_only_a_few_times(project):
    counter = project.lasting("imports")
    counting = f"open({str(counter)!r}, 'a').write('x')\nfrom calc import double\n"
    body = "".join(f"    total += {2**n}\n" for n in range(12))
    source = f"from heavy import double\n\n\ndef test_it():\n    total = 0\n{body}"
    source += "    assert double(total) == 8190\n"
    report = (
        project.regress({"heavy.py": counting, "test_it.py": source}).minimize("test_it.py").report
    )
    assert len(counter.read_text()) <= 12 < report["runs"] / 2


def test_it_goes_cold_where_a_preloaded_module_hid_a_lost_import(project):
    source = """
        import calc
        import plugin


        def test_it():
            {}assert calc.HOOKS[0]({}) == 42
    """
    files = {"plugin.py": "import calc\ncalc.HOOKS = [calc.double]\nping = int\n"}
    steps = "".join(
        f"{step}\n            " for step in ("assert 1", "n = 21", "n += plugin.ping()")
    )
    project.regress({**files, "test_it.py": source.format(steps, "n")})
    run = project.minimize("test_it.py")
    assert run.text == text(source.format("", 21))
    assert not run.report["warm"]
    assert "disagrees with a plain run" in run.log


def test_it_goes_cold_where_the_failure_does_not_survive_a_fork(project):
    conftest = "import os\nos.environ['STARTED_AS'] = str(os.getpid())\n"
    source = """
        import os


        def test_it():
            assert (os.environ["STARTED_AS"] == str(os.getpid())) is False
    """
    run = project.write({"conftest.py": conftest, "test_it.py": source}).minimize("test_it.py")
    assert (run.status, run.report["warm"]) == (0, False)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.mark.parametrize(
    ("prepare", "use"),
    [
        (
            "import concurrent.futures as f\nP = f.ThreadPoolExecutor(1)\nP.submit(int).result()",
            "P.submit(int).result()",
        ),
        ("import os, tempfile\nD = tempfile.mkdtemp()", "os.mkdir(D + '/new')"),
        ("import random\nrandom.seed(1)", "assert random.randrange(1000) == 137"),
        ("import socket\nS = socket.create_server(('127.0.0.1', PORT))", "S.getsockname()"),
    ],
    ids=["a thread", "a temporary folder", "a seed", "a port"],
)
def test_what_conftest_sets_up_is_there_for_every_run(project, prepare, use):
    conftest = f"{prepare}\n\n\ndef pytest_runtest_setup():\n    {use}\n".replace(
        "PORT", str(free_port())
    )
    project.regress({"conftest.py": conftest, "test_calc.py": NOISY_TEST})
    run = project.minimize("test_calc.py::test_double", "--keep", "conftest.py")
    assert (run.text, run.report["evidence"], run.report["warm"]) == (
        text(REDUCED_TEST),
        "baseline",
        True,
    )


def test_a_test_that_fails_only_once_is_refused(project):
    flag = repr(str(project.lasting("ran")))
    source = f"import os\ndef test_it():\n    assert os.path.exists({flag}) or os.mkdir({flag})\n"
    run = project.write({"test_it.py": source}).minimize("test_it.py", "--cold")
    assert run.status == 1
    assert "too seldom does so again" in run.log


def test_a_result_that_no_plain_run_confirms_says_so(project):
    counter = project.lasting("runs")
    code = f"""
        import os

        def go():
            with open({str(counter)!r}, "a+") as seen:
                seen.seek(0)
                first = seen.readline() or seen.write(os.getcwd()) and os.getcwd()
            return first != os.getcwd()
    """
    project.write(
        {"app.py": code, "test_it.py": "import app\n\n\ndef test_it():\n    assert app.go()\n"}
    )
    run = project.minimize("test_it.py", "--cold")
    assert (run.status, run.report["status"]) == (3, "unconfirmed")


@pytest.mark.heavy
def test_it_falls_back_to_the_last_version_that_a_plain_run_confirms(project):
    code = f"""
        import os

        def go():
            with open({str(project.lasting("runs"))!r}, "a+") as seen, open("test_it.py") as test:
                seen.seek(0)
                first = seen.readline() or seen.write(os.getcwd()) and os.getcwd()
                return first != os.getcwd() and "needed" not in test.read()
    """
    source = "import app\n\n\ndef test_it():\n    assert 'needed'\n    assert app.go()\n"
    run = project.write({"app.py": code, "test_it.py": source}).minimize("test_it.py", "--cold")
    assert (run.text, run.report["status"]) == (source, "stopped")
    assert "this is an earlier one" in run.log


@pytest.mark.heavy
def test_a_plain_run_has_longer_than_a_warm_one(project):
    code = """
        import os, time

        def go():
            time.sleep(0 if "PAREDOWN_PIPES" in os.environ else 12)
    """
    source = "import app\n\n\ndef test_it():\n    assert app.go()\n"
    report = project.write({"app.py": code, "test_it.py": source}).minimize("test_it.py").report
    assert (report["status"], report["warm"]) == ("minimal", True)


def test_a_run_may_be_cancelled_at_any_moment(project):
    project.write({"calc.py": BUGGY, "test_calc.py": NOISY_TEST})
    options = {"python": sys.executable, "env": ["PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"]}
    real = Project.of(Minimize(file="test_calc.py", directory=str(project.root), options=options))
    with open_session(real, lambda: False) as session:
        plan = session.first_plan(real.version(TestId("test_calc.py", "test_double")))
        for polls in range(6):
            with contextlib.suppress(Cancelled):
                session.local.run(plan, chain([False] * polls, repeat(True)).__next__)
            assert session.run(plan).outcome().summary == "AssertionError: assert 0 == 42"
