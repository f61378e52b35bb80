"""`Project.run` also checks, after every job in the suite, that no copy or process is left."""

import json
import signal

import psutil
import pytest

from tests.projects import NOISY_TEST, REDUCED_TEST, eventually, text

STUBBORN = """
    import os, signal, subprocess, time


    def misbehave(flag):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        subprocess.Popen(["sleep", "600"], start_new_session=True)
        open(flag, "w").close()
        time.sleep(600)
"""


def hanging(project, when):
    """A project whose run hangs, with a detached child, where `when` holds of the test's text."""
    flag = project.lasting("hanging")
    conftest = f"""
        import os

        from stubborn import misbehave


        def pytest_runtest_call(item):
            text, plain = item.path.read_text(), "paredown_worker" not in repr(os.sys.orig_argv)
            if {when}:
                misbehave({str(flag)!r})
    """
    # A call that the title names keeps its argument, and then no candidate follows the best.
    test = NOISY_TEST.replace("test_double", "test_it")
    project.regress({"stubborn.py": STUBBORN, "conftest.py": conftest, "test_calc.py": test})
    out = project.home / "out"
    options = ("--timeout", "500", "--out", out)
    process = project.start("test", "test_calc.py::test_it", *options)
    eventually(flag.exists)
    flag.unlink()
    return process, flag, out


def test_ctrl_c_confirms_and_saves_the_best_so_far(project):
    process, _, out = hanging(project, "'double() ==' in text")
    assert json.loads((out / "report.json").read_text())["status"] == "unconfirmed"
    process.send_signal(signal.SIGINT)
    assert process.communicate()[0].decode() == text(REDUCED_TEST).replace("test_double", "test_it")
    assert process.returncode == 130
    assert json.loads((out / "report.json").read_text())["status"] == "stopped"
    assert project.leftovers() == []


def test_the_copies_of_a_large_project_go_soon_after_the_answer(project):
    project.regress({"test_calc.py": NOISY_TEST, **{f"data/{n}": "" for n in range(5001)}})
    process = project.start("test", "test_calc.py::test_double")
    assert process.communicate()[0].decode() == text(REDUCED_TEST)
    eventually(lambda: not project.leftovers())


def test_a_second_ctrl_c_skips_the_confirmation(project):
    process, flag, out = hanging(project, "plain and 'other' not in text or 'double() ==' in text")
    process.send_signal(signal.SIGINT)
    eventually(flag.exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    assert json.loads((out / "report.json").read_text())["status"] == "unconfirmed"
    assert project.leftovers() == []


def test_ctrl_c_during_the_first_run(project):
    process, _, out = hanging(project, "True")
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (process.returncode, out.exists(), project.leftovers()) == (130, False, [])


def test_the_job_ends_with_its_client(project):
    process, *_ = hanging(project, "True")
    process.kill()
    process.communicate()
    eventually(lambda: not project.leftovers())


def test_the_client_cleans_up_after_a_job_that_is_killed(project):
    process, *_ = hanging(project, "True")
    psutil.Process(process.pid).children()[0].kill()
    assert b"ended unexpectedly" in process.communicate()[1]
    assert process.returncode == 4
    eventually(lambda: not project.leftovers())


def test_the_next_job_cleans_up_when_both_were_killed_and_the_sweeper_too(project):
    process, *_ = hanging(project, "True")
    process.send_signal(signal.SIGSTOP)
    (job,) = psutil.Process(process.pid).children()
    (sweeper,) = [child for child in job.children() if "SWEEP" in child.environ()]
    for victim in (sweeper, job, process):
        victim.kill()
    process.wait()
    assert project.leftovers()
    assert project.write({"conftest.py": ""}).minimize("test_calc.py").status == 0


@pytest.mark.parametrize(("body", "limit"), [("pass", "time"), ("print('x' * 2**20)", "output")])
def test_a_candidate_that_runs_away_is_ended_and_rejected(project, body, limit):
    source = f"""
        from calc import double


        def test_it():
            n = 0
            while n < 11:
                {body}
                n += 1
            assert double(n)
    """
    options = ("--verbose", "--timeout", "3" if limit == "time" else "60", "--max-candidates", "12")
    project.regress({"test_it.py": source.replace(body, f"{body}  # paredown: keep")})
    run = project.minimize("test_it.py", *options)
    assert "n += 1" in run.text
    assert f"it was killed: {limit}" in run.log


def test_every_run_is_alone(project):
    """With no input, an empty temporary folder, a clean copy, and no process of an earlier run."""
    conftest = """
        import os, subprocess, sys, tempfile

        import psutil


        def pytest_runtest_setup():
            assert os.read(0, 1) == b""
            assert os.listdir(tempfile.gettempdir()) == []
            tempfile.mkstemp()
            os.mkdir("made")
            sleeper = [sys.executable, "-c", "import time; time.sleep(600)", os.getcwd()]
            assert sleeper not in [p.info["cmdline"] for p in psutil.process_iter(["cmdline"])]
            subprocess.Popen(sleeper, start_new_session=True)
    """
    project.regress(
        {"conftest.py": conftest, "test_calc.py": NOISY_TEST, "pytest.ini": "[pytest]\naddopts=-s"}
    )
    run = project.minimize("test_calc.py::test_double", "--keep", "conftest.py")
    assert (run.text, run.report["warm"]) == (text(REDUCED_TEST), True)
